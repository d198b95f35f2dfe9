"""`pasch game`: the games, a game's file, and what is wrong with one."""

import sys

import click

from pasch_rules import Refused
from pasch_rules.display.elements import Heading, Pair
from pasch_rules.games import FILE_GAMES, bundled_text, load_game
from pasch_rules.language import _
from pasch_rules.text import clean, dotted, either
from pasch_sessions import games
from pasch_tui.shell import options
from pasch_tui.shell.output import print_json, print_page


@options.command("list", _("List the games, your own among them."), "pasch game list")
@options.as_json
def list_(as_json: bool) -> None:
    found = games.list_games()
    if as_json:
        entries = [
            {"id": g.name, "title": g.title, "file": g.path, "error": g.trouble or None}
            for g in found
        ]
        print_json({"games": entries, "folder": str(games.folder())})
        return
    lines = [Pair(g.name, g.trouble or dotted(g.title, clean(g.path or ""))) for g in found]
    print_page([*lines, "", _("Your own game files go into {folder}", folder=games.folder())])


def _must_be_a_file(game: str) -> None:
    if games.file_of(game) is None and game.casefold() not in FILE_GAMES:
        message = _(
            "{title} is written in Python, and has no file. These have one: {names}.",
            title=_(load_game(game.casefold()).title),
            names=either(FILE_GAMES),
        )
        raise Refused(message)


@options.command("show", _("Print a game's file, to copy it."), "pasch game show pbta > mine.toml")
@click.argument("game", type=options.GAME)
def show(game: str) -> None:
    from pasch_rules.gamefiles.loader import source_lines

    _must_be_a_file(game)
    path = games.file_of(game)
    print(*source_lines(games.text_of(path) if path else bundled_text(game.casefold())), sep="\n")


@options.command(
    "check",
    _("Name each mistake of a game file, or else print the odds of its rolls."),
    "pasch game check mine.toml",
)
@click.argument("game", metavar="FILE", type=options.GAME)
@options.as_json
def check(game: str, as_json: bool) -> None:
    from pasch_rules.gamefiles.game import FileGame
    from pasch_rules.gamefiles.loader import FaultyGame
    from pasch_rules.gamefiles.report import summarize_game

    try:
        _must_be_a_file(game)
        found = games.find(game)
    except Refused as refusal:
        mistakes = refusal.mistakes if isinstance(refusal, FaultyGame) else [clean(str(refusal))]
        if as_json:
            print_json({"ok": False, "error": clean(str(refusal)), "mistakes": mistakes})
        if not isinstance(refusal, FaultyGame):
            raise
        print(f"pasch: {refusal.heading}", *map(clean, mistakes), sep="\n  ", file=sys.stderr)
        sys.exit(1)
    assert isinstance(found, FileGame)
    answer = summarize_game(found)
    if as_json:
        print_json({"ok": True} | answer.data)
    else:
        print_page([Heading(answer.title), *answer.page])


game = click.Group(
    "game",
    commands=[list_, show, check],
    params=[*options.everywhere()],
    help=_("List the games, print one's file, or check a file of your own."),
    epilog=options.epilog(("pasch game show pbta > mine.toml", "pasch game check mine.toml")),
)
