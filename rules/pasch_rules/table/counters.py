"""Counters, corruption chips, and damage marked by hand."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from pasch_rules import limits
from pasch_rules.commands.names import checked_name, is_one_of
from pasch_rules.commands.params import Named, Number, Text, read_number
from pasch_rules.commands.record import command
from pasch_rules.language import N_, _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.table.event import Event, Scene
from pasch_rules.table.fields import CHARGES, counter_label, counter_options
from pasch_rules.table.game import Turn
from pasch_rules.table.sheet_events import Counted
from pasch_rules.table.state import Character, Count, Table
from pasch_rules.table.who import WHOS
from pasch_rules.text import listing
from pasch_rules.views import Row


class Declared(Event, frozen=True, tag="counter"):
    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        return replace(table, counters=(*table.counters, self.name))

    def tell(self, scene: Scene) -> Iterable[Row]:
        yield Row(_("New counter: {name}", name=self.name), tone="dim")


class Chips(Event, frozen=True, tag="chips"):
    topic: ClassVar[str] = "counter"
    chips: Count

    def apply(self, table: Table) -> Table:
        return replace(table, chips=self.chips)

    def public(self, scene: Scene) -> Self:
        return self

    def tell(self, scene: Scene) -> Iterable[Row]:
        text = _("Corruption chips {change:+d}", change=self.chips - scene.before.chips)
        yield Row(text, outcome=_("now {n}", n=self.chips))


def counted(turn: Turn, who: Character, counter: str, change: int, through: str = "") -> Counted:
    have, label = who.counters.get(counter, 0), counter_label(turn.game, counter)
    if all(option.value != counter for option in counter_options(turn.game, turn.table, who)):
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
        lambda turn, got: counter_options(turn.game, turn.table, *got["whos"]),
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
def give(turn: Turn, whos: list[Character], n: int, counter: str) -> list[Event]:
    return [counted(turn, who, counter, n) for who in whos]


@command(
    "spend ausgeben s",
    *COUNT,
    summary=N_("Spend charges, or lower another counter"),
    examples=[N_("spend leila")],
    given=["give leila"],
)
def spend(turn: Turn, whos: list[Character], n: int, counter: str) -> list[Event]:
    return [counted(turn, who, counter, -n) for who in whos]


@command(
    "counter zähler",
    Text("name", N_("NAME"), is_name=True),
    summary=N_("Declare a counter of the table's own"),
    examples=[N_("counter Hero points")],
)
def counter(turn: Turn, name: str) -> list[Event]:
    known = counter_options(turn.game, turn.table, *turn.table.characters.values())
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
def chips(turn: Turn, change: str) -> list[Event]:
    n, have = read_number(change, -limits.NUMBER, limits.NUMBER), turn.table.chips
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
def hurt(turn: Turn, whos: list[Character], n: int) -> Sequence[Event]:
    if all(who.out for who in whos):
        raise Refused(_("Already out: {names}.", names=listing(who.name for who in whos)))
    return turn.game.hurt(turn, [who for who in whos if not who.out], n)


@command(
    "heal heilen",
    WHOS,
    Number("n", "N"),
    summary=N_("Take back damage, the latest first"),
    examples=[N_("heal wolf 1")],
    given=["hurt wolf 1", "done"],
)
def heal(turn: Turn, whos: list[Character], n: int) -> Sequence[Event]:
    wounded = [who for who in whos if who.damage or who.out]
    if not wounded:
        raise Refused(_("No damage to heal: {names}.", names=listing(who.name for who in whos)))
    return turn.game.heal(turn, wounded, n)


COMMANDS = (give, spend, counter, chips, hurt, heal)
