"""Tells the events of one entry, to the GM or to the players."""

from collections.abc import Iterable, Iterator

from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row


def in_context(
    game: Rulebook, table: Table, events: Iterable[Event], players: bool = False
) -> Iterator[tuple[Event, EventContext]]:
    """Each event that this audience may know of, with the table around it."""
    for event in events:
        context = EventContext(game, table, event.apply(table), players)
        if seen := event.public(context) if players else event:
            yield seen, context
        table = context.after


def tell(game: Rulebook, table: Table, events: Iterable[Event], players: bool = False) -> list[Row]:
    return [
        row
        for event, context in in_context(game, table, events, players)
        for row in event.tell(context)
    ]
