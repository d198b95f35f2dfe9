"""The commands `set`, `add` and `drop`, which change a character's sheet or a shared one."""

from collections.abc import Sequence
from typing import NamedTuple

from pasch_rules import limits
from pasch_rules.core.character import Character, Item, Side, Trait
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.fields import Field, SharedSheet
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.sheet import append_trait, roll_rank
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Element, Pair
from pasch_rules.features.counters import Counted, holder_counters, purse_of
from pasch_rules.features.roster.arrivals import change_side
from pasch_rules.features.roster.events import Arrived
from pasch_rules.features.roster.who import NOT_ON_SHEET, SIDE_WORDS
from pasch_rules.features.shared import (
    HOLDERS,
    SharedCounted,
    SharedListed,
    add_shared_item,
    shared_items,
)
from pasch_rules.features.sheets.events import Listed, TraitsChanged, ValueSet
from pasch_rules.features.sheets.items import NOTE, add_item, drop_item, item_options
from pasch_rules.features.sheets.rename import TraitRenamed, rename
from pasch_rules.features.tracks import Marked
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.combinators import After, MeantLine
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import TEXT, Named, Text, pick, read_number, word_options
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused

_TRAIT = Field("trait", "eigenschaft", "", aliases=("skill", "fähigkeit", "fertigkeit"))
_WEAPON = ("weapon", "waffe")
_SIDE = Field("side", "seite", "", words=SIDE_WORDS)


class _CounterKey(NamedTuple):
    key: str


# What `set` can change. A plain text is a trait's name.
_Settable = str | _CounterKey | Field


def _written_traits(whos: Sequence[Character]) -> list[Option[str]]:
    names = dict.fromkeys(trait.name for who in whos for trait in who.traits)
    return [Option((name,), name) for name in names]


def _settable(context: CommandContext, got: Args) -> list[Option[_Settable]]:
    """Return the traits, then the counters and fields whose names no trait has."""
    holder, sheet = got[HOLDERS], context.game.sheet
    counters = holder_counters(context, holder)
    others: list[Option[_Settable]] = [Option(c.names, _CounterKey(c.value)) for c in counters]
    if isinstance(holder, SharedSheet):
        return [*others, *(field.option() for field in holder.lists.values())]
    traits = _written_traits(holder)
    others += [field.option() for field in (*context.game.fields, _SIDE)]
    unwritten = {trait.name: trait for who in holder for trait in sheet.defaults(who)}
    others += [Option(sheet.names_of(trait), name) for name, trait in unwritten.items()]
    taken = [option.names[0] for option in traits]
    free = (
        option._replace(names=names)
        for option in others
        if (names := tuple(name for name in option.names if not is_one_of(name, taken)))
    )
    return [*traits, *free]


def _lists(context: CommandContext, got: Args) -> list[Option[Field]]:
    holder = got[HOLDERS]
    if isinstance(holder, SharedSheet):
        return [field.option() for field in holder.lists.values()]
    lists = [field.option() for field in context.game.fields if field.is_list]
    traits, taken = _TRAIT.option(), [name for option in lists for name in option.names]
    if context.game.sheet.has_weapons and not any(is_one_of(word, taken) for word in _WEAPON):
        traits = traits._replace(names=(*traits.names, *_WEAPON))
    return [traits, *lists]


_SETTABLE = Named(
    N_("FIELD"), _settable, N_("{name} is not on that sheet; add brings a new trait.")
)
_LIST = Named(N_("FIELD"), _lists, N_("{name} is no list on a sheet."))


def _words(context: CommandContext, got: Args) -> list[Option[str]]:
    field = got[_SETTABLE]
    return word_options(field.words) if isinstance(field, Field) else []


def _shared_options(table: Table, sheet: SharedSheet, field: Field) -> list[Option[Item]]:
    items = shared_items(table, sheet.name, field.name)
    return [Option((item.text, field.show(item)), item) for item in items]


def _droppable(context: CommandContext, got: Args) -> Sequence[Option[object]]:
    holder, field = got[HOLDERS], got[_LIST]
    if isinstance(holder, SharedSheet):
        return _shared_options(context.table, holder, field)
    return _written_traits(holder) if field is _TRAIT else item_options(holder, [field])


def _fields(context: CommandContext) -> list[Element]:
    """Return the line of help that lists the sheet's fields, with the words that each takes."""
    names = []
    for field in context.game.fields:
        name = field.option().names[0]
        words = "/".join(option.names[0] for option in word_options(field.words))
        names.append(f"{name} ({words})" if words else name)
    return [Pair(_("Fields"), ", ".join(names))]


class Setting(Args):
    holder = HOLDERS
    field = _SETTABLE
    value = Text(N_("VALUE"), offers=_words)


class Adding(Args):
    holder = HOLDERS
    field = _LIST
    text = After(TEXT)


def _meant_to_strike(context: CommandContext, start: str, rest: str, got: Args) -> str:
    """Return `strike 12` for `drop 12`. In German the two commands sound alike."""
    return f"{spoken('strike', 'durchstreichen')} {rest}" if rest.isdigit() else ""


class Dropping(Args):
    advice = MeantLine(_meant_to_strike)
    holder = HOLDERS
    field = _LIST
    text = After(Text(N_("TEXT"), offers=_droppable))


def change_traits(
    game: Rulebook, who: Character, traits: Sequence[Trait], fresh: int = 0
) -> TraitsChanged:
    """Return the event that gives a sheet these traits. The trait `fresh` is no longer lowered."""
    ids = {trait.id for trait in traits} - {fresh}
    lowered = tuple(trait for trait in who.lowered if trait in ids)
    old, new = game.own_counters(who.traits), game.own_counters(traits)
    counters = {key: n for key, n in who.counters.items() if key in new or key not in old}
    counters |= {key: n for key, n in new.items() if key not in old}
    for trait in traits:
        if trait.counter:
            counters[trait.name] = min(counters.get(trait.name, 0), trait.rank)
    damage = who.damage - len(who.lowered) + len(lowered)
    return TraitsChanged(who.id, tuple(traits), lowered, damage, counters)


def _with_traits(
    game: Rulebook, who: Character, traits: Sequence[Trait], fresh: int = 0
) -> list[Event]:
    """Return the events for these traits, and for values such as the 20 of `HP 20/28`."""
    event = change_traits(game, who, traits, fresh)
    was = event.apply(Table().put(who))[who.id]
    now = game.with_written_values(was)
    events: list[Event] = []
    if (now.traits, now.lowered) != (who.traits, who.lowered):
        events.append(replace(event, traits=now.traits))
    events += [Counted(who.id, key, n) for key, n in now.counters.items() if n != was.counters[key]]
    if now.tracks != was.tracks:
        events.append(replace(Marked.between(was, now), counters={}))
    return events


def _trait_named(who: Character, name: str) -> Trait:
    found = next((trait for trait in who.traits if trait.name == name), None)
    if found is None:
        raise Refused(_("{name} does not have {what}.", name=who.name, what=name))
    return found


def _set_trait(context: CommandContext, who: Character, name: str, text: str) -> list[Event]:
    sheet, traits = context.game.sheet, list(who.traits)
    for unwritten in sheet.defaults(who):
        if is_one_of(name, sheet.names_of(unwritten)):
            trait = append_trait(traits, sheet.names_of(unwritten)[0], unwritten.rank)
            break
    else:
        trait = _trait_named(who, name)
    changed = roll_rank(sheet.read_change(who, trait, text), context.dice)
    return _with_traits(context.game, who, [changed if t is trait else t for t in traits], trait.id)


def _set(context: CommandContext, who: Character, field: _Settable, text: str) -> list[Event]:
    if isinstance(field, str):
        return _set_trait(context, who, field, text)
    if isinstance(field, _CounterKey):
        if purse := purse_of(context.game, who, field.key):
            return _set_shared(context, purse, field, text)
        return [Counted(who.id, field.key, read_number(text, 0, limits.NUMBER))]
    if field is _SIDE:
        side: Side = "party" if field.value(text) == "party" else "opponents"
        return [] if side == who.side else [change_side(context.table, who, side)]
    if not field.is_list:
        return [ValueSet(who.id, field.name, field.value(text))]
    dropped = [Listed(who.id, field.name, item, dropped=True) for item in who.items(field.name)]
    return [*dropped, add_item(context.after(dropped).table[who.id], field, text)]


def _set_shared(
    context: CommandContext, sheet: SharedSheet, field: _Settable, text: str
) -> list[Event]:
    name = str(sheet.name)
    if isinstance(field, _CounterKey):
        return [SharedCounted(name, field.key, read_number(text, 0, limits.NUMBER))]
    assert isinstance(field, Field)
    items = shared_items(context.table, name, field.name)
    dropped = [SharedListed(name, field.name, dropped=item) for item in items]
    return [*dropped, SharedListed(name, field.name, field.line(text))]


@command(
    "set setzen",
    Setting,
    summary=N_("Change a rank, a counter or another value on a sheet"),
    examples=[N_("set leila {trait} 3"), N_("set wolf side party")],
    details=_fields,
)
def set_(context: CommandContext, args: Setting) -> list[Event]:
    text = args.value.lstrip(":= ")
    if not text:
        raise Refused(_("Next comes {what}.", what=_("VALUE")))
    if isinstance(args.holder, SharedSheet):
        return _set_shared(context, args.holder, args.field, text)
    return [event for who in args.holder for event in _set(context, who, args.field, text)]


def _add(context: CommandContext, who: Character, field: Field, text: str) -> list[Event]:
    if field is _TRAIT:
        traits = context.game.sheet.read(text, who.traits)
        rolled = [t if t in who.traits else roll_rank(t, context.dice) for t in traits]
        return _with_traits(context.game, who, rolled)
    added = add_item(who, field, text)
    same = [i for i in who.items(field.name) if field.counts_uses and i.text == added.item.text]
    return [*(Listed(who.id, field.name, item, dropped=True, quiet=True) for item in same), added]


@command(
    "add hinzufügen",
    Adding,
    summary=N_("Add a trait, or a line to a list on a sheet"),
    examples=[N_("add wolf note: limps on the left"), N_("add wolf trait: Nose 2")],
    details=_fields,
)
def add(context: CommandContext, args: Adding) -> list[Event]:
    if isinstance(args.holder, SharedSheet):
        return [add_shared_item(context.table, args.holder, args.field, args.text)]
    return [event for who in args.holder for event in _add(context, who, args.field, args.text)]


@command(
    "drop streichen",
    Dropping,
    summary=N_("Take a trait, or a line of a list, off a sheet"),
    examples=[N_("drop leila trait: {trait}")],
    details=_fields,
)
def drop(context: CommandContext, args: Dropping) -> Sequence[Event]:
    holder, field = args.holder, args.field
    if isinstance(holder, SharedSheet):
        item = pick(args.text, _shared_options(context.table, holder, field), NOT_ON_SHEET).value
        return [SharedListed(str(holder.name), field.name, dropped=item)]
    if field is not _TRAIT:
        return drop_item(holder, [field], args.text)
    name = pick(args.text, _written_traits(holder), NOT_ON_SHEET).value
    events = []
    for who in holder:
        trait = _trait_named(who, name)
        if below := [t.name for t in who.traits if t.under == trait.id]:
            raise Refused(
                _("First drop what belongs to {name}: {names}.", name=name, names=", ".join(below))
            )
        events.append(change_traits(context.game, who, [t for t in who.traits if t is not trait]))
    return events


class Sheets(Feature):
    commands = (set_, add, drop, rename)
    events = (TraitsChanged, ValueSet, Listed, TraitRenamed)
    fields = (NOTE,)

    def warnings(
        self, game: Rulebook, before: Table, after: Table, events: Sequence[Event]
    ) -> Sequence[str]:
        """Return the warnings that a new or edited sheet did not have before."""
        edits = [e for e in events if isinstance(e, Arrived | TraitsChanged | Listed | ValueSet)]
        return [
            warning
            for who in dict.fromkeys(who for event in edits for who in event.about())
            for warning in game.sheet_warnings(after, after[who])
            if who not in before.characters
            or warning not in game.sheet_warnings(before, before[who])
        ]
