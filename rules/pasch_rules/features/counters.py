"""Counters on a sheet, such as charges: `give`, `spend`, and `counter` for a new one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import ClassVar

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import CharacterEvent, Event, EventContext
from pasch_rules.core.feature import Feature
from pasch_rules.core.fields import Counter, SharedSheet
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Element, Json, Pair, Row
from pasch_rules.features.shared import (
    HOLDERS,
    Holder,
    SharedCounted,
    count_shared,
    moved_count,
    shared_count,
)
from pasch_rules.frozen import Amount, Count
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.combinators import MeantLine
from pasch_rules.parsing.names import Option, checked_name, find, is_one_of, similar
from pasch_rules.parsing.params import Named, Number, Text
from pasch_rules.parsing.parser import Args, Parser, Reading
from pasch_rules.parsing.tokens import quote
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted, listing

# The house rule of the same name says how many a chapter brings.
CHARGES = Counter("charges", N_("charges"), ("ladungen", "charge", "ladung"))


class CounterState(LastingState, frozen=True, tag="counters"):
    """The counters that the GM has declared."""

    names: tuple[str, ...] = ()


def counter_options(game: Rulebook, table: Table, *characters: Character) -> list[Option[str]]:
    """Return the table's counters, and those that only these characters have."""
    built_in = [
        Option((_(counter.label), counter.key, *counter.names), counter.key)
        for counter in game.counters
        if not counter.optional or _is_in_use(table, counter.key)
    ]
    own = [key for character in characters for key in game.own_counters(character.traits)]
    keys = dict.fromkeys([*CounterState.of(table).names, *own])
    return built_in + [Option((key,), key) for key in keys if not game.counter(key)]


def _is_in_use(table: Table, key: str) -> bool:
    return bool(table.rules.get(key)) or any(c.counters.get(key) for c in table.characters.values())


def holder_counters(context: CommandContext, holder: Holder) -> list[Option[str]]:
    """Return the counters of a shared sheet, or of some characters."""
    if isinstance(holder, SharedSheet):
        names = (counter.name for counter in holder.counters.values())
        return [Option((_(name), name, name.german), str(name)) for name in names]
    return counter_options(context.game, context.table, *holder)


def counters_of(game: Rulebook, table: Table, character: Character) -> dict[str, int]:
    """Return the value of each counter that the character has."""
    keys = [counter.key for counter in game.counters] + list(CounterState.of(table).names)
    return dict.fromkeys(keys, 0) | character.counters


def _usual_counter(context: CommandContext, holder: Holder) -> str:
    """Return the counter that `give` and `spend` mean if the line names none."""
    options = holder_counters(context, holder)
    keys = [option.value for option in options]
    if CHARGES.key in keys and context.table.rules.get(CHARGES.key):
        return CHARGES.key
    # Temporary hit points, which do not add up, are hardly meant without their name.
    for key in keys:
        if (rule := context.game.counter(key)) is None or rule.adds_up:
            return key
    if options:
        names = listing(option.names[0] for option in options)
        raise Refused(_("Name the counter: {names}.", names=names))
    if isinstance(holder, SharedSheet):
        raise Refused(_("{name} has no counter.", name=holder.label))
    raise Refused(_("There is no counter yet. Declare one, as in: counter Hero points"))


class Declared(Event, frozen=True, tag="counter"):
    """The GM declares a counter that every character has."""

    topic: ClassVar[str] = "counter"
    name: str

    def apply(self, table: Table) -> Table:
        return table.with_state(CounterState((*CounterState.of(table).names, self.name)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("New counter: {name}", name=self.name), tone="dim")


class Counted(CharacterEvent, frozen=True, tag="count"):
    """A character's counter moves by `change`, or else gets a new `value`."""

    topic: ClassVar[str] = "counter"
    counter: str
    value: Count = 0
    # What it was spent through.
    through: str = ""
    change: Amount = 0

    def apply(self, table: Table) -> Table:
        who = table[self.who]
        value = who.counters.get(self.counter, 0) + self.change if self.change else self.value
        if value < 0:
            raise ValueError("the counter would sink below 0")
        return table.put(who.with_counter(self.counter, value))

    def is_relative(self) -> bool:
        return bool(self.change)

    def tell(self, context: EventContext) -> Iterable[Row]:
        now = context.after[self.who].counters[self.counter]
        change = now - context.before[self.who].counters.get(self.counter, 0)
        text = f"{context.name(self.who)}: {context.game.counter_label(self.counter)} {change:+d}"
        if self.through:
            text = _("{spent} through {what}", spent=text, what=self.through)
        yield Row(text, outcome=_("now {n}", n=now))


def count(game: Rulebook, who: Character, key: str, change: int, through: str = "") -> Counted:
    """Return the event that adds `change` to a counter, and refuse to spend more than it has."""
    have, most, rule = who.counters.get(key, 0), game.counter_limit(who, key), game.counter(key)
    adds_up = rule is None or rule.adds_up
    if change > 0 and not adds_up:
        change = max(change - have, 0)
    value = moved_count(who.name, game.counter_label(key), have, change, most)
    if most is None and adds_up and change:
        return Counted(who.id, key, through=through, change=change)
    return Counted(who.id, key, value, through)


def counted(
    context: CommandContext, who: Character, counter: str, change: int, through: str = ""
) -> Counted:
    """Return the same as `count`, but refuse a counter that the character does not have."""
    game = context.game
    options = counter_options(game, context.table, who)
    if not game.counter(counter) and all(option.value != counter for option in options):
        raise Refused(_("{name} does not have {what}.", name=who.name, what=counter))
    return count(game, who, counter, change, through)


def purse_of(game: Rulebook, who: Character, key: str) -> SharedSheet | None:
    """Return the shared sheet that holds this counter for a foe, if they have none of their own."""
    counter = game.counter(key)
    return game.shared.get(counter.foes_pay_from) if counter and who.side != "party" else None


def spendable(game: Rulebook, table: Table, who: Character, key: str) -> int:
    """Return what a character can pay from a counter: their own, or the one that foes share."""
    if purse := purse_of(game, who, key):
        return shared_count(table, purse, purse.counters[key])
    return who.counters.get(key, 0)


def pay_counter(game: Rulebook, table: Table, who: Character, key: str, n: int) -> list[Event]:
    """Return the event that takes `n`, or as much as there is. A negative `n` gives back."""
    change = -min(n, spendable(game, table, who, key))
    purse = purse_of(game, who, key)
    # The players see a shared sheet, so a hidden foe's payment would give the foe away.
    if not change or (purse and who.hidden):
        return []
    event = count_shared(table, purse, key, change) if purse else count(game, who, key, change)
    return [event] if event.apply(table) != table else []


class CounterName(Named[str]):
    """A counter of the holder. One that is not in use yet is only taken by its whole name."""

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str]]:
        for counter in parser.context.game.counters:
            is_named = parser.tokens[at].is_word(counter.key, *counter.names)
            if counter.optional and is_named and isinstance(got[HOLDERS], list):
                yield Reading(counter.key, at + 1, _(counter.label))
        yield from super().read(parser, at, stop, got)


def _elsewhere(context: CommandContext, start: str, rest: str, got: Args) -> str:
    """Return the line for what is no counter of these characters: a shared counter, or gear."""
    game, whos, word = context.game, got[HOLDERS], start.split()[0]
    if isinstance(whos, SharedSheet) or rest[0].isdigit():
        return ""
    own = holder_counters(context, whos)
    if find(rest, own)[0] or similar(rest, [name for option in own for name in option.names]):
        return ""
    for sheet in game.shared.values():
        if find(rest, holder_counters(context, sheet))[0]:
            return f"{word} {quote(_(sheet.name))} {got[_POINTS]} {rest}"
    gear = next((field for field in game.fields if field.name == "gear"), None)
    if not (gear and is_one_of(word, give.names)):
        return ""
    names, what = ", ".join(quote(who.name) for who in whos), spoken(gear.name, gear.german)
    thing = rest if got[_POINTS] == 1 else f"{got[_POINTS]} {rest}"
    return f"{spoken('add', 'hinzufügen')} {names} {what}: {thing}"


_POINTS = Number("N").or_else(1)


class Counting(Args):
    holder = HOLDERS
    n = _POINTS
    advice = MeantLine(_elsewhere)
    counter = CounterName(
        N_("COUNTER"),
        lambda context, got: holder_counters(context, got[HOLDERS]),
        N_("There is no counter {name}."),
    ).or_else("")


class NewCounter(Args):
    name = Text(N_("NAME"), is_name=True)


def _changes(context: CommandContext, args: Counting, n: int) -> list[Counted | SharedCounted]:
    holder = args.holder
    key = args.counter or _usual_counter(context, holder)
    if isinstance(holder, SharedSheet):
        return [count_shared(context.table, holder, key, n)]
    events: list[Counted | SharedCounted] = []
    for who in holder:
        if purse := purse_of(context.game, who, key):
            events.append(count_shared(context.table, purse, key, n))
            context = context.after(events[-1:])
        else:
            events.append(counted(context, who, key, n))
    return events


@command(
    "give geben g",
    Counting,
    summary=N_("Give charges, or raise another counter"),
    examples=[N_("give leila"), N_("give party 2 charges")],
)
def give(context: CommandContext, args: Counting) -> Sequence[Event]:
    game, given = context.game, _changes(context, args, args.n)
    if raised := [event for event in given if _raises(game, context.table, event)]:
        return raised
    first = given[0]
    label, rule = game.counter_label(first.counter), game.counter(first.counter)
    if rule and not rule.adds_up:
        message = N_("{counter} is {n} already. It does not add up: the larger grant counts.")
        raise Refused(_(message, counter=label, n=first.value))
    raise Refused(_("{counter} ends at {most}.", counter=label, most=first.value))


def _raises(game: Rulebook, table: Table, event: Counted | SharedCounted) -> bool:
    if isinstance(event, Counted):
        return event.change > 0 or event.value > table[event.who].counters.get(event.counter, 0)
    sheet = game.shared[event.sheet]
    return event.value > shared_count(table, sheet, sheet.counters[event.counter])


@command(
    "spend ausgeben s",
    Counting,
    summary=N_("Spend charges, or lower another counter"),
    examples=[N_("spend leila")],
    given=["give leila"],
)
def spend(context: CommandContext, args: Counting) -> Sequence[Event]:
    return _changes(context, args, -args.n)


@command(
    "counter zähler",
    NewCounter,
    summary=N_("Declare a counter of the table's own"),
    examples=[N_("counter Hero points")],
)
def counter(context: CommandContext, args: NewCounter) -> list[Event]:
    game, name = context.game, checked_name(args.name)
    known = counter_options(game, context.table, *context.table.characters.values())
    taken = [alias for option in known for alias in option.names]
    taken += [alias for each in game.counters for alias in (each.key, *each.names)]
    if is_one_of(name, taken):
        raise Refused(_("There is a counter {name} already.", name=name))
    if name.lstrip("+-").isdigit():
        raise Refused(_("A counter needs a name that is no number."))
    return [Declared(name)]


class Counters(Feature):
    """The commands for counters, and their values on cards and sheets."""

    commands = (give, spend, counter)
    events = (Declared, Counted)
    states = (CounterState,)
    counters: Sequence[Counter] = (CHARGES,)

    def badges(self, game: Rulebook, table: Table, character: Character) -> Sequence[str]:
        return _listed(game, table, character, but=game.own_counters(character.traits))

    def sheet_lines(self, game: Rulebook, table: Table, character: Character) -> Sequence[Element]:
        written = [trait.name for trait in character.traits if trait.counter]
        listed = _listed(game, table, character, but=written)
        return [Pair(_("Counters"), dotted(*listed))] if listed else []

    def report_character(self, game: Rulebook, table: Table, character: Character) -> Json:
        return {"counters": counters_of(game, table, character)}


def _listed(game: Rulebook, table: Table, who: Character, but: Collection[str]) -> list[str]:
    unlisted = {counter.key for counter in game.counters if not counter.listed}
    awarded = who.side == "party" and table.rules.get(CHARGES.key) != 0
    return [
        f"{game.counter_label(key)} {n}"
        for key, n in counters_of(game, table, who).items()
        if key not in but and key not in unlisted
        if n or (key == CHARGES.key and awarded)
    ]
