"""Commands that look at a session and log nothing."""

from pasch_rules import Refused
from pasch_rules.commands.record import Request
from pasch_rules.language import _, ngettext
from pasch_rules.table.audience import players_table
from pasch_rules.table.cards import sheet_page, table_page
from pasch_rules.table.carry import Carried, Chapters, last_time
from pasch_rules.table.chapters import Chapter
from pasch_rules.table.game import Turn
from pasch_rules.table.help import all_help, command_help
from pasch_rules.table.report import report
from pasch_rules.views import Answer
from pasch_sessions.book import Book
from pasch_sessions.log import Log
from pasch_sessions.reply import Reply

_RECALLED_CHAPTERS = 3


def table_answer(book: Book, at: int | None = None, players: bool = False) -> Answer:
    log = book.log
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
    data = {"title": book.cover.title} | ({} if players else {"entries": at})
    return table_page(log.game, table, book.cover.title)._replace(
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


def answer(book: Book, turn: Turn, request: Request) -> Reply:
    name, values = request
    if name == "show":
        page = table_answer(book)
        if who := values["who"]:
            page = page._replace(title=who.name, page=sheet_page(turn.game, turn.table, who))
    elif name == "help":
        page = command_help(turn, values["topic"]) if values["topic"] else all_help(turn)
    elif name == "last":
        page = last_time(turn.table, last_chapters(book.log))
    elif name == "stats":
        from pasch_sessions.stats import statistics

        page = statistics([book.log])
    elif name == "export":
        from pasch_sessions.export import export_from_table

        path = export_from_table(book, values["format"], bool(values["players"]), values["file"])
        return Reply({"file": str(path)}, message=_("Written to {file}", file=path))
    elif name == "done":
        return Reply({"entry": None}, message=_("No question is open."))
    elif name in {"quit", "replay", "theme"}:
        return Reply(request=request)
    else:
        raise Refused(_("Next comes {what}.", what=_("COMMAND")))
    return Reply(page.data, answer=page)
