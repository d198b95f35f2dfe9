"""Parameters that name characters and their traits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pasch_rules.commands.names import EXACT, Option, find, fit, numbered
from pasch_rules.commands.params import Named, ambiguous, keyword, unknown
from pasch_rules.commands.parser import CERTAIN, UNKNOWN, Attempt, Line, Param, Reading, Values
from pasch_rules.language import N_, _
from pasch_rules.refusal import Refused
from pasch_rules.table.state import SIDES, Character, Table
from pasch_rules.text import cited, listing

if TYPE_CHECKING:
    from pasch_rules.table.game import Turn

NOBODY = N_("Nobody here is called {name}.")
SIDE_WORDS = (("party", "helden", "heroes"), ("opponents", "gegner", "foes"))
ALL = ("all", "alle")


def character_options(table: Table) -> list[Option]:
    return [Option((character.name,), character) for character in table.characters.values()]


def _readings(line: Line, at: int, stop: int, options: Sequence[Option]) -> Iterator[Reading]:
    """Readings of a name, less those that would take a name's number for something else."""
    named = Named("", "", lambda turn, got: options, NOBODY)
    for reading in named.read(line, at, stop, {}):
        if not _claims_number(line, at, reading.end, stop):
            yield reading
    # `wolf 3` and `wolf3` get the same answer when that wolf is gone.
    for end in range(at + 1, min(at + 6, stop) + 1):
        typed = line.raw(at, end)
        gone = typed[-1:].isdigit() and _former_name(line.turn.table, typed)
        if gone and not find(typed, options)[0]:
            line.fail(end, CERTAIN, partial(_, N_("There is no {name} any more."), name=gone))


def _claims_number(line: Line, at: int, end: int, stop: int) -> bool:
    if end >= stop or not line.tokens[end].text.isdigit() or line.tokens[end - 1].quoted:
        return False
    return _former_name(line.turn.table, line.raw(at, end + 1)) is not None


def _former_name(table: Table, typed: str) -> str | None:
    start, number = numbered(typed)
    for stem, kind in table.kinds.items():
        if number in kind.numbers and fit(start, stem) is not None:
            return f"{stem} {number}"
    return None


@dataclass(frozen=True)
class Who(Param):
    """One character."""

    def options(self, turn: Turn, got: Values) -> Sequence[Option]:
        return character_options(turn.table)

    def read(self, line: Line, at: int, stop: int, got: Values) -> Iterator[Reading]:
        options, word = self.options(line.turn, got), line.tokens[at]
        crowds = [Option((name,), name) for name in line.turn.table.groups]
        several = word.is_word(*ALL, *SIDE_WORDS[0], *SIDE_WORDS[1]) or find(word.text, crowds)[0]
        if several and not find(word.text, options)[0]:
            raise Refused(_("Name one character here, not several."))
        return _readings(line, at, stop, options)


@dataclass(frozen=True)
class Whos(Param):
    """A list of characters: a name, a group, a side, `all wolf`, or these with commas between."""

    commas: bool = True

    def options(self, turn: Turn, got: Values) -> Sequence[Option]:
        table = turn.table
        return [Option((c.name,), [c]) for c in table.characters.values()] + [
            Option((name,), [table[who] for who in members])
            for name, members in table.groups.items()
        ]

    def read(self, line: Line, at: int, stop: int, got: Values) -> Iterator[Reading]:
        options = self.options(line.turn, got)
        earlier: dict[int, Character] = {}
        while True:
            readings = list(self._one(line, at, stop, options))
            for reading in readings:
                everyone = list((earlier | {c.id: c for c in reading.value}).values())
                yield reading._replace(value=everyone, label=listing(c.name for c in everyone))
            comma = line.next_of(at, stop, ",")
            whole = [reading for reading in readings if reading.end == comma]
            if not (self.commas and whole and comma < stop):
                return
            earlier |= {c.id: c for c in min(whole, key=lambda r: r.shortened).value}
            at = comma + 1
            line.attempts.append(Attempt(at, [self], got, ""))
            line.miss(at, self)
            if at == stop:
                return

    def _one(self, line: Line, at: int, stop: int, options: Sequence[Option]) -> Iterator[Reading]:
        table, word = line.turn.table, line.tokens[at]
        crowd = None
        if word.is_word(*ALL):
            yield from _all_of(line, at + 1, stop)
            crowd = list(table.characters.values())
        for side, words in zip(SIDES, SIDE_WORDS, strict=True):
            if word.is_word(*words) and not find(word.text, options)[1]:
                crowd = table.side(side)
        if crowd == []:
            raise Refused(_("{name} stands for nobody yet.", name=cited(word.text)))
        if crowd:
            # After `all`, a word that starts a name is that name, never a counter or a trait.
            following = line.tokens[at + 1].text if word.is_word(*ALL) and at + 1 < stop else "0"
            if following.isdigit() or not find(following, options)[0]:
                yield Reading(crowd, at + 1)
        for reading in _readings(line, at, stop, options):
            if not (crowd and reading.end == at + 1 and reading.shortened):
                yield reading


def _all_of(line: Line, at: int, stop: int) -> Iterator[Reading]:
    copies: dict[str, list[Character]] = {}
    for character in line.turn.table.characters.values():
        copies.setdefault(numbered(character.name)[0], []).append(character)
    options = [Option((stem,), members) for stem, members in copies.items()]
    sides = zip(SIDES, SIDE_WORDS, strict=True)
    crowds = [keyword(*words)._replace(value=line.turn.table.side(side)) for side, words in sides]
    for end in range(at + 1, stop + 1):
        typed = " ".join(token.text for token in line.tokens[at:end])
        named = [c for c in crowds if c.value and any(fit(typed, n) == EXACT for n in c.names)]
        found, exact = find(typed, [*options, *named])
        if not found or line.tokens[end - 1].mark:
            if end == at + 1 and not typed.isdigit():
                line.fail(at, UNKNOWN, partial(unknown, NOBODY, typed, options))
            return
        if len(found) == 1:
            yield Reading(found[0].value, end, "", 0 if exact else end - at)
        else:
            line.fail(end - 1, CERTAIN, partial(ambiguous, typed, found))


WHO = Who("who", N_("WHO"))
WHOS = Whos("whos", N_("WHO"))


def trait_options(turn: Turn, character: Character) -> list[Option]:
    return [
        Option((t.name,), t.id, turn.game.trait_label(character, t.id, character.rank(t.id)))
        for t in turn.game.sheet.rolled(character)
    ]


def trait_of(label: str, optional: bool = False) -> Named:
    """A trait of the character named before it."""
    return Named(
        "trait",
        label,
        lambda turn, got: trait_options(turn, got["who"]),
        N_("{name} is not on that sheet."),
        optional=optional,
    )


def must_stand(character: Character) -> None:
    if character.out:
        raise Refused(_("{name} is out and does not roll.", name=character.name))
    if character.absent:
        raise Refused(_("{name} is absent. Bring them back with present.", name=character.name))
