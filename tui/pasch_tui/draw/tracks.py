"""Damage tracks in the roster: boxes, a bar, or several side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from pasch_rules.display.elements import Card, NamedTrack, Track
from pasch_tui.draw.lines import Line, size

MOST_BOXES = 12
_SHORT_BAR = 6


def boxes(track: Track, most: int) -> Line:
    """A long track is scaled, but never to look whole or empty when it is not."""
    left, capacity = track
    whole, marked = "█░" if capacity > MOST_BOXES else "■□"
    if capacity > most:
        scaled = min(max(round(left * most / capacity), 1), most - 1)
        left, capacity = most if left == capacity else scaled if left else 0, most
    return [
        (whole * left, "track" if 3 * left > capacity else "warn"),
        (marked * (capacity - left), "bad"),
    ]


def in_a_row(card: Card) -> list[NamedTrack]:
    """The tracks that have a place beside the name."""
    return [named for at, named in enumerate(card.tracks) if not (named.whole and at)]


def _figures(track: Track) -> Line:
    return [(f"{track.left}/{track.capacity}", "" if 3 * track.left > track.capacity else "warn")]


def _cell(named: NamedTrack, letters: int | None, as_boxes: bool) -> Line:
    label = named.name if letters is None else set_cell_size(named.name, letters).rstrip()
    shown = _figures(named.track)
    if as_boxes and named.track.capacity > MOST_BOXES:
        shown = [*boxes(named.track, _SHORT_BAR), (" ", ""), *shown]
    elif as_boxes and named.track.capacity:
        shown = boxes(named.track, MOST_BOXES)
    return [(f"{label} ", "dim"), *shown]


class TrackColumns(NamedTuple):
    """How several tracks are drawn: with how much of their names, and how wide each is."""

    letters: int | None
    as_boxes: bool
    widths: tuple[int, ...]

    @property
    def width(self) -> int:
        return sum(self.widths) + len(self.widths) - 1

    @classmethod
    def of(cls, cards: Sequence[Card], room: int) -> "TrackColumns":
        """The fullest form that fits. If none does, the last tracks go below the name."""
        rows = [in_a_row(card) for card in cards]
        names = [named.name for named in rows[0]]
        longest = max(map(cell_len, names))
        fewest = next(
            (n for n in range(1, longest) if len({name[:n] for name in names}) == len(names)),
            longest,
        )
        forms = [(None, True), (max(4, fewest), True), (max(3, fewest), False), (fewest, False)]
        for letters, as_boxes in forms:
            widths = [
                max(size(_cell(named, letters, as_boxes)) for named in column)
                for column in zip(*rows, strict=True)
            ]
            if (columns := cls(letters, as_boxes, tuple(widths))).width <= room:
                return columns
        while columns.width > room and len(columns.widths) > 1:
            columns = columns._replace(widths=columns.widths[:-1])
        return columns

    def line(self, card: Card) -> Line:
        line: Line = []
        for named, width in zip(in_a_row(card), self.widths, strict=False):
            cell = _cell(named, self.letters, self.as_boxes)
            line += [(" " if line else "", ""), *cell, (" " * (width - size(cell)), "")]
        return line


def other_tracks(card: Card, shown: int) -> list[Line]:
    """Those that found no place beside the name. A whole one only shows once it is marked."""
    taken = [named for named in card.tracks[1:] if named.whole and not named.track.left]
    further = [_cell(named, None, False) for named in in_a_row(card)[shown:]]
    return [*([(named.name, "bad")] for named in taken if named.track.capacity), *further]
