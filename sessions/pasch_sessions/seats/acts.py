"""Plays what a player sends. Their text is only ever dice, faces or words, and never a command."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from pasch_rules import Refused, limits
from pasch_rules.core.event import Inputs
from pasch_rules.core.feature import Move
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision
from pasch_rules.dice.tree import terms
from pasch_rules.features.rolls import Rolled, roll
from pasch_rules.features.seats import Acted, Said
from pasch_rules.features.whispers import Whispered
from pasch_rules.frozen import replace
from pasch_rules.language import _, spoken
from pasch_rules.parsing.parser import Parser
from pasch_rules.parsing.tokens import quote
from pasch_rules.rolls.mechanic import trial_context
from pasch_rules.text import cited, clean, dotted, either
from pasch_sessions.log import Log
from pasch_sessions.seats.offers import (
    TEXT_KINDS,
    Offer,
    SeatOffers,
    decide_for_player,
)
from pasch_sessions.session import Session
from pasch_sessions.storage.session_file import SessionFile

MOST_CHARACTERS = 500
MOST_DICE = 100
# No act is saved in more bytes than this.
_ENTRY_BYTES = 50_000
# Words and free dice read nothing of the table, so they stand in the way of no mend.
_NO_INPUTS = Inputs()
_FACES = re.compile(r"(total|summe)?[-+−–0-9 ]+", re.IGNORECASE)


class Act(NamedTuple):
    """An offer that a player takes, with what it takes."""

    offer: str
    # The idempotency key. Without one, every act counts.
    key: str = ""
    faces: str | None = None
    text: str | None = None
    target: str | None = None
    options: tuple[str, ...] = ()


class DiceToRoll(NamedTuple):
    """Real dice, each as the faces that it can show."""

    # It tells the player how many to roll.
    prompt: str
    dice: tuple[range, ...]


class OfferGone(Refused):
    """The table as it is now does not allow the act. The message gives the reason."""


class Unavailable(Refused):
    """The act cannot be saved. The cause may name a path or an entry, so it is not told."""

    def __init__(self) -> None:
        super().__init__(_("The table cannot take that now. Tell the GM."))


class BadInput(Refused):
    """The player's text or faces cannot be read. The message speaks of nothing else."""


def saved_key(hero: int | None, key: str) -> str:
    """Return the hash that an act's key is saved as. Two seats may use the same key."""
    return hashlib.sha256(repr((hero, key)).encode()).hexdigest()[:24] if key else ""


def saved_keys(log: Log) -> set[str]:
    """Return the keys of all acts, also of undone ones: a late retry must not bring one back."""
    acts = (entry for entry in log.entries if entry.actor is not None)
    return {e.key for entry in acts for e in entry.events if isinstance(e, Acted) and e.key}


def chosen_offer(offers: SeatOffers, act: Act) -> Offer:
    """Return the offer that an act names, or refuse it or one of its options with the reason."""
    offer = next((offer for offer in offers.moves if offer.id == act.offer), None)
    if offer is None:
        reasons = {
            "answer": _("That question has been answered."),
            "roll": offers.waiting or _("That roll is not asked of you any more."),
            "attack": _("You cannot attack now: it is not your turn, or no foe is left."),
            "turn": _("It is not your turn any more."),
        }
        kind = act.offer.partition("-")[0]
        raise OfferGone(reasons.get(kind, _("That is not offered any more.")))
    for option in act.options:
        if all(option != each.id for each in offer.options):
            name = cited(clean(option))
            raise OfferGone(_("You cannot pay for {name}, or this roll lacks it.", name=name))
    return offer


def dice_to_roll(offers: SeatOffers, act: Act) -> list[DiceToRoll]:
    """Return the real dice of an act with its options, in the order in which they are entered."""
    move = offers.moves[chosen_offer(offers, act)]
    try:
        dice = move.dice(tuple(dict.fromkeys(act.options))) if move.dice else ()
    except Refused as refusal:
        raise OfferGone(str(refusal)) from None
    damage = _("Damage: {dice}, or leave it to pasch", dice=_dice_names(move.damage_dice))
    groups = (
        DiceToRoll(_("Roll {dice}", dice=_dice_names(dice)), dice),
        DiceToRoll(damage, move.damage_dice),
    )
    return [group for group in groups if group.dice]


def _dice_names(dice: Sequence[range]) -> str:
    """Return dice as they are written, such as `2d6 + 1d8`."""
    sides = Counter("F" if die.start < 0 else len(die) for die in dice)
    return " + ".join(f"{n}{spoken('d', 'W')}{kind}" for kind, n in sides.items())


def play_act(session: Session, offers: SeatOffers, act: Act) -> None:
    """Log an act as one entry. The caller is inside `Session.saving`."""
    hero, offer = offers.hero, chosen_offer(offers, act)
    _check_room(session.file)
    text, faces = _read_text(act.text), _read_faces(act.faces)
    if faces and not (offer.takes_faces or offer.kind == "dice"):
        raise BadInput(_("That takes no dice."))
    if text and offer.kind not in TEXT_KINDS:
        raise BadInput(_("That takes no text."))
    if act.target and not offer.targets:
        raise BadInput(_("That takes no target."))
    real, context = f" = {faces}" if faces else "", session.context(hero)
    if offer.kind == "dice":
        decision, has_real_dice = _decide_free_roll(context, hero, text + real)
    elif offer.kind in TEXT_KINDS:
        decision, has_real_dice = _decide_words(context, hero, offer, text), False
    else:
        line = _write_line(offer, offers.moves[offer], act)
        try:
            decision = decide_for_player(context, line + real)
        except Refused as refusal:
            # The faces are at fault if the line plays without them.
            error = BadInput if real and _would_play(session.log, hero, line) else OfferGone
            raise error(str(refusal)) from None
        decision, has_real_dice = decision._replace(line=decision.line or line + real), bool(real)
    events = [*decision.events, Acted(saved_key(hero, act.key), has_real_dice)]
    session.enter(decision.line, decision._replace(events=events), actor=hero)


def _would_play(log: Log, hero: int, line: str) -> bool:
    with suppress(Refused):
        return bool(decide_for_player(trial_context(log.game, log.now.table, hero), line))
    return False


def _check_room(session_file: SessionFile) -> None:
    """Refuse once the players' entries fill half of the session, so that the GM can play on."""
    saved, entries = session_file.store.tables["log"], enumerate(session_file.log.entries, 1)
    sizes = [len(saved[str(number)]) for number, entry in entries if entry.actor is not None]
    if len(sizes) >= limits.ENTRIES // 2 or sum(sizes) + _ENTRY_BYTES > limits.SESSION_BYTES // 2:
        raise BadInput(_("The players' half of this session is full. Tell the GM."))


def _read_text(typed: str | None) -> str:
    text = clean(typed or "").strip()
    if len(text) > MOST_CHARACTERS:
        message = _("Type at most {most} characters, not {n}.", most=MOST_CHARACTERS, n=len(text))
        raise BadInput(message)
    return text


def _read_faces(typed: str | None) -> str:
    """Return the faces without commas, which would part several rollers, or a leading `=`."""
    faces = " ".join(_read_text(typed).removeprefix("=").replace(",", " ").split())
    if (typed and not faces) or (faces and not _FACES.fullmatch(faces)):
        raise BadInput(_("{text} is not what dice show.", text=cited(faces)))
    return faces


def _write_line(offer: Offer, move: Move, act: Act) -> str:
    """Return the command line of an act. A hidden foe is refused as an unknown name is."""
    target = act.target or (offer.targets[0] if len(offer.targets) == 1 else "")
    if offer.targets and target not in offer.targets:
        choose = _("Choose a target: {names}.", names=either(offer.targets))
        if not target:
            raise BadInput(choose)
        raise OfferGone(
            _("{name} cannot be attacked now.", name=cited(clean(target))) + f" {choose}"
        )
    return move.written(target, tuple(dict.fromkeys(act.options)))


def _decide_words(context: CommandContext, hero: int, offer: Offer, text: str) -> Decision:
    """Return the entry for what a player says or whispers."""
    if not text:
        raise BadInput(_("Type what you want to say."))
    name = context.table[hero].name
    if offer.kind == "whisper":
        line = f"whisper {quote(name)}: {text}"
        return Decision([Whispered(hero, text, to_gm=True)], line=line, inputs=_NO_INPUTS)
    return Decision([Said(hero, text)], line=f"tell {name}: {text}", inputs=_NO_INPUTS)


def _decide_free_roll(context: CommandContext, hero: int, text: str) -> tuple[Decision, bool]:
    """Return the entry for a free roll, and whether it has real dice.

    It waits for no question, since that one is open could be a secret.
    """
    if not text:
        raise BadInput(_("Type the dice to roll, such as 2d6+1."))
    parser = Parser(text, context)
    try:
        reading = parser.best(roll.params, 0, len(parser.tokens), roll.args())
        if reading is None:
            raise parser.refusal()
        outcome = roll.decide(context, reading.value)
    except Refused as refusal:
        raise BadInput(str(refusal)) from None
    assert isinstance(outcome, list) and roll.faces
    rolled: Rolled = outcome[0]
    if sum(max(sum(term.number for term in terms(tree)), 1) for tree in rolled.rolls) > MOST_DICE:
        raise BadInput(_("A player rolls at most {most} dice at once.", most=MOST_DICE))
    signed = replace(rolled, label=dotted(context.table[hero].name, rolled.label))
    decision = Decision([signed], line=f"{roll.name} {text}", inputs=_NO_INPUTS)
    return decision, reading.value[roll.faces] is not None
