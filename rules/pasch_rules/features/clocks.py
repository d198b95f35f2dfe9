"""Clocks: tracks that fill as something draws near."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar, NamedTuple, Self

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.feature import Feature, Reminder, Thing
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Answer, Element, Heading, Json, Pair, Row
from pasch_rules.frozen import Frozen, replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, checked_name, find, same
from pasch_rules.parsing.params import keyword, pick, read_number
from pasch_rules.parsing.parser import Args, Attempt, Param, Parser, Reading
from pasch_rules.parsing.tokens import unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, plain_minus

LARGEST = 100
# A longer track would crowd a line, so it is shown in figures alone.
_LONGEST_TRACK = 12


class Clock(Frozen, frozen=True):
    size: Annotated[int, Meta(ge=1, le=LARGEST)]
    filled: Annotated[int, Meta(ge=0, le=LARGEST)] = 0
    hidden: bool = False

    @property
    def full(self) -> bool:
        return self.filled >= self.size

    def track(self) -> str:
        figures = f"{self.filled}/{self.size}"
        if self.size > _LONGEST_TRACK:
            return figures
        return f"{'■' * self.filled}{'□' * (self.size - self.filled)} {figures}"


class ClockState(LastingState, frozen=True, tag="clocks"):
    clocks: dict[str, Clock] = {}

    def public(self, table: Table) -> "ClockState":
        return ClockState({name: clock for name, clock in self.clocks.items() if not clock.hidden})


def clocks_of(table: Table) -> dict[str, Clock]:
    return ClockState.of(table).clocks


class ClockSet(Event, frozen=True, tag="clock"):
    topic: ClassVar[str] = "counter"
    name: str
    clock: Clock

    def apply(self, table: Table) -> Table:
        return table.with_state(ClockState(clocks_of(table) | {self.name: self.clock}))

    def public(self, context: EventContext) -> Self | None:
        return None if self.clock.hidden else self

    def tell(self, context: EventContext) -> Iterable[Row]:
        clock = self.clock
        text = _("Clock {name}: {track}", name=self.name, track=clock.track())
        outcome = dotted(_("full") if clock.full else "", _("hidden") if clock.hidden else "")
        if clock.full:
            yield Row(text, outcome=outcome, tone="bad")
        else:
            yield Row(text, outcome=outcome, tone="dim" if clock.hidden else "")

    def recap(self, context: EventContext) -> Iterable[str]:
        """Tell when a clock shows up and when it is full, but not each step."""
        before = clocks_of(context.before).get(self.name)
        is_new = not self.clock.hidden and (before is None or before.hidden)
        if self.clock.full:
            return [_("The clock {name} is full", name=self.name)]
        return [_("The clock {name} is running", name=self.name)] if is_new else []


class ClockRemoved(Event, frozen=True, tag="clock off"):
    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        clocks = dict(clocks_of(table))
        del clocks[self.name]
        return table.with_state(ClockState(clocks))

    def public(self, context: EventContext) -> Self | None:
        return None if clocks_of(context.before)[self.name].hidden else self

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("The clock {name} is put away", name=self.name), tone="dim")


_OFF = ("off", "aus")
_NAME_AND_STEP = re.compile(r"(.+?) ?([+-] ?[0-9]+)")
_NAME_AND_NUMBER = re.compile(r"(.+) ([0-9]+)")


class ClockChange(NamedTuple):
    """What follows `clock`. With only a name, the clock moves by one."""

    name: str
    size: int | None = None
    step: int | None = None
    off: bool = False


def _options(table: Table) -> list[Option[str]]:
    return [Option((name,), name) for name in clocks_of(table)]


class _Off(Param[None]):
    """Lets Tab complete the word `off`."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[str]]:
        return [keyword(*_OFF)]


class _ClockLine(Param[ClockChange]):
    def shape(self) -> str:
        return _("NAME: N | NAME +N | NAME -N | NAME off")

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[str]]:
        return _options(context.table)

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[ClockChange]]:
        colon = parser.next_of(at, stop, ":")
        if colon < stop:
            name = checked_name(unquote(parser.raw(at, colon)))
            if colon + 1 == stop:
                raise Refused(_("Next comes the number of its segments."))
            yield Reading(
                ClockChange(name, read_number(parser.raw(colon + 1, stop), 1, LARGEST)), stop
            )
            return
        options = _options(parser.context.table)
        for end in (stop - 1, stop):
            if end > at and find(unquote(parser.raw(at, end)), options)[1]:
                parser.attempts.append(Attempt(end, [_Off("")], got, ""))
        last = parser.tokens[stop - 1]
        if at < stop - 1 and last.is_word(*_OFF) and not find(parser.raw(at, stop), options)[1]:
            yield Reading(ClockChange(_known(parser.raw(at, stop - 1), options), off=True), stop)
        else:
            yield Reading(_movement(parser.raw(at, stop), options), stop)


def _known(typed: str, options: Sequence[Option[str]]) -> str:
    if not options:
        raise Refused(_("There is no clock yet. clock NAME: 4 starts one."))
    return pick(typed, options, N_("There is no clock {name}.")).value


def _movement(typed: str, options: Sequence[Option[str]]) -> ClockChange:
    if not find(unquote(typed), options)[0]:
        if moved := _NAME_AND_STEP.fullmatch(plain_minus(typed)):
            return ClockChange(
                _known(moved[1], options), step=read_number(moved[2], -LARGEST, LARGEST)
            )
        if bare := _NAME_AND_NUMBER.fullmatch(typed):
            message = _(
                "clock {name}: {n} starts a clock, and clock {name} +{n} moves it.",
                name=bare[1][: limits.NAME],
                n=bare[2][:9],
            )
            raise Refused(message)
    return ClockChange(_known(typed, options))


class Clocking(Args):
    change = _ClockLine("").or_else(None)


def clock_report(table: Table) -> Json:
    return {
        name: {"filled": clock.filled, "size": clock.size, "hidden": clock.hidden}
        for name, clock in clocks_of(table).items()
    }


def clock_lines(table: Table) -> list[Element]:
    return [
        Pair(name, dotted(clock.track(), _("hidden") if clock.hidden else ""))
        for name, clock in clocks_of(table).items()
    ]


def _started(context: CommandContext, name: str, size: int) -> ClockSet:
    """Start a clock, or resize one and keep what it has filled."""
    for known, old in clocks_of(context.table).items():
        if same(name, known):
            return ClockSet(known, Clock(size, min(old.filled, size), old.hidden or context.secret))
    return ClockSet(name, Clock(size, hidden=context.secret))


def _moved(context: CommandContext, name: str, step: int | None) -> ClockSet:
    old = clocks_of(context.table)[name]
    if step is None:
        # `secret clock NAME` only hides an open one.
        step = 0 if context.secret and not old.hidden else 1
    filled = max(min(old.filled + step, old.size), 0)
    return ClockSet(name, replace(old, filled=filled, hidden=old.hidden or context.secret))


@command(
    "clock uhr",
    Clocking,
    summary=N_("Start a clock, move it by one or more, or put it away"),
    examples=[N_("clock Dawn: 6"), N_("clock alarm"), N_("clock alarm +2"), N_("clock alarm off")],
    given=[N_("clock Alarm: 4")],
    secret=True,
    quiet=True,
)
def clock(context: CommandContext, args: Clocking) -> Sequence[Event] | Answer:
    table, change = context.table, args.change
    if change is None:
        page = clock_lines(table) or [_("There is no clock yet. clock NAME: 4 starts one.")]
        return Answer(_("Clocks"), page, {"clocks": clock_report(table)})
    if change.off:
        return [ClockRemoved(change.name)]
    if change.size:
        event = _started(context, change.name, change.size)
    else:
        event = _moved(context, change.name, change.step)
    return [] if clocks_of(table).get(event.name) == event.clock else [event]


class Clocks(Feature):
    commands = (clock,)
    events = (ClockSet, ClockRemoved)
    states = (ClockState,)

    def things(self, table: Table) -> Sequence[Thing]:
        return [
            Thing(
                name,
                each.hidden,
                ClockSet(name, replace(each, hidden=not each.hidden)),
                ClockRemoved(name),
            )
            for name, each in clocks_of(table).items()
        ]

    def table_lines(self, table: Table) -> Sequence[Element]:
        lines = clock_lines(table)
        return [Heading(_("Clocks")), *lines] if lines else []

    def reminders(self, table: Table) -> Sequence[Reminder]:
        clocks = clocks_of(table).items()
        running = [f"{name}: {each.track()}" for name, each in clocks if not each.full]
        return [Reminder("clocks", _("Running clocks"), running)]

    def open_threads(self, table: Table) -> Sequence[Pair]:
        clocks = clocks_of(table).items()
        return [Pair(name, each.track()) for name, each in clocks if not each.full]

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"clocks": clock_report(table)}
