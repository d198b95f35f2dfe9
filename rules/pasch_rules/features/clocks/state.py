from typing import Annotated

from msgspec import Meta

from pasch_rules.core.table import LastingState, Table
from pasch_rules.frozen import Frozen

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
