"""Answers that look at a session and log nothing."""

from pasch_rules.core.viewer import GM, Viewer
from pasch_rules.display.elements import Answer
from pasch_rules.features.session import Show
from pasch_rules.views.pages import sheet_page, table_page
from pasch_rules.views.players import players_table
from pasch_rules.views.report import report
from pasch_sessions.documents.adventures.files import with_note_names
from pasch_sessions.log import Log
from pasch_sessions.storage.session_file import SessionFile


def table_answer(session_file: SessionFile, at: int | None = None, viewer: Viewer = GM) -> Answer:
    log, title = session_file.log, session_file.meta.title
    at = len(log) if at is None else at
    if not 0 <= at <= len(log):
        raise log.no_such_entry(at)
    table = (
        players_table(log.game, log.table(at), viewer)
        if viewer.is_player
        else log.moments[at].table
    )
    data = {"title": title} | ({} if viewer.is_player else {"entries": at})
    data = with_note_names(log.game, table, data | report(log.game, table))
    return Answer(title, table_page(log.game, table), data)


def show_answer(session_file: SessionFile, request: Show) -> Answer:
    answer, log = table_answer(session_file), session_file.log
    if request.who is None:
        return answer
    who = log.now.table[request.who]
    return answer._replace(title=who.name, page=sheet_page(log.game, log.now.table, who))


def evening_stats(log: Log) -> Answer:
    from pasch_sessions.stats import statistics

    return statistics([log])
