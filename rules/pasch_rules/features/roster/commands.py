"""Commands that manage who is at the table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pasch_rules import limits
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Side
from pasch_rules.features.roster.arrivals import Draft, Register, arrive
from pasch_rules.features.roster.events import Attendance, Grouped, Removed, Renamed, Staged
from pasch_rules.features.roster.who import WHO, WHOS
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import after
from pasch_rules.parsing.names import Option, checked_name, same
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Param, Parser, Reading, Values
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused
from pasch_rules.text import listing

_RANKS = re.compile(r" [+\-−–][0-9]{1,2}(?:,|$)| [0-9]{1,2}(?:, | \(.* [0-9])")
COPIES = re.compile(r"([0-9]+) ?[x×](?= )", re.IGNORECASE)


def copies_in(digits: str) -> int:
    if len(digits) > 9 or not 1 <= int(digits) <= limits.CHARACTERS:
        raise Refused(_("Ask for 1 to {most} copies.", most=limits.CHARACTERS))
    return int(digits)


@dataclass(frozen=True)
class Copies(Param):
    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        if match := COPIES.match(parser.raw(at, stop)):
            yield Reading(copies_in(match[1]), at + len(match[0].split()), match[0])


@dataclass(frozen=True)
class NewName(Text):
    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        whole_line = parser.next_of(at, stop, ":") == stop and not parser.tokens[at].quoted
        if whole_line and _RANKS.search(parser.raw(at, stop)):
            raise Refused(_("Put a colon between the name and the sheet, or the name in quotes."))
        return super().read(parser, at, stop, got)


@dataclass(frozen=True)
class FoeName(NewName):
    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        if got["copies"] or not COPIES.match(parser.raw(at, stop)):
            yield from super().read(parser, at, stop, got)


def _known_foes(context: CommandContext, got: Values) -> list[Option]:
    return [Option((stem,), stem) for stem, kind in context.table.kinds.items() if kind.sheet]


NAME = Text("name", N_("NAME"), ":", is_name=True)
SHEET = after(Text("sheet", N_("SHEET")), optional=True)


def _arrive(
    context: CommandContext, side: Side, name: str, sheet: str | None, copies: int | None
) -> list[Event]:
    return [
        arrive(context, [Draft(name, side, context.game.sheet.read(sheet or ""), copies=copies)])
    ]


@command(
    "hero held",
    NewName("name", N_("NAME"), ":", is_name=True),
    SHEET,
    summary=N_("Add a hero to the party"),
    examples=[N_("hero Gretel: {sheet}")],
)
def hero(context: CommandContext, name: str, sheet: str | None) -> list[Event]:
    return _arrive(context, "party", name, sheet, None)


@command(
    "foe gegner f",
    Copies("copies", "3x", optional=True),
    FoeName("name", N_("NAME"), ":", is_name=True, offers=_known_foes),
    SHEET,
    summary=N_("Add a foe or several copies. A known foe gets the next number and the same sheet"),
    examples=[N_("foe 3x Robber: {sheet}"), N_("foe Wolf")],
    secret=True,
)
def foe(context: CommandContext, copies: int | None, name: str, sheet: str | None) -> list[Event]:
    return _arrive(context, "opponents", name, sheet, copies)


@command(
    "remove entfernen",
    WHOS,
    summary=N_("Take characters off the table"),
    examples=[N_("remove all wolf")],
)
def remove(context: CommandContext, whos: list[Character]) -> list[Event]:
    return [Removed(tuple(character.id for character in whos))]


def _changing(whos: Sequence[Character], flag: str, to: bool, already: str) -> tuple[int, ...]:
    ids = tuple(character.id for character in whos if getattr(character, flag) != to)
    if not ids:
        raise Refused(_(already, names=listing(character.name for character in whos)))
    return ids


@command(
    "absent abwesend",
    WHOS,
    summary=N_("Leave someone out of chapters and contests for now"),
    examples=[N_("absent leila")],
)
def absent(context: CommandContext, whos: list[Character]) -> list[Event]:
    question = context.game.question(context.table)
    if question and any(who.id in question.who for who in whos):
        raise Refused(_("That has to wait. {question}", question=question.text))
    return [Attendance(_changing(whos, "absent", True, N_("Already absent: {names}.")), True)]


@command(
    "present anwesend",
    WHOS,
    summary=N_("Bring back someone who was absent"),
    examples=[N_("present leila")],
    given=["absent leila"],
)
def present(context: CommandContext, whos: list[Character]) -> list[Event]:
    return [Attendance(_changing(whos, "absent", False, N_("Not absent: {names}.")), False)]


@command(
    "hide verbergen",
    WHOS,
    summary=N_("Move foes off stage, out of the players' view"),
    examples=[N_("hide wolf")],
)
def hide(context: CommandContext, whos: list[Character]) -> list[Event]:
    foes = [character for character in whos if character.side == "opponents"]
    if not foes:
        raise Refused(_("Only foes can be hidden. A hero can be absent."))
    return [Staged(_changing(foes, "hidden", True, N_("Already hidden: {names}.")), True)]


@command(
    "reveal aufdecken",
    WHOS,
    summary=N_("Bring hidden foes on stage"),
    examples=[N_("reveal wolf")],
    given=["hide wolf"],
)
def reveal(context: CommandContext, whos: list[Character]) -> list[Event]:
    return [Staged(_changing(whos, "hidden", False, N_("Not hidden: {names}.")), False)]


@command(
    "rename umbenennen",
    WHO,
    after(Text("name", N_("NAME"), is_name=True)),
    summary=N_("Give a character another name"),
    examples=[N_("rename wolf: Isegrim")],
)
def rename(context: CommandContext, who: Character, name: str) -> list[Event]:
    Register(context.table).must_be_free(checked_name(name), but=who)
    return [Renamed(who.id, name)]


@command(
    "group gruppe",
    NAME,
    after(WHOS),
    summary=N_("Name several characters. The name then stands for all of them"),
    examples=[N_("group Siblings: leila, hans")],
)
def group(context: CommandContext, name: str, whos: list[Character]) -> list[Event]:
    known = next((other for other in context.table.groups if same(name, other)), None)
    if known is None:
        Register(context.table).must_be_free(checked_name(name))
    return [Grouped(known or name, tuple(character.id for character in whos))]


COMMANDS = (hero, foe, remove, absent, present, hide, reveal, rename, group)
