"""How a half-typed line is understood, and how it could go on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pasch_rules.core.describe import tell
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision, ParsedCommand, concluded, parse, why_not
from pasch_rules.display.elements import Answer
from pasch_rules.features.session import commands as requests
from pasch_rules.language import _
from pasch_rules.parsing.names import Option, fit
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Attempt, in_words, usage_of
from pasch_rules.parsing.record import Request
from pasch_rules.parsing.tokens import quote, tokenize
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, listing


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


def hint(context: CommandContext, text: str) -> Hint:
    """`turn` needs dice that may be wasted: the line is tried out."""
    try:
        parsed = parse(context, text)
    except Refused as refusal:
        words = complete(context, text).candidates
        return Hint(listing(words, 12)) if words else Hint(str(refusal), trouble=True)
    command, parser = parsed.command, parsed.parser
    if reason := why_not(parser.context, command, parsed.wants_odds):
        return Hint(reason, trouble=True)
    reading = parsed.read()
    about = dotted(command.usage(), _(command.summary))
    if reading is None:
        return _unfinished(context, parsed, about)
    try:
        return _finished(parsed, reading.value, reading.label, about)
    except Refused as refusal:
        return Hint(str(refusal), trouble=True)


def _unfinished(context: CommandContext, parsed: ParsedCommand, about: str) -> Hint:
    command, parser = parsed.command, parsed.parser
    if not parser.unfinished:
        return Hint(str(parser.refusal()), trouble=True)
    attempt = next((a for a in parser.attempts if a.at == len(parser.tokens)), None)
    if attempt is None or attempt.at == parsed.at:
        return Hint(about)
    text = dotted(attempt.label, _("next: {what}", what=in_words(usage_of(attempt.params))))

    def ladder() -> str:
        rungs = [(rung, hint(context, f"{parser.text} {rung}").odds) for rung in command.ladder]
        return "  ".join(f"{rung}: {odds()}" for rung, odds in rungs if odds)

    if command.ladder and "who" in attempt.got:
        return Hint(text, odds=ladder, key=(command.name, attempt.label))
    return Hint(text)


def _finished(parsed: ParsedCommand, values: dict[str, Any], label: str, about: str) -> Hint:
    command, context = parsed.command, parsed.parser.context
    if command.preview:
        label = command.preview(context, **values)
    if not parsed.wants_odds and not (command.odds and values.get("real") == ""):
        outcome = command.decide(context, **values)
        if not isinstance(outcome, Answer | Request):
            decision = concluded(parsed, outcome)
            if decision.warnings:
                return Hint(decision.warnings[0], trouble=True)
            # What chance has no part in can be shown as the log will show it.
            if values.get("real") if "real" in values else command.foretold and not command.odds:
                return Hint(_foretold(parsed, decision) or about)
    if command.odds is None:
        return Hint(dotted(label, about))
    odds = command.odds
    key = (command.name, repr(values | {"real": None, "label": None}))
    return Hint(label or command.word, odds=lambda: odds(context, **values).brief, key=key)


def _foretold(parsed: ParsedCommand, decision: Decision) -> str:
    context = parsed.parser.context
    events = decision.events[len(parsed.settled) :]
    return dotted(*(row.sentence() for row in tell(context.game, context.table, events[:8])))


def complete(context: CommandContext, text: str) -> Completion:
    tokens = tokenize(text)
    open_word = bool(tokens) and tokens[-1].end == len(text) and not tokens[-1].mark
    before = [context.game.command(token.text) for token in tokens[: len(tokens) - open_word]]
    if all(command in (requests.odds, requests.secret) for command in before):
        start = tokens[-1].start if open_word else len(text)
        return Completion(start, _command_words(context, text[start:].casefold(), before))
    try:
        parsed = parse(context, text)
    except Refused:
        return Completion(0, [])
    parsed.read()
    attempts = [a for a in parsed.parser.attempts if a.at < len(tokens) or not open_word]
    for at in sorted({attempt.at for attempt in attempts}, reverse=True):
        start = tokens[at].start if at < len(tokens) else len(text)
        here = [attempt for attempt in attempts if attempt.at == at]
        typed = text[start:].strip().lstrip('"')
        words = [word for attempt in here for word in _candidates(parsed, attempt, typed)]
        if words:
            return Completion(start, list(dict.fromkeys(words)))
        if any(attempt.params[0].name == "file" for attempt in here):
            return Completion(start, [], path=True)
    return Completion(0, [])


def _command_words(context: CommandContext, typed: str, leads: list[Any]) -> list[str]:
    commands = [
        command
        for command in context.game.commands
        if (command.odds or requests.odds not in leads)
        and (command.secret or requests.secret not in leads)
    ]
    words = [command.word for command in commands if command.word.startswith(typed)]
    return words or [n for command in commands for n in command.names[:2] if n.startswith(typed)]


def _candidates(parsed: ParsedCommand, attempt: Attempt, typed: str) -> list[str]:
    param = attempt.params[0]

    def fitting(option: Option) -> str | None:
        return next((n for n in option.names if not typed or fit(typed, n) is not None), None)

    options = param.options(parsed.parser.context, attempt.got)
    verbatim = isinstance(param, Text) and not param.is_name
    return [
        name if verbatim or option.value is None else quote(name)
        for option in options
        if (name := fitting(option))
    ]
