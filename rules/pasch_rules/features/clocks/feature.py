from collections.abc import Sequence

from pasch_rules.core.feature import Feature, Reminder, Thing
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Element, Heading, Json, Pair
from pasch_rules.features.clocks.commands import clock, clock_lines, clock_report
from pasch_rules.features.clocks.events import ClockRemoved, ClockSet
from pasch_rules.features.clocks.state import ClockState, clocks_of
from pasch_rules.frozen import replace
from pasch_rules.language import _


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
