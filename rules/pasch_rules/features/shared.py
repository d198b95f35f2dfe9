"""Shared sheets: counters and lists that belong to no character, such as a crew's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Self, TypeVar

from pasch_rules.core.character import Character, Item
from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.core.feature import Feature
from pasch_rules.core.fields import Field, SharedCounter, SharedSheet
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Answer, Element, Json, Pair, Row
from pasch_rules.features.roster.who import NOBODY, WHOS
from pasch_rules.frozen import Count, replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, dotted

T = TypeVar("T")


class SharedState(LastingState, frozen=True, tag="shared"):
    """What is on each shared sheet. A counter that has never changed is not listed."""

    is_public: ClassVar[bool] = True

    counters: dict[str, dict[str, Count]] = {}
    lists: dict[str, dict[str, tuple[Item, ...]]] = {}


def shared_count(table: Table, sheet: SharedSheet, counter: SharedCounter) -> int:
    """Return a shared counter's value. Until it first changes, that is its start."""
    held = SharedState.of(table).counters.get(sheet.name, {})
    return held[counter.name] if counter.name in held else counter.start(table)


def shared_items(table: Table, sheet: str, field: str) -> tuple[Item, ...]:
    """Return the lines of one list of a shared sheet."""
    return SharedState.of(table).lists.get(sheet, {}).get(field, ())


class SharedCounted(Event, frozen=True, tag="shared_count"):
    """A counter of a shared sheet gets a new value."""

    topic: ClassVar[str] = "counter"
    is_public: ClassVar[bool] = True
    sheet: str
    counter: str
    value: Count

    def apply(self, table: Table) -> Table:
        state = SharedState.of(table)
        held = state.counters.get(self.sheet, {}) | {self.counter: self.value}
        return table.with_state(replace(state, counters=state.counters | {self.sheet: held}))

    def tell(self, context: EventContext) -> Iterable[Row]:
        sheet = context.game.shared[self.sheet]
        counter = sheet.counters[self.counter]
        change = self.value - shared_count(context.before, sheet, counter)
        text = f"{sheet.label}: {_(counter.name)} {change:+d}"
        if change:
            yield Row(text, outcome=_("now {n}", n=self.value))


def moved_count(holder: str, label: str, have: int, change: int, most: int | None) -> int:
    """Return a counter's value after a change. It stops at `most`, and cannot be overdrawn."""
    if have + change < 0:
        message = N_("{name} cannot spend {n}: {counter} {have}.")
        raise Refused(_(message, name=holder, n=-change, counter=label, have=have))
    # What the GM has set above the maximum stays.
    return have + change if most is None else min(have + change, max(most, have))


def count_shared(table: Table, sheet: SharedSheet, key: str, change: int) -> SharedCounted:
    """Return the event that adds `change` to a shared counter."""
    counter = sheet.counters[key]
    have = shared_count(table, sheet, counter)
    value = moved_count(sheet.label, _(counter.name), have, change, counter.most)
    return SharedCounted(str(sheet.name), str(key), value)


class SharedListed(RecapEvent, frozen=True, tag="shared_list"):
    """A list of a shared sheet gains the line `item`, loses the line `dropped`, or both."""

    topic: ClassVar[str] = "sheet"
    is_public: ClassVar[bool] = True
    sheet: str
    field: str
    item: Item | None = None
    dropped: Item | None = None

    def apply(self, table: Table) -> Table:
        items, state = list(shared_items(table, self.sheet, self.field)), SharedState.of(table)
        at = items.index(self.dropped) if self.dropped else len(items)
        items[at : at + 1] = [self.item] if self.item else []
        lists = state.lists.get(self.sheet, {}) | {self.field: tuple(items)}
        return table.with_state(replace(state, lists=state.lists | {self.sheet: lists}))

    def tell(self, context: EventContext) -> Iterable[Row]:
        sheet = context.game.shared[self.sheet]
        field = sheet.lists[self.field]
        if self.item and self.dropped:
            free = _("{n} free", n=self.item.holds or 0)
            yield Row(f"{sheet.label}: {self.item.text}", outcome=free, tone="dim")
        elif self.item:
            yield Row(f"{sheet.label}: {field.show(self.item)}", outcome=_(field.label))
        elif self.dropped:
            outcome = _("{label} dropped", label=_(field.label))
            yield Row(f"{sheet.label}: {field.show(self.dropped)}", outcome=outcome, tone="dim")

    def recap(self, context: EventContext) -> Iterable[str]:
        return () if self.item and self.dropped else super().recap(context)

    def wording(self) -> str | None:
        line = self.item or self.dropped
        return line.text if line else None

    def reworded(self, context: EventContext, text: str) -> Self:
        item, dropped = (line and replace(line, text=text) for line in (self.item, self.dropped))
        return replace(self, item=item, dropped=dropped)

    def continues(self, context: EventContext, mended: Table) -> bool:
        return bool(self.dropped) and self.dropped not in shared_items(
            mended, self.sheet, self.field
        )


def add_shared_item(table: Table, sheet: SharedSheet, field: Field, text: str) -> SharedListed:
    """Return the event for a new line. One with the same words and another count is replaced."""
    item, items = field.line(text), shared_items(table, sheet.name, field.name)
    if item in items:
        raise Refused(_("{name} already has {what}.", name=sheet.label, what=cited(item.text)))
    old = next((other for other in items if other.text == item.text), None)
    return SharedListed(str(sheet.name), field.name, item, old)


def _sheet_options(context: CommandContext, got: Args) -> list[Option[SharedSheet]]:
    sheets = context.game.shared.values()
    return [Option((_(sheet.name), sheet.name, sheet.name.german), sheet) for sheet in sheets]


Holder = list[Character] | SharedSheet


class OrSharedSheet(Param[T | SharedSheet]):
    """Characters, or a shared sheet. A name that fits both is the characters', unless in full."""

    _sheet = Named("", _sheet_options, NOBODY)

    def __init__(self, characters: Param[T]) -> None:
        super().__init__(N_("WHO"))
        self._characters = characters

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [*self._characters.options(context, got), *_sheet_options(context, got)]

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[T | SharedSheet]]:
        word = parser.tokens[at].text
        sheets, is_exact = find(word, _sheet_options(parser.context, got))
        if sheets:
            characters, names_a_character = find(word, WHOS.options(parser.context, got))
            if not characters or (is_exact and not names_a_character):
                yield from self._sheet.read(parser, at, stop, got)
        yield from self._characters.read(parser, at, stop, got)


HOLDERS = OrSharedSheet(WHOS)


def shared_page(table: Table, sheet: SharedSheet) -> Answer:
    """Return all counters and lists of one shared sheet, also the empty ones."""
    report = _report(table, sheet)
    page = [Pair(_(c.name), str(report["counters"][key])) for key, c in sheet.counters.items()]
    for key, field in sheet.lists.items():
        page += [Pair(_(field.label), line) for line in report["sheet"].get(key, ["–"])]
    return Answer(sheet.label, page, {"shared": {str(sheet.name): report}})


def shared_lines(game: Rulebook, table: Table) -> list[Pair]:
    """Return one line for each shared sheet that has anything on it."""
    return _lines(game.shared.values(), table)


def _lines(sheets: Iterable[SharedSheet], table: Table) -> list[Pair]:
    lines = []
    for sheet in sheets:
        parts = [
            f"{_(counter.name)} {n}"
            for counter in sheet.counters.values()
            if (n := shared_count(table, sheet, counter)) or counter.start(table)
        ]
        for field in sheet.lists.values():
            parts += map(field.show, shared_items(table, sheet.name, field.name))
        if parts:
            lines.append(Pair(sheet.label, dotted(*parts)))
    return lines


class SharedSheets(Feature):
    """Shows and carries over the shared sheets. The commands for characters change them too."""

    events = (SharedCounted, SharedListed)
    states = (SharedState,)

    def __init__(self, sheets: Sequence[SharedSheet]) -> None:
        self._sheets = sheets

    def carried_table(self, table: Table) -> Table:
        for event in refill_shared(table, self._sheets, "evening"):
            table = event.apply(table)
        return table

    def table_lines(self, table: Table) -> Sequence[Element]:
        return _lines(self._sheets, table)

    def open_threads(self, table: Table) -> Sequence[Pair]:
        return _lines(self._sheets, table)

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"shared": {str(sheet.name): _report(table, sheet) for sheet in self._sheets}}


def _report(table: Table, sheet: SharedSheet) -> Json:
    counters = {key: shared_count(table, sheet, c) for key, c in sheet.counters.items()}
    lists = {
        key: [field.show(item) for item in shared_items(table, sheet.name, key)]
        for key, field in sheet.lists.items()
    }
    return {"counters": counters, "sheet": {key: lines for key, lines in lists.items() if lines}}


def refill_shared(table: Table, sheets: Iterable[SharedSheet], moment: str) -> list[SharedCounted]:
    """Return the events that fill the shared counters which refill at this moment."""
    return [
        SharedCounted(str(sheet.name), key, counter.start(table))
        for sheet in sheets
        for key, counter in sheet.counters.items()
        if counter.refills == moment
        # An untouched counter follows its start, which may change from now on.
        if SharedState.of(table).counters.get(sheet.name, {}).get(key, -1) < counter.start(table)
    ]
