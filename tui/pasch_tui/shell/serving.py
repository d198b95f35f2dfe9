"""`pasch serve`: the players' server without a table."""

import sys
from contextlib import suppress
from urllib.parse import urlsplit

import click

from pasch_rules.language import _
from pasch_sessions import library
from pasch_tui.shell import options


def _base_url(context: click.Context, param: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    has_more = set(url) & set("?# ") or not url.isprintable()
    if parts.scheme not in ("http", "https") or not parts.hostname or has_more:
        raise click.BadParameter(_("Give an address such as https://example.org/pasch/"))
    return url.rstrip("/") + "/"


@options.command(
    "serve",
    _("Serve the players' seats. It prints their links, and runs until Ctrl+C."),
    "pasch serve Turm",
    "pasch serve Turm --host 0.0.0.0",
    "pasch serve Turm --url https://example.org/pasch/",
)
@options.session
@click.option("--host", metavar="H", help=_("The address to listen on. Else this machine only."))
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=_("0 picks a free one."))
@click.option(
    "--url",
    metavar="BASE",
    callback=_base_url,
    help=_("What the links begin with, behind a proxy."),
)
@options.as_json
def serve(session: str, host: str | None, port: int | None, url: str | None, as_json: bool) -> None:
    from pasch_sessions.seats.table import SeatedTable
    from pasch_tui.shell.announcing import Announcer
    from pasch_tui.web import address, server
    from pasch_tui.web.feed import Feed

    table, host = SeatedTable(library.existing(session)), host or address.LOOPBACK
    with address.listen(host, address.PORT if port is None else port) as listener:
        url, feed = url or address.url_of(host, listener.getsockname()[1]), Feed(table)
        feed.links.complete(url)
        feed.on_change = Announcer(feed, url, as_json).announce
        feed.on_change()
        if not as_json:
            where = address.joined(*listener.getsockname()[:2])
            print(_("Listening on {address}. Ctrl+C ends it.", address=where), file=sys.stderr)
        with suppress(KeyboardInterrupt):
            server.serve(feed, listener, urlsplit(url).path)
