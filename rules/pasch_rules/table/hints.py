"""How a half-typed line is understood, and how it could go on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pasch_rules.commands.names import Option, fit
from pasch_rules.commands.params import Text
from pasch_rules.commands.parser import Attempt, in_words, usage_of
from pasch_rules.commands.record import Request
from pasch_rules.commands.tokens import quote, tokenize
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.table import requests
from pasch_rules.table.game import Turn
from pasch_rules.table.interpreter import Decision, Order, concluded, order_of, why_not
from pasch_rules.table.telling import tell
from pasch_rules.text import dotted, listing
from pasch_rules.views import Answer


class Hint(NamedTuple):
    text: str
    trouble: bool = False
    # Odds may be slow, so the front end works them out off the key path, once for each key.
    odds: Callable[[], str] | None = None
    key: Any = None


class Completion(NamedTuple):
    """Candidates for the text from `start` on. With `path`, that text is a file's name."""

    start: int
    candidates: list[str]
    path: bool = False


def hint(turn: Turn, text: str) -> Hint:
    """`turn` needs dice that may be wasted: the line is tried out."""
    try:
        order = order_of(turn, text)
    except Refused as refusal:
        words = complete(turn, text).candidates
        return Hint(listing(words, 12)) if words else Hint(str(refusal), trouble=True)
    command, line = order.command, order.line
    if reason := why_not(line.turn, command, order.wants_odds):
        return Hint(reason, trouble=True)
    reading = order.read()
    about = dotted(command.usage(), _(command.summary))
    if reading is None:
        return _unfinished(turn, order, about)
    try:
        return _finished(order, reading.value, reading.label, about)
    except Refused as refusal:
        return Hint(str(refusal), trouble=True)


def _unfinished(turn: Turn, order: Order, about: str) -> Hint:
    command, line = order.command, order.line
    if not line.unfinished:
        return Hint(str(line.refusal()), trouble=True)
    attempt = next((a for a in line.attempts if a.at == len(line.tokens)), None)
    if attempt is None or attempt.at == order.at:
        return Hint(about)
    text = dotted(attempt.label, _("next: {what}", what=in_words(usage_of(attempt.params))))

    def ladder() -> str:
        rungs = [(rung, hint(turn, f"{line.text} {rung}").odds) for rung in command.ladder]
        return "  ".join(f"{rung}: {odds()}" for rung, odds in rungs if odds)

    if command.ladder and "who" in attempt.got:
        return Hint(text, odds=ladder, key=(command.name, attempt.label))
    return Hint(text)


def _finished(order: Order, values: dict[str, Any], label: str, about: str) -> Hint:
    command, turn = order.command, order.line.turn
    if command.preview:
        label = command.preview(turn, **values)
    if not order.wants_odds and not (command.odds and values.get("real") == ""):
        outcome = command.decide(turn, **values)
        if not isinstance(outcome, Answer | Request):
            decision = concluded(order, outcome)
            if decision.warnings:
                return Hint(decision.warnings[0], trouble=True)
            # What chance has no part in can be shown as the log will show it.
            if values.get("real") if "real" in values else command.foretold and not command.odds:
                return Hint(_foretold(order, decision) or about)
    if command.odds is None:
        return Hint(dotted(label, about))
    odds = command.odds
    key = (command.name, repr(values | {"real": None, "label": None}))
    return Hint(label or command.word, odds=lambda: odds(turn, **values).brief, key=key)


def _foretold(order: Order, decision: Decision) -> str:
    turn = order.line.turn
    events = decision.events[len(order.settled) :]
    return dotted(*(row.sentence() for row in tell(turn.game, turn.table, events[:8])))


def complete(turn: Turn, text: str) -> Completion:
    tokens = tokenize(text)
    open_word = bool(tokens) and tokens[-1].end == len(text) and not tokens[-1].mark
    before = [turn.game.command(token.text) for token in tokens[: len(tokens) - open_word]]
    if all(command in (requests.odds, requests.secret) for command in before):
        start = tokens[-1].start if open_word else len(text)
        return Completion(start, _command_words(turn, text[start:].casefold(), before))
    try:
        order = order_of(turn, text)
    except Refused:
        return Completion(0, [])
    order.read()
    attempts = [a for a in order.line.attempts if a.at < len(tokens) or not open_word]
    for at in sorted({attempt.at for attempt in attempts}, reverse=True):
        start = tokens[at].start if at < len(tokens) else len(text)
        here = [attempt for attempt in attempts if attempt.at == at]
        typed = text[start:].strip().lstrip('"')
        words = [word for attempt in here for word in _candidates(order, attempt, typed)]
        if words:
            return Completion(start, list(dict.fromkeys(words)))
        if any(attempt.params[0].name == "file" for attempt in here):
            return Completion(start, [], path=True)
    return Completion(0, [])


def _command_words(turn: Turn, typed: str, leads: list[Any]) -> list[str]:
    commands = [
        command
        for command in turn.game.commands
        if (command.odds or requests.odds not in leads)
        and (command.secret or requests.secret not in leads)
    ]
    words = [command.word for command in commands if command.word.startswith(typed)]
    return words or [n for command in commands for n in command.names[:2] if n.startswith(typed)]


def _candidates(order: Order, attempt: Attempt, typed: str) -> list[str]:
    param = attempt.params[0]

    def fitting(option: Option) -> str | None:
        return next((n for n in option.names if not typed or fit(typed, n) is not None), None)

    options = param.options(order.line.turn, attempt.got)
    verbatim = isinstance(param, Text) and not param.is_name
    return [
        name if verbatim or option.value is None else quote(name)
        for option in options
        if (name := fitting(option))
    ]
