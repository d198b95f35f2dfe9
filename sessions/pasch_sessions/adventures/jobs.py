"""The slow parts of `adventure` and `find`. What they need is imported when they are used."""

from collections.abc import Callable

from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision
from pasch_rules.display.elements import Json
from pasch_rules.language import _
from pasch_sessions.reply import Job, Reply
from pasch_sessions.storage.session_file import SessionFile

# Logs a decision, with a message and further keys for the result.
Enter = Callable[[Decision, str, Json], Reply]


def loading(context: Callable[[], CommandContext], file: str, enter: Enter) -> Job:
    """Another writer may change the table while the file is read, so it is asked for again."""
    first = context()

    def read() -> Callable[[], Reply]:
        from pasch_sessions.adventures.loading import read_file

        prepared = read_file(first, file)
        return lambda: prepared.store(context().table, enter)

    return Job(_("Reading"), read, changes_table=True)


def searching(session_file: SessionFile, words: str) -> Job:
    def search() -> Callable[[], Reply]:
        from pasch_sessions.search.campaign import find

        found = find(session_file, words)
        answer = found.answer()
        return lambda: Reply(answer.data, answer=answer, found=found)

    return Job(_("Searching"), search)
