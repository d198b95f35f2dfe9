"""Commands that look at a session and log nothing."""

from pasch_rules import Refused
from pasch_rules.core.carry import Carried, Chapters, last_time
from pasch_rules.core.game import CommandContext
from pasch_rules.display.elements import Answer
from pasch_rules.features.chapters.commands import Chapter
from pasch_rules.language import _, ngettext
from pasch_rules.parsing.record import Request
from pasch_rules.prompt.help import all_help, command_help
from pasch_rules.views.cards import sheet_page, table_page
from pasch_rules.views.players import players_table
from pasch_rules.views.report import report
from pasch_sessions.log import Log
from pasch_sessions.reply import Reply
from pasch_sessions.storage.session_file import SessionFile

_RECALLED_CHAPTERS = 3


def table_answer(session_file: SessionFile, at: int | None = None, players: bool = False) -> Answer:
    log = session_file.log
    at = len(log) if at is None else at
    if not 0 <= at <= len(log):
        raise Refused(
            ngettext(
                "There is no entry {at}: this session has {n} entry.",
                "There is no entry {at}: this session has {n} entries.",
                len(log),
                at=at,
            )
        )
    table = players_table(log.game, log.table(at)) if players else log.table(at)
    data = {"title": session_file.meta.title} | ({} if players else {"entries": at})
    return table_page(log.game, table, session_file.meta.title)._replace(
        data=data | report(log.game, table)
    )


def last_chapters(log: Log) -> Chapters:
    chapters: list[tuple[int, str]] = []
    for event in (event for number in log.story() for event in log[number].events):
        if isinstance(event, Carried):
            chapters += event.chapters
        elif isinstance(event, Chapter):
            chapters.append((event.number, event.title))
    return tuple(chapters[-_RECALLED_CHAPTERS:])


def answer(session_file: SessionFile, context: CommandContext, request: Request) -> Reply:
    name, values = request
    if name == "show":
        page = table_answer(session_file)
        if who := values["who"]:
            page = page._replace(title=who.name, page=sheet_page(context.game, context.table, who))
    elif name == "help":
        page = command_help(context, values["topic"]) if values["topic"] else all_help(context)
    elif name == "last":
        page = last_time(context.table, last_chapters(session_file.log))
    elif name == "stats":
        from pasch_sessions.stats import statistics

        page = statistics([session_file.log])
    elif name == "export":
        from pasch_sessions.export import export_from_table

        path = export_from_table(
            session_file, values["format"], bool(values["players"]), values["file"]
        )
        return Reply({"file": str(path)}, message=_("Written to {file}", file=path))
    elif name == "done":
        return Reply({"entry": None}, message=_("No question is open."))
    elif name in {"quit", "replay", "theme"}:
        return Reply(request=request)
    else:
        raise Refused(_("Next comes {what}.", what=_("COMMAND")))
    return Reply(page.data, answer=page)
