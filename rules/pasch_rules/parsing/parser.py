"""Reads a line against a command's parameters.

Names have spaces and may be cut short, so a line is read in every possible way. The reading with
the fewest shortened words wins. If there is none, the failure that got furthest is reported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pasch_rules.language import _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.tokens import tokenize
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, dotted, either

if TYPE_CHECKING:
    from pasch_rules.core.game import CommandContext

Values = dict[str, Any]

# Among failures at the same word, the more telling one is reported.
VAGUE, UNKNOWN, CERTAIN = range(3)


class Reading(NamedTuple):
    value: Any
    end: int
    label: str = ""
    shortened: int = 0


@dataclass(frozen=True)
class Param:
    """One typed part of a command. `name` is the argument it fills, `label` stands in the usage."""

    name: str
    label: str
    _: KW_ONLY
    optional: bool = False
    default: Any = None

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        """Every way to read this parameter from token `at` on. May raise Refused."""
        raise NotImplementedError

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        """What Tab offers."""
        return ()

    def shape(self) -> str:
        return _(self.label)

    def usage(self) -> str:
        return f"[{self.shape()}]" if self.optional else self.shape()


def usage_of(params: Sequence[Param]) -> str:
    return " ".join(param.usage() for param in params).replace(" :", ":").replace(" [:", "[:")


def in_words(usage: str) -> str:
    """A colon at the start would read as punctuation of the message."""
    return _("a colon and {what}", what=usage[1:].strip()) if usage.startswith(":") else usage


class Attempt(NamedTuple):
    """A parameter that was tried at a token: what completion and the hint line go by."""

    at: int
    params: Sequence[Param]
    got: Values
    label: str


class Parser:
    def __init__(self, text: str, context: CommandContext) -> None:
        self.text = text
        self.context = context
        self.tokens = tokenize(text)
        self.attempts: list[Attempt] = []
        self._failure: tuple[tuple[int, int], Callable[[], str]] = ((-1, VAGUE), str)

    def raw(self, at: int, stop: int) -> str:
        return self.text[self.tokens[at].start : self.tokens[stop - 1].end] if at < stop else ""

    def next_of(self, at: int, stop: int, *words: str) -> int:
        """The first of these marks or keywords from `at` on, else `stop`."""
        return next((i for i in range(at, stop) if self.tokens[i].is_word(*words)), stop)

    def fail(self, at: int, weight: int, message: Callable[[], str]) -> None:
        if (at, weight) > self._failure[0]:
            self._failure = ((at, weight), message)

    def miss(self, at: int, param: Param) -> None:
        self.fail(at, VAGUE, lambda: _("Next comes {what}.", what=in_words(param.shape())))

    @property
    def unfinished(self) -> bool:
        """Whether all that was typed made sense, and only more is needed."""
        return self._failure[0] == (len(self.tokens), VAGUE)

    def refusal(self, usage: str = "") -> Refused:
        """Where nothing more telling can be said, the usage follows."""
        (_at, weight), message = self._failure
        return Refused(f"{message()} ({usage})" if usage and weight == VAGUE else message())

    def best(self, params: Sequence[Param], at: int, stop: int, got: Values) -> Reading | None:
        """The one best reading of the tokens from `at` to `stop`, with its values by name."""
        readings = list(self._walk(params, Reading(got, at), stop))
        fewest = min((reading.shortened for reading in readings), default=0)
        best: list[Reading] = []
        for reading in readings:
            if reading.shortened == fewest and all(reading.value != r.value for r in best):
                best.append(reading)
        if len(best) > 1:
            ways = either(f"({reading.label})" for reading in best)
            message = _("That reads as {ways}. Type more of the names.", ways=ways)
            self.fail(stop, CERTAIN, lambda: message)
        return best[0] if len(best) == 1 else None

    def _walk(self, params: Sequence[Param], so_far: Reading, stop: int) -> Iterator[Reading]:
        got, at, label, shortened = so_far
        if not params:
            if at == stop:
                yield so_far
            else:
                extra = cited(self.raw(at, stop))
                self.fail(at, VAGUE, lambda: _("{text} does not belong here.", text=extra))
            return
        param, rest = params[0], params[1:]
        self.attempts.append(Attempt(at, params, got, label))
        for reading in self.readings(param, at, stop, got):
            further = Reading(
                got | {param.name: reading.value} if param.name else got,
                reading.end,
                dotted(label, reading.label),
                shortened + reading.shortened,
            )
            yield from self._walk(rest, further, stop)
        if param.optional:
            skipped = got | {param.name: param.default} if param.name else got
            yield from self._walk(rest, so_far._replace(value=skipped), stop)
        else:
            self.miss(at, param)

    def readings(self, param: Param, at: int, stop: int, got: Values) -> list[Reading]:
        try:
            return list(param.read(self, at, stop, got)) if at < stop else []
        except Refused as refusal:
            self.fail(at, CERTAIN, refusal.__str__)
            return []
