"""How a half-typed line is understood."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from pasch_rules.core.event import tell
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision, ParsedCommand, concluded, parse, why_not
from pasch_rules.core.requests import Request
from pasch_rules.display.elements import Answer
from pasch_rules.language import _
from pasch_rules.parsing.params import Faces, Text
from pasch_rules.parsing.parser import Args, spell_colon, usage_of
from pasch_rules.prompt.completion import complete
from pasch_rules.prompt.shorthand import spelled_out
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, listing


class Hint(NamedTuple):
    text: str
    trouble: bool = False
    # Odds may be slow, so the front end works them out off the key path, once for each key.
    odds: Callable[[], str] | None = None
    key: Hashable = None
    # Whether more must be typed, and else what only the log can say more about.
    unfinished: bool = False
    request: Request | None = None


def hint(context: CommandContext, text: str) -> Hint:
    """Return the hint for a line. It is tried out, so `context` needs dice that may be wasted."""
    try:
        parsed = parse(context, spelled_out(context, text))
    except Refused as refusal:
        words = complete(context, text).candidates
        return Hint(listing(words, 12), unfinished=True) if words else Hint(str(refusal), True)
    command = parsed.command
    if reason := why_not(parsed.context, command, parsed.wants_odds):
        return Hint(reason, trouble=True)
    reading = parsed.read()
    about = dotted(command.usage(), _(command.summary))
    if reading is None:
        return _unfinished(context, parsed, about)._replace(unfinished=True)
    try:
        return _finished(parsed, reading.value, reading.label, about)
    except Refused as refusal:
        return Hint(str(refusal), trouble=True)


def awaits_faces(context: CommandContext, text: str) -> bool:
    """Return whether Enter should leave this line in the prompt, for more real dice."""
    try:
        parsed = parse(context, spelled_out(context, text))
        waits = parsed.command.awaits_faces
        if waits is None or parsed.wants_odds or text.endswith(" "):
            return False
        reading = parsed.read()
        return reading is not None and waits(parsed.context, reading.value)
    except Refused:
        return False


def _unfinished(context: CommandContext, parsed: ParsedCommand, about: str) -> Hint:
    command, parser = parsed.command, parsed.parser
    if not parser.unfinished:
        return Hint(str(parser.refusal()), trouble=True)
    attempt = next((a for a in parser.attempts if a.at == len(parser.tokens)), None)
    if attempt is None or attempt.at == parsed.at:
        return Hint(about)
    text = dotted(attempt.label, _("next: {what}", what=spell_colon(usage_of(attempt.params))))

    def ladder() -> str:
        rungs = [(rung, hint(context, f"{parser.text} {rung}").odds) for rung in command.ladder]
        return "  ".join(f"{rung}: {odds()}" for rung, odds in rungs if odds)

    if command.ladder:
        return Hint(text, odds=ladder, key=(command.name, attempt.label))
    return Hint(text)


def _finished(parsed: ParsedCommand, args: Args, label: str, about: str) -> Hint:
    command, context = parsed.command, parsed.context
    real = args[command.faces] if command.faces else None
    if command.preview:
        label = command.preview(context, args)
    if not parsed.wants_odds and not (command.odds and real == ""):
        unrolled = _dice_states(context)
        outcome = command.decide(context, args)
        if isinstance(outcome, Request):
            return Hint(dotted(label, about), request=outcome)
        if not isinstance(outcome, Answer):
            decision = concluded(parsed, outcome)
            if decision.warnings:
                return Hint(decision.warnings[0], trouble=True)
            # What chance has no part in can be shown as the log will show it.
            known = real if command.faces else command.previews_log and not command.odds
            if known and _dice_states(context) == unrolled:
                return Hint(_preview_of_log(parsed, decision) or about)
    if (odds := command.odds) is None:
        return Hint(dotted(label, about))
    counting = [args[param] for param in command.params if not isinstance(param, Faces | Text)]
    key = (command.name, repr(counting))
    return Hint(label or command.word, odds=lambda: odds(context, args).brief, key=key)


def _dice_states(context: CommandContext) -> object:
    return context.dice.getstate(), context.secret_dice.getstate()


def _preview_of_log(parsed: ParsedCommand, decision: Decision) -> str:
    game, table = parsed.context.game, parsed.context.table
    events = decision.events[len(parsed.settled) :]
    return dotted(*(row.sentence() for row in tell(game, table, events[:8])))
