"""Whose players have been asked to roll, for what, and the events that change that."""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Self

from pasch_rules.core.character import Character
from pasch_rules.core.event import CharacterEvent, Event, EventContext
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Count, Frozen, replace
from pasch_rules.language import N_, _, ngettext
from pasch_rules.rolls.contests.state import contest_of, rollers


class Ask(Frozen, frozen=True):
    """A roll that heroes are asked for. Its line is read anew each time, as sheets change."""

    whos: tuple[int, ...]
    # The command's name, and all that followed the names. No command stands for the exchange.
    command: str = ""
    text: str = ""
    # Whether it is a roll for those who are dying.
    when_out: bool = False

    @property
    def is_exchange(self) -> bool:
        return not self.command


class AskState(State, frozen=True):
    """The asks that are open, and the dice handed in for an asked exchange."""

    subject: ClassVar[str] = N_("who is asked to roll")
    # What each hero has yet to roll, the oldest first.
    open: dict[int, tuple[Ask, ...]] = {}
    # How many asks each hero is done with. It tells an ask from the same one at another time.
    done: dict[int, int] = {}
    handed_in: dict[int, "HandedIn"] = {}
    # Whether the exchanges of this contest are asked for.
    exchanges: bool = False

    def of_hero(self, who: int) -> tuple[Ask, ...]:
        return self.open.get(who, ())

    def with_asks(self, who: int, asks: Iterable[Ask]) -> Self:
        """Return the state with a hero's queue replaced."""
        old, new = self.of_hero(who), tuple(asks)
        queues = {hero: queue for hero, queue in (self.open | {who: new}).items() if queue}
        closed = any(ask not in new for ask in old) or len(new) < len(old)
        done = self.done | {who: self.done.get(who, 0) + 1} if closed else self.done
        return replace(self, open=queues, done=done)

    def without_exchange(self, who: int) -> Self:
        return self.with_asks(who, (ask for ask in self.of_hero(who) if not ask.is_exchange))

    def public(self, table: Table) -> "ShownAsks":
        return ShownAsks(tuple(hero.id for hero in yet_to_roll(table)))

    def without(self, gone: Collection[int]) -> Self:
        return replace(
            self,
            open={who: asks for who, asks in self.open.items() if who not in gone},
            handed_in={who: dice for who, dice in self.handed_in.items() if who not in gone},
        )


class ShownAsks(State, frozen=True):
    """Who has yet to roll, on the players' table."""

    whos: tuple[int, ...] = ()


def exchanging_heroes(table: Table) -> list[Character]:
    """Return the heroes who roll in the next exchange."""
    contest = contest_of(table)
    rolling = rollers(table) if contest and contest.winners is None else []
    return [table[fighter.who] for fighter in rolling if table[fighter.who].side == "party"]


def due_asks(table: Table, hero: Character) -> list[Ask]:
    """Return what a hero is asked for and is in a state to roll, the oldest first."""
    return [
        ask
        for ask in AskState.of(table).of_hero(hero.id)
        if hero.side == "party" and hero.has_turn and hero.out == ask.when_out
        if not ask.is_exchange or hero in exchanging_heroes(table)
    ]


def yet_to_roll(table: Table) -> list[Character]:
    """Return the heroes whom the table waits for."""
    if table.viewer.is_player:
        return [table[who] for who in ShownAsks.of(table).whos]
    return [table[who] for who in sorted(AskState.of(table).open) if due_asks(table, table[who])]


def yet_to_hand_in(table: Table) -> list[Character]:
    """Return the heroes whom the asked exchange waits for."""
    return [h for h in yet_to_roll(table) if any(ask.is_exchange for ask in due_asks(table, h))]


def exchange_is_asked(table: Table) -> bool:
    """Say whether an exchange has been asked for, and not yet rolled."""
    state = AskState.of(table)
    begun = state.handed_in or any(ask.is_exchange for asks in state.open.values() for ask in asks)
    return bool(begun and exchanging_heroes(table))


class Asked(Event, frozen=True, tag="ask"):
    """Some heroes are asked to roll."""

    topic: ClassVar[str] = "ask"
    ask: Ask
    # Whether it comes after what they were asked before. In older saves it replaced that.
    queued: bool = False
    # Whether they join an exchange that is asked already, so that the others' dice stay.
    again: bool = False

    def apply(self, table: Table) -> Table:
        state, ask = AskState.of(table), self.ask
        for who in ask.whos:
            if ask.is_exchange:
                state = state.without_exchange(who)
            state = state.with_asks(who, (*state.of_hero(who), ask) if self.queued else (ask,))
        if ask.is_exchange:
            others = {who: dice for who, dice in state.handed_in.items() if who not in ask.whos}
            state = replace(state, handed_in=others if self.again else {}, exchanges=True)
        return table.with_state(state)

    def about(self) -> Sequence[int]:
        return self.ask.whos

    def public(self, context: EventContext) -> Self:
        """Return the ask without what the GM typed, which may name a hidden foe."""
        return replace(self, ask=replace(self.ask, text=""))

    def tell(self, context: EventContext) -> Iterable[Row]:
        names, n = context.names(self.ask.whos), len(self.ask.whos)
        said = ngettext("{names} is asked to roll", "{names} are asked to roll", n, names=names)
        what = _("next exchange") if self.ask.is_exchange else self.ask.text
        if any(who in AskState.of(context.before).handed_in for who in self.ask.whos if self.again):
            what = _("again, since the dice have changed")
        yield Row(f"{said}: {what}" if what else said, tone="dim")


class HandedIn(CharacterEvent, frozen=True, tag="hand_in"):
    """A hero's part of the asked exchange has come in, and waits for the others'."""

    topic: ClassVar[str] = "ask"
    # Their real dice, or none where pasch is to roll, and how many they had to roll then.
    faces: str = ""
    dice: Count | None = None

    def apply(self, table: Table) -> Table:
        state = AskState.of(table).without_exchange(self.who)
        handed_in = state.handed_in | {self.who: self}
        return table.with_state(replace(state, handed_in=handed_in))

    def tell(self, context: EventContext) -> Iterable[Row]:
        said = _("{name} is ready for the exchange", name=context.name(self.who))
        yield Row(said, tone="dim")


class Unasked(Event, frozen=True, tag="unask"):
    """These heroes have rolled what was asked, or the GM has `withdrawn` all of it."""

    topic: ClassVar[str] = "ask"
    is_public: ClassVar[bool] = True
    whos: tuple[int, ...]
    withdrawn: bool = False
    # Whether the asked exchange is over, and whether the next one will be asked for.
    exchange: bool = False
    goes_on: bool = False
    # The roll that they made. Without one, it is whichever they were asked for first.
    command: str = ""

    def apply(self, table: Table) -> Table:
        state = AskState.of(table)
        for who in self.whos:
            asks = list(state.of_hero(who))
            if self.withdrawn:
                state = state.with_asks(who, ())
            elif self.exchange:
                state = state.without_exchange(who)
            elif rolled := [ask for ask in asks if self.command in ("", ask.command)]:
                asks.remove(rolled[0])
                state = state.with_asks(who, asks)
        if self.exchange:
            state = replace(state, handed_in={}, exchanges=self.goes_on)
        return table.with_state(state)

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.withdrawn:
            yield Row(_("Nobody is asked to roll any more"), tone="dim")


def settle_asks(table: Table, command: str, whos: Iterable[int]) -> list[Event]:
    """Return the event that settles the oldest ask that each of these has for this roll."""
    state = AskState.of(table)
    asked = tuple(who for who in whos if any(a.command == command for a in state.of_hero(who)))
    return [Unasked(asked, command=command)] if asked else []


def exchange_over(table: Table, goes_on: bool) -> Unasked:
    """Return the event that closes the asked exchange. With `goes_on`, Enter asks for the next."""
    queues = AskState.of(table).open.items()
    waiting = tuple(who for who, asks in queues if any(ask.is_exchange for ask in asks))
    return Unasked(waiting, exchange=True, goes_on=goes_on)
