"""At the prompt, a line that starts with a name is a check, or with `vs` a contest."""

from itertools import dropwhile

from pasch_rules.core.command import ODDS, SECRET
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import parse
from pasch_rules.parsing.names import find
from pasch_rules.parsing.parser import Args, Parser
from pasch_rules.parsing.tokens import tokenize
from pasch_rules.refusal import Refused

_VERSUS = ("vs", "vs.", "versus", "against", "gegen")


def spelled_out(context: CommandContext, text: str) -> str:
    """The line with its command. One word alone is left as it is: it may be a mistyped command."""
    game = context.game
    words = list(dropwhile(lambda word: game.command(word.text) in (ODDS, SECRET), tokenize(text)))
    if not words or words[0].end == len(text) or not _is_a_name(context, words[0].text):
        return text
    prefix, rest = text[: words[0].start], text[words[0].start :]
    lines = {"check": rest}
    if any(word.is_word(*_VERSUS) for word in words):
        lines = {"contest": rest} | lines
    elif short := next((word for word in words[1:-1] if word.is_word("v")), None):
        lines = {"contest": text[words[0].start : short.start] + "vs" + text[short.end :]} | lines
    full = [f"{prefix}{c.word} {line}" for name, line in lines.items() if (c := game.command(name))]
    if len(full) < 2:
        return full[0] if full else text
    # `le v 2` is a check of Vanity, though it could be a contest against Wolf 2.
    return full[1] if _reads(context, full[1]) else full[0]


def _is_a_name(context: CommandContext, word: str) -> bool:
    """Whether it is no command, and `check` could start with it."""
    check = context.game.command("check")
    if check is None or word.isdigit() or context.game.command(word):
        return False
    first = check.params[0]
    parser = Parser(word, context)
    named = find(word, first.options(context, Args()))[0]
    return bool(named or parser.readings(first, 0, len(parser.tokens), Args()))


def _reads(context: CommandContext, line: str) -> bool:
    try:
        return parse(context, line).read() is not None
    except Refused:
        return False
