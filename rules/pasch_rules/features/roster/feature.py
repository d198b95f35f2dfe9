"""The commands that manage who is at the table, and the roster's part of the views."""

import re
from collections.abc import Callable, Iterator, Sequence

from pasch_rules import limits
from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.dice.tree import Dice
from pasch_rules.display.elements import Element, Json, Pair
from pasch_rules.features.roster.arrivals import Draft, Register, arrive
from pasch_rules.features.roster.copies import (
    copy_notices,
    dice_before_a_name,
    must_hold_no_count,
    rolled_copies,
)
from pasch_rules.features.roster.events import (
    Arrived,
    Attendance,
    Grouped,
    Removed,
    Renamed,
    SideChanged,
    Staged,
)
from pasch_rules.features.roster.state import RosterState
from pasch_rules.features.roster.who import WHOS, Characters
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option, checked_name, same
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import listing
from pasch_rules.views.health import HEALTH_RULE

_RANKS = re.compile(r" [+\-−–][0-9]{1,2}(?:,|$)| [0-9]{1,2}(?:, | \(.* [0-9])")
COPIES = re.compile(r"([0-9]+) ?[x×](?= )", re.IGNORECASE)


def copies_in(digits: str) -> int:
    if len(digits) > 9 or not 1 <= int(digits) <= limits.CHARACTERS:
        raise Refused(_("Ask for 1 to {most} copies.", most=limits.CHARACTERS))
    return int(digits)


class Copies(Param[int | Dice]):
    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[int | Dice]]:
        if match := COPIES.match(parser.raw(at, stop)):
            yield Reading(copies_in(match[1]), at + len(match[0].split()), match[0])
        else:
            yield from dice_before_a_name(parser, at, stop)


_COPIES = Copies("3x").or_else(None)


class NewName(Text):
    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str]]:
        whole_line = parser.next_of(at, stop, ":") == stop and not parser.tokens[at].quoted
        if whole_line and _RANKS.search(parser.raw(at, stop)):
            raise Refused(_("Put a colon between the name and the sheet, or the name in quotes."))
        return super().read(parser, at, stop, got)


class FoeName(NewName):
    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str]]:
        if not got[_COPIES] and any(_COPIES.read(parser, at, stop, got)):
            return
        for reading in super().read(parser, at, stop, got):
            if not (got[_COPIES] or parser.tokens[at].quoted):
                must_hold_no_count(parser.context.game.sheet.read_name(reading.value)[0])
            yield reading


def _known_foes(context: CommandContext, got: Args) -> list[Option[str]]:
    kinds = RosterState.of(context.table).kinds
    names = [stem for stem, kind in kinds.items() if kind.sheet]
    names += [thing.name for thing in context.game.things(context.table) if thing.may_take_a_side]
    return [Option((name,), name) for name in [*names, *context.kept.names()]]


_SHEET = After(Text(N_("SHEET"))).or_else("")


class NewHero(Args):
    name = NewName(N_("NAME"), ":", is_name=True)
    sheet = _SHEET


class NewFoe(Args):
    copies = _COPIES
    name = FoeName(N_("NAME"), ":", is_name=True, offers=_known_foes)
    sheet = _SHEET


class Grouping(Args):
    name = Text(N_("NAME"), ":", is_name=True)
    whos = After(WHOS)


@command(
    "hero held",
    NewHero,
    summary=N_("Add a hero to the party"),
    examples=[N_("hero Gretel: {sheet}")],
)
def hero(context: CommandContext, args: NewHero) -> list[Event]:
    return [arrive(context, [Draft(args.name, "party", context.game.sheet.read(args.sheet))])]


@command(
    "foe gegner f",
    NewFoe,
    summary=N_("Add a foe or several copies. A known foe gets the next number and the same sheet"),
    examples=[N_("foe 3x Robber: {sheet}"), N_("foe Wolf"), N_("foe 1d6 Rat")],
    secret=True,
)
def foe(context: CommandContext, args: NewFoe) -> list[Event]:
    traits = context.game.sheet.read(args.sheet)
    if isinstance(args.copies, Dice):
        return rolled_copies(context, args.copies, Draft(args.name, "opponents", traits))
    return [arrive(context, [Draft(args.name, "opponents", traits, copies=args.copies)])]


def those_to_change(
    whos: Sequence[Character], changes: Callable[[Character], bool], already: str
) -> tuple[int, ...]:
    """Return the ids of those whom a command changes. If there are none, refuse with `already`."""
    ids = tuple(character.id for character in whos if changes(character))
    if not ids:
        raise Refused(_(already, names=listing(character.name for character in whos)))
    return ids


@command(
    "absent abwesend",
    Characters,
    summary=N_("Leave someone out of chapters and contests for now"),
    examples=[N_("absent leila")],
)
def absent(context: CommandContext, args: Characters) -> list[Event]:
    question = context.question
    if question and any(who.id in question.who for who in args.whos):
        raise Refused(_("That has to wait. {question}", question=question.text))
    leaving = those_to_change(args.whos, lambda who: not who.absent, N_("Already absent: {names}."))
    return [Attendance(leaving, True)]


@command(
    "present anwesend",
    Characters,
    summary=N_("Bring back someone who was absent"),
    examples=[N_("present leila")],
    given=["absent leila"],
)
def present(context: CommandContext, args: Characters) -> list[Event]:
    returning = those_to_change(args.whos, lambda who: who.absent, N_("Not absent: {names}."))
    return [Attendance(returning, False)]


@command(
    "group gruppe",
    Grouping,
    summary=N_("Name several characters. The name then stands for all of them"),
    examples=[N_("group Siblings: leila, hans")],
)
def group(context: CommandContext, args: Grouping) -> list[Event]:
    groups = RosterState.of(context.table).groups
    known = next((other for other in groups if same(args.name, other)), None)
    if known is None:
        Register(context.table).must_be_free(checked_name(args.name))
    return [Grouped(known or args.name, tuple(character.id for character in args.whos))]


class Roster(Feature):
    commands = (hero, foe, absent, present, group)
    events = (Arrived, Removed, Attendance, Staged, Renamed, SideChanged, Grouped)
    states = (RosterState,)
    rules = (HEALTH_RULE,)

    def carried(self, character: Character) -> Character:
        return replace(character, absent=False)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        new = [who for event in events if isinstance(event, Arrived) for who in event.characters]
        return copy_notices(before, new)

    def sheet_lines(self, game: Rulebook, table: Table, character: Character) -> Sequence[Element]:
        groups = RosterState.of(table).groups
        return [Pair(_("Group"), name) for name, whos in groups.items() if character.id in whos]

    def reminders(self, table: Table) -> Sequence[Reminder]:
        foes = [who.name for who in table.side("opponents") if not (who.hidden or who.out)]
        return [Reminder("opponents", _("Still on stage"), [listing(foes, 12)] if foes else [])]

    def report(self, game: Rulebook, table: Table) -> Json:
        if table.viewer.is_player:
            return {}
        groups = RosterState.of(table).groups.items()
        return {"groups": {name: [table[who].name for who in whos] for name, whos in groups}}

    def report_character(self, game: Rulebook, table: Table, character: Character) -> Json:
        return {} if table.viewer.is_player else {"hidden": character.hidden}
