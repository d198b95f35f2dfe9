"""Counters, corruption chips, and damage marked by hand."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from pasch_rules import limits
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.fields import CHARGES, counter_label, counter_options
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Count, Table
from pasch_rules.display.elements import Row
from pasch_rules.features.roster.who import WHOS
from pasch_rules.features.sheets.events import Counted
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.names import checked_name, is_one_of
from pasch_rules.parsing.params import Named, Number, Text, read_number
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused
from pasch_rules.text import listing


class Declared(Event, frozen=True, tag="counter"):
    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        return replace(table, counters=(*table.counters, self.name))

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("New counter: {name}", name=self.name), tone="dim")


class Chips(Event, frozen=True, tag="chips"):
    topic: ClassVar[str] = "counter"
    chips: Count

    def apply(self, table: Table) -> Table:
        return replace(table, chips=self.chips)

    def public(self, context: EventContext) -> Self:
        return self

    def tell(self, context: EventContext) -> Iterable[Row]:
        text = _("Corruption chips {change:+d}", change=self.chips - context.before.chips)
        yield Row(text, outcome=_("now {n}", n=self.chips))


def counted(
    context: CommandContext, who: Character, counter: str, change: int, through: str = ""
) -> Counted:
    have, label = who.counters.get(counter, 0), counter_label(context.game, counter)
    if all(option.value != counter for option in counter_options(context.game, context.table, who)):
        raise Refused(_("{name} does not have {what}.", name=who.name, what=label))
    if have + change < 0:
        raise Refused(
            _(
                "{name} cannot spend {n}: {counter} {have}.",
                name=who.name,
                n=-change,
                counter=label,
                have=have,
            )
        )
    return Counted(who.id, counter, have + change, through)


COUNT = (
    WHOS,
    Number("n", "N", optional=True, default=1),
    Named(
        "counter",
        N_("COUNTER"),
        lambda context, got: counter_options(context.game, context.table, *got["whos"]),
        N_("There is no counter {name}."),
        optional=True,
        default=CHARGES.key,
    ),
)


@command(
    "give geben g",
    *COUNT,
    summary=N_("Give charges, or raise another counter"),
    examples=[N_("give leila"), N_("give party 2 charges")],
)
def give(context: CommandContext, whos: list[Character], n: int, counter: str) -> list[Event]:
    return [counted(context, who, counter, n) for who in whos]


@command(
    "spend ausgeben s",
    *COUNT,
    summary=N_("Spend charges, or lower another counter"),
    examples=[N_("spend leila")],
    given=["give leila"],
)
def spend(context: CommandContext, whos: list[Character], n: int, counter: str) -> list[Event]:
    return [counted(context, who, counter, -n) for who in whos]


@command(
    "counter zähler",
    Text("name", N_("NAME"), is_name=True),
    summary=N_("Declare a counter of the table's own"),
    examples=[N_("counter Hero points")],
)
def counter(context: CommandContext, name: str) -> list[Event]:
    known = counter_options(context.game, context.table, *context.table.characters.values())
    if is_one_of(checked_name(name), [alias for option in known for alias in option.names]):
        raise Refused(_("There is a counter {name} already.", name=name))
    if name.lstrip("+-").isdigit():
        raise Refused(_("A counter needs a name that is no number."))
    return [Declared(name)]


@command(
    "chips korruptionschips",
    Text("change", "+N|-N"),
    summary=N_("Add to the GM's corruption chips, or take from them"),
    examples=[N_("chips +2"), N_("chips -1")],
    given=["chips +1"],
)
def chips(context: CommandContext, change: str) -> list[Event]:
    n, have = read_number(change, -limits.NUMBER, limits.NUMBER), context.table.chips
    if change[0].isdigit() or not n:
        raise Refused(_("Write chips +{n} to add or chips -{n} to take.", n=abs(n) or 1))
    if have + n < 0:
        raise Refused(ngettext("There is only {n} chip.", "There are only {n} chips.", have))
    return [Chips(have + n)]


@command(
    "hurt verletzen h",
    WHOS,
    Number("n", "N"),
    summary=N_("Mark damage by hand"),
    examples=[N_("hurt wolf 1")],
    waits=True,
)
def hurt(context: CommandContext, whos: list[Character], n: int) -> Sequence[Event]:
    if all(who.out for who in whos):
        raise Refused(_("Already out: {names}.", names=listing(who.name for who in whos)))
    return context.game.hurt(context, [who for who in whos if not who.out], n)


@command(
    "heal heilen",
    WHOS,
    Number("n", "N"),
    summary=N_("Take back damage, the latest first"),
    examples=[N_("heal wolf 1")],
    given=["hurt wolf 1", "done"],
)
def heal(context: CommandContext, whos: list[Character], n: int) -> Sequence[Event]:
    wounded = [who for who in whos if who.damage or who.out]
    if not wounded:
        raise Refused(_("No damage to heal: {names}.", names=listing(who.name for who in whos)))
    return context.game.heal(context, wounded, n)


COMMANDS = (give, spend, counter, chips, hurt, heal)
