"""Checks and contests: the pool, its modifiers and a jinx."""

import re
from collections.abc import Iterator, Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import check_odds
from pasch_rules.dice.odds import Spread
from pasch_rules.display.elements import Answer
from pasch_rules.features.contests import exchanges
from pasch_rules.features.contests.commands import ROLLERS_DICE, contest_command, exchange_command
from pasch_rules.features.contests.fighters import dice_by_roller, exchanging, sides_param
from pasch_rules.features.contests.state import Contest, Fighter, rollers
from pasch_rules.features.counters.commands import counted
from pasch_rules.features.roster.who import WHO, Who, must_stand, trait_of
from pasch_rules.games.wotg import house
from pasch_rules.games.wotg.events import Settled
from pasch_rules.games.wotg.hands import Hand, river_of
from pasch_rules.games.wotg.river import ask_from
from pasch_rules.games.wotg.sets import grouped, net_modifier, scores, ten_sided
from pasch_rules.games.wotg.sheet import BAD_JOSS, pool_size
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.params import FACES, Number, read_number
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, plain_minus


class Modifiers(Param[int]):
    """`+5 +10 -5`, read as what they come to."""

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[int]]:
        end = at
        while end < stop and re.fullmatch(r"([+-][0-9]+)+", plain_minus(parser.tokens[end].text)):
            end += 1
        if end > at:
            words = re.findall(r"[+-][0-9]+", plain_minus(parser.raw(at, end)))
            net = net_modifier([read_number(word, -999, 999) for word in words])
            yield Reading(net, end, f"{net:+d}")


class Difficulty(Number):
    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[int]]:
        if plain_minus(parser.tokens[at].text).startswith(("+", "-")):
            raise Refused(_("The difficulty comes before the modifiers, and has no sign."))
        return super().read(parser, at, stop, got)


MODIFIERS = Modifiers("+N -N ...").or_else(0)
JINX = After(Who(N_("WHO")), "jinx", "pech").or_else(None)


class Check(Args):
    who = WHO
    skill = trait_of(N_("SKILL"))
    difficulty = Difficulty(N_("DIFFICULTY"), 0, 9999)
    bonus = MODIFIERS
    jinx = JINX
    real = FACES

    @property
    def fighter(self) -> Fighter:
        return Fighter(self.who.id, 0, self.skill, self.bonus)


class JinxedExchange(Args):
    jinx = JINX
    real = ROLLERS_DICE


def _dice(table: Table, fighter: Fighter, jinxed: bool) -> int:
    who = table[fighter.who]
    dice = pool_size(who, fighter.trait) - jinxed
    if not dice:
        raise Refused(_("{name} rolls one die, and bad Joss leaves at least one.", name=who.name))
    return dice


def _spread(table: Table, fighter: Fighter, jinxed: bool, river: bool = True) -> Spread:
    kept = river_of(table, fighter.who) if river else ()
    return scores(_dice(table, fighter, jinxed), kept).shifted(fighter.bonus)


def _hand(
    context: CommandContext,
    fighter: Fighter,
    jinxed: bool,
    real: str | None,
    difficulty: int | None,
) -> Hand:
    who, rank = context.table[fighter.who], context.table[fighter.who].rank(fighter.trait)
    roller = context.game.trait_label(who, fighter.trait, rank)
    faces = ten_sided(_dice(context.table, fighter, jinxed), real, context.dice, roller)
    river = () if context.secret else river_of(context.table, who.id)
    return Hand(
        who.id, fighter.trait, rank, faces, fighter.bonus, difficulty, fighter.side, river
    ).judged()


def _jinxing(
    context: CommandContext, jinx: Character | None, victim: Character | None
) -> list[Event]:
    if jinx is None:
        return []
    if house.JINX.of(context.table) == "off":
        raise Refused(_("Bad Joss is ruled off."))
    if victim is None or jinx.id == victim.id:
        raise Refused(_("Bad Joss takes a die from an opponent."))
    if context.secret:
        raise Refused(_("A secret roll leaves no trace, so it takes no jinx."))
    return [counted(context, jinx, BAD_JOSS.key, -1)]


def _thrown(
    context: CommandContext, spent: Sequence[Event], hands: tuple[Hand, ...]
) -> list[Event]:
    if context.secret:
        return [Settled(hands, secret=True)]
    return [*spent, *ask_from(context.after(spent).table, hands, 0)]


def _preview(context: CommandContext, args: Check) -> str:
    who, held = args.who, river_of(context.table, args.who.id)
    dice = ngettext("{n} die", "{n} dice", _dice(context.table, args.fighter, bool(args.jinx)))
    dice += f" {args.bonus:+d}" if args.bonus else ""
    river = _("River {faces}", faces=grouped(held)) if held else ""
    skill = context.game.trait_label(who, args.skill, who.rank(args.skill))
    return dotted(who.name, skill, _("{rolled} against {n}", rolled=dice, n=args.difficulty), river)


def _odds(context: CommandContext, args: Check) -> Answer:
    must_stand(args.who)
    _jinxing(context, args.jinx, args.who)
    seen = not (context.secret or args.who.hidden)
    spread = _spread(context.table, args.fighter, bool(args.jinx), river=seen)
    return check_odds(_preview(context, args), spread.at_least(args.difficulty), spread.samples)


@command(
    "check probe c p",
    Check,
    summary=N_("Roll a skill's pool. The best set, best bonus and worst penalty count"),
    examples=[
        N_("check leila melee 20"),
        N_("c le me 30 +5 -10 = 7772"),
        N_("check wolf melee 20 jinx leila"),
    ],
    given=["give leila bad_joss"],
    house=house.JINX_GUESS,
    waits=True,
    secret=True,
    preview=_preview,
    odds=_odds,
    ladder=("15", "20", "25", "30"),
)
def check(context: CommandContext, args: Check) -> list[Event]:
    must_stand(args.who)
    context = context.secretly(args.who.hidden)
    spent = _jinxing(context, args.jinx, args.who)
    hand = _hand(context, args.fighter, bool(args.jinx), args.real, args.difficulty)
    return _thrown(context, spent, (hand,))


def _victim(table: Table, jinx: Character | None) -> Character | None:
    """The first roller who stands against the one who jinxes."""
    if jinx is None:
        return None
    own = Contest.of(table).fighter(jinx.id)
    rivals = [
        f for f in rollers(table) if (f.side != own.side if own else table[f.who].side != jinx.side)
    ]
    return table[rivals[0].who] if rivals else None


def exchange_odds(table: Table, victim: Character | None = None) -> Answer:
    seen = table.sees(*(fighter.who for fighter in rollers(table)))
    return exchanges.next_exchange(table, lambda f: _spread(table, f, table[f.who] is victim, seen))


def _exchange_odds(context: CommandContext, args: JinxedExchange) -> Answer:
    victim = _victim(context.table, args.jinx)
    _jinxing(context, args.jinx, victim)
    return exchange_odds(context.table, victim)


contest = contest_command(sides_param(N_("SKILL"), MODIFIERS), exchange_odds, house.MARGIN_GUESS)


@exchange_command(
    JinxedExchange,
    summary=N_("Roll the next exchange. Each roller is asked in turn, then comes the margin"),
    examples=[N_("exchange = 7721, 9531")],
    house=house.MARGIN_GUESS,
    odds=_exchange_odds,
)
def exchange(context: CommandContext, args: JinxedExchange) -> list[Event]:
    jinx, real = args.jinx, args.real
    context, victim = exchanging(context), _victim(context.table, jinx)
    spent = _jinxing(context, jinx, victim)
    hands = [
        _hand(context, fighter, context.table[fighter.who] is victim, dice, None)
        for fighter, dice in dice_by_roller(context.table, real)
    ]
    return _thrown(context, spent, tuple(hands))
