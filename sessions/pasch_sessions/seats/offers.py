"""What one hero's player may do now. An offer's command line never leaves pasch."""

import hmac
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from pasch_rules import Refused
from pasch_rules.core.event import Event, applied
from pasch_rules.core.feature import Move, MoveOption
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision, decide, parse, why_not
from pasch_rules.core.requests import Request
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Question
from pasch_rules.features.last_roll import Roll
from pasch_rules.features.mending.inputs import decide_recording
from pasch_rules.features.turns.state import TurnOrder
from pasch_rules.frozen import replace
from pasch_rules.language import _, spoken
from pasch_rules.rolls.mechanic import trial_context
from pasch_sessions.log import Log

OfferKind = Literal["answer", "roll", "attack", "turn", "spend", "check", "dice", "say", "whisper"]
TEXT_KINDS = ("dice", "say", "whisper")
_MOVE_ORDER = ("roll", "spend", "attack", "check", "turn")


class Offer(NamedTuple):
    """One thing that a player may do. A `roll` is one that the GM has asked for."""

    id: str
    kind: OfferKind
    label: str
    takes_faces: bool = False
    # How its text could look.
    example: str = ""
    # An answer's digit at the GM's table. The question's default has none.
    number: int = 0
    # The heading to list it under, such as the name of the roll.
    group: str = ""
    options: tuple[MoveOption, ...] = ()
    targets: tuple[str, ...] = ()
    # Whether it belongs to this moment: to a question, the hero's turn or their last roll.
    is_due: bool = False


class SeatOffers(NamedTuple):
    """What a player is asked, and their offers with the move that each stands for."""

    hero: int
    question: str
    moves: dict[Offer, Move]
    # Why a roll that the table waits for is not offered.
    waiting: str
    has_turn: bool


def decide_for_player(context: CommandContext, line: str) -> Decision:
    """Decide an offer's line. Refuse if it changes nothing, or closes another's question."""
    decision = decide_recording(context, line)
    if not isinstance(decision, Decision) or not decision.events:
        raise Refused(_("That changes nothing."))
    _must_not_interrupt(context, decision.events)
    return decision


def _must_not_interrupt(context: CommandContext, events: Sequence[Event]) -> None:
    """Refuse events that would close a question which is not the player's own."""
    if not (questions := context.game.questions(context.table)):
        return
    after = applied(context.table, events)
    remaining = {(question.kind, question.who) for question in context.game.questions(after)}
    for question in questions:
        if context.actor not in question.who and (question.kind, question.who) not in remaining:
            raise Refused(_("You roll as soon as the open roll is settled."))


def public_questions(log: Log) -> dict[Question, int]:
    """Return the open questions, each with the number of the entry that brought it.

    A question that a secret roll brought is left out, since it would give the roll away.
    """
    found = {}
    for question in log.game.questions(log.now.table):
        number = log.now.tip
        while number and question in log.game.questions(log.table(log.earlier(number))):
            number = log.earlier(number)
        if not any(isinstance(e, Roll) and e.secret and not e.shown for e in log[number].events):
            found[question] = number
    return found


def offers_for(log: Log, hero: int, secret: str, questions: dict[Question, int]) -> SeatOffers:
    """Return a hero's offers. `questions` are the public ones.

    Ids are keyed with the seat's `secret`, since an entry's number would count the secret ones.
    """
    context = trial_context(log.game, log.now.table, hero)
    table = context.table
    order = TurnOrder.of(table).public(table)
    has_turn = bool(order.whos) and order.turn == hero

    def offer_id(kind: OfferKind, *identity: object) -> str:
        digest = hmac.digest(secret.encode(), repr((hero, kind, *identity)).encode(), "sha256")
        return f"{kind}-{digest[:9].hex()}"

    moves: dict[Offer, Move] = {}
    question, waiting = "", ""
    if own := next((each for each in questions if hero in each.who), None):
        for number, label, line in _answers(own, table[hero].name):
            move, id_ = _answer_move(context, line), offer_id("answer", questions[own], line)
            moves[Offer(id_, "answer", label, bool(move.dice), number=number, is_due=True)] = move
        question = own.text if moves else ""
        waiting = "" if moves else _("The GM decides this: {question}", question=own.text)
    trials: list[Sequence[Event]] = []
    for move in _listed_moves(context, hero):
        if question and move.kind == "roll":
            continue
        try:
            events = _try_move(context, move)
        except Refused as refusal:
            waiting = str(refusal) if move.kind == "roll" else waiting
            continue
        # Two features may offer the same spend in other words.
        if not events or events not in trials:
            id_ = offer_id(move.kind, move.line, move.occasion)
            moves[_offer_of(move, id_, table, has_turn)] = move
        trials += [events] if events else []
    for offer in (
        Offer(offer_id("dice"), "dice", _("Roll any dice"), example=spoken("2d6+1", "2W6+1")),
        Offer(offer_id("say"), "say", _("Say something to the table")),
        Offer(offer_id("whisper"), "whisper", _("Whisper to the GM")),
    ):
        moves[offer] = Move("spend", "")
    asked = next((each.label for each in moves if each.kind == "roll"), "")
    return SeatOffers(hero, question or asked, moves, waiting, has_turn)


def _listed_moves(context: CommandContext, hero: int) -> list[Move]:
    game, table = context.game, context.table
    moves = (move for feature in game.features for move in feature.moves(game, table, table[hero]))
    return sorted(moves, key=lambda move: _MOVE_ORDER.index(move.kind))


def _offer_of(move: Move, offer_id: str, table: Table, has_turn: bool) -> Offer:
    """Return a move as the player sees it. Its occasion is a turn, or for a spend a roll."""
    group, takes_faces = move.group, bool(move.dice)
    is_due = move.kind == "roll" or bool(move.occasion and has_turn)
    if move.kind == "spend":
        group, is_due = _("On your last roll") if move.occasion else _("Spend"), bool(move.occasion)
        takes_faces = bool(move.dice and move.dice(()))
    return Offer(
        offer_id,
        move.kind,
        move.label,
        takes_faces,
        group=group,
        options=move.options,
        targets=tuple(table[who].name for who in move.targets),
        is_due=is_due,
    )


def _answers(question: Question, name: str) -> Iterator[tuple[int, str, str]]:
    """Yield the digit, label and line of each answer of this hero's. The default has the digit 0.

    Where the question is which of several characters it hits, a player can only volunteer.
    """
    choices = [choice for choice in question.choices if choice.open]
    if len(question.who) > 1:
        yield from ((c.number, _("I take it"), c.line) for c in choices if c.label == name)
        return
    yield from ((choice.number, choice.label, choice.line) for choice in choices)
    default = question.default
    if not default or not default.line or default.unfinished:
        return
    if all(default.line != choice.line for choice in question.choices):
        yield 0, default.label, default.line


class _CountedDice(Random):
    """Notes the faces that each die which it rolls could show."""

    def __init__(self) -> None:
        super().__init__(0)
        self.dice: list[range] = []

    def choices(self, population: Any, *weights: Any, k: int = 1, **more: Any) -> Any:
        self.dice += [population] * k
        return super().choices(population, k=k)


def _answer_move(context: CommandContext, line: str) -> Move:
    """Return an answer as a move. If it takes real dice, a trial tells which."""

    def count_dice(options: Sequence[str]) -> tuple[range, ...]:
        counted = _CountedDice()
        decide(replace(context, dice=counted), line)
        return tuple(counted.dice)

    return Move("spend", line, dice=count_dice if parse(context, line).command.faces else None)


def _try_move(context: CommandContext, move: Move) -> Sequence[Event]:
    """Refuse a move that cannot be played now. Return its command's own events if it was tried.

    This runs for every seat after every entry, so it leaves out what follows from the events.
    Features list only the rolls that can be made, though one may have to wait for a question.
    """
    if move.blocked:
        raise Refused(move.blocked)
    may_have_to_wait = move.kind == "roll" and context.game.questions(context.table)
    if move.kind != "spend" and not may_have_to_wait:
        return ()
    parsed = parse(replace(context, dice=Random(0)), move.line)
    if reason := why_not(parsed.context, parsed.command):
        raise Refused(reason)
    if (reading := parsed.read()) is None:
        raise parsed.parser.refusal()
    events = parsed.command.decide(parsed.context, reading.value)
    assert not isinstance(events, Answer | Request)
    _must_not_interrupt(context, events)
    return events
