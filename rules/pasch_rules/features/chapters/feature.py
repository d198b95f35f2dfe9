from collections.abc import Sequence

from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json
from pasch_rules.features.chapters.commands import chapter, chips
from pasch_rules.features.chapters.events import Chapter, Chips
from pasch_rules.features.chapters.house import CHARGES_RULE, CHIPS_RULE
from pasch_rules.features.chapters.state import ChapterState, chapter_name
from pasch_rules.language import N_, _


class Chapters(Feature):
    commands = (chapter, chips)
    events = (Chapter, Chips)
    states = (ChapterState,)
    rules = (CHARGES_RULE, CHIPS_RULE)
    guesses: Sequence[str] = (
        N_("Chapters come from B&B. Every game has them here, and starts in chapter 0."),
        N_("Charges and corruption chips start at 0 and have no cap."),
    )

    def heading(self, table: Table) -> str:
        state = ChapterState.of(table)
        return chapter_name(state.number, state.title) if state.number else ""

    def status(self, table: Table) -> Sequence[str]:
        held = ChapterState.of(table).chips
        return [_("chips {n}", n=held)] if held or CHIPS_RULE.of(table) != "off" else []

    def reminders(self, table: Table) -> Sequence[Reminder]:
        titles = [chapter_name(*each) for each in ChapterState.of(table).recent]
        return [Reminder("chapters", _("The last chapters"), titles)]

    def report(self, game: Rulebook, table: Table) -> Json:
        state = ChapterState.of(table)
        return {"chapter": state.number, "chapter_title": state.title, "chips": state.chips}
