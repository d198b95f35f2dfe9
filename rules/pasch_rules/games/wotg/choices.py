"""Which choices in an open roll are worth a question, and what each would come to."""

from functools import partial

from pasch_rules.core.feature import Outlook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Choice, Question, Step
from pasch_rules.games.wotg.hands import DIE, Hand, OpenRoll, one_by_one, river_of, show_sets
from pasch_rules.games.wotg.sheet import GOOD_JOSS, river_size
from pasch_rules.language import _, spoken
from pasch_rules.text import percent


def _worth(roll: OpenRoll, hand: Hand) -> tuple[int, bool]:
    """Return what the roller cares about: the success or the total that counts, then good Joss."""
    counting = roll.counting(hand) if hand.difficulty is None else bool(hand.success)
    return counting, roll.joss(hand) is GOOD_JOSS


def _draw_raises(table: Table, hand: Hand) -> bool:
    return hand.drawing(hand.drawable(table)).total > hand.total


def _draw_helps(table: Table, roll: OpenRoll) -> bool:
    """Say whether a draw helps: at once, or by making up for a set that is then stored."""
    hand = roll.hand
    drawn = hand.drawing(hand.drawable(table))
    pairs = [(drawn.storing(face), hand.storing(face)) for face in hand.storable(table[hand.who])]
    return _draw_raises(table, hand) and any(
        _worth(roll, with_river) > _worth(roll, without)
        for with_river, without in [(drawn, hand), *pairs]
    )


def _river_after(table: Table, hand: Hand, face: int) -> tuple[int, ...]:
    return hand.storing(face).stored[: river_size(table[hand.who])]


def _store_is_free(table: Table, roll: OpenRoll, face: int) -> bool:
    """Say whether the River would gain by it, and the roll lose nothing."""
    hand = roll.hand
    held, stored = river_of(table, hand.who), _river_after(table, hand, face)
    gains = (len(stored), stored) > (len(held), held)
    return gains and _worth(roll, hand.storing(face)) >= _worth(roll, hand)


def _has_joss(table: Table, hand: Hand) -> bool:
    return bool(table[hand.who].counters.get(GOOD_JOSS.key))


def _luck_helps(table: Table, roll: OpenRoll) -> bool:
    hand = roll.hand
    if not _has_joss(table, hand) or roll.wins(hand):
        return False
    return any(_worth(roll, hand.buying(face)) > _worth(roll, hand) for face in DIE)


def is_asked(table: Table, roll: OpenRoll) -> bool:
    """Say whether the hand has something to gain. A lone check may also store any of its sets."""
    storable = roll.hand.storable(table[roll.hand.who])
    if len(roll.hands) > 1:
        storable = [face for face in storable if _store_is_free(table, roll, face)]
    return bool(storable) or _draw_helps(table, roll) or _luck_helps(table, roll)


def _outcome(roll: OpenRoll, hand: Hand) -> str:
    """Return in a word how the roll would go with this hand."""
    rival, wins = roll.rival(), roll.wins(hand)
    if rival is None:
        return "" if wins is None else _("succeeds") if wins else _("fails")
    if roll.counting(hand) > hand.total:
        behind = _("the side ties") if wins is None else _("the side trails")
        return _("the side leads") if wins else behind
    return _("tie") if wins is None else _("leads") if wins else _("trails")


def _prospect(roll: OpenRoll, hand: Hand) -> str:
    """Return what a hand would score, and what would come of it."""
    joss = roll.joss(hand)
    parts = (_("scores {n}", n=hand.total), _outcome(roll, hand), _(joss.label) if joss else "")
    return ", ".join(filter(None, parts))


def _choices(table: Table, roll: OpenRoll) -> list[Choice]:
    """Return the choices. A draw that cannot help keeps its number, so the digits stay the same."""
    hand, choices = roll.hand, []
    if river := hand.drawable(table):
        prospect = _prospect(roll, hand.drawing(river))
        label = _("draw {faces}: {prospect}", faces=one_by_one(river), prospect=prospect)
        choices.append((label, spoken("draw", "ziehen"), _draw_helps(table, roll)))
    for face in hand.storable(table[hand.who]):
        prospect = _prospect(roll, hand.storing(face))
        label = _("store the {face}s: {prospect}", face=face, prospect=prospect)
        choices.append((label, f"{spoken('store', 'lagern')} {face}", True))
    if _has_joss(table, hand):
        choices.append((_("buy a die with good Joss"), spoken("luck", "glück"), True))
    return [Choice(number, *choice) for number, choice in enumerate(choices, 1)]


def question(table: Table, roll: OpenRoll) -> Question:
    """Return the question of the hand that is asked."""
    hand, who = roll.hand, table[roll.hand.who]
    against = hand.difficulty if roll.rival() is None else roll.rival()
    sets = show_sets(hand.faces) + (f" {hand.modifier:+d}" if hand.modifier else "")
    if against is None:
        text = _("{name} has {sets}.", name=who.name, sets=sets)
    else:
        text = _("{name} has {sets} against {n}.", name=who.name, sets=sets, n=against)
    done = spoken("done", "fertig")
    keep = Step(_("keep: {prospect}", prospect=_prospect(roll, hand)), done)
    return Question("roll", (who.id,), text, tuple(_choices(table, roll)), keep, blocks=False)


def _bonus_die(roll: OpenRoll) -> str:
    """Return the chances that a bought die helps."""
    hands = [roll.hand.buying(face) for face in DIE]
    better = percent(sum(hand.total > roll.hand.total for hand in hands) / len(hands))
    if roll.rival() is None and roll.hand.difficulty is None:
        return _("(better {better})", better=better)
    wins = percent(sum(bool(roll.wins(hand)) for hand in hands) / len(hands))
    return _("(better {better}, success {success})", better=better, success=wins)


def outlook(table: Table, roll: OpenRoll) -> Outlook:
    """Return the odds beside the choice of good Joss, which is the last."""
    last = len(_choices(table, roll))
    return {last: partial(_bonus_die, roll)} if _has_joss(table, roll.hand) else {}
