"""Reads a line against a command's parameters.

Names have spaces and may be cut short, so a line is read in every possible way. The reading with
the fewest shortened words wins. If there is none, the failure that got furthest is reported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast, overload

from pasch_rules.frozen import Frozen
from pasch_rules.language import _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.tokens import tokenize
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, dotted, either

T = TypeVar("T", covariant=True)
D = TypeVar("D")
# What a command is given besides its line. The parser only hands it on to the parameters.
Context = Any

# Among failures at the same word, the more telling one is reported.
VAGUE, UNKNOWN, CERTAIN = range(3)


class Reading(NamedTuple, Generic[T]):
    value: T
    end: int
    label: str = ""
    shortened: int = 0


class Param(Generic[T]):
    """One part of a command, which reads as a T. `label` stands for it in the usage."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.optional = False
        self.default: object = None
        # Its variants share the key, so that `got[WHO]` also finds an optional WHO.
        self.key = object()

    @overload
    def __get__(self, instance: Args, owner: object) -> T: ...
    @overload
    def __get__(self, instance: object, owner: object) -> Self: ...
    def __get__(self, instance: object, owner: object) -> object:
        return instance[self] if isinstance(instance, Args) else self

    def or_else(self, default: D) -> Param[T | D]:
        """Return a copy of the parameter that may be left out."""
        variant = copy(self)
        variant.optional, variant.default = True, default
        return variant

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[T]]:
        """Yield every way to read this parameter from token `at` on. It may raise Refused."""
        raise NotImplementedError

    def options(self, context: Context, got: Args) -> Sequence[Option[object]]:
        """Return what Tab offers."""
        return ()

    def shape(self) -> str:
        return _(self.label)

    def usage(self) -> str:
        return f"[{self.shape()}]" if self.optional else self.shape()


class Args:
    """A subclass lists a command's parameters in order. On an instance, each is its value."""

    params: ClassVar[tuple[Param[object], ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.params += tuple(value for value in vars(cls).values() if isinstance(value, Param))
        if len({param.key for param in cls.params}) < len(cls.params):
            raise TypeError(f"{cls.__name__} lists one parameter twice")

    def __init__(self, values: Mapping[object, object] | None = None) -> None:
        self._values = values or {}

    def __getitem__(self, param: Param[D]) -> D:
        return cast(D, self._values[param.key])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Args) and self._values == other._values

    def __repr__(self) -> str:
        return repr(list(self._values.values()))

    def plus(self, param: Param[object], value: object) -> Self:
        return type(self)({**self._values, param.key: value})


def usage_of(params: Sequence[Param[object]]) -> str:
    usages = filter(None, (param.usage() for param in params))
    return " ".join(usages).replace(" :", ":").replace(" [:", "[:")


def spell_colon(usage: str) -> str:
    """Spell out a colon at the start of a usage, where it would read as punctuation."""
    return _("a colon and {what}", what=usage[1:].strip()) if usage.startswith(":") else usage


class Attempt(Frozen, frozen=True):
    """A parameter that was tried at a token: what completion and the hint line go by."""

    at: int
    params: Sequence[Param[object]]
    got: Args
    label: str


class Parser:
    def __init__(self, text: str, context: Context) -> None:
        self.text = text
        self.context = context
        self.tokens = tokenize(text)
        self.attempts: list[Attempt] = []
        self._failure: tuple[tuple[int, int], Callable[[], str]] = ((-1, VAGUE), str)

    def raw(self, at: int, stop: int) -> str:
        return self.text[self.tokens[at].start : self.tokens[stop - 1].end] if at < stop else ""

    def next_of(self, at: int, stop: int, *words: str) -> int:
        """Return the index of the first of these marks or keywords from `at` on, else `stop`."""
        return next((i for i in range(at, stop) if self.tokens[i].is_word(*words)), stop)

    def fail(self, at: int, weight: int, message: Callable[[], str]) -> None:
        if (at, weight) > self._failure[0]:
            self._failure = ((at, weight), message)

    def miss(self, at: int, param: Param[object]) -> None:
        self.fail(at, VAGUE, lambda: _("Next comes {what}.", what=spell_colon(param.shape())))

    @property
    def unfinished(self) -> bool:
        """Return whether all that was typed made sense, and only more is needed."""
        return self._failure[0] == (len(self.tokens), VAGUE)

    @property
    def failed_at(self) -> int:
        """Return the token at which the furthest reading failed."""
        return self._failure[0][0]

    def refusal(self, usage: str = "") -> Refused:
        """Return the failure that got furthest as a refusal. A vague one gets the usage too."""
        (_at, weight), message = self._failure
        return Refused(f"{message()} ({usage})" if usage and weight == VAGUE else message())

    def best(
        self, params: Sequence[Param[object]], at: int, stop: int, got: Args
    ) -> Reading[Args] | None:
        """Return the one best reading of the tokens from `at` to `stop`, added to `got`."""
        readings = self._walk(params, Reading(got, at), stop)
        if len(readings) == 1:
            return readings[0]
        fewest = min((reading.shortened for reading in readings), default=0)
        best: list[Reading[Args]] = []
        for reading in readings:
            if reading.shortened == fewest and all(reading.value != r.value for r in best):
                best.append(reading)
        if len(best) > 1:
            ways = either(f"({reading.label})" for reading in best)
            message = _("That reads as {ways}. Type more of the names.", ways=ways)
            self.fail(stop, CERTAIN, lambda: message)
        return best[0] if len(best) == 1 else None

    def _walk(
        self, params: Sequence[Param[object]], so_far: Reading[Args], stop: int
    ) -> list[Reading[Args]]:
        """Return every way to read these parameters from the end of `so_far` up to `stop`."""
        got, at, label, shortened = so_far
        found: list[Reading[Args]] = []
        for place, param in enumerate(params):
            self.attempts.append(Attempt(at, params[place:], got, label))
            for value, end, own_label, own_shortened in self.readings(param, at, stop, got):
                labels = dotted(label, own_label)
                further = Reading(got.plus(param, value), end, labels, shortened + own_shortened)
                found += self._walk(params[place + 1 :], further, stop)
            if not param.optional:
                self.miss(at, param)
                return found
            got = got.plus(param, param.default)
        if at == stop:
            return [*found, Reading(got, at, label, shortened)]
        self.fail(at, VAGUE, partial(self._surplus, at, stop))
        return found

    def _surplus(self, at: int, stop: int) -> str:
        return _("{text} does not belong here.", text=cited(self.raw(at, stop)))

    def readings(self, param: Param[D], at: int, stop: int, got: Args) -> list[Reading[D]]:
        try:
            return list(param.read(self, at, stop, got)) if at < stop else []
        except Refused as refusal:
            self.fail(at, CERTAIN, refusal.__str__)
            return []
