"""The features that every game has, besides its own kind of track and contest."""

from pasch_rules.core.feature import Feature
from pasch_rules.features.bestiary.feature import Bestiary
from pasch_rules.features.chapters.feature import Chapters
from pasch_rules.features.checks.feature import Checks
from pasch_rules.features.clocks.feature import Clocks
from pasch_rules.features.consequences.feature import Consequences
from pasch_rules.features.counters.feature import Counters
from pasch_rules.features.house_rules.feature import HouseRules
from pasch_rules.features.mending.feature import Mends
from pasch_rules.features.narration.feature import Narration
from pasch_rules.features.people.feature import People
from pasch_rules.features.pins.feature import Pins
from pasch_rules.features.random_tables.feature import RandomTables
from pasch_rules.features.rolls.feature import Rolls
from pasch_rules.features.roster.feature import Roster
from pasch_rules.features.scenes.feature import Scenes
from pasch_rules.features.search.feature import Search
from pasch_rules.features.seats.feature import Seats
from pasch_rules.features.session.feature import SessionCommands
from pasch_rules.features.sheets.feature import Sheets
from pasch_rules.features.turns.feature import Turns

COMMON: tuple[Feature, ...] = (
    Chapters(),
    Rolls(),
    Checks(),
    Narration(),
    Counters(),
    Roster(),
    Consequences(),
    Turns(),
    Sheets(),
    Scenes(),
    RandomTables(),
    Clocks(),
    People(),
    Pins(),
    Search(),
    Bestiary(),
    HouseRules(),
    Mends(),
    Seats(),
    SessionCommands(),
)
