"""One evening as a story: its chapters, and in each what happened, in the order to read it."""

from typing import NamedTuple

from pasch_rules.core.carry import Carried
from pasch_rules.core.event import Event, EventContext
from pasch_rules.features.adventures.events import ClueFound, SceneEntered
from pasch_rules.features.chapters import ChapterState, chapter_name
from pasch_rules.features.consequences import CONSEQUENCE, Outlasted
from pasch_rules.features.last_roll import Roll
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.turns.events import Ordered
from pasch_rules.features.turns.state import TurnOrder
from pasch_rules.gamefiles.recovery import Rested
from pasch_rules.language import _
from pasch_rules.rolls.contests.events import Decided, Ended, Engaged, open_contest
from pasch_rules.rolls.contests.state import contest_of
from pasch_sessions.export.blocks import RecapBlock, RecapKind
from pasch_sessions.export.fights import Fight, is_attack
from pasch_sessions.log_view import LogView

_SMALL: frozenset[RecapKind] = frozenset({"aside", "change"})


class StoryChapter(NamedTuple):
    """A chapter of the recap. What comes before the first chapter has no title."""

    title: str
    blocks: list[RecapBlock]


def _kind(event: Event, context: EventContext) -> RecapKind:
    if isinstance(event, Decided | Ended):
        return "contest"
    if isinstance(event, Outlasted):
        return "consequence"
    if isinstance(event, Listed):
        return "consequence" if event.field == CONSEQUENCE.name else "change"
    if event.topic == "roll":
        return "roll"
    tones = {row.tone for row in event.tell(context)}
    if "tell" in tones or isinstance(event, ClueFound):
        return "told"
    return "note" if "note" in tones else "aside"


def _blocks(event: Event, context: EventContext) -> list[RecapBlock]:
    texts = list(event.recap(context))
    if not texts:
        return []
    kind = _kind(event, context)
    lead = _("Secret") if isinstance(event, Roll) and not event.public(context) else ""
    return [RecapBlock(kind, text, lead) for text in texts]


def _ends_a_fight(event: Event, context: EventContext) -> bool:
    if isinstance(event, Ordered):
        # A latecomer is put into the order as it runs.
        return not event.whos or (event.round == 1 and TurnOrder.of(context.before).round > 1)
    return event.topic == "chapter" or isinstance(event, Engaged | Rested | SceneEntered)


class _Story:
    """Sorts the events of an evening into chapters."""

    def __init__(self) -> None:
        self.chapters = [StoryChapter("", [])]
        # What a running contest has led to, and whom it concerns. It waits for the outcome.
        self._aftermath: list[RecapBlock] = []
        self._beaten: set[int] = set()
        # Where the latest outcome stands with its aftermath, since healing the loser takes it back.
        self._outcome: tuple[StoryChapter, slice] | None = None
        self._fight: Fight | None = None
        self._fight_start = 0

    def add_entry(self, entry: list[tuple[Event, EventContext]]) -> None:
        """Add an entry's events. The blows of a fight are summed up when it is over."""
        if any(_ends_a_fight(event, context) for event, context in entry):
            self._tell_fight()
        if not self._fight and any(is_attack(event) for event, _context in entry):
            self._fight, self._fight_start = Fight(), len(self.chapters[-1].blocks)
        is_initiative = any(isinstance(event, Ordered) for event, _context in entry)
        for event, context in self._fight.add(entry) if self._fight else entry:
            if not (is_initiative and event.topic == "roll"):
                self.add(event, context)
        if self._fight and self._fight.is_decided:
            self._tell_fight()

    def _tell_fight(self) -> None:
        """Put a fight's opening where it began, and its outcome after all that was told in it."""
        if self._fight:
            opening, *details = self._fight.sentences()
            blocks = self.chapters[-1].blocks
            blocks.insert(self._fight_start, RecapBlock("contest", opening))
            blocks.extend(RecapBlock("fight", text) for text in details)
            self._fight, self._outcome = None, None

    def add(self, event: Event, context: EventContext) -> None:
        if self._aftermath and not open_contest(context):
            self._tell_aftermath()
        if isinstance(event, Carried):
            self._go_on(ChapterState.of(context.after))
        elif event.topic == "chapter":
            self.chapters.append(StoryChapter(next(iter(event.tell(context))).text, []))
        elif isinstance(event, Engaged) and not contest_of(context.before):
            self._outcome = None
        elif isinstance(event, Decided) and event.winners is None:
            self._take_back_outcome()
        elif blocks := _blocks(event, context):
            self._place(blocks, event, context)

    def _go_on(self, state: ChapterState) -> None:
        if state.number:
            title = _("{chapter} (continued)", chapter=chapter_name(state.number, state.title))
            self.chapters[0] = StoryChapter("", [RecapBlock("remark", title)])

    def _place(self, blocks: list[RecapBlock], event: Event, context: EventContext) -> None:
        chapter, kind = self.chapters[-1], blocks[0].kind
        is_aftermath = (
            event.topic == "damage"
            or kind == "consequence"
            or (kind in _SMALL and not self._beaten.isdisjoint(event.about()))
        )
        if kind == "contest":
            start = len(chapter.blocks)
            chapter.blocks.extend(blocks)
            self._tell_aftermath()
            self._outcome = (chapter, slice(start, len(chapter.blocks)))
        elif is_aftermath and open_contest(context):
            self._aftermath += blocks
            self._beaten.update(event.about())
        # Who sits down before the story begins, and with what, is among the sheets.
        elif chapter.title or chapter.blocks or not (event.topic == "roster" or kind == "change"):
            chapter.blocks.extend(blocks)

    def _take_back_outcome(self) -> None:
        if self._outcome:
            (chapter, place), self._outcome = self._outcome, None
            self._aftermath = chapter.blocks[place][1:]
            del chapter.blocks[place]

    def _tell_aftermath(self) -> None:
        self.chapters[-1].blocks.extend(dict.fromkeys(self._aftermath))
        self._aftermath, self._beaten = [], set()

    def end(self, context: EventContext) -> None:
        self._tell_fight()
        self.chapters[-1].blocks.extend(
            RecapBlock("contest", text) for text in open_contest(context)
        )
        self._tell_aftermath()


def chapters(log_view: LogView) -> list[StoryChapter]:
    log, story = log_view.log, _Story()
    for number in log_view.story():
        story.add_entry(list(log_view.in_context(number)))
    story.end(EventContext(log.game, log.now.table, log.now.table, log_view.viewer))
    return story.chapters
