"""From a line to what it does: find the command, read its parameters, decide."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext, Game
from pasch_rules.display.elements import Answer
from pasch_rules.features.contests.fighters import decision
from pasch_rules.features.rolls.commands import roll
from pasch_rules.features.roster.events import Arrived
from pasch_rules.features.session import commands as requests
from pasch_rules.features.sheets.events import Listed, Retrained
from pasch_rules.language import _
from pasch_rules.parsing.parser import Parser, Reading
from pasch_rules.parsing.record import Command, Request
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, clean, either, must_fit_a_line


class ParsedCommand(NamedTuple):
    """A line whose command is known. Its parameters start at token `at`."""

    command: Command
    parser: Parser
    at: int
    wants_odds: bool
    # What closed an open question, before the command itself.
    settled: Sequence[Event]

    def read(self) -> Reading | None:
        return self.parser.best(self.command.params, self.at, len(self.parser.tokens), {})


class Decision(NamedTuple):
    """The events of one log entry."""

    events: Sequence[Event]
    warnings: Sequence[str] = ()


def checked_line(text: str) -> str:
    must_fit_a_line(len(text))
    return clean(text).strip()


def parse(context: CommandContext, text: str) -> ParsedCommand:
    parser, at, wants_odds, secret = Parser(text, context), 0, False, False
    while True:
        command = _command(context.game, parser, at)
        at += 1
        if command not in (requests.odds, requests.secret) or at == len(parser.tokens):
            break
        wants_odds, secret = (
            wants_odds or command is requests.odds,
            secret or command is requests.secret,
        )
    if command in (requests.odds, requests.secret):
        return ParsedCommand(command, parser, at, False, ())
    if wants_odds and not command.odds:
        raise Refused(_("There are odds for {names}.", names=_words(context.game, "odds")))
    if secret and not command.secret:
        raise Refused(_("Only {names} can be secret.", names=_words(context.game, "secret")))
    settled = () if command.quiet or secret else context.game.settle(context.table)
    parser.context = context.after(settled).secretly(secret)
    return ParsedCommand(command, parser, at, wants_odds, settled)


def _words(game: Game, having: str) -> str:
    return either(command.word for command in game.commands if getattr(command, having))


def _command(game: Game, parser: Parser, at: int) -> Command:
    word = parser.tokens[at].text if at < len(parser.tokens) else ""
    if command := game.command(word):
        return command
    said = _("There is no command {name}.", name=cited(word))
    names = {name: c for c in game.commands for name in c.names[:2]}
    start = word[:40].casefold()
    close = [n for n in names if start and n.startswith(start)] or get_close_matches(
        start, names, 2
    )
    if re.match(r"[0-9]*[dw]([0-9%]|f\b)", start):
        close = [f"{roll.word} {start}"]
    if close:
        raise Refused(said + " " + _("Did you mean {names}?", names=either(close[:4])))
    if ":" in parser.text:
        raise Refused(said + " " + _("A new character starts with hero or foe."))
    raise Refused(said + " " + _("Type help for the list."))


def why_not(context: CommandContext, command: Command, wants_odds: bool = False) -> str | None:
    """Why this command cannot be given now."""
    question = context.game.question(context.table) if command.waits and not wants_odds else None
    if question and question.blocks:
        return _("That has to wait. {question}", question=question.text)
    # Any contest can be imagined, also while another runs.
    return None if wants_odds and command.imagines else command.why_not(context.table)


def decide(context: CommandContext, text: str) -> Decision | Answer | Request:
    parsed = parse(context, _spelled_out(context, text))
    command, parser = parsed.command, parsed.parser
    if reason := why_not(parser.context, command, parsed.wants_odds):
        raise Refused(reason)
    reading = parsed.read()
    if reading is None:
        raise parser.refusal(command.usage())
    if parsed.wants_odds and command.odds:
        # They may be slow, so the caller chooses when to work them out. A preview is quick, and
        # raises most of what they would.
        if command.preview:
            command.preview(parser.context, **reading.value)
        return Request("odds", {"work": partial(command.odds, parser.context, **reading.value)})
    outcome = command.decide(parser.context, **reading.value)
    if isinstance(outcome, Request):
        return outcome._replace(values=outcome.values | {"parsed": parsed})
    return outcome if isinstance(outcome, Answer) else concluded(parsed, outcome)


def _spelled_out(context: CommandContext, text: str) -> str:
    """A bare digit, and `done`, stand for an answer to the open question."""
    digit = text.isascii() and text.isdigit() and len(text) < 4
    if not digit and context.game.command(text) is not requests.done:
        return text
    question = context.game.question(context.table)
    if question is None:
        if digit:
            raise Refused(_("No question is open that a number would answer."))
        return text
    if not digit:
        if question.default is None:
            raise Refused(_("This has no default. {question}", question=question.text))
        return question.default.line
    for choice in question.choices:
        if choice.number == int(text):
            return choice.line
    numbers = [str(choice.number) for choice in question.choices if choice.open]
    raise Refused(
        _("Answer with {numbers}.", numbers=either(numbers)) if numbers else question.text
    )


def concluded(parsed: ParsedCommand, own: Sequence[Event]) -> Decision:
    """A command's own events, with what came before and what follows from them."""
    context = parsed.parser.context
    if not own:
        return Decision(())
    events = list(own)
    after = context.after(events)
    events += (more := context.game.aftermath(after.table))
    after = after.after(more)
    if not context.game.question(after.table):
        events += decision(after.table)
    edited = [who for e in own if isinstance(e, Arrived | Retrained | Listed) for who in e.about()]
    warnings = [
        warning
        for who in dict.fromkeys(edited)
        for warning in context.game.warnings(after.table, after.table[who])
        if who not in context.table.characters
        or warning not in context.game.warnings(context.table, context.table[who])
    ]
    return Decision([*parsed.settled, *events], warnings)
