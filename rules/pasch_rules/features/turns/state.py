"""Whose turn it is, and when each timed effect ends."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Self

from pasch_rules.core.table import State, Table
from pasch_rules.frozen import Count, Frozen, replace


class Turn(NamedTuple):
    round: int
    who: int


class TurnOrder(State, frozen=True):
    # Who has left the table keeps their place, for the effects that began in their turn.
    whos: tuple[int, ...] = ()
    turn: int = 0
    round: int = 0
    # What each rolled for their place, if it was rolled.
    scores: dict[int, int] = {}

    def following(self) -> Iterator[Turn]:
        """One whole round of turns, up to the same character's next."""
        at = self.whos.index(self.turn) + 1
        yield from (Turn(self.round, who) for who in self.whos[at:])
        yield from (Turn(self.round + 1, who) for who in self.whos[:at])

    def coming(self, table: Table) -> list[Turn]:
        """Those of the following turns that are not passed over."""
        present = table.characters
        return [t for t in self.following() if t.who in present and present[t.who].standing]

    def is_yet_to_act(self, who: int) -> bool:
        return self.whos.index(who) > self.whos.index(self.turn)

    def public(self, table: Table) -> "TurnOrder":
        """While a hidden foe acts, the players see the turn that comes next."""
        seen = tuple(who for who in self.whos if table.sees(who))
        if not seen:
            return TurnOrder()
        turns = [Turn(self.round, self.turn), *self.coming(table), *self.following()]
        shown = next(turn for turn in turns if turn.who in seen)
        return TurnOrder(seen, shown.who, shown.round)


class Timer(Frozen, frozen=True):
    """The effect `text` on `who` ends as the turn of `turn` comes in this round."""

    who: int
    text: str
    round: Count
    turn: int

    def left(self, order: TurnOrder) -> int:
        """How often its turn has yet to come round."""
        return self.round - order.round + order.is_yet_to_act(self.turn)

    def moved(self, old: TurnOrder, new: TurnOrder) -> Self:
        """With as many rounds left in another order."""
        turn = self.turn if self.turn in new.whos else new.turn
        return replace(self, turn=turn, round=new.round + self.left(old) - new.is_yet_to_act(turn))


class Timers(State, frozen=True):
    running: tuple[Timer, ...] = ()

    def find(self, who: int, text: str) -> Timer | None:
        return next((t for t in self.running if (t.who, t.text) == (who, text)), None)

    def public(self, table: Table) -> "Timers":
        order = TurnOrder.of(table)
        seen = order.public(table)
        heroes = [t for t in self.running if seen.whos and table[t.who].side == "party"]
        return Timers(tuple(timer.moved(order, seen) for timer in heroes))

    def without(self, gone: Collection[int]) -> Self:
        return replace(self, running=tuple(t for t in self.running if t.who not in gone))


def order_of(table: Table) -> TurnOrder | None:
    order = TurnOrder.of(table)
    return order if order.whos else None
