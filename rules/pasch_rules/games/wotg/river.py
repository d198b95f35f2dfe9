"""The choices in an open roll: the River, good Joss, and settling it."""

from collections.abc import Sequence
from functools import partial

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Outlook
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Choice, Question, Step
from pasch_rules.features.contests import exchanges
from pasch_rules.features.counters.commands import counted
from pasch_rules.features.counters.events import Counted
from pasch_rules.games.wotg import house
from pasch_rules.games.wotg.events import Move, Opened, Settled
from pasch_rules.games.wotg.hands import Hand, Open, open_roll, river_of
from pasch_rules.games.wotg.sets import DIE, grouped, score, ten_sided
from pasch_rules.games.wotg.sheet import BAD_JOSS, GOOD_JOSS, river_size
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.params import Faces, Number, Text
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.text import either, percent


def settled(table: Table, hands: tuple[Hand, ...]) -> list[Event]:
    """The result, and the Joss that a scoring set of zeros brings."""
    events: list[Event] = [Settled(hands)]
    winner = exchanges.lead(Settled(hands).best())[0] if len(hands) > 1 else None
    for hand in hands:
        if score(hand.faces) % 10 == 0 and (len(hands) == 1 or winner is not None):
            joss = (
                GOOD_JOSS
                if (hand.success if len(hands) == 1 else hand.side == winner)
                else BAD_JOSS
            )
            events.append(
                Counted(hand.who, joss.key, table[hand.who].counters.get(joss.key, 0) + 1)
            )
    return events


def ask_from(table: Table, hands: tuple[Hand, ...], start: int) -> list[Event]:
    """Ask the next roller who has a choice, or else settle."""
    for asked in range(start, len(hands)):
        if hands[asked].has_choices(table):
            return [Opened(hands, asked, "pass" if start else "throw")]
    return settled(table, hands)


def _prospect(roll: Open, hand: Hand) -> str:
    rival = roll.rival()
    if rival is None:
        outcome = _("succeeds") if hand.success else _("fails")
    else:
        outcome = (
            _("leads") if hand.total > rival else _("trails") if hand.total < rival else _("tie")
        )
    lucky = hand.success if rival is None else hand.total > rival
    earns = score(hand.faces) % 10 == 0 and hand.total != rival
    joss = ", " + _(GOOD_JOSS.label if lucky else BAD_JOSS.label) if earns else ""
    return _("scores {n}, {outcome}", n=hand.total, outcome=outcome) + joss


def _choices(table: Table, roll: Open) -> list[tuple[str, str]]:
    hand, who, choices = roll.hand, table[roll.hand.who], []
    if river := hand.drawable(table):
        label = _(
            "draw {faces}: {prospect}",
            faces=grouped(river),
            prospect=_prospect(roll, hand.drawing(river)),
        )
        choices.append((label, spoken("draw", "ziehen")))
    for face in hand.storable(who):
        label = _(
            "store the {face}s: {prospect}", face=face, prospect=_prospect(roll, hand.storing(face))
        )
        choices.append((label, f"{spoken('store', 'lagern')} {face}"))
    if who.counters.get(GOOD_JOSS.key):
        choices.append((_("buy a die with good Joss"), spoken("luck", "glück")))
    return choices


def question(table: Table, roll: Open) -> Question:
    hand, who = roll.hand, table[roll.hand.who]
    against = hand.difficulty if roll.rival() is None else roll.rival()
    text = _("{name} has {sets} against {n}.", name=who.name, sets=grouped(hand.faces), n=against)
    choices = tuple(Choice(n, *choice) for n, choice in enumerate(_choices(table, roll), 1))
    keep = Step(_("keep: {prospect}", prospect=_prospect(roll, hand)), spoken("done", "fertig"))
    return Question("roll", (who.id,), text, choices, keep, blocks=False)


def _bonus_die(roll: Open) -> str:
    hands = [roll.hand.buying(face) for face in DIE]
    rival = roll.rival()
    better = percent(sum(hand.total > roll.hand.total for hand in hands) / len(hands))
    wins = percent(sum(h.success if rival is None else h.total > rival for h in hands) / len(hands))
    return _("(better {better}, success {success})", better=better, success=wins)


def outlook(table: Table, roll: Open) -> Outlook:
    who = table[roll.hand.who]
    last = len(_choices(table, roll))
    return {last: partial(_bonus_die, roll)} if who.counters.get(GOOD_JOSS.key) else {}


def _no_roll(context: CommandContext) -> str | None:
    return None if open_roll(context.table) else _("No roll is open.")


def _asked(context: CommandContext) -> tuple[Open, Hand, Character]:
    roll = open_roll(context.table)
    assert roll
    return roll, roll.hand, context.table[roll.hand.who]


def _moved(
    context: CommandContext,
    hand: Hand,
    move: Move,
    river: tuple[int, ...] | None = None,
    spent: Sequence[Event] = (),
) -> list[Event]:
    """One choice made. With none left, the roll moves on by itself."""
    roll = _asked(context)[0]
    hands = (*roll.hands[: roll.asked], hand, *roll.hands[roll.asked + 1 :])
    events = [*spent, Opened(hands, roll.asked, move, river)]
    table = context.after(events).table
    if hand.has_choices(table):
        return events
    return events + ask_from(table, hands, roll.asked + 1)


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
    _roll, hand, who = _asked(context)
    held = river_of(context.table, who.id)
    if hand.stored:
        raise Refused(_("What was just stored is for a later roll. Draw first, then store."))
    if not held:
        raise Refused(_("{name}'s River is empty.", name=who.name))
    wanted = [c for c in args.faces if c not in ", ="] or [str(face) for face in held]
    river = list(held)
    for word in wanted:
        if word not in map(str, river):
            raise Refused(_("{name}'s River holds {faces}.", name=who.name, faces=grouped(held)))
        river.remove(int(word))
    return _moved(context, hand.drawing(tuple(map(int, wanted))), "draw", tuple(river))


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
    _roll, hand, who = _asked(context)
    if hand.stored:
        raise Refused(_("One set of a roll can be stored, and that is done."))
    if face not in (storable := hand.storable(who)):
        said = _("No set of {face}s was rolled that the River could take.", face=face)
        raise Refused(
            said + " " + _("Store {faces}.", faces=either(map(str, storable))) if storable else said
        )
    hand = hand.storing(face)
    return _moved(context, hand, "store", hand.stored[: river_size(who)])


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
    _roll, hand, who = _asked(context)
    spent = counted(context, who, GOOD_JOSS.key, -1)
    (face,) = ten_sided(1, args.real, context.dice, _(GOOD_JOSS.label))
    return _moved(context, hand.buying(face), "luck", spent=[spent])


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
    return ask_from(context.table, roll.hands, roll.asked + 1) if roll else []
