"""Asks for a hero's seven traits one by one, the best first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import ClassVar

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.core.sheet import append_trait, split_sheet
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Question, Row, Step
from pasch_rules.features.roster.who import WHO
from pasch_rules.features.sheets.feature import change_traits
from pasch_rules.games.fudge.sheet import HERO_RANKS, with_ladder_word
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import checked_name
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.tokens import quote, unquote
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.state import contest_of
from pasch_rules.text import signed, whole_number


class BeingBuilt(State, frozen=True):
    """The hero whose traits are being asked for."""

    who: int | None = None


class Building(Event, frozen=True, tag="building"):
    """Whose traits are being asked for, if anyone's."""

    topic: ClassVar[str] = "sheet"
    who: int | None = None

    def apply(self, table: Table) -> Table:
        return table.with_state(BeingBuilt(self.who))

    def about(self) -> Sequence[int]:
        return () if self.who is None else (self.who,)

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.who is not None and BeingBuilt.of(context.before).who != self.who:
            yield Row(_("Building {name}", name=context.name(self.who)), tone="dim")


def _missing_ranks(who: Character) -> list[int]:
    return list((Counter(HERO_RANKS) - Counter(trait.rank for trait in who.traits)).elements())


def _line(who: Character) -> str:
    return f"{spoken('build', 'erschaffen')} {quote(who.name)}"


class Build(Args):
    who = WHO
    names = After(Text(N_("TRAIT, ..."))).or_else("")


@command(
    "build erschaffen",
    Build,
    summary=N_("Ask for a hero's traits one by one, or name them from the best to the weakness"),
    examples=[N_("build gretel"), N_("build gretel: Herbs, Wits")],
    given=["hero Gretel"],
    quiet=True,
)
def build(context: CommandContext, args: Build) -> list[Event]:
    who, missing, names = args.who, _missing_ranks(args.who), split_sheet(args.names)
    if not missing:
        raise Refused(_("{name} has all seven traits.", name=who.name))
    if len(names) > len(missing):
        message = N_("{name} lacks {n} of the seven traits, you named {given}.")
        raise Refused(_(message, name=who.name, n=len(missing), given=len(names)))
    traits = list(who.traits)
    for name, rank in zip(names, missing, strict=False):
        if whole_number(name.split()[-1].strip("()")) is not None:
            raise Refused(_("Give only the name. Its rank will be {rank}.", rank=signed(rank)))
        append_trait(traits, checked_name(unquote(name)), rank)
    building = Building(who.id if len(names) < len(missing) else None)
    if names:
        return [building, change_traits(context.game, who, traits)]
    return [] if BeingBuilt.of(context.table).who == who.id else [building]


def _question(who: Character, missing: Sequence[int]) -> Question:
    place = {"name": who.name, "n": len(HERO_RANKS) - len(missing) + 1, "all": len(HERO_RANKS)}
    if missing[0] < 0:
        text = _("{name}, {n} of {all}: what is the weakness?", **place)
    else:
        rank = with_ladder_word(signed(missing[0]), missing[0])
        text = _("{name}, {n} of {all}: which trait is {rank}?", rank=rank, **place)
    step = Step(_("name it; any other command stops asking"), _line(who) + ": ", unfinished=True)
    return Question("build", (who.id,), text, default=step, blocks=False)


class HeroBuilding(Feature):
    commands = (build,)
    events = (Building,)
    states = (BeingBuilt,)

    def questions(self, table: Table) -> Sequence[Question]:
        who = table.characters.get(BeingBuilt.of(table).who or 0)
        return [_question(who, missing)] if who and (missing := _missing_ranks(who)) else []

    def settle(self, table: Table) -> Sequence[Event]:
        return [] if BeingBuilt.of(table).who is None else [Building()]

    def next_step(self, table: Table) -> Step | None:
        newest = table.characters.get(table.next_id - 1)
        if newest is None or newest.side != "party" or newest.traits or contest_of(table):
            return None
        return Step(_("ask for the seven traits of {name}", name=newest.name), _line(newest))
