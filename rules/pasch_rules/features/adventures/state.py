"""The adventure as it is stored with the session, and how far it has been played."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.character import Trait
from pasch_rules.core.table import LastingState, Table
from pasch_rules.features.clocks import Clock
from pasch_rules.features.random_tables import RandomTable, tables_of
from pasch_rules.frozen import Count, Frozen
from pasch_rules.language import N_
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import pick

# An "aside" is a callout or a comment. "more" is a further paragraph or line of the "quote" before
# it. "ticked" is a clue whose box the file has ticked. A "person" or a "clock" has only its name.
BlockKind = Literal[
    "text",
    "heading",
    "item",
    "row",
    "aside",
    "quote",
    "more",
    "clue",
    "ticked",
    "person",
    "clock",
    "foe",
]
# For one note: the checksum of each file that it was read from, by its path within the folder.
Checksums = dict[str, Count]


class Block(Frozen, frozen=True, array_like=True):
    """A paragraph, or a line of a list or a table, as plain text."""

    kind: BlockKind
    text: str


class SceneLink(Frozen, frozen=True, array_like=True):
    """A link as the scene shows it, and its address, such as `Note#Heading`."""

    text: str
    target: str


class Foe(Frozen, frozen=True):
    """A foe as the notes write it. `fields` are pairs of a field's name and its text."""

    name: str
    traits: tuple[Trait, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()
    copies: Annotated[int, Meta(ge=1, le=limits.CHARACTERS)] | None = None
    # The dice that give the number of copies.
    dice: str = ""
    # Traits that replace those of the known sheet, such as its hit points.
    changes: tuple[Trait, ...] = ()
    # Whether the name may be no creature's, so that it comes in only if a sheet is known.
    needs_sheet: bool = False


class Scene(Frozen, frozen=True):
    """The text under one heading, with all that comes in when it is played."""

    name: str
    # How many scenes it stands under.
    depth: Annotated[int, Meta(ge=0, le=6)] = 0
    blocks: tuple[Block, ...] = ()
    foes: tuple[Foe, ...] = ()
    people: dict[str, str] = {}
    clocks: dict[str, Clock] = {}
    tables: tuple[str, ...] = ()
    # The path of its note within the folder. An adventure of one file has none.
    file: str = ""
    links: tuple[SceneLink, ...] = ()
    # The stat blocks that stand in it, which `foe NAME` finds.
    sheets: tuple[Foe, ...] = ()

    @property
    def heading(self) -> str:
        """Its name without that of its note."""
        return self.name.partition("#")[2] if self.file and self.depth else self.name

    @property
    def passages(self) -> list[list[str]]:
        """Each text to read aloud, as its paragraphs and lines."""
        passages: list[list[str]] = []
        for block in self.blocks:
            if block.kind == "more" and passages:
                passages[-1].append(block.text)
            elif block.kind == "quote":
                passages.append([block.text])
        return passages

    @property
    def quotes(self) -> list[str]:
        return [" ".join(passage) for passage in self.passages]

    @property
    def clues(self) -> list[Block]:
        return [block for block in self.blocks if block.kind in ("clue", "ticked")]


class Adventure(LastingState, frozen=True, tag="adventure"):
    """The stored notes: all of a single file, or those of a folder that were played."""

    title: str = ""
    scenes: tuple[Scene, ...] = ()
    # The absolute path of the file or folder, percent-encoded.
    source: str = ""
    folder: bool = False
    checksums: dict[str, Checksums] = {}

    @property
    def is_loaded(self) -> bool:
        return self.folder or bool(self.scenes)

    def scene(self, name: str) -> Scene | None:
        return next((scene for scene in self.scenes if scene.name == name), None)

    def scenes_of(self, file: str) -> list[Scene]:
        """Return the scenes of one note. In a folder, the first is the note itself."""
        return [scene for scene in self.scenes if scene.file == file]

    def within(self, scene: Scene) -> list[Scene]:
        """Return the scenes under the sub-headings of this one."""
        names = [one.name for one in self.scenes]
        below = self.scenes[names.index(scene.name) + 1 :] if scene.name in names else ()
        return list(takewhile(lambda one: one.depth > scene.depth, below))


class Progress(LastingState, frozen=True, tag="progress"):
    """The scene that is played, and what each scene has given so far."""

    scene: str = ""
    # For each scene: the places of the quotations that were read, and all that it has brought.
    read: dict[str, tuple[Count, ...]] = {}
    brought: dict[str, tuple[str, ...]] = {}
    # For each scene: the ids of the foes that it has brought.
    foes: dict[str, tuple[int, ...]] = {}

    def has_played(self, scene: str) -> bool:
        return scene in self.brought

    def next_quote(self, scene: Scene) -> int | None:
        read = self.read.get(scene.name, ())
        return next((place for place in range(len(scene.passages)) if place not in read), None)


class FoundClues(LastingState, frozen=True, tag="clues"):
    """The clues that the players have. They stay found when the adventure changes."""

    is_public: ClassVar[bool] = True

    texts: tuple[str, ...] = ()


def current_scene(table: Table) -> Scene | None:
    name = Progress.of(table).scene
    return Adventure.of(table).scene(name) if name else None


def heading_names(heading: str) -> tuple[str, ...]:
    """Return what a heading may be called. A room's key will do, as `K2` for `K2. Gate`."""
    key = re.match(r"\w{0,2}[0-9]+\w?\b", heading)
    return (heading, key[0]) if key else (heading,)


def pick_scene(typed: str, scenes: Sequence[Scene]) -> Scene:
    """Return the scene that a name or a few typed letters mean, or raise `Refused`."""
    options = [Option((scene.name, *heading_names(scene.heading)), scene) for scene in scenes]
    named = next((option for option in options if option.value.name == typed), None)
    return (named or pick(typed, options, N_("There is no scene {name}."))).value


def current_file(table: Table) -> str:
    """Return the path of the note that is played, which is empty for a single file."""
    scene = current_scene(table)
    return scene.file if scene else ""


def tables_here(table: Table) -> list[RandomTable]:
    """Return the random tables of the note that is played, or all those of a single file."""
    file = current_file(table)
    return [one for one in tables_of(table) if one.file == file]


def all_clues(table: Table) -> dict[str, bool]:
    """Return whether each clue is found, in the order of the adventure."""
    scenes = Adventure.of(table).scenes
    clues = {clue.text: clue.kind == "ticked" for scene in scenes for clue in scene.clues}
    return clues | dict.fromkeys(FoundClues.of(table).texts, True)
