"""The base class of events. They hold outcomes, so applying one rolls no die.

Their tags and fields are the save format.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

from pasch_rules.core.character import Character
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.core.viewer import GM, PLAYERS, Viewer
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Frozen, replace
from pasch_rules.text import listing

# For `Event.rolled_faces`: whichever dice the same command rolls.
ITS_OWN_DICE = range(0)
Audience = Literal["all", "gm"]


class Inputs(Frozen, frozen=True, array_like=True):
    """What a command read of the table when it was decided, and the dice that it drew."""

    # The names of the parts that it read, with commas between.
    read: str = ""
    # For each number of sides, which of its faces came up, counted from 1.
    dice: dict[int, tuple[int, ...]] = {}


class EventContext(Frozen, frozen=True):
    """The table on either side of one event, for telling it."""

    game: Rulebook
    before: Table
    after: Table
    viewer: Viewer = GM

    def character(self, who: int) -> Character:
        return self.after.characters.get(who) or self.before[who]

    def name(self, who: int) -> str:
        return self.character(who).name

    def names(self, whos: Iterable[int]) -> str:
        return listing(map(self.name, whos), 12)

    def trait(self, who: int, trait_id: int | None, rank: int | None = None) -> str:
        """Return a trait's name, with the rank it was rolled at."""
        return self.game.trait_label(self.character(who), trait_id, rank)


class Tally(NamedTuple):
    """What an event adds to one character's statistics."""

    who: int | None
    rolls: int = 0
    # For a roll that could fail: whether it succeeded, and how likely that was.
    success: bool = False
    chance: float | None = None
    # The faces that the kind of die has, and those that came up.
    die: range = range(0)
    faces: Sequence[int] = ()
    dealt: int = 0
    taken: int = 0
    gave_up: str = ""


class Event(Frozen, frozen=True, tag_field="event"):
    """One outcome of a command. A subclass overrides only what it needs."""

    # What the log's filter files it under.
    topic: ClassVar[str] = "table"
    # Whether the session adds it to an entry after the command has been decided.
    is_receipt: ClassVar[bool] = False
    # Whether it brings in what a file said, before the command was decided.
    is_preface: ClassVar[bool] = False
    # Whether the players always see all of it.
    is_public: ClassVar[bool] = False
    # The field whose words `edit` replaces.
    text_field: ClassVar[str] = ""

    def apply(self, table: Table) -> Table:
        """Return the table after it. Raise LookupError or ValueError if it does not fit."""
        return table

    def about(self) -> Sequence[int]:
        """Return the ids of the characters concerned."""
        return ()

    def public(self, context: EventContext) -> Self | None:
        """Return what the players may see of it. By default that is nothing."""
        return self if self.is_public else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        """Return its rows in the log."""
        return ()

    def working(self, context: EventContext) -> Iterable[str]:
        """Return how the outcome came about, for the log's detail."""
        return ()

    def recap(self, context: EventContext) -> Iterable[str]:
        """Return its sentences in the recap. Bookkeeping has none."""
        return ()

    def tally(self, context: EventContext) -> Iterable[Tally]:
        """Return what it adds to the statistics."""
        return ()

    def wording(self) -> str | None:
        """Return the words that `edit` replaces, if it has a place for any."""
        return getattr(self, self.text_field) if self.text_field else None

    def reworded(self, context: EventContext, text: str) -> Self:
        """Return itself with other words. Only an event that has a `wording` is asked for this."""
        return replace(self, **{self.text_field: text})

    def continues(self, context: EventContext, mended: Table) -> bool:
        """Return whether it takes its words from an earlier entry, which `mended` has edited."""
        return False

    def shared(self, shown: bool) -> "Event | None":
        """Return itself shown to the players or kept from them, if that is the GM's to choose."""
        return None

    def rolled_faces(self, context: EventContext) -> Iterable[tuple[range, Sequence[int]]]:
        """Return each kind of die with the faces that `amend` keeps, in the order rolled."""
        return [(tally.die, tally.faces) for tally in self.tally(context) if tally.faces]

    def is_relative(self) -> bool:
        """Return whether it only adds amounts to totals, and so fits whatever those have become.

        A mend stores no new version of such an event. Totals that last all evening need this.
        """
        return False


class RecapEvent(Event, frozen=True):
    """An event whose log lines also belong in the recap."""

    def recap(self, context: EventContext) -> Iterable[str]:
        return [row.sentence() for row in self.tell(context)]


class CharacterEvent(Event, frozen=True):
    """An event about one character. The players see it if that is a hero."""

    who: int

    def about(self) -> Sequence[int]:
        return (self.who,)

    def public(self, context: EventContext) -> Self | None:
        return self if context.character(self.who).side == "party" else None


def applied(table: Table, events: Iterable[Event]) -> Table:
    for event in events:
        table = event.apply(table)
    return table


def in_context(
    game: Rulebook, table: Table, events: Iterable[Event], viewer: Viewer = GM
) -> Iterator[tuple[Event, EventContext]]:
    """Yield each event that the viewer may know of, with the table around it."""
    for event in events:
        context = EventContext(game, table, event.apply(table), viewer)
        if seen := event.public(context) if viewer.is_player else event:
            yield seen, context
        table = context.after


def tell(game: Rulebook, table: Table, events: Iterable[Event], viewer: Viewer = GM) -> list[Row]:
    return [
        row
        for event, context in in_context(game, table, events, viewer)
        for row in event.tell(context)
    ]


def audience_of(told: Iterable[tuple[Event, EventContext]]) -> Audience:
    """Return "all" if the players are told anything of these events, else "gm"."""
    for event, gm_context in told:
        context = replace(gm_context, viewer=PLAYERS)
        # A roll always has rows, and they are slow to make.
        if (seen := event.public(context)) and (seen.topic == "roll" or any(seen.tell(context))):
            return "all"
    return "gm"
