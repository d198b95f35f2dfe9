"""The choices in an open roll: the River, good Joss, and settling it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.counters import Counted, counted
from pasch_rules.features.last_roll import Roll
from pasch_rules.frozen import replace
from pasch_rules.games.wotg import house
from pasch_rules.games.wotg.choices import is_asked
from pasch_rules.games.wotg.hands import (
    DIE,
    Face,
    Hand,
    OpenRoll,
    Rivers,
    one_by_one,
    open_roll,
    river_of,
    show_sets,
    ten_sided,
)
from pasch_rules.games.wotg.sheet import GOOD_JOSS, river_size
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import Faces, Number, Text
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.rolls.events import ReasonedRoll, must_oppose, record
from pasch_rules.rolls.mechanic import against
from pasch_rules.rolls.result import Thrown
from pasch_rules.text import either

Action = Literal["throw", "draw", "store", "luck", "pass"]


class Opened(ReasonedRoll, frozen=True, tag="open"):
    """A roll is open, and hand number `asked` may choose. `move` is what was just done."""

    hands: Annotated[tuple[Hand, ...], Meta(min_length=1)]
    # Whether it is a check of several, and so no exchange.
    group: bool = False
    asked: Annotated[int, Meta(ge=0)] = 0
    move: Action = "throw"
    # The asked character's River after a draw or a store.
    river: tuple[Face, ...] | None = None

    def __post_init__(self) -> None:
        if self.hands[0].side is not None:
            must_oppose(self.hands)

    def apply(self, table: Table) -> Table:
        who = self.hands[self.asked].who
        if self.river is not None:
            table = table.with_state(Rivers(Rivers.of(table).dice | {who: self.river}))
        return (
            super()
            .apply(table)
            .with_state(OpenRoll(self.hands, self.asked, self.reason, self.group))
        )

    def about(self) -> Sequence[int]:
        return [hand.who for hand in self.hands]

    def report(self, table: Table) -> Json:
        """Return the JSON that the roll would have if it were settled now."""
        settled = record(table, self.hands, group=self.group)[-1]
        assert isinstance(settled, Roll)
        return settled.report(table)

    def tell(self, context: EventContext) -> Iterable[Row]:
        def row(hand: Hand, what: str) -> Row:
            dice = against(hand.shown(), hand.difficulty)
            return Row(what, context.name(hand.who), dice, _("open"), "dim")

        hand = self.hands[self.asked]
        if self.move == "throw":
            yield from (row(h, context.trait(h.who, h.trait, h.rank)) for h in self.hands)
            yield from self.reason_rows()
        elif self.move == "draw":
            earlier = OpenRoll.of(context.before).hands[self.asked : self.asked + 1]
            drawn = hand.drawn[len(earlier[0].drawn) if earlier else 0 :]
            yield row(hand, _("draws {faces}", faces=one_by_one(drawn)))
        elif self.move == "store":
            yield row(hand, _("stores {faces}", faces=one_by_one(self.river or ())))
        elif self.move == "luck":
            yield row(hand, _("buys {faces}", faces=show_sets(hand.bought[-1:])))
        else:
            yield Row(_("It is {name}'s turn to choose", name=context.name(hand.who)), tone="dim")

    def working(self, context: EventContext) -> Iterable[str]:
        return [f"{context.name(hand.who)}: {hand.working()}" for hand in self.hands]

    def recap(self, context: EventContext) -> Iterable[str]:
        return ()

    def continues(self, context: EventContext, mended: Table) -> bool:
        return bool(open_roll(context.before)) and OpenRoll.of(mended).reason != self.reason

    def rolled_faces(self, context: EventContext) -> Iterable[Thrown]:
        if self.move == "throw":
            return [(DIE, hand.rolled) for hand in self.hands]
        return [(DIE, self.hands[self.asked].bought[-1:])] if self.move == "luck" else []


def settle_roll(table: Table, roll: OpenRoll) -> list[Event]:
    """Return the events that log a roll's results, and the Joss that they bring."""
    events = record(table, roll.hands, roll.reason, roll.group)
    for asked, hand in enumerate(roll.hands):
        if joss := replace(roll, asked=asked).joss(hand):
            held = table[hand.who].counters.get(joss.key, 0)
            events.append(Counted(hand.who, joss.key, held + 1))
    return events


def _opened(roll: OpenRoll, move: Action, river: tuple[int, ...] | None = None) -> Opened:
    return Opened(roll.hands, roll.group, roll.asked, move, river, reason=roll.reason)


def ask_from(table: Table, roll: OpenRoll, start: int) -> list[Event]:
    """Ask the next roller from `start` on who has something to gain, or else settle the roll."""
    for asked in range(start, len(roll.hands)):
        if is_asked(table, turn := replace(roll, asked=asked)):
            return [_opened(turn, "pass" if start else "throw")]
    return settle_roll(table, roll)


def _no_roll(context: CommandContext) -> str | None:
    return None if open_roll(context.table) else _("No roll is open.")


def _asked(context: CommandContext) -> tuple[Hand, Character]:
    """Return the hand that may choose, and its owner."""
    hand = OpenRoll.of(context.table).hand
    return hand, context.table[hand.who]


def _after_choice(
    context: CommandContext,
    hand: Hand,
    move: Action,
    river: tuple[int, ...] | None = None,
    spent: Sequence[Event] = (),
) -> list[Event]:
    """Return the events of one choice. With none left, the roll moves on by itself."""
    roll = OpenRoll.of(context.table)
    hands = (*roll.hands[: roll.asked], hand, *roll.hands[roll.asked + 1 :])
    roll = replace(roll, hands=hands)
    events = [*spent, _opened(roll, move, river)]
    table = context.after(events).table
    return events if is_asked(table, roll) else events + ask_from(table, roll, roll.asked + 1)


_OPEN = ["check leila {trait} 15 = 9952"]


class Drawing(Args):
    faces = Text(N_("FACE ...")).or_else("")


class Storing(Args):
    face = Number(N_("FACE"), 0, 9)


class Buying(Args):
    real = Faces(N_("FACE")).or_else(None)


@command(
    "draw ziehen",
    Drawing,
    summary=N_("Add dice from the River to the open roll: all of them, or those named"),
    examples=[N_("draw"), N_("draw 9")],
    given=[*_OPEN, "store 9", *_OPEN],
    house=house.DRAW_GUESS,
    quiet=True,
    unavailable=_no_roll,
)
def draw(context: CommandContext, args: Drawing) -> list[Event]:
    hand, who = _asked(context)
    held = river_of(context.table, who.id)
    if hand.stored:
        raise Refused(_("What was just stored is for a later roll. Draw first, then store."))
    if not held:
        raise Refused(_("{name}'s River is empty.", name=who.name))
    wanted = [c for c in args.faces if c not in ", ="] or [str(face) for face in held]
    river = list(held)
    for word in wanted:
        if word not in map(str, river):
            raise Refused(_("{name}'s River holds {faces}.", name=who.name, faces=one_by_one(held)))
        river.remove(int(word))
    return _after_choice(context, hand.drawing(tuple(map(int, wanted))), "draw", tuple(river))


@command(
    "store lagern",
    Storing,
    summary=N_("Put a rolled set in the River, less one die. What was there is gone"),
    examples=[N_("store 9")],
    given=_OPEN,
    house=house.STORE_GUESS,
    quiet=True,
    unavailable=_no_roll,
)
def store(context: CommandContext, args: Storing) -> list[Event]:
    face = args.face
    hand, who = _asked(context)
    if hand.stored:
        raise Refused(_("One set of a roll can be stored, and that is done."))
    if face not in (storable := hand.storable(who)):
        said = _("No set of {face}s was rolled that the River could take.", face=face)
        advice = _("Store {faces}.", faces=either(map(str, storable))) if storable else ""
        raise Refused(f"{said} {advice}".strip())
    hand = hand.storing(face)
    return _after_choice(context, hand, "store", hand.stored[: river_size(who)])


@command(
    "luck glück",
    Buying,
    summary=N_("Buy one more die for the open roll with good Joss"),
    examples=[N_("luck"), N_("luck = 6")],
    given=["give leila good_joss", *_OPEN],
    house=house.LUCK_GUESS,
    quiet=True,
    unavailable=_no_roll,
)
def luck(context: CommandContext, args: Buying) -> Sequence[Event]:
    hand, who = _asked(context)
    spent = counted(context, who, GOOD_JOSS.key, -1)
    (face,) = ten_sided(1, args.real, context.dice, _(GOOD_JOSS.label))
    return _after_choice(context, hand.buying(face), "luck", spent=[spent])


@command(
    "done fertig",
    Args,
    summary=N_("Settle the open roll and award Joss. Any other command does too, notes aside"),
    examples=[N_("done")],
    given=_OPEN,
    quiet=True,
)
def done(context: CommandContext, args: Args) -> list[Event]:
    roll = open_roll(context.table)
    return ask_from(context.table, roll, roll.asked + 1) if roll else []
