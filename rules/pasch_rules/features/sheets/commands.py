"""Commands that change what is on a sheet."""

from collections.abc import Sequence

from msgspec.structs import replace

from pasch_rules import limits
from pasch_rules.core.event import Event
from pasch_rules.core.fields import Field, counter_options
from pasch_rules.core.game import CommandContext
from pasch_rules.core.house import word_options
from pasch_rules.core.table import Character, Trait
from pasch_rules.features.roster.events import Defected
from pasch_rules.features.roster.who import SIDE_WORDS, WHOS
from pasch_rules.features.sheets.events import Counted, Listed, Retrained, Valued
from pasch_rules.features.sheets.lists import TEXT, add_item, drop_item, item_options
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import after
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import Named, Text, keyword, pick, read_number
from pasch_rules.parsing.parser import Values
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused

_TRAIT = Field("trait", "eigenschaft", "", aliases=("skill", "fähigkeit", "fertigkeit"))
_SIDE = Field("side", "seite", "", words=SIDE_WORDS)
_NOT_THERE = N_("{name} is not on that sheet.")


def _traits(whos: Sequence[Character]) -> list[Option]:
    names = dict.fromkeys(trait.name for who in whos for trait in who.traits)
    return [Option((name,), name) for name in names]


def _settable(context: CommandContext, got: Values) -> list[Option]:
    """Traits by name, then counters and fields whose names no trait has."""
    traits = _traits(got["whos"])
    counters = counter_options(context.game, context.table)
    others = [option._replace(value=(option.value,)) for option in counters]
    others += [field.option() for field in (*context.game.fields, _SIDE)]
    taken = [option.names[0] for option in traits]
    return traits + [
        option._replace(names=names)
        for option in others
        if (names := tuple(name for name in option.names if not is_one_of(name, taken)))
    ]


def _words(context: CommandContext, got: Values) -> list[Option]:
    return word_options(got["field"].words) if isinstance(got["field"], Field) else []


def _retrained(
    context: CommandContext, who: Character, traits: Sequence[Trait], fresh: int = 0
) -> Retrained:
    """The sheet with these traits. The trait `fresh` was set anew, and loses its wounds."""
    ids = {trait.id for trait in traits} - {fresh}
    wounds = tuple(wound for wound in who.wounds if wound in ids)
    old, new = context.game.own_counters(who.traits), context.game.own_counters(traits)
    counters = {key: n for key, n in who.counters.items() if key in new or key not in old}
    counters |= {key: n for key, n in new.items() if key not in old}
    damage = who.damage - len(who.wounds) + len(wounds)
    return Retrained(who.id, tuple(traits), wounds, damage, counters)


def _trait_named(who: Character, name: str) -> Trait:
    found = next((trait for trait in who.traits if trait.name == name), None)
    if found is None:
        raise Refused(_("{name} does not have {what}.", name=who.name, what=name))
    return found


def _set(
    context: CommandContext, who: Character, field: Field | str | tuple[str], text: str
) -> list[Event]:
    if isinstance(field, str):
        trait, rank = _trait_named(who, field), context.game.sheet.read_rank(text)
        traits = [replace(t, rank=rank) if t is trait else t for t in who.traits]
        return (
            []
            if who.rank(trait.id) == rank == trait.rank
            else [_retrained(context, who, traits, trait.id)]
        )
    if not isinstance(field, Field):
        return [Counted(who.id, field[0], read_number(text, 0, limits.NUMBER))]
    if field is _SIDE:
        side = pick(text, [keyword(*words) for words in SIDE_WORDS]).value
        return [] if side == who.side else [Defected(who.id, side)]
    if not field.is_list:
        return [Valued(who.id, field.name, field.value(text))]
    dropped = [Listed(who.id, field.name, item, dropped=True) for item in who.items(field.name)]
    return [*dropped, add_item(context.after(dropped).table[who.id], field, text)]


@command(
    "set setzen",
    WHOS,
    Named(
        "field", N_("FIELD"), _settable, N_("{name} is not on that sheet; add brings a new trait.")
    ),
    Text("value", N_("VALUE"), offers=_words),
    summary=N_("Change a rank, a counter or another value on a sheet"),
    examples=[N_("set leila {trait} 3"), N_("set wolf side party")],
)
def set_(
    context: CommandContext, whos: list[Character], field: Field | str | tuple[str], value: str
) -> list[Event]:
    text = value.lstrip(":= ")
    if not text:
        raise Refused(_("Next comes {what}.", what=_("VALUE")))
    return [event for who in whos for event in _set(context, who, field, text)]


def _lists(context: CommandContext, got: Values) -> list[Option]:
    return [field.option() for field in (_TRAIT, *context.game.fields) if field.is_list]


_LIST = Named("field", N_("FIELD"), _lists, N_("{name} is no list on a sheet."))


@command(
    "add hinzufügen",
    WHOS,
    _LIST,
    TEXT,
    summary=N_("Add a trait, or a line to a list on a sheet"),
    examples=[N_("add wolf note: limps on the left"), N_("add wolf trait: Nose 2")],
)
def add(context: CommandContext, whos: list[Character], field: Field, text: str) -> list[Event]:
    if field is _TRAIT:
        return [_retrained(context, who, context.game.sheet.read(text, who.traits)) for who in whos]
    return [add_item(who, field, text) for who in whos]


def _droppable(context: CommandContext, got: Values) -> list[Option]:
    if got["field"] is _TRAIT:
        return _traits(got["whos"])
    return item_options(got["whos"], [got["field"]])


@command(
    "drop streichen",
    WHOS,
    _LIST,
    after(Text("text", N_("TEXT"), offers=_droppable)),
    summary=N_("Take a trait, or a line of a list, off a sheet"),
    examples=[N_("drop leila trait: {trait}")],
)
def drop(
    context: CommandContext, whos: list[Character], field: Field, text: str
) -> Sequence[Event]:
    if field is not _TRAIT:
        return drop_item(whos, [field], text)
    name = pick(text, _traits(whos), _NOT_THERE).value
    events = []
    for who in whos:
        trait = _trait_named(who, name)
        if below := [t.name for t in who.traits if t.under == trait.id]:
            raise Refused(
                _("First drop what belongs to {name}: {names}.", name=name, names=", ".join(below))
            )
        events.append(_retrained(context, who, [t for t in who.traits if t is not trait]))
    return events


COMMANDS = (set_, add, drop)
