"""The command of a mechanic: a check, a save or an attack, by one character or by several."""

import math
from collections.abc import Iterable, Sequence
from typing import Generic, Literal

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Move
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Bar
from pasch_rules.features.rolls import DICE_RULE
from pasch_rules.features.roster.who import must_be_present, must_stand
from pasch_rules.frozen import replace
from pasch_rules.language import _
from pasch_rules.parsing.params import FACES
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.parsing.tokens import literal, quote
from pasch_rules.refusal import Refused
from pasch_rules.rolls.ask_queue import settle_asks
from pasch_rules.rolls.attack import (
    ATTACKERS,
    TARGET,
    AttackTrait,
    attackers,
    must_be_a_target,
    usual_weapon,
)
from pasch_rules.rolls.events import play
from pasch_rules.rolls.mechanic import Mechanic, R, RollPlan
from pasch_rules.rolls.params import (
    CHECKERS,
    REASON,
    WITH,
    Checkers,
    args_of,
    must_not_swallow,
    with_options,
)
from pasch_rules.rolls.result import RollTarget
from pasch_rules.text import dotted, percent


class Check(Generic[R]):
    """Reads a mechanic's line into a plan, and makes the command that previews and rolls it."""

    def __init__(self, mechanic: Mechanic[R], shorthand: Literal["", "check", "attack"]) -> None:
        self.mechanic = mechanic
        self.options = with_options(mechanic.options)
        # These rolls are made in turn, so their line need not say by whom.
        in_turn = mechanic.takes_target or mechanic.when_out
        self.trait = AttackTrait(mechanic).or_else(None) if in_turn else mechanic.trait
        params = (
            self.trait,
            mechanic.difficulty,
            *mechanic.params_before_modifier,
            mechanic.modifier,
            TARGET if mechanic.takes_target else None,
            *mechanic.own_params,
            self.options,
            REASON,
        )
        self.params_after_names: list[Param[object]] = [param for param in params if param]
        self.command = command(
            " ".join(mechanic.names),
            args_of(ATTACKERS if in_turn else CHECKERS, *params, FACES),
            summary=mechanic.summary,
            examples=mechanic.examples,
            given=mechanic.given,
            house=mechanic.house,
            shorthand=shorthand,
            unavailable=waits_for_question,
            odds_anytime=True,
            secret=True,
            details=lambda context: mechanic.details(),
            preview=self.preview,
            odds=self.odds,
            expand=self._expand if in_turn else None,
            awaits_faces=self._awaits_damage if mechanic.takes_target else None,
        )(self._decide)

    def read_after_names(
        self, parser: Parser, at: int, whos: Sequence[Character]
    ) -> Reading[Args] | None:
        """Read an asked line from `at` on. A trait need only be on one of these sheets."""
        got = self.command.args().plus(CHECKERS, Checkers(list(whos)))
        return parser.best(self.params_after_names, at, len(parser.tokens), got)

    def plan(self, context: CommandContext, args: Args, unasked: bool = False) -> RollPlan[R]:
        """Return the rolls that a line asks for, ready to be thrown."""
        mechanic, table = self.mechanic, context.table
        whos = self._rollers(table, args)
        target = args[TARGET] if mechanic.takes_target else None
        if target:
            must_be_a_target(context.game, target, whos)
        must_not_swallow(args[REASON], WITH, mechanic.options, exact=True)
        context = context.secretly(any(who.hidden for who in (*whos, target) if who))
        difficulty = args[mechanic.difficulty] if mechanic.difficulty else None
        if difficulty is None and not unasked:
            difficulty = mechanic.default_difficulty(table)
        shared = {
            "modifier": args[mechanic.modifier].number,
            "modifier_dice": args[mechanic.modifier].dice,
            "difficulty": difficulty,
            "before": args[self.options] if self.options else (),
            "target": RollTarget(target.id, target.name) if target else None,
        }
        traits = [(who, self._trait_of(context, who, args[self.trait])) for who in whos]
        results = tuple(mechanic.new_result(who, trait, **shared) for who, trait in traits)
        named = args[ATTACKERS]
        plan = RollPlan(context, results, args[REASON], bool(named and named.as_group), unasked)
        return mechanic.read_line(plan, args).prepared(mechanic)

    def _rollers(self, table: Table, args: Args) -> list[Character]:
        whos = attackers(table, args)
        if not whos:
            raise Refused(_("Who rolls? Name them, or set a turn order with order."))
        for who in whos:
            if not self.mechanic.when_out:
                must_stand(who)
            elif not who.dying:
                raise Refused(_("{name} is not dying.", name=who.name))
            must_be_present(who)
        return whos

    def _trait_of(self, context: CommandContext, who: Character, name: str | None) -> int | None:
        mechanic = self.mechanic
        if not mechanic.takes_weapon:
            return mechanic.find_trait(context, who, name)
        if name is None:
            return usual_weapon(mechanic, context.table, who).id
        trait = mechanic.find_trait(context, who, name)
        if all(weapon.id != trait for weapon in mechanic.weapons(who)):
            raise Refused(_("{name} does not have {what}.", name=who.name, what=name))
        return trait

    def _decide(self, context: CommandContext, args: Args) -> list[Event]:
        """Roll the line. The GM's roll settles what was asked of a hero, unless it is secret."""
        plan = self.plan(context, args, unasked=context.actor is not None)
        events = play(self.mechanic, plan, args[FACES])
        if plan.unasked or plan.context.secret:
            return events
        return events + settle_asks(plan.table, self.mechanic.name, (r.who for r in plan.results))

    def _expand(self, context: CommandContext, args: Args, typed: str) -> str:
        """Return the line with the roller and the weapon that it leaves unsaid."""
        plan = self.plan(context, args)
        who, lacks_weapon = plan.table[plan.results[0].who], args[self.trait] is None
        if self.mechanic.takes_weapon and lacks_weapon and not plan.group:
            weapon = usual_weapon(self.mechanic, plan.table, who)
            start = self._end_of_name(context, typed) if args[ATTACKERS] else 0
            rest = f"{_name(weapon.name)} {typed[start:].strip()}"
            return f"{typed[:start] or _name(who.name)} {rest}"
        # Only the quotes keep a difficulty from reading as the number of a foe's copy.
        name = literal(who.name) if typed[:1].isdigit() else _name(who.name)
        return typed if args[ATTACKERS] else f"{name} {typed}".strip()

    def _end_of_name(self, context: CommandContext, typed: str) -> int:
        parser = Parser(typed, context)
        readings = parser.readings(CHECKERS, 0, len(parser.tokens), Args())
        return parser.tokens[max(reading.end for reading in readings) - 1].end

    def _awaits_damage(self, context: CommandContext, args: Args) -> bool:
        real = args[FACES]
        if not real or DICE_RULE.of(context.table) != "real":
            return False
        return self.mechanic.awaits_damage(self.plan(context, args), real)

    def preview(self, context: CommandContext, args: Args) -> str:
        """Return the hint line."""
        said = self.mechanic.preview(self.plan(context, args))
        if self.mechanic.takes_target and self._awaits_damage(context, args):
            return dotted(_("A hit: add the faces of the damage, or Enter rolls them"), said)
        return said

    def odds(self, context: CommandContext, args: Args) -> Answer:
        mechanic, plan = self.mechanic, self.plan(context, args)
        title, table = mechanic.preview(plan), plan.table
        if plan.results[0].difficulty is None and mechanic.usual_difficulties:
            return self._odds_of_difficulties(title, plan)
        each = {
            table[result.who].name: mechanic.odds(title, plan.context, result)
            for result in plan.results
        }
        return _group_odds(title, each) if plan.group else next(iter(each.values()))

    def _odds_of_difficulties(self, title: str, plan: RollPlan[R]) -> Answer:
        """Return the chance at each usual difficulty. In a group, it is that anyone succeeds."""
        mechanic = self.mechanic
        chances = {
            n: _any_succeeds(
                mechanic.chance(plan.table, replace(result, difficulty=n)) or 0
                for result in plan.results
            )
            for n in mechanic.usual_difficulties
        }
        page = [Bar(mechanic.difficulty_name(n), p, percent(p)) for n, p in chances.items()]
        shares = [f"{mechanic.sheet.show_rank(n)}: {percent(p)}" for n, p in chances.items()]
        data = {"success": None, "difficulties": {str(n): p for n, p in chances.items()}}
        return Answer(title, page, data, "" if all_sure(chances.values()) else "  ".join(shares))


def with_choices(move: Move, mechanic: Mechanic[R], table: Table, result: R) -> Move:
    """Return a seat's move with the options and the real dice of this prepared result."""

    def dice(options: Sequence[str]) -> tuple[range, ...]:
        before = tuple(dict.fromkeys((*result.before, *options)))
        return mechanic.real_dice(table, replace(result, before=before))

    options, damage = mechanic.offered_options(table, result), mechanic.damage_dice(table, result)
    return move._replace(options=options, dice=dice, damage_dice=damage)


def waits_for_question(context: CommandContext) -> str | None:
    """Return why the GM cannot roll yet. A player does not wait: the question may be a secret."""
    return context.blocking_question() if context.actor is None else None


def _name(name: str) -> str:
    """Return a name for a line. Quotes keep a number or a sign in it from being read apart."""
    return literal(name) if "+" in name or " -" in name else quote(name)


def all_sure(chances: Iterable[float]) -> bool:
    """Say whether all of these read >99 %, or all <1 %, so that listing them tells nothing."""
    shown: Sequence[float] = list(chances)
    return all(chance > 0.99 for chance in shown) or all(chance < 0.01 for chance in shown)


def _any_succeeds(chances: Iterable[float]) -> float:
    return 1 - math.prod(1 - chance for chance in chances)


def _group_odds(title: str, each: dict[str, Answer]) -> Answer:
    """Return each roller's odds, with the chances that anyone and that everyone succeeds."""
    results = {name: answer.data for name, answer in each.items()}
    chances = {name: data["success"] for name, data in results.items()}
    if None in chances.values():
        lines = [f"{name}: {answer.brief}" for name, answer in each.items()]
        return Answer(title, lines, {"results": results}, lines[0])
    anyone, everyone = _any_succeeds(chances.values()), math.prod(chances.values())
    brief = _("anyone {any} · everyone {all}", any=percent(anyone), all=percent(everyone))
    bars = [Bar(name, chance, percent(chance)) for name, chance in chances.items()]
    data = {"results": results, "any": anyone, "all": everyone}
    return Answer(title, [*bars, "", brief], data, brief)
