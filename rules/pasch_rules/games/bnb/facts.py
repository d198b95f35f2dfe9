"""Spare successes buy facts."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple, Self

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import EventContext, RecapEvent
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import State, Table
from pasch_rules.display.elements import Row
from pasch_rules.frozen import Count, replace
from pasch_rules.games.bnb import house
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find
from pasch_rules.parsing.params import TEXT
from pasch_rules.parsing.parser import Args
from pasch_rules.parsing.tokens import unquote
from pasch_rules.refusal import Refused


class Left(NamedTuple):
    """Of a roll's successes: those that no fact has spent, and those beyond what it needed."""

    unspent: int = 0
    spare: int = 0


class Successes(State, frozen=True):
    """What is left of each character's last public roll, the latest last."""

    left: dict[int, Left] = {}


def last_roller(table: Table) -> int | None:
    """Return the id of whoever rolled last. They may have left the table since."""
    return next(reversed(Successes.of(table).left), None)


def left_to(table: Table, who: int | None) -> Left:
    return Left() if who is None else Successes.of(table).left.get(who, Left())


def facts_left(table: Table, who: int | None) -> int:
    """Return how many facts a character can still pay for."""
    return left_to(table, who).spare // house.FACT.number(table)


def with_roll(table: Table, who: int, left: Left) -> Table:
    """Return the table on which this character has rolled last, with these successes left."""
    earlier = {other: n for other, n in Successes.of(table).left.items() if other != who}
    return table.with_state(Successes(earlier | {who: left}))


def with_left(table: Table, who: int | None, left: Left) -> Table:
    """Set what is left of a character's successes, or without `who` of the last roll's."""
    payer = last_roller(table) if who is None else who
    if payer is None:
        return table
    return table.with_state(Successes(Successes.of(table).left | {payer: left}))


class Established(RecapEvent, frozen=True, tag="fact"):
    """A fact is made true. `unspent` and `spare` are left to `who`, or to the last roller."""

    topic: ClassVar[str] = "note"
    text_field: ClassVar[str] = "text"
    text: str
    unspent: Count
    spare: Count
    who: int | None = None

    def apply(self, table: Table) -> Table:
        return with_left(table, self.who, Left(self.unspent, self.spare))

    def public(self, context: EventContext) -> Self:
        return self if self.who is None or context.after.sees(self.who) else replace(self, who=None)

    def tell(self, context: EventContext) -> Iterable[Row]:
        payer = "" if self.who is None else _("paid by {name}", name=context.name(self.who))
        yield Row(_("Fact: {text}", text=self.text), outcome=payer, tone="tell")

    def recap(self, context: EventContext) -> Iterable[str]:
        return [row.text for row in self.tell(context)]


class Fact(Args):
    text = TEXT


def _named_payer(table: Table, text: str) -> tuple[Character | None, str]:
    """Split `mara: TEXT` into payer and fact. What names nobody stays part of the fact."""
    name, _colon, rest = text.partition(":")
    everyone = [Option((who.name,), who) for who in table.characters.values()]
    found = find(unquote(name), everyone)[0] if name and rest.strip() else []
    return (found[0].value, rest.strip()) if len(found) == 1 else (None, text)


def _paid(table: Table, text: str, payer: int | None) -> list[Established]:
    """Return the fact as paid by this character, or by the last roller."""
    cost = house.FACT.number(table)
    unspent, spare = left_to(table, last_roller(table) if payer is None else payer)
    return [Established(text, max(unspent - cost, 0), spare - cost, payer)]


@command(
    "fact fakt",
    Fact,
    summary=N_("Make something true, for two spare successes. WHO: before it says whose"),
    examples=[N_("fact there is a rope ladder"), N_("fact leila: the gate is open")],
    given=["check leila = 3"],
    house=house.FACT_GUESS,
)
def fact(context: CommandContext, args: Fact) -> list[Established]:
    table, cost = context.table, house.FACT.number(context.table)
    named, text = _named_payer(table, args.text)
    if named and facts_left(table, named.id):
        return _paid(table, text, named.id)
    last = last_roller(table)
    if facts_left(table, last):
        # The log must show that the one before the colon has not paid.
        return _paid(table, args.text, last if named and last in table.characters else None)
    if named:
        message = N_("A fact costs {cost} successes; {name} has {n} to spare.")
        raise Refused(_(message, cost=cost, name=named.name, n=left_to(table, named.id).spare))
    heroes = {hero.id for hero in table.side("party") if not hero.absent}
    for who in reversed(Successes.of(table).left):
        if who in heroes and facts_left(table, who):
            return _paid(table, text, who)
    message = N_("A fact costs {cost} successes; the last roll has {n} to spare.")
    raise Refused(_(message, cost=cost, n=left_to(table, last).spare))
