"""Asks the heroes of a contest in turn which trait they roll. A digit answers for each."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.sheet import SheetFormat
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Choice, Question, Row, Step
from pasch_rules.features.roster.who import WHO, trait_id, trait_names
from pasch_rules.frozen import Frozen
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.tokens import quote
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.commands import change_trait, unless_undecided
from pasch_rules.rolls.contests.state import Contest, rollers


class Chooser(Frozen, frozen=True):
    """A hero, and the ids of the traits that they are offered."""

    who: int
    traits: tuple[int, ...]


class Choosers(State, frozen=True):
    waiting: tuple[Chooser, ...] = ()


class Choosing(Event, frozen=True, tag="choosing"):
    """These heroes are still to be asked for their trait."""

    topic: ClassVar[str] = "contest"
    waiting: tuple[Chooser, ...] = ()

    def apply(self, table: Table) -> Table:
        return table.with_state(Choosers(self.waiting))

    def about(self) -> Sequence[int]:
        return [chooser.who for chooser in self.waiting]

    def tell(self, context: EventContext) -> Iterable[Row]:
        if set(self.waiting) - set(Choosers.of(context.before).waiting):
            names = context.names(self.about())
            yield Row(_("Asked what they roll: {names}", names=names), tone="dim")


def _chooser(game: Rulebook, who: Character) -> Chooser:
    """Return a hero with their traits, so ordered that one with a number keeps that number."""
    numbered = {skill.name for skill in game.sheet.skills(who) if skill.number}
    traits = sorted(game.sheet.rolled(who), key=lambda trait: trait.name not in numbered)
    return Chooser(who.id, tuple(trait.id for trait in traits))


def trait_questions(sheet: SheetFormat, table: Table) -> list[Question]:
    """Return the question of each hero who is still asked and still rolls."""
    if not (waiting := Choosers.of(table).waiting):
        return []
    in_use = {fighter.who: fighter.trait for fighter in rollers(table)}
    return [
        _question(sheet, table[c.who], c.traits, in_use[c.who]) for c in waiting if c.who in in_use
    ]


def _question(
    sheet: SheetFormat, who: Character, traits: Sequence[int], in_use: int | None
) -> Question:
    start = f"{spoken('traits', 'eigenschaften')} {quote(who.name)}:"
    choices, default = [], None
    rolled = (sheet.trait_of(who, trait) for trait in traits)
    for number, trait in enumerate((t for t in rolled if t), 1):
        choices.append(Choice(number, trait.name, f"{start} {quote(trait.name)}"))
        if trait.id == in_use:
            default = Step(_("keep {trait}", trait=trait.name), choices[-1].line)
    text = _("What does {name} roll?", name=who.name)
    return Question("trait", (who.id,), text, tuple(choices), default, blocks=False)


class Choose(Args):
    who = WHO.or_else(None)
    trait = After(trait_names(N_("TRAIT"), lambda got: filter(None, [got[WHO]]))).or_else(None)


@command(
    "traits eigenschaften",
    Choose,
    summary=N_("Ask each hero of the contest in turn what they roll. A digit answers"),
    examples=[N_("traits"), N_("traits leila")],
    given=["contest"],
    waits=True,
    quiet=True,
    unavailable=unless_undecided,
)
def choose(context: CommandContext, args: Choose) -> list[Event]:
    table, who = context.table, args.who
    if who and args.trait:
        others = tuple(c for c in Choosers.of(table).waiting if c.who != who.id)
        kept = Contest.of(table).fighter(who.id)
        bonus = kept.bonus if kept and kept.trait == trait_id(context, who, args.trait) else 0
        return [change_trait(context, [who], args.trait, bonus), Choosing(others)]
    rolling = [table[fighter.who] for fighter in rollers(table)]
    asked = [c for c in rolling if (c.id == who.id if who else c.side == "party")]
    waiting = tuple(chooser for c in asked if (chooser := _chooser(context.game, c)).traits)
    if not waiting:
        raise Refused(_("Nobody who is asked has a trait to roll in this contest."))
    return [] if waiting == Choosers.of(table).waiting else [Choosing(waiting)]
