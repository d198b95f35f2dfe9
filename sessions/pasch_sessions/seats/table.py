"""The session as the seats and `watch` meet it. It moves to whichever evening the GM begins."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pasch_rules import Refused
from pasch_rules.core.character import Character
from pasch_rules.core.table import Table
from pasch_rules.core.viewer import PLAYERS
from pasch_rules.display.elements import Element, Question
from pasch_rules.features.handouts import Handout
from pasch_rules.language import _, language
from pasch_rules.views.players import players_table
from pasch_sessions import library
from pasch_sessions.evenings import BeginWatcher
from pasch_sessions.handouts import read_handout_page
from pasch_sessions.log import Moment
from pasch_sessions.seats import acts, view
from pasch_sessions.seats.acts import Act, BadInput, DiceToRoll, OfferGone, Unavailable
from pasch_sessions.seats.links import names_of
from pasch_sessions.seats.offers import SeatOffers, offers_for, public_questions
from pasch_sessions.seats.players_log import LogEntry, PlayersLog
from pasch_sessions.seats.view import SeatView, TableView
from pasch_sessions.session import Session
from pasch_sessions.storage.session_file import SessionFile


class _Shared(NamedTuple):
    """What all seats share of one moment of the log, in one language."""

    moment: Moment
    players_table: Table
    questions: dict[Question, int]
    log: PlayersLog
    view: TableView


class SeatedTable:
    """A campaign's players' side, for one thread. A seat's `secret` keys its offers' ids."""

    def __init__(self, session_file: SessionFile) -> None:
        """Start at the evening last begun, from this one on."""
        self.session = Session(session_file)
        # Whether the file is missing or unreadable. The table then stays as it was last seen.
        self.lost = False
        # Whether a session of another campaign has taken the file's name.
        self.replaced = False
        self._campaign = session_file.meta.campaign_key
        self._by_language: dict[str, _Shared] = {}
        self._earlier_keys: set[str] = set()
        self._begins = BeginWatcher(session_file)
        self._move_to(self._begins.first)

    @property
    def file(self) -> SessionFile:
        return self.session.file

    def follow(self) -> bool:
        """Catch up with the file and with `begin`. Return whether anything may have changed."""
        before = (self.file, self.file.log, len(self.file.log), self.lost, self.replaced)
        if path := self._begins.newly_begun(self.file):
            self._move_to(path)
        on_disk = library.readable_at(self.file.path)
        self.replaced = on_disk is not None and on_disk.meta.campaign_key != self._campaign
        try:
            if not self.replaced:
                self.file.follow()
            self.lost = self.replaced or self.file.missing
        except Refused:
            self.lost = True
        # The file can also be replaced between the look and the reading.
        self.replaced |= self.file.meta.campaign_key != self._campaign
        return before != (self.file, self.file.log, len(self.file.log), self.lost, self.replaced)

    def _move_to(self, path: Path) -> None:
        if path != self.file.path:
            with suppress(Refused):
                following = Session(SessionFile.open(path, self.file.read_only))
                self._earlier_keys |= acts.saved_keys(self.file.log)
                self.session, self.lost = following, False

    def _shared(self) -> _Shared:
        """Return what the seats share now. It is worked out once."""
        log, last = self.file.log, self._by_language.get(language())
        if last and last.moment is log.now:
            return last
        told = last.log if last and last.log.is_valid_for(log) else PlayersLog(log)
        table = players_table(log.game, log.table(len(log)), PLAYERS)
        questions = public_questions(log)
        shown = view.table_view(self.file.meta.title, log.game, table, questions, told.read_aloud())
        self._by_language[language()] = _Shared(log.now, table, questions, told, shown)
        return self._by_language[language()]

    def table_view(self) -> TableView:
        return self._shared().view

    def log_entries(self, hero: int | None, whole: bool = False) -> tuple[LogEntry, ...]:
        """Return the players' log, with this hero's whispers."""
        return self._shared().log.entries(hero, whole)

    def seat_view(self, hero: int | None, secret: str = "") -> SeatView:
        if hero is None:
            return SeatView()
        offers, shared = self._offers(hero, secret), self._shared()
        card = next(card for card in shared.view.cards if card.id == hero)
        return view.seat_view(self.session.game, shared.players_table, card, offers)

    def handout_page(self, handout: Handout) -> tuple[Element, ...]:
        """Return what a note says, and nothing for a picture."""
        return read_handout_page(self.file, handout)

    def hero_called(self, name: str) -> Character | None:
        """Return the hero who has this name, or had it earlier in the campaign."""
        heroes = self.session.table.side("party")
        if named := [hero for hero in heroes if hero.name == name]:
            return named[0]
        return next((hero for hero in heroes if name in names_of(self.file, hero.id)), None)

    def _offers(self, hero: int | None, secret: str) -> SeatOffers:
        who = self.session.table.characters.get(hero) if hero is not None else None
        if who is None or who.side != "party":
            raise OfferGone(_("That is not offered any more."))
        # An offer belongs to its evening.
        keyed = f"{secret} {self.file.meta.key}"
        return offers_for(self.file.log, who.id, keyed, self._shared().questions)

    def dice_to_roll(self, hero: int | None, act: Act, secret: str = "") -> list[DiceToRoll]:
        """Return the real dice that this act would take."""
        return acts.dice_to_roll(self._offers(hero, secret), act)

    def act(self, hero: int | None, act: Act, secret: str = "") -> None:
        """Play an act, unless its key has been played. When this returns, it is on disk."""
        key = acts.saved_key(hero, act.key)

        def play() -> None:
            if self.file.meta.campaign_key != self._campaign:
                raise Unavailable
            if key not in self._earlier_keys and key not in acts.saved_keys(self.file.log):
                acts.play_act(self.session, self._offers(hero, secret), act)

        self.follow()
        # The GM's table would write a removed file back. A player's act must not.
        if self.lost:
            raise Unavailable
        try:
            self.session.saving(play)
        except (OfferGone, BadInput):
            raise
        except Refused:
            raise Unavailable from None
