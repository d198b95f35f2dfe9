"""The commands and events that every game starts from."""

from pasch_rules.commands.record import Command
from pasch_rules.table import chapters, counters, editing, remarks, requests, roster
from pasch_rules.table.carry import Carried
from pasch_rules.table.contest_events import Decided, Ended, Engaged
from pasch_rules.table.damage import Marked
from pasch_rules.table.free_roll import Rolled, roll
from pasch_rules.table.roster_events import (
    Arrived,
    Attendance,
    Defected,
    Grouped,
    Removed,
    Renamed,
    Staged,
)
from pasch_rules.table.rulings import Ruled, rule
from pasch_rules.table.sheet_events import Counted, Listed, Retrained, Valued

COMMANDS = (
    roll,
    *chapters.COMMANDS,
    *counters.COMMANDS,
    *roster.COMMANDS,
    *remarks.COMMANDS,
    *editing.COMMANDS,
    rule,
    *requests.COMMANDS,
)


def commands_with(*own: Command) -> tuple[Command, ...]:
    """A game's own commands, followed by the shared ones that they do not replace."""
    names = {command.name for command in own}
    return (*own, *(command for command in COMMANDS if command.name not in names))


EVENTS = (
    *(Arrived, Removed, Attendance, Staged, Renamed, Defected, Grouped),
    *(Retrained, Valued, Listed, Counted, Marked),
    *(chapters.Chapter, chapters.Noted, chapters.Told, counters.Declared, counters.Chips),
    *(Engaged, Decided, Ended, Rolled, Ruled, Carried),
)
