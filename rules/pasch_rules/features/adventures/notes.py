"""What the commands may ask about the notes on disk, and the requests that have them read."""

from collections.abc import Sequence

from pasch_rules.core.game import CommandContext, KeptSheets
from pasch_rules.core.requests import Request
from pasch_rules.display.elements import Element, Heading, Pair
from pasch_rules.features.adventures.state import Adventure, Scene
from pasch_rules.language import _, ngettext
from pasch_rules.text import dotted


class Notes(KeptSheets):
    """The adventure's files. The sessions override this, since the rules read no files."""

    # Without live notes, a command decides from what the session has stored.
    is_live = False

    def has_changes(self) -> bool:
        """Return whether the note that is played differs from its stored version."""
        return False

    def note_names(self, typed: str = "") -> Sequence[str]:
        """Return the names of a folder's notes, or of those that fit `typed` best."""
        return ()


def notes_of(context: CommandContext) -> Notes:
    """Return the adventure's files, or a stand-in without any."""
    return context.kept if isinstance(context.kept, Notes) else Notes()


class LoadAdventure(Request, frozen=True):
    """Read a file or a folder, and make it the adventure."""

    file: str


class GoToScene(Request, frozen=True):
    """Read the scene's note and enter the scene. Without a name, list the scenes."""

    name: str


class TakeChanges(Request, frozen=True):
    """Store the saved changes of the note that is played, and then play the same line."""


class FindTable(Request, frozen=True):
    """Roll on a table in any note of the folder. Without a name, list them all."""

    name: str
    shift: int
    real: str | None


def summarize_scenes(scenes: Sequence[Scene], tables: int | None = None) -> str:
    """Return a count of what was understood in these scenes, leaving out what they lack."""
    quotes = sum(len(scene.passages) for scene in scenes)
    clues = sum(len(scene.clues) for scene in scenes)
    people = sum(len(scene.people) for scene in scenes)
    foes = sum(foe.copies or 1 for scene in scenes for foe in scene.foes)
    sheets = sum(len(scene.sheets) for scene in scenes)
    clocks = sum(len(scene.clocks) for scene in scenes)
    tables = sum(len(scene.tables) for scene in scenes) if tables is None else tables
    links = sum(len(scene.links) for scene in scenes)
    counts = [
        (quotes, ngettext("{n} quotation", "{n} quotations", quotes)),
        (clues, ngettext("{n} clue", "{n} clues", clues)),
        (people, ngettext("{n} person", "{n} people", people)),
        (foes, ngettext("{n} foe", "{n} foes", foes)),
        (sheets, ngettext("{n} stat block", "{n} stat blocks", sheets)),
        (clocks, ngettext("{n} clock", "{n} clocks", clocks)),
        (tables, ngettext("{n} table", "{n} tables", tables)),
        (links, ngettext("{n} link", "{n} links", links)),
    ]
    return dotted(*(text for count, text in counts if count))


def summarize_scene(adventure: Adventure, scene: Scene) -> str:
    """Return a count of what a scene holds, and of the scenes under it."""
    below = len(adventure.within(scene))
    under = ngettext("{n} scene under it", "{n} scenes under it", below) if below else ""
    return dotted(summarize_scenes([scene]), under)


def describe_format(context: CommandContext) -> list[Element]:
    """Return the part of `help adventure` that says how to write notes."""
    return [
        Heading(_("In your notes")),
        Pair(_("## The Gate"), _("A scene. In a folder, each note is one too")),
        Pair(_("> Ivy grows here."), _("Text to read aloud. So is > [!readaloud]")),
        Pair(_("> GM: a trap"), _("A note for you, like a callout or a %%comment%%")),
        Pair(_("- [ ] A torn rope"), _("A clue. Under the heading Clues it needs no box")),
        Pair(_("### People"), _("Below it: - Abel: blames the wind")),
        Pair(_("### Opponents"), _("Below it: - 2x [[Wolf]], a stat block, or a name and a sheet")),
        Pair(_("### Clocks"), _("Below it: - Nightfall: 4")),
        Pair(_("| d6 | Weather |"), _("A random table")),
        Pair(_("[[Note]], ![[Note]]"), _("A link to a note, and its text in place")),
    ]
