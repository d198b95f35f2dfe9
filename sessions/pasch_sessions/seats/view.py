"""What a seat is shown: plain values, all of them made from the players' table and log."""

from collections.abc import Sequence
from typing import NamedTuple

from pasch_rules.core.game import Game
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Card, Element, Json, Pair, Row
from pasch_rules.language import _
from pasch_rules.views.cards import card, cards, heading, headline
from pasch_rules.views.pages import sheet_page
from pasch_rules.views.report import report
from pasch_sessions.log_view import LogView
from pasch_sessions.seats.offers import Offer, Turn

LATEST_ENTRIES = 50


class LogEntry(NamedTuple):
    time: str
    rows: tuple[Row, ...]


class TableView(NamedTuple):
    """The same for every seat."""

    title: str
    heading: str
    status: Sequence[str]
    lines: Sequence[Element]
    cards: Sequence[Card]
    log: Sequence[LogEntry]
    # As `show --players` has it.
    report: Json


class SeatView(NamedTuple):
    """Empty on the link for watching."""

    hero: str | None = None
    card: Card | None = None
    sheet: Sequence[Element] = ()
    question: str = ""
    waiting: str = ""
    offers: Sequence[Offer] = ()


def table_view(title: str, table: Table, log_view: LogView, whole_log: bool) -> TableView:
    game, story = log_view.log.game, log_view.story()
    told = map(log_view.entry_view, story if whole_log else story[-LATEST_ENTRIES:])
    return TableView(
        title,
        heading(game, table),
        headline(game, table),
        [line for feature in game.features for line in feature.table_lines(table)],
        cards(game, table),
        [LogEntry(entry.time.strftime("%H:%M"), entry.rows) for entry in told if entry.rows],
        {"title": title} | report(game, table),
    )


def seat_view(game: Game, players_table: Table, hero: int, turn: Turn) -> SeatView:
    who = players_table[hero]
    own = card(game, players_table, who)
    # The card has the name and the tracks, and in some games lists the traits.
    on_card = [_("Left"), _("Sheet")] if own.skills else [_("Left")]
    page = sheet_page(game, players_table, who)[1:]
    sheet = [line for line in page if not (isinstance(line, Pair) and line.term in on_card)]
    return SeatView(who.name, own, sheet, turn.question, turn.waiting, list(turn.lines))
