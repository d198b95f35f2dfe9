"""Carries out `find`, which searches the logs, sheets and notes of a whole campaign."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from pasch_rules import Refused, limits
from pasch_rules.core.character import Trait
from pasch_rules.display.elements import Pair
from pasch_rules.features.adventures.events import AdventureStored
from pasch_rules.features.adventures.state import Adventure, Scene
from pasch_rules.features.people import people_of
from pasch_rules.features.roster.events import Removed
from pasch_rules.features.search import Find
from pasch_rules.language import _
from pasch_rules.text import clean
from pasch_rules.views.pages import sheet_page
from pasch_sessions.documents.adventures.files import AdventureFiles
from pasch_sessions.evenings import real_evenings
from pasch_sessions.log import Log
from pasch_sessions.log_view import LogView, searchable
from pasch_sessions.reply import Job, Reply
from pasch_sessions.search_hits import Found, Hit
from pasch_sessions.session import Call, handles
from pasch_sessions.storage.format import documents_of
from pasch_sessions.storage.session_file import SessionFile
from pasch_sessions.storage.store import Store

# How a save spells the letters that `searchable` changes, in the order in which it does.
_IN_A_SAVE = [
    (json.dumps(letters)[1:-1].encode(), searchable(letters).encode())
    for letters in (*"äÄöÖüÜß", "ae", "oe", "ue")
]


class SearchWords:
    """The words to find. All must be there, in any order, and quotes hold a phrase together."""

    def __init__(self, typed: str) -> None:
        found = re.findall(r'"([^"]+)"|(\S+)', typed)
        self._words = [searchable(quoted or word) for quoted, word in found]
        # Bytes are searched for the longest piece of each word that a save spells as it is.
        pieces = (re.findall("[a-z0-9]+", word) for word in self._words)
        self.needles = [max(each, key=len).encode() for each in pieces if each]

    def are_in(self, text: str) -> bool:
        text = searchable(text)
        return all(word in text for word in self._words)

    def may_be_in(self, data: bytes) -> bool:
        return all(needle in data for needle in self.needles)


def _fold_documents(documents: Iterable[bytes]) -> list[bytes]:
    """Return saved JSON, spelled as `SearchWords.needles` are."""
    data = b"\0".join(documents).lower()
    for written, plain in _IN_A_SAVE:
        data = data.replace(written, plain)
    return data.split(b"\0")


# With so many hits, no further evening is opened.
ENOUGH = 1000
_LINE_MARKS = re.compile(r"^[>\s]*(?:#+ |[-*+] (?:\[.\] )?|\[![^\]]*\][+-]?)?")
_TAKING_AWAY = (Removed, AdventureStored)


def find(session_file: SessionFile, typed: str) -> Found:
    """Search this evening, the others from the newest, and then the adventure's folder."""
    if not typed.strip():
        raise Refused(_("Next comes {what}.", what=_("WORDS")))
    files = AdventureFiles(session_file.log.game, session_file.log.now.table)
    search, evenings = _Searcher(SearchWords(typed), files), real_evenings(session_file)
    not_searched = []
    search.search_log(session_file, session_file.log.story())
    for path in reversed(evenings.paths):
        if path != session_file.path and not (
            len(search.hits) < ENOUGH and search.search_save(path)
        ):
            not_searched.append(clean(path.stem))
    not_searched += search.search_folder(session_file)
    return Found(typed, search.hits, not_searched, evenings.warnings)


@lru_cache(maxsize=1024)
def _fold_names(name: str, traits: tuple[Trait, ...]) -> bytes:
    return searchable(" ".join([name, *(trait.name for trait in traits)])).encode()


def _names_in(log: Log, number: int) -> bytes:
    """Return the names of an entry's characters and their traits, of which it has only the ids."""
    ids = {who for event in log[number].events for who in event.about()}
    everyone = log.before(number).characters | log.table(number).characters
    about = map(everyone.__getitem__, ids & everyone.keys())
    return b" ".join([_fold_names(who.name, who.traits) for who in about])


def _scene_texts(scene: Scene) -> Iterator[str]:
    yield scene.name
    for block in scene.blocks:
        about = scene.people.get(block.text) if block.kind == "person" else ""
        yield f"{block.text}: {about}" if about else block.text.strip()


class _Searcher:
    """Gathers the hits. An evening is only played back if its bytes have the words."""

    def __init__(self, words: SearchWords, files: AdventureFiles) -> None:
        self._words, self._files = words, files
        self._notes = files.folder.names if files.list_folder() else {}
        self.hits: list[Hit] = []
        # Sheets and scenes carry over, and are found in the first evening that is searched.
        self._seen: set[tuple[str, str]] = set()
        self._scenes: dict[str, Scene] = {}

    def search_save(self, path: Path) -> bool:
        """Search a saved evening, and return whether its file could be read."""
        try:
            store = Store.read(path)
            documents = _fold_documents(map(bytes, documents_of(path, store.tables)))
            if not self._words.may_be_in(b"".join(documents)):
                return True
            session_file = SessionFile(path, store, read_only=True)
        except Refused:
            return False
        log, may_be_in = session_file.log, self._words.may_be_in
        mended = log.corrections.rewritten
        named = b"".join(document for document in documents if b'"name"' in document)
        by_name = any(needle in named for needle in self._words.needles)
        likely = [
            n
            for n in log.story()
            if n in mended or may_be_in(documents[n - 1] + (_names_in(log, n) if by_name else b""))
        ]
        self.search_log(session_file, likely)
        return True

    def search_log(self, session_file: SessionFile, numbers: Sequence[int]) -> None:
        """Search these entries of an evening, and its sheets and adventures."""
        path, log = session_file.path, session_file.log
        log_view = LogView(log)
        for number in reversed(numbers):
            lines = [row.sentence() for row in log_view.entry_view(number).rows]
            text = next(filter(self._words.are_in, [*lines, " · ".join(lines)]), "")
            if text:
                self.hits.append(Hit(path, text, number))
        # What was there at the end, and before anyone left or an adventure was replaced.
        moments = [len(log), *(n - 1 for n in reversed(log.story()) if _takes_away(log, n))]
        for hit in (*self._sheet_hits(path, log, moments), *self._scene_hits(path, log, moments)):
            if (hit.scene, hit.text) not in self._seen:
                self._seen.add((hit.scene, hit.text))
                self.hits.append(hit)

    def _sheet_hits(self, path: Path, log: Log, moments: Sequence[int]) -> Iterator[Hit]:
        done: set[int] = set()
        for at in moments:
            table = log.table(at)
            for who in (who for who in table.characters.values() if who.id not in done):
                done.add(who.id)
                is_likely = self._words.are_in(msgspec.json.encode(who).decode())
                page = sheet_page(log.game, table, who) if is_likely else ()
                lines = (f"{who.name}: {line.text}" for line in page if isinstance(line, Pair))
                if text := next(filter(self._words.are_in, lines), ""):
                    yield Hit(path, text, at=at, who=who.id)
        for name, person in people_of(log.now.table).items():
            text = f"{name}: {person.text}"
            if self._words.are_in(text) and not any(text in hit.text for hit in self.hits):
                yield Hit(path, text, at=len(log))

    def _scene_hits(self, path: Path, log: Log, moments: Sequence[int]) -> Iterator[Hit]:
        titles: set[str] = set()
        for at in moments:
            is_now = log.table(at) is self._files.table
            adventure = Adventure.of(self._files.current() if is_now else log.table(at))
            for scene in adventure.scenes if adventure.title not in titles else ():
                # A note that is still on disk is searched there.
                if scene.file not in self._notes and self._scenes.get(scene.name) != scene:
                    self._scenes[scene.name] = scene
                    for text in filter(self._words.are_in, _scene_texts(scene)):
                        yield Hit(path, text, at=at, scene=scene.name)
            titles.add(adventure.title)

    def search_folder(self, session_file: SessionFile) -> list[str]:
        """Search the adventure's folder. Return the notes left out after enough hits."""
        most, at = len(self.hits) + ENOUGH, len(session_file.log)
        for place, (file, name) in enumerate(self._notes.items()):
            if len(self.hits) >= most:
                return list(self._notes.values())[place:]
            text = self._files.folder.listed_text(file)
            texts = [name] if self._words.are_in(name) else []
            texts += _passages_with(self._words, text) if self._words.are_in(text) else []
            self.hits += [Hit(session_file.path, one, at=at, scene=name) for one in texts[:ENOUGH]]
        return []


def _passages_with(words: SearchWords, text: str) -> Iterator[str]:
    """Yield each line of a note that has the words, or else the paragraph that has them."""
    from pasch_sessions.documents.markdown.inline import plain

    for paragraph in filter(words.are_in, re.split(r"\n[>\s]*\n", text)):
        lines = [_LINE_MARKS.sub("", line) for line in paragraph.split("\n")]
        for found in list(filter(words.are_in, lines)) or [" ".join(lines)]:
            written = clean(found)[: limits.LINE].strip()
            # The words may stand only in a link's address or a comment.
            yield shown if words.are_in(shown := plain(written)) else written


def _takes_away(log: Log, number: int) -> bool:
    return any(isinstance(event, _TAKING_AWAY) for event in log[number].events)


@handles(Find)
def search_campaign(call: Call, request: Find) -> Job:
    session_file = call.session.file.snapshot()

    def search() -> Callable[[], Reply]:
        found = find(session_file, request.words)
        answer = found.answer()
        return lambda: Reply(answer.data, answer=answer, warnings=found.warnings, found=found)

    return Job(_("Searching"), search)
