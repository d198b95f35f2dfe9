"""An order is set, the turn passes, and an effect's time starts or runs out."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Row
from pasch_rules.features.turns.state import Timer, Timers, TurnOrder, order_of
from pasch_rules.frozen import Amount, Count, replace
from pasch_rules.language import _, ngettext


def _seen(table: Table) -> TurnOrder:
    return TurnOrder.of(table).public(table)


def _turn_row(context: EventContext) -> Row:
    order = _seen(context.after) if context.viewer.is_player else TurnOrder.of(context.after)
    text = _("Turn: {name}", name=context.name(order.turn))
    return Row(text, outcome=_("round {n}", n=order.round), tone="dim")


class Ordered(Event, frozen=True, tag="order"):
    """A turn order is set, with the timers that run in it. An empty one ends the order."""

    topic: ClassVar[str] = "contest"
    whos: tuple[int, ...] = ()
    turn: int = 0
    round: Count = 0
    scores: dict[int, Amount] = {}
    timers: tuple[Timer, ...] = ()
    bonuses: dict[int, Amount] = {}

    def __post_init__(self) -> None:
        turns = [timer.turn for timer in self.timers] + ([self.turn] if self.whos else [])
        if not set(turns) <= set(self.whos):
            raise ValueError("a turn is not in the order")

    def apply(self, table: Table) -> Table:
        order = TurnOrder(self.whos, self.turn, self.round, self.scores, self.bonuses)
        return table.with_state(order, Timers(self.timers))

    def about(self) -> Sequence[int]:
        return [*self.whos, *(timer.who for timer in self.timers)]

    def public(self, context: EventContext) -> "Ordered | None":
        seen = _seen(context.after)
        return Ordered(seen.whos, seen.turn, seen.round) if seen != _seen(context.before) else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        if not self.whos:
            yield Row(_("The turn order ends"), tone="dim")
            return
        yield Row(_("Turn order: {names}", names=context.names(self.whos)), tone="contest")
        yield _turn_row(context)


class Passed(Event, frozen=True, tag="turn"):
    """The turn passes to someone."""

    topic: ClassVar[str] = "contest"
    turn: int
    round: Count

    def apply(self, table: Table) -> Table:
        order = TurnOrder.of(table)
        if self.turn not in order.whos:
            raise LookupError(self.turn)
        return table.with_state(replace(order, turn=self.turn, round=self.round))

    def about(self) -> Sequence[int]:
        return (self.turn,)

    def public(self, context: EventContext) -> Self | None:
        seen = _seen(context.after)
        moved = seen != _seen(context.before)
        return replace(self, turn=seen.turn, round=seen.round) if moved else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield _turn_row(context)


class Timed(CharacterEvent, RecapEvent, frozen=True, tag="timed"):
    """An effect lasts so many rounds from the present turn, or so many turns of its bearer."""

    topic: ClassVar[str] = "sheet"
    text_field: ClassVar[str] = "text"
    text: str
    rounds: Count
    own_turns: bool = False

    def apply(self, table: Table) -> Table:
        if (order := order_of(table)) is None:
            raise LookupError("no turn order runs")
        if table[self.who].side == "party":
            order = order.as_shown(table)
        if self.own_turns:
            last = order.round + self.rounds - order.is_yet_to_act(self.who)
            timer = Timer(self.who, self.text, last, self.who, after_turn=True)
        else:
            timer = Timer(self.who, self.text, order.round + self.rounds, order.turn)
        others = _others(table, self.who, self.text)
        return table.with_state(Timers((*others, timer)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        lasts = ngettext("Effect for {n} round", "Effect for {n} rounds", self.rounds)
        if self.own_turns:
            lasts = ngettext("Effect for {n} turn", "Effect for {n} turns", self.rounds)
        yield Row(f"{context.name(self.who)}: {self.text}", outcome=lasts)


class Untimed(CharacterEvent, frozen=True, tag="untimed"):
    """An effect's time has run out, or else the effect had ended in another way."""

    topic: ClassVar[str] = "sheet"
    text_field: ClassVar[str] = "text"
    text: str
    ran_out: bool = False

    def apply(self, table: Table) -> Table:
        return table.with_state(Timers(_others(table, self.who, self.text)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.ran_out:
            yield Row(
                f"{context.name(self.who)}: {self.text}", outcome=_("effect ends"), tone="note"
            )

    def continues(self, context: EventContext, mended: Table) -> bool:
        return Timers.of(mended).find(self.who, self.text) is None


def _others(table: Table, who: int, text: str) -> tuple[Timer, ...]:
    return tuple(t for t in Timers.of(table).running if (t.who, t.text) != (who, text))
