"""The tokens of the players' links. They live in a private file beside the campaign's evenings."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from contextlib import suppress

import msgspec

from pasch_rules import Refused
from pasch_rules.core.character import Character
from pasch_rules.display.elements import Json
from pasch_rules.frozen import Frozen, replace
from pasch_rules.language import _
from pasch_sessions.log import Log
from pasch_sessions.storage import files
from pasch_sessions.storage.session_file import SessionFile

_TOKEN_BYTES = 16
_FILE_BYTES = 5_000_000


class Link(Frozen, frozen=True):
    token: str
    # None on the link for watching.
    hero: int | None = None
    # What the hero has been called. After an undo, another hero can get the same id.
    names: tuple[str, ...] = ()


class _Saved(Frozen, frozen=True):
    links: tuple[Link, ...] = ()
    # Where the campaign was last served.
    url: str = ""


def _token() -> str:
    """It starts and ends with a letter or digit, so that chats and terminals take all of it."""
    while True:
        # A 17th byte makes up for the tokens that are passed over.
        token = secrets.token_urlsafe(_TOKEN_BYTES + 1)
        if token[0].isalnum() and token[-1].isalnum():
            return token


def names_of(log: Log, hero: int) -> set[str]:
    """All that this hero has been called this evening."""
    return {who.name for n in log.story() if (who := log.table(n).characters.get(hero))}


class Links:
    """Any number of processes share the file. Each sees the others' changes with `follow`."""

    def __init__(self, session_file: SessionFile) -> None:
        self._file = session_file
        campaign = hashlib.sha256(session_file.meta.campaign_key.encode()).hexdigest()[:12]
        self.path = files.real_path(session_file.path).with_name(f".{campaign}.seats")
        self._saved = _Saved()
        self._signature: files.Signature | None = None

    @property
    def url(self) -> str:
        return self._saved.url

    def follow(self) -> bool:
        """Whether the file has changed. While it cannot be read, no link works."""
        try:
            status = files.status_of(self.path)
        except OSError as error:
            raise files.unreadable(self.path, error) from None
        if (files.signature(status) if status else None) == self._signature:
            return False
        self._saved, self._signature = _Saved(), None
        if status:
            data, signature = files.read_whole(self.path, _FILE_BYTES)
            try:
                self._saved, self._signature = msgspec.json.decode(data, type=_Saved), signature
            except msgspec.DecodeError:
                message = _("{file} is damaged. Remove it, and all get new links.", file=self.path)
                raise Refused(message) from None
        return True

    def _holds(self, link: Link) -> bool:
        if link.hero is None:
            return True
        hero = self._file.log.now.table.characters.get(link.hero)
        return hero is not None and hero.side == "party" and hero.name in link.names

    def current(self) -> dict[int | None, Link]:
        """By hero, for those who are at the table."""
        return {link.hero: link for link in self._saved.links if self._holds(link)}

    def find(self, token: str) -> Link | None:
        """It takes as long for a token that is nearly right as for any other."""
        given = token.encode(errors="replace")
        found = [x for x in self._saved.links if hmac.compare_digest(x.token.encode(), given)]
        return found[0] if found and self._holds(found[0]) else None

    def complete(self, url: str | None = None) -> None:
        """Give each hero a link who has none, and note where they lead."""
        self.follow()
        if self._lacking() or url not in (None, self.url):
            self._change(lambda saved: replace(saved, url=url or saved.url))

    def renew(self, hero: int | None) -> Link:
        def without_theirs(saved: _Saved) -> _Saved:
            return replace(saved, links=tuple(link for link in saved.links if link.hero != hero))

        self._change(without_theirs)
        return self.current()[hero]

    def heroes(self) -> list[Character]:
        return self._file.log.now.table.side("party")

    def _lacking(self) -> list[int | None]:
        current = self.current()
        return [who for who in (*(hero.id for hero in self.heroes()), None) if who not in current]

    def _change(self, change: Callable[[_Saved], _Saved]) -> None:
        try:
            with files.locked(self.path):
                self.follow()
                self._saved = change(self._saved)
                for hero in self._lacking():
                    self._saved = replace(self._saved, links=self._with_link_for(hero))
                files.write_whole(self.path, msgspec.json.encode(self._saved), private=True)
        except OSError as error:
            message = _("The links cannot be saved: {cause}.", cause=files.cause(error))
            raise Refused(message) from None
        finally:
            # Only what is on disk counts.
            self._saved, self._signature = _Saved(), None
            with suppress(Refused):
                self.follow()

    def _with_link_for(self, hero: int | None) -> tuple[Link, ...]:
        """A hero who was renamed keeps the link they had."""
        links, log = self._saved.links, self._file.log
        if hero is None:
            return (*links, Link(_token()))
        name = log.now.table[hero].name
        earlier = names_of(log, hero)
        for link in links:
            if link.hero == hero and earlier & set(link.names):
                kept = replace(link, names=(*link.names, name))
                return (*(other for other in links if other is not link), kept)
        return (*links, Link(_token(), hero, (name,)))


def renewal(session_file: SessionFile, hero: int | None) -> tuple[Json, str]:
    """Replace one link. The result and the message name it, if its address is known."""
    links = Links(session_file)
    token = links.renew(hero).token
    if not links.url:
        return {"entry": None, "link": None}, _("The old link has stopped.")
    link = f"{links.url}{token}/"
    return {"entry": None, "link": link}, _(
        "The old link has stopped. The new one: {link}", link=link
    )
