"""Carries out the commands that read the GM's notes from disk."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from pasch_rules import Refused, limits
from pasch_rules.core.event import Event
from pasch_rules.core.interpreter import Decision, concluded
from pasch_rules.display.elements import Answer, Json
from pasch_rules.features.adventures.commands import list_scenes, list_tables
from pasch_rules.features.adventures.events import NoteStored
from pasch_rules.features.adventures.notes import (
    FindTable,
    GoToScene,
    LoadAdventure,
    TakeChanges,
    summarize_scene,
    summarize_scenes,
)
from pasch_rules.features.adventures.state import Adventure, Scene, current_file
from pasch_rules.features.adventures.storing import store_adventure
from pasch_rules.features.mending.inputs import decide_recording
from pasch_rules.features.random_tables import RandomTable, TableRoller, find_source, tables_of
from pasch_rules.frozen import replace
from pasch_rules.language import _, ngettext
from pasch_rules.text import clean, dotted, listing
from pasch_sessions.documents.adventures.files import AdventureFiles
from pasch_sessions.documents.adventures.folder import Folder, encode_source, open_folder
from pasch_sessions.reply import Job, Reply
from pasch_sessions.session import Call, handles
from pasch_sessions.storage import files

# A folder up to this size is read whole at once, so that the answer can say what is in it.
_SMALL_FOLDER_BYTES = 150_000

Finish = Callable[[], Reply]


def _files(call: Call) -> AdventureFiles:
    return AdventureFiles(call.session.game, call.session.table)


@handles(LoadAdventure)
def load_adventure(call: Call, request: LoadAdventure) -> Job:
    """Read the notes in a thread, and store them on the table as it is by then."""

    def read() -> Finish:
        path = files.typed_path(request.file)
        folder = open_folder(encode_source(path), path.is_dir())
        return _load_folder(call, folder) if folder.is_folder else _load_file(call, folder)

    return Job(_("Reading"), read, changes_table=True)


def _load_file(call: Call, folder: Folder) -> Finish:
    from pasch_sessions.documents.adventures.note_reader import read_note

    reading = read_note(call.session.game, folder, "")
    _file, scenes, tables, checksums = reading.note
    new = Adventure(
        reading.parsed.title, scenes, encode_source(folder.root), checksums={"": checksums}
    )
    count = ngettext("{n} scene", "{n} scenes", len(scenes))
    summary = dotted(count, summarize_scenes(scenes, len(tables)))
    return lambda: _store(call, new, tables, summary, reading.warnings())


def _load_folder(call: Call, folder: Folder) -> Finish:
    folder.refresh(force=True)
    title = clean(folder.root.name)[: limits.NAME].strip() or "?"
    if not folder.notes:
        raise Refused(_("{folder} has no Markdown notes.", folder=title))
    summary, warnings = _survey(call, folder)

    def finish() -> Reply:
        table, source = call.session.table, encode_source(folder.root)
        if _is_in(Adventure.of(table), folder):
            moved = replace(Adventure.of(table), title=title, source=source)
            return _store(call, moved, tables_of(table), summary, warnings)
        return _store(call, Adventure(title, (), source, True), (), summary, warnings)

    return finish


def _is_in(adventure: Adventure, folder: Folder) -> bool:
    """Return whether a folder is the adventure's own, which may have been moved or renamed."""
    if not adventure.folder:
        return False
    old, played = open_folder(adventure.source, True).root, adventure.checksums
    has_played_notes = 2 * sum(file in folder.notes for file in played) > len(played)
    return old == folder.root or (
        has_played_notes and (old.name == folder.root.name or not old.exists())
    )


def _survey(call: Call, folder: Folder) -> tuple[str, list[str]]:
    """Return what a folder holds, and what in it cannot be used."""
    sizes = folder.sizes()
    warnings = []
    if names := listing(folder.outside, 4):
        warnings.append(_("{name} lies outside the folder, and is not read.", name=names))
    if names := listing((f for f, size in sizes.items() if size > limits.ADVENTURE_BYTES), 4):
        megabytes = limits.ADVENTURE_BYTES // 1_000_000
        warnings.append(_("{file} is larger than {n} MB.", file=names, n=megabytes))
    count = ngettext("{n} note", "{n} notes", len(sizes))
    readable = {file: size for file, size in sizes.items() if size <= limits.ADVENTURE_BYTES}
    if sum(readable.values()) + 300 * len(readable) > _SMALL_FOLDER_BYTES:
        return dotted(count, _("scene NAME reads one")), warnings
    from pasch_sessions.documents.adventures.note_reader import read_note

    scenes, tables = list[Scene](), 0
    for file in readable:
        try:
            reading = read_note(call.session.game, folder, file, folder.names[file])
        except Refused as refusal:
            warnings.append(str(refusal))
            continue
        scenes += reading.note.scenes
        tables += len(reading.parsed.tables.found)
        warnings += reading.warnings()
    return dotted(count, summarize_scenes(scenes, tables)), list(dict.fromkeys(warnings))


def _store(
    call: Call, new: Adventure, tables: Sequence[RandomTable], summary: str, warnings: list[str]
) -> Reply:
    """Log the adventure. One that has not changed needs no entry."""
    result: Json = {"title": new.title}
    if events := store_adventure(call.session.table, new, tables):
        return call.enter(Decision(events, warnings), summary, result)
    message = summary if new.folder else _("{title} has not changed.", title=new.title)
    return _reply_without_entry(message, warnings, result)


def _reply_without_entry(message: str, warnings: Sequence[str], more: Json) -> Reply:
    result = more | {"entry": None, "message": message}
    result |= {"warnings": list(warnings)} if warnings else {}
    return Reply(result, message=message, warnings=warnings)


def _play_after(
    call: Call, changes: Sequence[Event], line: str, warnings: Sequence[str], message: str = ""
) -> Reply:
    """Decide a line on the table with the notes' changes, and log both as one entry."""
    context = call.session.context().after(changes)
    outcome = decide_recording(replace(context, kept=context.kept.as_stored()), line)
    if not isinstance(outcome, Decision):
        assert isinstance(outcome, Answer)
        return Reply.of(outcome)
    warnings = [*warnings, *outcome.warnings]
    is_moved = any(isinstance(event, NoteStored) and event.moved_from for event in changes)
    if not (outcome.events or is_moved):
        return _reply_without_entry(message or _("That changes nothing."), warnings, {})
    events = [*changes, *outcome.events]
    return call.enter(outcome._replace(events=events, warnings=warnings, line=line), message)


@handles(TakeChanges)
def take_changes(call: Call, request: TakeChanges) -> Job:
    """Parse the changed note in a thread, and then play the line that noticed the change."""

    def read() -> Finish:
        # This fills the cache, so that `finish` is quick.
        _files(call).changes()
        return finish

    def finish() -> Reply:
        changes, warnings = _files(call).changes()
        return _play_after(call, changes, call.line, warnings)

    return Job(_("Reading"), read, changes_table=True)


@handles(GoToScene)
def go_to_scene(call: Call, request: GoToScene) -> Reply | Job:
    """Read the scene's note in a thread, unless it is a single file that has not changed."""
    table, adventure_files = call.session.table, _files(call)
    is_folder = Adventure.of(table).folder

    def read() -> Finish:
        if not request.name:
            names = adventure_files.scene_names() if is_folder else ()
            answer = list_scenes(adventure_files.current(), names)
            return lambda: Reply.of(answer)
        look = adventure_files.look(request.name)

        def finish() -> Reply:
            # Another writer may have changed the table meanwhile.
            now = look if call.session.table is table else _files(call).look(request.name)
            line = f"{call.parsed.command.word} {now.scene.name}"
            summary = summarize_scene(Adventure.of(now.table), now.scene)
            return _play_after(call, now.events, line, now.remarks, summary)

        return finish

    if is_folder or adventure_files.needs_parsing():
        return Job(_("Reading"), read, changes_table=bool(request.name))
    return read()()


@handles(FindTable)
def find_table(call: Call, request: FindTable) -> Job:
    """Roll on a table of any note. The roll has its outcome, so that note is not stored."""
    from pasch_sessions.documents.adventures.name_search import NameSearch

    table, adventure_files = call.session.table, _files(call)
    search = NameSearch(call.session.game, adventure_files.folder, current_file(table))

    def list_all() -> Finish:
        adventure_files.folder.refresh(force=True)
        tables = [
            replace(found.table, file=note.file)
            for note in search.notes_with_tables()
            for found in note.tables.found
        ]
        return lambda: Reply.of(list_tables(tables or tables_of(table)))

    def roll() -> Finish:
        adventure_files.folder.refresh(force=True)
        tables = tables_of(table)
        if (file := search.find_table(request.name)) is not None:
            with suppress(Refused):
                tables = adventure_files.read(file).note.tables
        tables = tuple({one.name: one for one in tables}.values())
        source = find_source(request.name, tables)

        def finish() -> Reply:
            roller = TableRoller(tables, call.session.context().secret_dice)
            decision = concluded(call.parsed, [roller.roll(source, request.real, request.shift)])
            return call.enter(decision._replace(warnings=[*search.remarks, *decision.warnings]))

        return finish

    return Job(_("Searching"), roll if request.name else list_all, bool(request.name))
