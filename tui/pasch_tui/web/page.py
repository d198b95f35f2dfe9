"""A seat's view as JSON and as HTML. The templates are given plain values, and escape them all."""

from collections.abc import Hashable, Iterable
from functools import cache, lru_cache, partial
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pasch_rules.language import N_, _
from pasch_rules.views.cards import side_name
from pasch_sessions.seats.table import SeatedTable
from pasch_sessions.seats.view import SeatView, TableView
from pasch_sessions.storage.links import Link
from pasch_tui.settings import LANGUAGES
from pasch_tui.translation import use_language

_FOLDER = Path(__file__).parent
_WORDS = {
    "turn": N_("Your turn"),
    "roll": N_("Roll the dice"),
    "real": N_("Or what your own dice show"),
    "example": N_("such as {example}"),
    "send": N_("Send"),
    "sheet": N_("Your sheet"),
    "more": N_("At any time"),
    "table": N_("The table"),
    "log": N_("Log"),
    "latest": N_("Just now"),
    "whole_log": N_("The whole evening"),
    "back": N_("Back to the table"),
    "empty": N_("Nothing has happened yet."),
    "left": N_("{left} of {capacity} left"),
    "offline": N_("Not connected. Trying again…"),
    "gone": N_("This link does not work any more. Ask the GM for a new one."),
    "unsent": N_("No answer came. Look at the log, then try again."),
    "no_script": N_("This page needs JavaScript to follow the table and to play."),
}


def language_for(accepted: str) -> str:
    """The browser's most wanted language among ours, from its Accept-Language header."""
    weights: dict[str, float] = {}
    for part in accepted.lower().replace(" ", "").split(","):
        tag, _mark, weight = part.partition(";q=")
        try:
            weights.setdefault(tag.partition("-")[0], float(weight or 1))
        except ValueError:
            continue
    ours = [name for name, weight in weights.items() if name in LANGUAGES and weight > 0]
    return max(ours, key=weights.__getitem__, default="en")


@cache
def static(name: str) -> bytes:
    return (_FOLDER / "static" / name).read_bytes()


@cache
def _templates(language: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    words = {name: _(text) for name, text in _WORDS.items()}
    sides = {"party": side_name("party"), "opponents": side_name("opponents")}
    environment.globals.update(language=language, words=words, sides=sides)
    environment.globals["piece"] = partial(_piece, language)
    environment.filters["kind"] = lambda element: type(element).__name__
    return environment


@lru_cache(maxsize=1000)
def _piece(language: str, name: str, value: Hashable) -> object:
    """A card or a log entry is the same for all seats, and mostly as it was a moment ago."""
    return getattr(_templates(language).get_template("parts.html").module, name)(value)


def _html(language: str, names: Iterable[str], *values: object) -> dict[str, str]:
    """Each part of the page is a macro, named as the element that it fills."""
    parts = _templates(language).get_template("parts.html").module
    return {name: str(getattr(parts, name)(*values)) for name in names}


class Renderer:
    """For one moment of the table. What all seats share is built once for each language."""

    def __init__(self, table: SeatedTable) -> None:
        self._table = table
        self._shared: dict[str, tuple[TableView, dict[str, str]]] = {}
        self._states: dict[tuple[Link, str], bytes] = {}

    def _view(self, link: Link, language: str) -> tuple[TableView, SeatView, dict[str, str]]:
        """With the HTML of each part of the page, by its id."""
        use_language(language)
        if language not in self._shared:
            view = self._table.table_view()
            self._shared[language] = view, _html(language, ("story", "latest", "log"), view)
        (view, html), seat = self._shared[language], self._table.seat_view(link.hero, link.token)
        own = _html(language, ("name", "turn", "sheet", "more", "table"), view, seat)
        return view, seat, html | own

    def state(self, link: Link, language: str) -> bytes:
        if (link, language) not in self._states:
            view, seat, html = self._view(link, language)
            state = {
                "hero": seat.hero,
                "table": view.report,
                "log": [row.sentence() for entry in view.log for row in entry.rows],
                "question": seat.question or None,
                "offers": [{"id": o.id, "kind": o.kind, "label": o.label} for o in seat.offers],
                "html": html,
            }
            self._states[link, language] = msgspec.json.encode(state)
        return self._states[link, language]

    def page(self, link: Link, language: str) -> str:
        view, seat, html = self._view(link, language)
        return (
            _templates(language).get_template("seat.html").render(view=view, seat=seat, html=html)
        )

    def whole_log(self, language: str) -> str:
        use_language(language)
        view = self._table.table_view(whole_log=True)
        return _templates(language).get_template("log.html").render(view=view)
