"""Tells the events of one entry, to the GM or to the players."""

from collections.abc import Iterable, Iterator

from pasch_rules.table.event import Event, Scene
from pasch_rules.table.game import Game
from pasch_rules.table.state import Table
from pasch_rules.views import Row


def scenes(
    game: Game, table: Table, events: Iterable[Event], players: bool = False
) -> Iterator[tuple[Event, Scene]]:
    """Each event that this audience may know of, with the table around it."""
    for event in events:
        scene = Scene(game, table, event.apply(table), players)
        if seen := event.public(scene) if players else event:
            yield seen, scene
        table = scene.after


def tell(game: Game, table: Table, events: Iterable[Event], players: bool = False) -> list[Row]:
    return [
        row for event, scene in scenes(game, table, events, players) for row in event.tell(scene)
    ]
