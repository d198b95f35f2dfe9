"""Giving, spending and declaring counters."""

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import CommandContext
from pasch_rules.features.counters.events import Counted, Declared
from pasch_rules.features.counters.state import counter_options
from pasch_rules.features.roster.who import WHOS, Characters
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, checked_name, is_one_of
from pasch_rules.parsing.params import Named, Number, Text
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


def counted(
    context: CommandContext, who: Character, counter: str, change: int, through: str = ""
) -> Counted:
    counter = counter or context.game.usual_counter(context.table)
    have, label = who.counters.get(counter, 0), context.game.counter_label(counter)
    if all(option.value != counter for option in counter_options(context.game, context.table, who)):
        raise Refused(_("{name} does not have {what}.", name=who.name, what=label))
    if have + change < 0:
        message = N_("{name} cannot spend {n}: {counter} {have}.")
        raise Refused(_(message, name=who.name, n=-change, counter=label, have=have))
    most = context.game.counter_limit(who, counter)
    value = have + change if most is None else min(have + change, max(most, have))
    return Counted(who.id, counter, value, through)


def _counters(context: CommandContext, got: Args) -> list[Option[str]]:
    return counter_options(context.game, context.table, *got[WHOS])


class Counting(Characters):
    n = Number("N").or_else(1)
    counter = Named(N_("COUNTER"), _counters, N_("There is no counter {name}.")).or_else("")


class NewCounter(Args):
    name = Text(N_("NAME"), is_name=True)


@command(
    "give geben g",
    Counting,
    summary=N_("Give charges, or raise another counter"),
    examples=[N_("give leila"), N_("give party 2 charges")],
)
def give(context: CommandContext, args: Counting) -> list[Counted]:
    given = [counted(context, who, args.counter, args.n) for who in args.whos]
    raised = [event for event in given if event.apply(context.table) != context.table]
    if not raised:
        label = context.game.counter_label(given[0].counter)
        raise Refused(_("{counter} ends at {most}.", counter=label, most=given[0].value))
    return raised


@command(
    "spend ausgeben s",
    Counting,
    summary=N_("Spend charges, or lower another counter"),
    examples=[N_("spend leila")],
    given=["give leila"],
)
def spend(context: CommandContext, args: Counting) -> list[Event]:
    return [counted(context, who, args.counter, -args.n) for who in args.whos]


@command(
    "counter zähler",
    NewCounter,
    summary=N_("Declare a counter of the table's own"),
    examples=[N_("counter Hero points")],
)
def counter(context: CommandContext, args: NewCounter) -> list[Event]:
    name = checked_name(args.name)
    known = counter_options(context.game, context.table, *context.table.characters.values())
    if is_one_of(name, [alias for option in known for alias in option.names]):
        raise Refused(_("There is a counter {name} already.", name=name))
    if name.lstrip("+-").isdigit():
        raise Refused(_("A counter needs a name that is no number."))
    return [Declared(name)]
