"""Parameters that name characters and their traits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pasch_rules.core.table import SIDES, Character, Table
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import EXACT, Option, find, fit, numbered
from pasch_rules.parsing.params import Named, ambiguous, keyword, unknown
from pasch_rules.parsing.parser import CERTAIN, UNKNOWN, Attempt, Param, Parser, Reading, Values
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, listing

if TYPE_CHECKING:
    from pasch_rules.core.game import CommandContext

NOBODY = N_("Nobody here is called {name}.")
SIDE_WORDS = (("party", "helden", "heroes"), ("opponents", "gegner", "foes"))
ALL = ("all", "alle")


def character_options(table: Table) -> list[Option]:
    return [Option((character.name,), character) for character in table.characters.values()]


def _readings(parser: Parser, at: int, stop: int, options: Sequence[Option]) -> Iterator[Reading]:
    """Readings of a name, less those that would take a name's number for something else."""
    named = Named("", "", lambda context, got: options, NOBODY)
    for reading in named.read(parser, at, stop, {}):
        if not _claims_number(parser, at, reading.end, stop):
            yield reading
    # `wolf 3` and `wolf3` get the same answer when that wolf is gone.
    for end in range(at + 1, min(at + 6, stop) + 1):
        typed = parser.raw(at, end)
        gone = typed[-1:].isdigit() and _former_name(parser.context.table, typed)
        if gone and not find(typed, options)[0]:
            parser.fail(end, CERTAIN, partial(_, N_("There is no {name} any more."), name=gone))


def _claims_number(parser: Parser, at: int, end: int, stop: int) -> bool:
    if end >= stop or not parser.tokens[end].text.isdigit() or parser.tokens[end - 1].quoted:
        return False
    return _former_name(parser.context.table, parser.raw(at, end + 1)) is not None


def _former_name(table: Table, typed: str) -> str | None:
    start, number = numbered(typed)
    for stem, kind in table.kinds.items():
        if number in kind.numbers and fit(start, stem) is not None:
            return f"{stem} {number}"
    return None


@dataclass(frozen=True)
class Who(Param):
    """One character."""

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        return character_options(context.table)

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        options, word = self.options(parser.context, got), parser.tokens[at]
        crowds = [Option((name,), name) for name in parser.context.table.groups]
        several = word.is_word(*ALL, *SIDE_WORDS[0], *SIDE_WORDS[1]) or find(word.text, crowds)[0]
        if several and not find(word.text, options)[0]:
            raise Refused(_("Name one character here, not several."))
        return _readings(parser, at, stop, options)


@dataclass(frozen=True)
class Whos(Param):
    """A list of characters: a name, a group, a side, `all wolf`, or these with commas between."""

    commas: bool = True

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        table = context.table
        return [Option((c.name,), [c]) for c in table.characters.values()] + [
            Option((name,), [table[who] for who in members])
            for name, members in table.groups.items()
        ]

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        options = self.options(parser.context, got)
        earlier: dict[int, Character] = {}
        while True:
            readings = list(self._one(parser, at, stop, options))
            for reading in readings:
                everyone = list((earlier | {c.id: c for c in reading.value}).values())
                yield reading._replace(value=everyone, label=listing(c.name for c in everyone))
            comma = parser.next_of(at, stop, ",")
            whole = [reading for reading in readings if reading.end == comma]
            if not (self.commas and whole and comma < stop):
                return
            earlier |= {c.id: c for c in min(whole, key=lambda r: r.shortened).value}
            at = comma + 1
            parser.attempts.append(Attempt(at, [self], got, ""))
            parser.miss(at, self)
            if at == stop:
                return

    def _one(
        self, parser: Parser, at: int, stop: int, options: Sequence[Option]
    ) -> Iterator[Reading]:
        table, word = parser.context.table, parser.tokens[at]
        crowd = None
        if word.is_word(*ALL):
            yield from _all_of(parser, at + 1, stop)
            crowd = list(table.characters.values())
        for side, words in zip(SIDES, SIDE_WORDS, strict=True):
            if word.is_word(*words) and not find(word.text, options)[1]:
                crowd = table.side(side)
        if crowd == []:
            raise Refused(_("{name} stands for nobody yet.", name=cited(word.text)))
        if crowd:
            # After `all`, a word that starts a name is that name, never a counter or a trait.
            following = parser.tokens[at + 1].text if word.is_word(*ALL) and at + 1 < stop else "0"
            if following.isdigit() or not find(following, options)[0]:
                yield Reading(crowd, at + 1)
        for reading in _readings(parser, at, stop, options):
            if not (crowd and reading.end == at + 1 and reading.shortened):
                yield reading


def _all_of(parser: Parser, at: int, stop: int) -> Iterator[Reading]:
    copies: dict[str, list[Character]] = {}
    for character in parser.context.table.characters.values():
        copies.setdefault(numbered(character.name)[0], []).append(character)
    options = [Option((stem,), members) for stem, members in copies.items()]
    sides = zip(SIDES, SIDE_WORDS, strict=True)
    crowds = [
        keyword(*words)._replace(value=parser.context.table.side(side)) for side, words in sides
    ]
    for end in range(at + 1, stop + 1):
        typed = " ".join(token.text for token in parser.tokens[at:end])
        named = [c for c in crowds if c.value and any(fit(typed, n) == EXACT for n in c.names)]
        found, exact = find(typed, [*options, *named])
        if not found or parser.tokens[end - 1].mark:
            if end == at + 1 and not typed.isdigit():
                parser.fail(at, UNKNOWN, partial(unknown, NOBODY, typed, options))
            return
        if len(found) == 1:
            yield Reading(found[0].value, end, "", 0 if exact else end - at)
        else:
            parser.fail(end - 1, CERTAIN, partial(ambiguous, typed, found))


WHO = Who("who", N_("WHO"))
WHOS = Whos("whos", N_("WHO"))


def trait_options(context: CommandContext, character: Character) -> list[Option]:
    return [
        Option((t.name,), t.id, context.game.trait_label(character, t.id, character.rank(t.id)))
        for t in context.game.sheet.rolled(character)
    ]


def trait_of(label: str, optional: bool = False) -> Named:
    """A trait of the character named before it."""
    return Named(
        "trait",
        label,
        lambda context, got: trait_options(context, got["who"]),
        N_("{name} is not on that sheet."),
        optional=optional,
    )


def must_stand(character: Character) -> None:
    if character.out:
        raise Refused(_("{name} is out and does not roll.", name=character.name))
    if character.absent:
        raise Refused(_("{name} is absent. Bring them back with present.", name=character.name))
