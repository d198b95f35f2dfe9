"""Stores a new version of the notes, and keeps what was played of the old one."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from pasch_rules.core.event import Event
from pasch_rules.core.table import Table
from pasch_rules.features.adventures.events import AdventureStored, NoteStored
from pasch_rules.features.adventures.state import Adventure, Checksums, Progress, Scene
from pasch_rules.features.clocks import ClockSet, clocks_of
from pasch_rules.features.people import PersonSet, people_of
from pasch_rules.features.random_tables import RandomTable, TablesStored, tables_of
from pasch_rules.frozen import replace
from pasch_rules.revisions import revision

# How alike two wordings of one quotation are at least.
_ALIKE = 0.8


class Note(NamedTuple):
    """One note of a folder, or a single file, as it was read from disk."""

    file: str
    scenes: tuple[Scene, ...]
    tables: tuple[RandomTable, ...]
    checksums: Checksums


def store_adventure(table: Table, new: Adventure, tables: Sequence[RandomTable]) -> list[Event]:
    """Return the events that load an adventure, or none if nothing has changed."""
    old = Adventure.of(table)
    if replace(new, checksums=old.checksums) == old and tuple(tables) == tables_of(table):
        return []
    successors = new.scenes if _is_the_same(old, new) else ()
    progress, updates = _carry_over(table, old.scenes, successors)
    scenes = revision(old.scenes, new.scenes)
    events: list[Event] = [
        AdventureStored(new.title, scenes, progress, new.source, new.folder, new.checksums)
    ]
    if tuple(tables) != tables_of(table):
        events.append(TablesStored(revision(tables_of(table), tables)))
    return events + updates


def store_note(table: Table, note: Note, moved_from: str | None = None) -> list[Event]:
    """Return the events that bring one stored note up to date, or none if it is."""
    adventure = Adventure.of(table)
    scenes = adventure.scenes_of(note.file)
    tables = [one for one in tables_of(table) if one.file == note.file]
    stored = Note(note.file, tuple(scenes), tuple(tables), adventure.checksums.get(note.file, {}))
    if note == stored:
        return []
    old = scenes if moved_from is None else adventure.scenes_of(moved_from)
    progress, updates = _carry_over(table, old, note.scenes)
    revisions = revision(scenes, note.scenes), revision(tables, note.tables)
    return [NoteStored(note.file, *revisions, note.checksums, progress, moved_from), *updates]


def _is_the_same(old: Adventure, new: Adventure) -> bool:
    """Return whether it is a new version. Another adventure's Finale has not been played."""
    shared = {scene.blocks for scene in old.scenes} & {scene.blocks for scene in new.scenes}
    return old.title == new.title or 2 * len(shared - {()}) >= len(old.scenes)


def _carry_over(
    table: Table, old: Sequence[Scene], new: Sequence[Scene]
) -> tuple[Progress | None, list[Event]]:
    """Return the progress if new scenes change it, and the events for their people and clocks."""
    progress = Progress.of(table)
    played = (scene for scene in old if progress.has_played(scene.name))
    pairs = [(scene, now) for scene in played if (now := _successor(scene, old, new))]
    kept = _keep_progress(progress, old, pairs)
    updates = [event for pair in pairs for event in _updates(table, *pair)]
    return None if kept == progress else kept, updates


def _successor(scene: Scene, old: Sequence[Scene], new: Sequence[Scene]) -> Scene | None:
    """Return the new scene with its name, unless its text now stands under a name that is new."""
    namesake = next((other for other in new if other.name == scene.name), None)
    if scene.file and new and all(scene.file != other.file for other in new):
        # The note was renamed, and all its scenes with it.
        same = (one for one in new if one.depth and one.heading == scene.heading)
        return next(same, None) if scene.depth else new[0]
    if not scene.blocks or (namesake and namesake.blocks == scene.blocks):
        return namesake
    names = {other.name for other in old}
    fresh = [other for other in new if other.name not in names]
    if renamed := next((other for other in fresh if other.blocks == scene.blocks), None):
        return renamed
    text = set(scene.blocks)
    alike = (other for other in fresh if 2 * len(text.intersection(other.blocks)) > len(text))
    return namesake or next(alike, None)


def _keep_progress(
    progress: Progress, old: Sequence[Scene], pairs: Sequence[tuple[Scene, Scene]]
) -> Progress:
    """Return the progress after the `old` scenes are replaced. Only the paired ones keep theirs."""
    gone = {scene.name for scene in old}
    current = "" if progress.scene in gone else progress.scene
    read = {name: places for name, places in progress.read.items() if name not in gone}
    brought = {name: keys for name, keys in progress.brought.items() if name not in gone}
    foes = {name: whos for name, whos in progress.foes.items() if name not in gone}
    for was, now in pairs:
        foes |= {now.name: progress.foes[was.name]} if was.name in progress.foes else {}
        current = now.name if was.name == progress.scene else current
        brought[now.name] = progress.brought[was.name]
        if places := _still_read(progress.read.get(was.name, ()), was.quotes, now.quotes):
            read[now.name] = places
    return Progress(current, read, brought, foes)


def _still_read(read: Sequence[int], was: list[str], now: list[str]) -> tuple[int, ...]:
    """Return the new places of the read quotations, which may have moved or changed a little."""
    if was == now:
        return tuple(read)
    fresh = [text for text in now if text not in was]
    places = []
    for text in (was[place] for place in read if place < len(was)):
        same = [text] if text in now else get_close_matches(text, fresh, 1, _ALIKE)
        places += [now.index(found) for found in same]
    return tuple(places)


def _updates(table: Table, was: Scene, now: Scene) -> Iterator[Event]:
    """Yield the changes of people and clocks, except of those that the GM changed in play."""
    for name, person in people_of(table).items():
        text = now.people.get(name, person.text)
        if person.text == was.people.get(name) and person.text != text:
            yield PersonSet(name, replace(person, text=text))
    for name, clock in clocks_of(table).items():
        before, after = was.clocks.get(name), now.clocks.get(name)
        if before and after and clock.size == before.size and clock.size != after.size:
            resized = replace(clock, size=after.size, filled=min(clock.filled, after.size))
            yield ClockSet(name, resized)
