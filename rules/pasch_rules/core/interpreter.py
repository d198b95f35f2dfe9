"""From a line to what it does: find the command, read its parameters, decide."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pasch_rules.core.command import DONE, ODDS, SECRET
from pasch_rules.core.event import Event, Inputs, applied
from pasch_rules.core.game import Command, CommandContext, Game
from pasch_rules.core.requests import Request, Slow
from pasch_rules.display.elements import Answer
from pasch_rules.language import _
from pasch_rules.parsing.parser import Args, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, clean, either, must_fit_a_line


class ParsedCommand(NamedTuple):
    """A line whose command is known. Its parameters start at token `at`."""

    command: Command
    context: CommandContext
    parser: Parser
    at: int
    wants_odds: bool = False
    # What closed an open question, before the command itself.
    settled: Sequence[Event] = ()

    def read(self) -> Reading[Args] | None:
        command, parser = self.command, self.parser
        return parser.best(command.params, self.at, len(parser.tokens), command.args())


class Decision(NamedTuple):
    """The events of one log entry."""

    events: Sequence[Event]
    warnings: Sequence[str] = ()
    # The line to log, if the command has put in what the typed one left out.
    line: str = ""
    # What the command read and drew, which a later mend goes by.
    inputs: Inputs | None = None


class Requested(NamedTuple):
    """A request, with its command: whoever carries it out may conclude that with events."""

    request: Request
    parsed: ParsedCommand


def checked_line(text: str) -> str:
    must_fit_a_line(len(text))
    return clean(text).strip()


def parse(context: CommandContext, text: str) -> ParsedCommand:
    game, parser = context.game, Parser(text, context)
    prefixes: list[Command] = []
    while (command := _command(game, parser, len(prefixes))) in (ODDS, SECRET):
        prefixes.append(command)
        if len(prefixes) == len(parser.tokens):
            return ParsedCommand(command, context, parser, len(prefixes))
    wants_odds, secret = ODDS in prefixes, SECRET in prefixes
    if wants_odds and not command.odds:
        names = either(c.word for c in game.commands if c.odds)
        raise Refused(_("There are odds for {names}.", names=names))
    if secret and not command.secret:
        names = either(c.word for c in game.commands if c.secret)
        raise Refused(_("Only {names} can be secret.", names=names))
    # Only the GM moves on from an open question. A player leaves those of others alone.
    moves_on = not (command.quiet or secret) and context.actor is None
    settled = game.settle(context.table) if moves_on else ()
    parser.context = context = context.after(settled).secretly(secret)
    return ParsedCommand(command, context, parser, len(prefixes) + 1, wants_odds, settled)


def _command(game: Game, parser: Parser, at: int) -> Command:
    word = parser.tokens[at].text if at < len(parser.tokens) else ""
    if command := game.command(word):
        return command
    said = _("There is no command {name}.", name=cited(word))
    if close := _similar_commands(game, word[:40].casefold()):
        raise Refused(said + " " + _("Did you mean {names}?", names=either(close[:4])))
    if ":" in parser.text:
        raise Refused(said + " " + _("A new character starts with hero or foe."))
    raise Refused(said + " " + _("Type help for the list."))


def _similar_commands(game: Game, typed: str) -> list[str]:
    from difflib import get_close_matches

    roll = game.command("roll")
    if roll and re.match(r"[0-9]*[dw]([0-9%]|f\b)", typed):
        return [f"{roll.word} {typed}"]
    for feature in game.features:
        if meant := game.command(feature.synonyms.get(typed, "")):
            return [meant.word]
    names = {name: each.word for each in game.listed_commands for name in (each.word, each.name)}
    starting = [name for name in names if typed and name.startswith(typed)]
    # A far-fetched match is only offered when there is no near one.
    near = get_close_matches(typed, names, 2, cutoff=0.75)
    found = starting or near or get_close_matches(typed, names, 2)
    return list(dict.fromkeys(names[name] for name in found))


def why_not(context: CommandContext, command: Command, wants_odds: bool = False) -> str | None:
    """Return why this command cannot be given now, or None if it can."""
    if command.waits and not wants_odds and (reason := context.blocking_question()):
        return reason
    # Any contest can be imagined, also while another runs.
    if command.unavailable is None or (wants_odds and command.odds_anytime):
        return None
    return command.unavailable(context)


def decide(context: CommandContext, text: str) -> Decision | Answer | Requested:
    given = context
    parsed = parse(given, _spelled_out(given, text))
    command, context = parsed.command, parsed.context
    if reason := why_not(context, command, parsed.wants_odds):
        raise Refused(reason)
    reading = parsed.read()
    if reading is None:
        raise parsed.parser.refusal(command.usage())
    if parsed.wants_odds and command.odds:
        # A preview is quick, and raises most of what the odds would.
        if command.preview:
            command.preview(context, reading.value)
        return Requested(Slow(_("Odds"), partial(command.odds, context, reading.value)), parsed)
    if command.expand and (full := _expanded(parsed, reading.value)) != parsed.parser.text:
        decision = decide(given, full)
        return decision._replace(line=full) if isinstance(decision, Decision) else decision
    outcome = command.decide(context, reading.value)
    if isinstance(outcome, Answer):
        return outcome
    return (
        Requested(outcome, parsed) if isinstance(outcome, Request) else concluded(parsed, outcome)
    )


def _expanded(parsed: ParsedCommand, args: Args) -> str:
    """Return the whole line with what its command puts in, such as whoever has the turn."""
    assert parsed.command.expand
    text, end = parsed.parser.text, parsed.parser.tokens[parsed.at - 1].end
    typed = text[end:].strip()
    full = parsed.command.expand(parsed.context, args, typed)
    return text if full == typed else f"{text[:end]} {full}"


def _spelled_out(context: CommandContext, text: str) -> str:
    """Return the line that a bare digit or `done` stands for, or else the text as it is."""
    digit = text.isascii() and text.isdigit() and len(text) < 4
    if not digit and context.game.command(text) is not DONE:
        return text
    question = context.question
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
    """Return a command's own events, with those that settled a question and those that follow."""
    if not own:
        return Decision(())
    game, before, name = parsed.context.game, parsed.context.table, parsed.command.name
    events, table = list(own), applied(before, own)
    for feature in game.overriding("aftermath", "after_command"):
        following = [*feature.aftermath(game, table, own), *feature.after_command(name, table, own)]
        if following:
            events += following
            table = applied(table, following)
    warning = game.overriding("warnings")
    warnings = [text for each in warning for text in each.warnings(game, before, table, own)]
    return Decision([*parsed.settled, *events], warnings)
