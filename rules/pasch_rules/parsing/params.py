"""The kinds of parameter that know nothing of characters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pasch_rules import limits
from pasch_rules.dice.notation import scan_dice
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, find, similar
from pasch_rules.parsing.parser import CERTAIN, UNKNOWN, Param, Parser, Reading, Values
from pasch_rules.parsing.tokens import unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, either, listing, whole_number

if TYPE_CHECKING:
    from pasch_rules.core.game import CommandContext


def keyword(english: str, german: str, *more: str) -> Option:
    return Option((spoken(english, german), english, german, *more), english)


def unknown(message: str, typed: str, options: Sequence[Option], **values: str) -> str:
    """A message about a name that fits nothing, with the likely mend."""
    names = [option.names[0] for option in options]
    said = _(message, name=cited(typed), **values)
    if close := similar(typed, names):
        return said + " " + _("Did you mean {names}?", names=either(close))
    return said + " " + _("There is: {names}.", names=listing(names)) if names else said


def ambiguous(typed: str, options: Sequence[Option]) -> str:
    names = either(option.names[0] for option in options)
    return _("{name} could be {names}.", name=cited(typed), names=names)


def pick(typed: str, options: Sequence[Option], missing: str = N_("{name} is unknown.")) -> Option:
    """The one option that a piece of free text names."""
    found, _exact = find(unquote(typed), options)
    if len(found) != 1:
        raise Refused(ambiguous(typed, found) if found else unknown(missing, typed, options))
    return found[0]


def in_range(number: int, low: int, high: int) -> int:
    if not low <= number <= high:
        raise Refused(
            _("Give a number from {low} to {high}, not {n}.", low=low, high=high, n=number)
        )
    return number


def read_number(text: str, low: int, high: int) -> int:
    number = whole_number(text)
    if number is None:
        raise Refused(_("{text} is not a whole number.", text=cited(text)))
    return in_range(number, low, high)


@dataclass(frozen=True)
class Named(Param):
    """One of several things, by its name or an unambiguous start of it."""

    among: Callable[[CommandContext, Values], Sequence[Option]]
    missing: str = N_("{name} is unknown.")

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        return self.among(context, got)

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        options = self.options(parser.context, got)
        for end in range(at + 1, stop + 1):
            if parser.tokens[end - 1].mark:
                return
            typed = " ".join(token.text for token in parser.tokens[at:end])
            found, exact = find(typed, options)
            if not found:
                # A number is more likely meant for the parameter after an optional name.
                if end == at + 1 and not (self.optional and whole_number(typed) is not None):
                    parser.fail(at, UNKNOWN, partial(unknown, self.missing, typed, options))
                return
            if len(found) > 1:
                parser.fail(end - 1, CERTAIN, partial(ambiguous, typed, found))
                continue
            names, value, label = found[0]
            yield Reading(value, end, label or names[0], 0 if exact else end - at)


@dataclass(frozen=True)
class Number(Param):
    low: int = 1
    high: int = limits.NUMBER

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        text = parser.tokens[at].text
        if not (self.optional and whole_number(text) is None):
            yield Reading(read_number(text, self.low, self.high), at + 1, text)


@dataclass(frozen=True)
class Text(Param):
    """Free text, as typed, up to a mark or the end. As a name it loses its quotes."""

    until: str = ""
    is_name: bool = False
    offers: Callable[[CommandContext, Values], Sequence[Option]] | None = None

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        return self.offers(context, got) if self.offers else ()

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        end = parser.next_of(at, stop, self.until) if self.until else stop
        text = unquote(parser.raw(at, end)) if self.is_name else parser.raw(at, end)
        if text:
            # A word that could be part of a name, even cut short, is that rather than free text.
            yield Reading(text, end, shortened=2 * (end - at))


@dataclass(frozen=True)
class Notation(Param):
    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        dice, length = scan_dice(parser.raw(at, stop))
        after = parser.tokens[at].start + length
        end = next((i for i in range(at, stop) if parser.tokens[i].start >= after), stop)
        yield Reading(dice, end, dice.text)


@dataclass(frozen=True)
class Faces(Param):
    """`= FACES`, as typed: only the command knows which dice they belong to."""

    def shape(self) -> str:
        return "= " + _(self.label)

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        if parser.tokens[at].is_word("="):
            yield Reading(parser.raw(at + 1, stop), stop)


FACES = Faces("real", N_("FACES"), optional=True)
