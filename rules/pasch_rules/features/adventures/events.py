"""The events that store an adventure or one of its notes, and those that play it."""

from collections.abc import Iterable
from typing import ClassVar

from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.adventures.state import (
    Adventure,
    Checksums,
    FoundClues,
    Progress,
    Scene,
)
from pasch_rules.features.random_tables import RandomTable, TableState, tables_of
from pasch_rules.frozen import Count, replace
from pasch_rules.language import _, ngettext
from pasch_rules.revisions import revised


class AdventureStored(Event, frozen=True, tag="adventure"):
    """Loads an adventure or, with neither scenes nor a folder, puts it away.

    A number stands for the scene that had this place before.
    """

    topic: ClassVar[str] = "note"
    title: str = ""
    scenes: tuple[Scene | Count, ...] = ()
    # What was played, where the new text calls it otherwise.
    progress: Progress | None = None
    source: str = ""
    folder: bool = False
    checksums: dict[str, Checksums] = {}

    def apply(self, table: Table) -> Table:
        scenes = revised(Adventure.of(table).scenes, self.scenes)
        adventure = Adventure(self.title, scenes, self.source, self.folder, self.checksums)
        return table.with_state(adventure, self.progress or Progress.of(table))

    def tell(self, context: EventContext) -> Iterable[Row]:
        before = Adventure.of(context.before).title
        scenes = "" if self.folder else ngettext("{n} scene", "{n} scenes", len(self.scenes))
        if not (self.scenes or self.folder):
            yield Row(_("The adventure {title} is put away", title=before), tone="dim")
        elif before == self.title:
            yield Row(_("The adventure {title} is read again", title=before), tone="dim")
        else:
            yield Row(_("Adventure: {title}", title=self.title), outcome=scenes, tone="note")


class NoteStored(Event, frozen=True, tag="stored"):
    """Stores one note as it is on disk now, ahead of the command that plays from it.

    A number stands for the note's scene or table that had this place before.
    """

    topic: ClassVar[str] = "note"
    is_preface: ClassVar[bool] = True
    file: str = ""
    scenes: tuple[Scene | Count, ...] = ()
    tables: tuple[RandomTable | Count, ...] = ()
    checksums: Checksums = {}
    progress: Progress | None = None
    # The path that the note had before it was moved or renamed.
    moved_from: str | None = None

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.moved_from:
            yield Row(_("{old} is now {new}", old=self.moved_from, new=self.file), tone="dim")

    def apply(self, table: Table) -> Table:
        old, gone = Adventure.of(table), (self.file, self.moved_from)
        scenes = [one for one in old.scenes if one.file not in gone]
        scenes += revised(old.scenes_of(self.file), self.scenes)
        tables = [one for one in tables_of(table) if one.file not in gone]
        tables += revised([one for one in tables_of(table) if one.file == self.file], self.tables)
        checksums = {file: sums for file, sums in old.checksums.items() if file not in gone}
        return table.with_state(
            replace(old, scenes=tuple(scenes), checksums=checksums | {self.file: self.checksums}),
            TableState(tuple(tables)),
            self.progress or Progress.of(table),
        )


class SceneEntered(RecapEvent, frozen=True, tag="scene"):
    """Makes a scene the one that is played. The events beside it bring its foes and people."""

    topic: ClassVar[str] = "note"
    name: str
    # What comes in with it this time, and the foes that could not.
    brought: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    # The names that stay out because no sheet is known for them.
    unknown: tuple[str, ...] = ()
    foes: tuple[int, ...] = ()

    def apply(self, table: Table) -> Table:
        progress = Progress.of(table)
        brought = {self.name: progress.brought.get(self.name, ()) + self.brought}
        foes = {self.name: progress.foes.get(self.name, ()) + self.foes} if self.foes else {}
        return table.with_state(
            Progress(self.name, progress.read, progress.brought | brought, progress.foes | foes)
        )

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Scene: {name}", name=self.name), tone="note")


class QuoteRead(Event, frozen=True, tag="read"):
    """Marks a quotation as read. The `tell` events beside it have its words."""

    topic: ClassVar[str] = "note"
    scene: str
    place: Count

    def apply(self, table: Table) -> Table:
        progress = Progress.of(table)
        read = {self.scene: (*progress.read.get(self.scene, ()), self.place)}
        return table.with_state(replace(progress, read=progress.read | read))


class ClueFound(RecapEvent, frozen=True, tag="clue"):
    topic: ClassVar[str] = "note"
    is_public: ClassVar[bool] = True
    text: str

    def apply(self, table: Table) -> Table:
        return table.with_state(FoundClues((*FoundClues.of(table).texts, self.text)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Clue: {text}", text=self.text), tone="good")
