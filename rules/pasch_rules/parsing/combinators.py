"""Parameters that are made of other parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pasch_rules.language import spoken
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.parser import Attempt, Param, Parser, Reading, Values, usage_of
from pasch_rules.text import listing

if TYPE_CHECKING:
    from pasch_rules.core.game import CommandContext


@dataclass(frozen=True)
class After(Param):
    """A parameter that a mark or keyword leads in: `: TEXT`, `jinx WHO`."""

    words: tuple[str, ...]
    param: Param

    def _word(self) -> str:
        return spoken(self.words[0], self.words[-1])

    def shape(self) -> str:
        return f"{self._word()} {self.param.shape()}"

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        return [Option((self._word(),), None)] if self._word().isalpha() else []

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        if not parser.tokens[at].is_word(*self.words):
            return
        parser.attempts.append(Attempt(at + 1, [self.param], got, ""))
        for reading in parser.readings(self.param, at + 1, stop, got):
            lead = f"{self._word()} " if self._word().isalpha() and reading.label else ""
            yield reading._replace(label=lead + reading.label)
        parser.miss(at + 1, self.param)


def after(param: Param, *words: str, optional: bool = False) -> After:
    """`param` after a colon, or after a keyword given in English and German."""
    return After(param.name, param.label, words or (":",), param, optional=optional)


@dataclass(frozen=True)
class Several(Param):
    """A list up to `=` or the end. Each item is read on its own, so that long lists stay quick.

    An item of one parameter gives its value, and any other a dict of its values.
    """

    item: tuple[Param, ...]
    between: tuple[str, ...] = (",",)

    def shape(self) -> str:
        if self.between == (",",):
            return usage_of(self.item) + ", ..."
        word = spoken(self.between[0], self.between[-1])
        return f"{usage_of(self.item)} {word} ..."

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        stop = parser.next_of(at, stop, "=")
        items: list[Reading] = []
        while at <= stop:
            end = parser.next_of(at, stop, *self.between)
            item = parser.best(self.item, at, end, got)
            if item is None:
                return
            items.append(item)
            at = end + 1
        values = [
            item.value[self.item[0].name] if len(self.item) == 1 else item.value for item in items
        ]
        labels = [item.label.replace(" · ", " ") for item in items]
        word = spoken(self.between[0], self.between[-1])
        label = listing(labels) if self.between == (",",) else f" {word} ".join(labels)
        yield Reading(values, stop, label, sum(item.shortened for item in items))
