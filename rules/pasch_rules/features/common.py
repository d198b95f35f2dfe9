"""The commands and events that every game starts from."""

from pasch_rules.core.carry import Carried
from pasch_rules.features.chapters import commands as chapters
from pasch_rules.features.contests.events import Decided, Ended, Engaged
from pasch_rules.features.counters import commands as counters
from pasch_rules.features.house_rules.commands import Ruled, rule
from pasch_rules.features.rolls.commands import Rolled, roll
from pasch_rules.features.roster import commands as roster
from pasch_rules.features.roster.events import (
    Arrived,
    Attendance,
    Defected,
    Grouped,
    Removed,
    Renamed,
    Staged,
)
from pasch_rules.features.session import commands as requests
from pasch_rules.features.sheets import commands as editing
from pasch_rules.features.sheets import lists as remarks
from pasch_rules.features.sheets.events import Counted, Listed, Retrained, Valued
from pasch_rules.features.tracks.events import Marked
from pasch_rules.parsing.record import Command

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
