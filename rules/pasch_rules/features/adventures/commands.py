"""The commands that load an adventure and play from it."""

import re
from collections.abc import Sequence

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Outcome
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Pair, Row
from pasch_rules.features.adventures.arrivals import enter_scene
from pasch_rules.features.adventures.events import ClueFound, QuoteRead
from pasch_rules.features.adventures.notes import (
    FindTable,
    GoToScene,
    LoadAdventure,
    TakeChanges,
    describe_format,
    notes_of,
    summarize_scenes,
)
from pasch_rules.features.adventures.state import (
    Adventure,
    FoundClues,
    Progress,
    Scene,
    all_clues,
    current_file,
    current_scene,
    pick_scene,
    tables_here,
)
from pasch_rules.features.adventures.storing import store_adventure
from pasch_rules.features.narration import Told
from pasch_rules.features.random_tables import (
    RandomTable,
    TableRoller,
    TableSource,
    find_source,
    sources,
)
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find
from pasch_rules.parsing.params import FACES, FileName, Number, Text, in_range
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.tokens import unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, dotted, either, listing, whole_number

_NEW = re.compile(r"(?:new|neu)? ?: *(.*)", re.IGNORECASE)
_SHIFTED = re.compile(r"(.+?) *(?:\+|(?<= )(?=[-−]))([-−]? ?[0-9]{1,4})")
_LOADED = N_("adventure tower.md")
_ENTERED = N_("scene gate")


def _scene_names(context: CommandContext, got: Args) -> list[Option[str]]:
    """Return what Tab offers: in a folder, the headings of this note and then every note."""
    here = Adventure.of(context.table).scenes_of(current_file(context.table))
    names = [*(scene.heading for scene in here), *notes_of(context).note_names()]
    return [Option((name,), name) for name in names]


def _table_names(context: CommandContext, got: Args) -> list[Option[TableSource]]:
    return sources(tables_here(context.table))


def _clue_options(texts: Sequence[str]) -> list[Option[str]]:
    return [Option((text,), text) for text in dict.fromkeys(texts)]


def _clues_here(table: Table) -> list[str]:
    here = current_scene(table)
    return [clue.text for clue in here.clues] if here else []


def _unfound_clues(context: CommandContext, got: Args) -> list[Option[str]]:
    found = FoundClues.of(context.table).texts
    texts = [*_clues_here(context.table), *all_clues(context.table)]
    return _clue_options([text for text in texts if text not in found])


class AdventureArgs(Args):
    file = FileName(N_("FILE"))


class SceneArgs(Args):
    name = Text(N_("NAME"), offers=_scene_names).or_else("")


class ReadArgs(Args):
    number = Number("N", 1, limits.NUMBER).or_else(None)


class ClueArgs(Args):
    text = Text(N_("TEXT"), offers=_unfound_clues)


class TableArgs(Args):
    name = Text(N_("NAME"), "=", offers=_table_names, is_name=True).or_else("")
    real = FACES


def _no_adventure(context: CommandContext) -> str | None:
    if Adventure.of(context.table).is_loaded:
        return None
    return _("There is no adventure yet. adventure FILE loads your Markdown notes.")


@command(
    "adventure abenteuer",
    AdventureArgs,
    summary=N_("Play from your Markdown notes, a file or a folder. adventure off puts them away"),
    examples=[_LOADED],
    quiet=True,
    details=describe_format,
)
def adventure(context: CommandContext, args: AdventureArgs) -> Sequence[Event] | LoadAdventure:
    if args.file.casefold() in ("off", "aus"):
        return store_adventure(context.table, Adventure(), ())
    if not unquote(args.file):
        raise Refused(_("Next comes {what}.", what=_("FILE")))
    return LoadAdventure(args.file)


def list_scenes(table: Table, notes: Sequence[str] = ()) -> Answer:
    """Return the page of all scenes. For a folder it has this note's scenes, and the `notes`."""
    stored, progress = Adventure.of(table), Progress.of(table)
    here = stored.scenes_of(current_file(table))
    listed = {one.name: "  " * one.depth + one.heading for one in here}
    listed |= {name: name for name in notes}
    page = []
    for name, text in listed.items():
        if name == progress.scene:
            page.append(Row(text, outcome=_("now"), tone="note"))
        elif progress.has_played(name):
            page.append(Row(text, outcome=_("played"), tone="dim"))
        else:
            page.append(Row(text))
    names = list(notes or listed)
    return Answer(stored.title, page, {"scenes": names, "scene": progress.scene or None})


def _preview_scene(context: CommandContext, args: SceneArgs) -> str:
    notes = notes_of(context)
    if not args.name or (notes.is_live and notes.has_changes()):
        return ""
    if notes.is_live and Adventure.of(context.table).folder:
        return listing(notes.note_names(args.name), 4)
    chosen = pick_scene(args.name, Adventure.of(context.table).scenes)
    return dotted(_("Scene: {name}", name=chosen.name), summarize_scenes([chosen]))


@command(
    "scene szene",
    SceneArgs,
    summary=N_("Go to a scene, whose foes, people and clocks come in hidden, or list the scenes"),
    examples=[_ENTERED, N_("scene")],
    given=[_LOADED],
    quiet=True,
    unavailable=_no_adventure,
    preview=_preview_scene,
)
def scene(context: CommandContext, args: SceneArgs) -> Sequence[Event] | Answer | GoToScene:
    if notes_of(context).is_live:
        return GoToScene(args.name)
    if not args.name:
        return list_scenes(context.table)
    return enter_scene(context, pick_scene(args.name, Adventure.of(context.table).scenes))


def _nothing_to_read(table: Table, here: Scene) -> str:
    message = _("{name} has nothing to read aloud.", name=here.name)
    if below := [one.heading for one in Adventure.of(table).within(here) if one.passages]:
        return message + " " + _("Go to a scene under it: {names}.", names=listing(below, 3))
    return message


@command(
    "read vorlesen",
    ReadArgs,
    summary=N_("Tell the scene's next quotation, or the one with this number"),
    examples=[N_("read"), N_("read 2")],
    given=[_LOADED, _ENTERED],
    quiet=True,
    unavailable=_no_adventure,
)
def read(context: CommandContext, args: ReadArgs) -> list[Event] | TakeChanges:
    if notes_of(context).has_changes():
        return TakeChanges()
    here, progress = current_scene(context.table), Progress.of(context.table)
    if here is None:
        raise Refused(_("Go to a scene first: scene NAME."))
    if not (quotes := here.passages):
        raise Refused(_nothing_to_read(context.table, here))
    place = in_range(args.number, 1, len(quotes)) - 1 if args.number else progress.next_quote(here)
    if place is None:
        raise Refused(_("All of {name} has been read. read 1 repeats the first.", name=here.name))
    return [*map(Told, quotes[place]), QuoteRead(here.name, place)]


def _find_clue(table: Table, typed: str) -> str:
    """Return the clue with these words. The scene's own come first, so a slip tells no other."""
    everywhere = _clue_options(list(all_clues(table)))
    found, exact = find(unquote(typed), everywhere)
    if not exact:
        found = find(unquote(typed), _clue_options(_clues_here(table)))[0] or found
    if not found:
        raise Refused(
            _("No clue has the words {text}. clue new: TEXT adds one.", text=cited(typed))
        )
    unfound = [one for one in found if one.value not in FoundClues.of(table).texts]
    if len(unfound) > 1:
        names = either(cited(one.value) for one in unfound)
        raise Refused(_("{name} could be {names}.", name=cited(typed), names=names))
    return (unfound or found)[0].value


@command(
    "clue hinweis",
    ClueArgs,
    summary=N_("The players have found a clue. A few of its words will do, or new: and its text"),
    examples=[N_("clue rope"), N_("clue new: The door was locked from inside")],
    given=[_LOADED],
    quiet=True,
)
def clue(context: CommandContext, args: ClueArgs) -> list[ClueFound] | TakeChanges:
    if notes_of(context).has_changes():
        return TakeChanges()
    new = _NEW.fullmatch(args.text)
    text = new[1] if new else _find_clue(context.table, args.text)
    if not text:
        raise Refused(_("Next comes {what}.", what=_("TEXT")))
    if text in FoundClues.of(context.table).texts:
        raise Refused(_("The players have found {text} already.", text=cited(text)))
    return [ClueFound(text)]


def _no_tables(context: CommandContext) -> str | None:
    may_have_some = Adventure.of(context.table).folder or notes_of(context).has_changes()
    if may_have_some or tables_here(context.table):
        return None
    return _("There are no random tables. adventure FILE brings those of your notes.")


def _name_and_shift(context: CommandContext, args: TableArgs) -> tuple[str, int]:
    """Split `weather +2`, unless that is the whole name of a table."""
    shifted = _SHIFTED.fullmatch(args.name)
    if not shifted or find(args.name, _table_names(context, args))[1]:
        return args.name, 0
    return unquote(shifted[1]), whole_number(shifted[2]) or 0


def _is_elsewhere(context: CommandContext, name: str) -> bool:
    """Return whether the table may be in a note other than the one that is played."""
    is_here = name and find(name, sources(tables_here(context.table)))[0]
    return notes_of(context).is_live and Adventure.of(context.table).folder and not is_here


def list_tables(tables: Sequence[RandomTable]) -> Answer:
    page = [
        Pair(one.name, dotted(one.dice, listing(filter(None, one.columns)), one.file))
        for one in tables
    ]
    return Answer(_("Random tables"), page, {"tables": [one.name for one in tables]})


def _preview_table(context: CommandContext, args: TableArgs) -> str:
    name, shift = _name_and_shift(context, args)
    if not name or _is_elsewhere(context, name) or notes_of(context).has_changes():
        return ""
    source = find_source(name, tables_here(context.table))
    return dotted(source.name, source.table.dice + (f" {shift:+d}" if shift else ""))


@command(
    "table tabelle",
    TableArgs,
    summary=N_("Roll on a random table, for your eyes alone, or list them"),
    examples=[N_("table weather"), N_("table weather +2"), N_("table weather = 5")],
    given=[_LOADED],
    secret=True,
    quiet=True,
    unavailable=_no_tables,
    preview=_preview_table,
)
def roll_table(context: CommandContext, args: TableArgs) -> Outcome:
    name, shift = _name_and_shift(context, args)
    if not name and args.real is not None:
        raise Refused(_("Next comes {what}.", what=_("NAME")))
    if _is_elsewhere(context, name):
        return FindTable(name, shift, args.real)
    if notes_of(context).has_changes():
        return TakeChanges()
    tables = tables_here(context.table)
    if not name:
        return list_tables(tables)
    roller = TableRoller(tables, context.secret_dice)
    return [roller.roll(find_source(name, tables), args.real, shift)]
