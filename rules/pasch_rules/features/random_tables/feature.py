from collections.abc import Sequence

from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer, Pair
from pasch_rules.features.random_tables.events import TableRolled, TablesStored
from pasch_rules.features.random_tables.rolling import DEEPEST, MOST_ROLLS, Rolling
from pasch_rules.features.random_tables.state import Source, TableState, sources, tables_of
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find
from pasch_rules.parsing.params import FACES, Text, pick
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.tokens import unquote
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, listing


def _options(context: CommandContext, got: Args) -> list[Option[Source]]:
    return sources(tables_of(context.table))


class RollingOn(Args):
    name = Text(N_("NAME"), "=", is_name=True, offers=_options).or_else("")
    real = FACES


def _chosen(context: CommandContext, args: RollingOn) -> Source:
    if not args.name:
        raise Refused(_("Next comes {what}.", what=_("NAME")))
    options = _options(context, args)
    # A start that fits a table and its own columns means the table.
    found = [option.value for option in find(unquote(args.name), options)[0]]
    if found and found[0].column is None and all(one.table is found[0].table for one in found):
        return found[0]
    return pick(args.name, options, N_("There is no table {name}.")).value


def _no_tables(context: CommandContext) -> str | None:
    if tables_of(context.table):
        return None
    return _("There are no random tables. adventure FILE brings those of your notes.")


def _preview(context: CommandContext, args: RollingOn) -> str:
    if not args.name:
        return ""
    source = _chosen(context, args)
    return dotted(source.name, source.table.dice)


@command(
    "table tabelle",
    RollingOn,
    summary=N_("Roll on a random table, for your eyes alone, or list them"),
    examples=[N_("table weather"), N_("table weather = 5")],
    given=[N_("adventure tower.md")],
    secret=True,
    quiet=True,
    unavailable=_no_tables,
    preview=_preview,
)
def table(context: CommandContext, args: RollingOn) -> Sequence[Event] | Answer:
    tables = tables_of(context.table)
    if args.name or args.real is not None:
        return [Rolling(tables, context.secret_dice).roll(_chosen(context, args), args.real)]
    page = [Pair(one.name, dotted(one.dice, listing(filter(None, one.columns)))) for one in tables]
    return Answer(_("Random tables"), page, {"tables": [one.name for one in tables]})


def _warnings(roll: TableRolled) -> list[str]:
    said = [_("{name} has no row for {n}.", name=gap.name, n=gap.total) for gap in roll.gaps[:3]]
    if roll.stopped:
        message = _(
            "The tables go on naming each other. Stopped at a depth of {depth}, or {most} rolls.",
            depth=DEEPEST,
            most=MOST_ROLLS,
        )
        said.append(message)
    return said


class RandomTables(Feature):
    commands = (table,)
    events = (TablesStored, TableRolled)
    states = (TableState,)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        return [text for e in events if isinstance(e, TableRolled) for text in _warnings(e)]
