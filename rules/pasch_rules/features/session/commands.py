"""Commands that need the log, a file or the screen, and those that lead in another command."""

from collections.abc import Sequence
from typing import Any

from pasch_rules.core.game import CommandContext
from pasch_rules.features.roster.who import Who
from pasch_rules.language import N_
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named, Text, keyword
from pasch_rules.parsing.parser import Param, Values
from pasch_rules.parsing.record import Command, Request

EXPORT_FORMATS = ("md", "html", "csv", "roster")


def _request(
    names: str, *params: Param, summary: str, examples: Sequence[str], **more: Any
) -> Command:
    def decide(context: CommandContext, **values: Any) -> Request:
        return Request(names.split()[0], values)

    more = {"quiet": True} | more
    return Command(tuple(names.split()), params, summary, examples, decide, **more)


def command_options(context: CommandContext, got: Values) -> list[Option]:
    return [Option((command.word, *command.names), command) for command in context.game.commands]


_COMMAND = Text("rest", N_("COMMAND"))

secret = _request(
    "secret geheim",
    _COMMAND,
    summary=N_("Keep a roll, a check, a foe or an import from the players"),
    examples=[N_("secret roll 1d6 Ambush"), N_("secret foe Witch: {sheet}")],
    house=N_("A secret check leaves no trace: it earns nothing, spends nothing and asks nothing."),
)
odds = _request(
    "odds chancen o",
    _COMMAND,
    summary=N_("The chances of a check, roll, exchange or contest, without rolling"),
    examples=[N_("odds roll 3d6")],
)
done = _request(
    "done fertig",
    summary=N_("Take the default of the open question"),
    examples=[N_("done")],
)
import_ = _request(
    "import importieren",
    Text("file", N_("FILE"), is_name=False),
    summary=N_("Bring in characters from notes, CSV, TSV or xlsx"),
    examples=[N_("import party.csv")],
    secret=True,
    quiet=False,
)

COMMANDS = (
    secret,
    odds,
    done,
    _request(
        "undo rückgängig u",
        summary=N_("Take back the last entry"),
        examples=["u"],
    ),
    _request(
        "redo wiederholen",
        summary=N_("Bring back what undo took"),
        examples=[N_("redo")],
        given=["u"],
    ),
    _request(
        "show zeigen",
        Who("who", N_("WHO"), optional=True),
        summary=N_("Show the whole table, or one full sheet"),
        examples=[N_("show"), N_("show leila")],
    ),
    _request(
        "last rückblick",
        summary=N_("Show open consequences, the last chapters and the story hooks"),
        examples=[N_("last")],
    ),
    _request(
        "stats statistik",
        summary=N_("Show this evening's rolls, luck and damage"),
        examples=[N_("stats")],
    ),
    import_,
    _request(
        "export exportieren",
        Named(
            "format", N_("FORMAT"), lambda context, got: [Option((f,), f) for f in EXPORT_FORMATS]
        ),
        Named(
            "players",
            N_("players"),
            lambda context, got: [keyword("players", "spieler")],
            optional=True,
        ),
        Text("file", N_("FILE"), optional=True),
        summary=N_("Write a recap (md, html), the log (csv) or the roster to a file"),
        examples=[N_("export html players"), N_("export md recap.md")],
    ),
    _request(
        "replay wiedergabe",
        summary=N_("Step through this evening"),
        examples=[N_("replay")],
    ),
    _request(
        "theme farben",
        Text("theme", N_("NAME"), optional=True),
        summary=N_("Choose the colours. The choice is remembered"),
        examples=[N_("theme")],
    ),
    _request(
        "help hilfe",
        Named(
            "topic",
            N_("COMMAND"),
            command_options,
            N_("There is no command {name}."),
            optional=True,
        ),
        summary=N_("List the commands, or explain one"),
        examples=[N_("help"), N_("help chapter")],
    ),
    _request(
        "quit beenden exit",
        summary=N_("Leave. Everything is saved already"),
        examples=[N_("quit")],
    ),
)
