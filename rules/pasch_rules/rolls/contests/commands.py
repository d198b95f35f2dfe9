"""The commands that start, change and end a contest."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from pasch_rules.core.character import SIDES, Character, Side
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import Command, CommandContext
from pasch_rules.core.house import ON_OFF, Rule
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer
from pasch_rules.features.roster.who import (
    AND,
    WHO,
    WHOS,
    Characters,
    Who,
    Whos,
    must_stand,
    on_stage,
    trait_id,
    trait_names,
)
from pasch_rules.features.tracks import Marked, still_in
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After, Several, several
from pasch_rules.parsing.params import VERSUS
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.events import Ended, Engaged, versus
from pasch_rules.rolls.contests.state import (
    Contest,
    Fighter,
    by_side,
    contest_of,
    is_undecided,
    rollers,
    running_contest,
)
from pasch_rules.rolls.params import WITH, NetModifier
from pasch_rules.text import listing

_ENTRANTS = Whos(N_("WHO"), commas=False)


class Entrant(NamedTuple):
    """One item of `contest`'s list: some characters, and the trait that they use."""

    whos: list[Character]
    trait: str | None = None
    bonus: int = 0


Sides = Sequence[Sequence[Entrant]]


def bonus_in(got: Args, bonus: Param[NetModifier] | None) -> int:
    return got[bonus].number if bonus else 0


class _Side(Several[Entrant]):
    """Reads one side's entrants. `and` parts them too, unless it makes sense inside a name."""

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[list[Entrant]]]:
        readings = list(super().read(parser, at, stop, got))
        parted = Several(self.item, self.build, (",", *AND))
        return iter(readings) if readings else parted.read(parser, at, stop, got)


def sides_param(trait_label: str, bonus: Param[NetModifier] | None) -> Param[Sides | None]:
    """Return the parameter `WHO [TRAIT], ... vs ...`. Without it, party fights opponents."""
    trait = trait_names(trait_label, lambda got: got[_ENTRANTS]).or_else(None)
    side = _Side(
        [_ENTRANTS, trait, bonus] if bonus else [_ENTRANTS, trait],
        lambda got: Entrant(got[_ENTRANTS], got[trait], bonus_in(got, bonus)),
    )
    return several(side, VERSUS).or_else(None)


def new_fighter(
    context: CommandContext, who: Character, side: int, trait: str | None, bonus: int = 0
) -> Fighter:
    """Return a character as a fighter with the trait named, or else with their best."""
    must_stand(who)
    sheet = context.game.sheet
    if trait is None:
        best = max(sheet.rolled(who), key=lambda t: sheet.strength(who, t), default=None)
        chosen = best.id if best and sheet.rank_of(who, best.id) >= 0 else None
    elif (chosen := trait_id(context, who, trait)) is None:
        raise Refused(_("{name} does not have {what}.", name=who.name, what=trait))
    return Fighter(who.id, side, chosen, bonus)


def fighter_of(table: Table, who: Character) -> Fighter:
    """Return a character's place in the contest, or refuse if they have none."""
    if (found := Contest.of(table).fighter(who.id)) is None:
        raise Refused(_("{name} is not in a contest.", name=who.name))
    return found


def engage(context: CommandContext, sides: Sides | None) -> Engaged:
    """Return the event that starts a contest of these sides."""
    table = context.table
    if sides is None:
        crowds = [[c for c in table.side(s) if c.standing and not c.hidden] for s in SIDES]
        if not all(crowds):
            raise Refused(_("A contest needs a hero and a foe on stage, or names: A vs B."))
        sides = [[Entrant(crowd)] for crowd in crowds]
    if len(sides) < 2:
        raise Refused(_("A contest needs another side: add vs and a name."))
    fighters: dict[int, Fighter] = {}
    for index, side in enumerate(sides):
        for entrant in side:
            for who in on_stage([table[each.id] for each in entrant.whos]):
                if who.id in fighters:
                    raise Refused(_("{name} is named twice.", name=who.name))
                fighters[who.id] = new_fighter(context, who, index, entrant.trait, entrant.bonus)
    return Engaged(tuple(fighters.values()))


def change_trait(
    context: CommandContext, whos: Sequence[Character], trait: str, bonus: int = 0
) -> Engaged:
    """Return the event by which these roll this trait from now on. An earlier bonus ends."""
    table = context.table
    rolling = [who for who in whos if who.standing and Contest.of(table).fighter(who.id)] or whos
    sides = [(who, fighter_of(table, who).side) for who in rolling]
    return Engaged(tuple(new_fighter(context, who, side, trait, bonus) for who, side in sides))


def _end_event(table: Table, recovering: Collection[Side]) -> Ended:
    """Return the event that clears the contest, and the damage of those on these sides."""
    contest = contest_of(table)
    concerned = [table[f.who] for f in contest.fighters] if contest else table.characters.values()
    return Ended(tuple(c.id for c in concerned if c.side in recovering and (c.tracks or c.out)))


def line_up_with_traits(context: CommandContext) -> str:
    """Return who rolls against whom. In a duel, their traits are named too."""
    game, fighters = context.game, rollers(context.table)

    def named(fighter: Fighter) -> str:
        who = context.table[fighter.who]
        trait = game.trait_label(who, fighter.trait, game.sheet.rank_of(who, fighter.trait))
        return f"{who.name} {trait}" if len(fighters) == 2 else who.name

    return versus(listing(map(named, side), 4) for side in by_side(fighters).values())


def _while_undecided(context: CommandContext) -> str | None:
    if is_undecided(context.table):
        return _("A contest is on the table. Clear it with end first.")
    return None


def without_contest(context: CommandContext) -> str | None:
    return None if contest_of(context.table) else _("There is no contest. Start one with contest.")


def unless_undecided(context: CommandContext) -> str | None:
    """Return why nobody can roll in a contest now, or None if one is undecided."""
    if is_undecided(context.table):
        return None
    return without_contest(context) or _("The contest is decided. Clear it with end.")


def _close_previous(context: CommandContext, replaces: bool) -> Sequence[Event]:
    """Return the events that make way for a new contest: by default the game's own `end`."""
    if not contest_of(context.table):
        return []
    end = context.game.command("end")
    outcome = end.decide(context, end.args()) if end and not (replaces or end.params) else None
    return outcome if isinstance(outcome, list) else [Ended()]


def contest_command(
    trait_label: str,
    bonus: Param[NetModifier] | None,
    odds: Callable[[Table], Answer],
    house: str,
    examples: Sequence[str],
    replaces: bool,
) -> Command:
    """Return `contest`. With `replaces`, it ends a running one too, and clears no damage."""

    class LineUp(Args):
        sides = sides_param(trait_label, bonus)

    def begin(context: CommandContext, args: LineUp) -> list[Event]:
        closing = _close_previous(context, replaces)
        return [*closing, engage(context.after(closing), args.sides)]

    def begun(context: CommandContext, args: LineUp) -> CommandContext:
        """Return the context to give odds in. A bare `odds contest` means the running one."""
        is_running = args.sides is None and is_undecided(context.table)
        return context if is_running else context.after(begin(context, args))

    return command(
        "contest wettstreit co",
        LineUp,
        summary=N_("Start a contest, without rolling. On its own: party against opponents"),
        examples=[*examples, N_("contest")],
        house=house,
        waits=True,
        unavailable=lambda context: None if replaces else _while_undecided(context),
        odds_anytime=True,
        preview=lambda context, args: line_up_with_traits(begun(context, args)),
        odds=lambda context, args: odds(begun(context, args).table),
    )(begin)


def use_command(trait_label: str, bonus: Param[NetModifier] | None) -> Command:
    class TraitChange(Characters):
        trait = trait_names(trait_label, lambda got: got[WHOS])
        modifier = bonus

    @command(
        "use nutzen",
        TraitChange,
        summary=N_("Change someone's trait for the next exchanges"),
        examples=[N_("use leila {trait}")],
        given=["contest"],
        waits=True,
        unavailable=without_contest,
    )
    def use(context: CommandContext, args: TraitChange) -> list[Event]:
        return [change_trait(context, args.whos, args.trait, bonus_in(args, bonus))]

    return use


def _side_to_join(table: Table, who: Character, ally: Character | None) -> int:
    """Return the ally's side, or else that of the character's own party or fellow foes."""
    contest = running_contest(table)
    if contest.fighter(who.id):
        raise Refused(_("{name} is in the contest already.", name=who.name))
    if ally:
        return fighter_of(table, ally).side
    sides = {other.side for other in contest.fighters if table[other.who].side == who.side}
    if len(sides) != 1:
        raise Refused(_("On whose side? Add with and an ally's name."))
    return sides.pop()


def join_command(trait_label: str, bonus: Param[NetModifier] | None) -> Command:
    class Joining(Args):
        who = WHO
        trait = trait_names(trait_label, lambda got: [got[WHO]]).or_else(None)
        modifier = bonus
        ally = After(Who(N_("WHO")), *WITH).or_else(None)

    @command(
        "join mitmachen",
        Joining,
        summary=N_("Bring someone into the contest, on their own side or with an ally"),
        examples=[N_("join hans {trait}"), N_("join hans with wolf")],
        given=["contest leila vs wolf"],
        waits=True,
        unavailable=without_contest,
    )
    def join(context: CommandContext, args: Joining) -> list[Event]:
        side = _side_to_join(context.table, args.who, args.ally)
        joined = new_fighter(context, args.who, side, args.trait, bonus_in(args, bonus))
        return [Engaged((joined,))]

    return join


def concede_command(also: Callable[[Table], Collection[int]]) -> Command:
    """Return `concede`. `also` names those who may give up although they are in no contest."""

    @command(
        "concede aufgeben",
        Characters,
        summary=N_("Give up, and be out"),
        examples=[N_("concede wolf")],
        given=["contest"],
    )
    def concede(context: CommandContext, args: Characters) -> list[Event]:
        table, whos = context.table, still_in(args.whos)
        at_stake = {roller.who for roller in rollers(table)} | set(also(table))
        yielding = [who for who in whos if who.id in at_stake]
        if not yielding:
            raise Refused(_("{name} is not in a contest.", name=whos[0].name))
        return [Marked(w.id, w.damage, w.lowered, out=True, conceded=True) for w in yielding]

    return concede


def recovery_rule(default: str) -> Rule:
    """Return `rule recovery` with a game's default."""
    summary = N_("Whose damage end clears: that of all who took part, only the heroes', or none")
    words = (*ON_OFF, ("heroes", "helden", "party"))
    return Rule("recovery", "erholung", default, summary, words=words)


def recovering(recovery: Rule, table: Table) -> Sequence[Side]:
    """Return the sides whose damage `end` clears."""
    if recovery.of(table) == "heroes":
        return ("party",)
    return SIDES if recovery.of(table) == "on" else ()


def end_command(
    recovery: Rule, own_events: Callable[[Table], Sequence[Event]] | None = None
) -> Command:
    """Return `end`. `own_events` close what the game keeps for the length of a conflict."""

    def events(table: Table) -> tuple[Ended, Sequence[Event]]:
        own = own_events(table) if own_events else ()
        return _end_event(table, recovering(recovery, table)), own

    def unavailable(context: CommandContext) -> str | None:
        ended, own = events(context.table)
        if contest_of(context.table) or ended.recovered or own:
            return None
        return _("There is no contest to end, and no damage to clear.")

    @command(
        "end ende",
        Args,
        summary=N_("Clear the contest. With rule recovery on, damage goes too"),
        examples=[N_("end")],
        given=["contest"],
        unavailable=unavailable,
    )
    def decide(context: CommandContext, args: Args) -> list[Event]:
        ended, own = events(context.table)
        return [ended, *own]

    return decide
