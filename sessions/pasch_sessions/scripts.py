"""Several lines, played as one."""

from collections.abc import Callable, Iterable

from pasch_rules import limits
from pasch_rules.core.interpreter import checked_line
from pasch_rules.core.requests import Quit
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import clean
from pasch_sessions.reply import Reply
from pasch_sessions.session import Session


def is_command(line: str) -> bool:
    """Scripts and pastes may have blank lines and comments."""
    return len(line) > limits.LINE or clean(line).strip()[:1] not in "#"


def run_script(
    session: Session, text: str, track: Callable[[list[str]], Iterable[str]] = iter
) -> list[Reply]:
    """All or nothing, in one write."""

    def play() -> list[Reply]:
        replies = []
        for number, line in enumerate(track(text.splitlines()), 1):
            try:
                if is_command(line):
                    replies.append(session.play(checked_line(line)))
                    if isinstance(replies[-1].request, Quit):
                        break
            except Refused as refusal:
                raise Refused(_("Line {n}: {cause}", n=number, cause=refusal)) from None
        return replies

    return session.saving(play)
