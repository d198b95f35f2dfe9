"""Records what a command reads of the table, and the dice that it draws.

The command is given a table whose sheets, rules and states note each access. So a feature does not
have to declare what its commands depend on, and cannot forget to.
"""

import operator
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event, Inputs
from pasch_rules.core.game import CommandContext
from pasch_rules.core.interpreter import Decision, Requested, decide
from pasch_rules.core.table import Table
from pasch_rules.dice.tree import Chain, Term
from pasch_rules.display.elements import Answer
from pasch_rules.features.mending.dice import RecordedDice
from pasch_rules.features.mending.parts import ANYONE, EVERYTHING, RULES, SHEET, state_name
from pasch_rules.frozen import replace

# Whose part was read (a character's id, RULES, or None for the states), the field, and the key.
Access = tuple[int | str | None, str, Any]

_accesses: ContextVar[set[Access]] = ContextVar("accesses")
# A part that was read of this many characters is recorded as read of anyone.
_MANY = 3
# Values of these types hold nothing that is watched.
_PLAIN = {int, str, bool, type(None), Term, Chain}


def _noting_all_keys(method: Callable[..., Any]) -> Callable[..., Any]:
    def noting(self: "_WatchedDict", *arguments: object) -> Any:
        self.note((self.holder, self.field, None))
        return method(self, *arguments)

    return noting


def _noting_key(method: Callable[..., Any]) -> Callable[..., Any]:
    def noting(self: "_WatchedDict", key: object) -> Any:
        self.note((self.holder, self.field, key))
        return method(self, key)

    return noting


class _WatchedDict(dict[Any, Any]):
    """A copy of a dictionary that notes which of its keys are looked up or replaced."""

    __slots__ = ("field", "holder", "note")
    holder: int | str | None
    field: str
    note: Callable[[Access], None]

    def __or__(self, other: Any) -> Any:
        """Note the replaced keys. The others are noted when they are read from the result."""
        for key in other:
            self.note((self.holder, self.field, key))
        result = _watch_dict(dict.items(self), self.holder, self.field)
        result.update(other)
        return result

    def get(self, key: object, default: object = None) -> Any:
        self.note((self.holder, self.field, key))
        return dict.get(self, key, default)

    __getitem__ = _noting_key(dict.__getitem__)
    __contains__ = _noting_key(dict.__contains__)
    __iter__ = _noting_all_keys(dict.__iter__)
    __len__ = _noting_all_keys(dict.__len__)
    __eq__ = _noting_all_keys(dict.__eq__)
    __ne__ = _noting_all_keys(dict.__ne__)
    __ror__ = _noting_all_keys(dict.__ror__)
    keys = _noting_all_keys(dict.keys)
    values = _noting_all_keys(dict.values)
    items = _noting_all_keys(dict.items)


def _watch_dict(values: Any, holder: int | str | None, field: str = "") -> _WatchedDict:
    watched = _WatchedDict(values)
    watched.holder, watched.field, watched.note = holder, field, _accesses.get(set()).add
    return watched


class _WatchedCharacter(Character, frozen=True, dict=True, gc=True):
    """A character whose sheet notes which of its fields are read."""

    def __eq__(self, other: object) -> bool:
        _accesses.get(set()).update((self.id, field, None) for field in SHEET)
        return isinstance(other, Character) and astuple(self) == astuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class _WatchedField:
    """Notes the first read of a field. Later ones find it in the character's `__dict__`."""

    def __init__(self, name: str) -> None:
        self._name, self._slot = name, getattr(Character, name)

    def __get__(self, character: Character, owner: type) -> object:
        value = self._slot.__get__(character)
        if isinstance(value, dict):
            value = _watch_dict(dict.items(value), character.id, self._name)
        else:
            _accesses.get(set()).add((character.id, self._name, None))
        vars(character)[self._name] = value
        return value


for _field in SHEET:
    setattr(_WatchedCharacter, _field, _WatchedField(_field))


def _watch_table(table: Table) -> Table:
    return replace(
        table,
        characters={who: _WatchedCharacter(*astuple(c)) for who, c in table.characters.items()},
        rules=_watch_dict(table.rules, RULES),
        states=_watch_dict(table.states, None),
    )


def _unwatch(value: Any) -> Any:
    """Return a value without the watched objects that a command has copied into it.

    A copied dictionary counts as read in full.
    """
    if isinstance(value, dict):
        return {key: _unwatch(item) for key, item in value.items()}
    items = astuple(value) if isinstance(value, Struct) else value
    if type(items) is not tuple or _PLAIN.issuperset(map(type, items)):
        return value
    plain = tuple([item if type(item) in _PLAIN else _unwatch(item) for item in items])
    if isinstance(value, _WatchedCharacter):
        return Character(*plain)
    if all(map(operator.is_, plain, items)):
        return value
    if value is items:
        return plain
    return replace(value, **dict(zip(value.__struct_fields__, plain, strict=True)))


@lru_cache(maxsize=1024)
def _name_accesses(accesses: frozenset[Access], concerned: frozenset[int]) -> str:
    """Return the saved names of the accesses and of the characters concerned, as one text."""
    readers = Counter((field, key) for holder, field, key in accesses if isinstance(holder, int))
    names = {str(who) for who in concerned}
    for holder, field, key in accesses:
        if holder is None:
            names.add(state_name(key) if key else EVERYTHING)
        # A read of the whole field includes that of one key.
        elif key is None or (holder, field, None) not in accesses:
            whose = ANYONE if readers[field, key] >= _MANY else holder
            path = f"{whose}.{field}" if field else str(whose)
            names.add(path if key is None else f"{path}.{key}")
    return EVERYTHING if EVERYTHING in names else ",".join(sorted(names - {""}))


def changes_roster(events: tuple[Event, ...]) -> bool:
    return any(event.topic == "roster" for event in events)


def concerned_by(events: tuple[Event, ...]) -> frozenset[int]:
    return frozenset(who for event in events for who in event.about())


def decide_recording(context: CommandContext, line: str) -> Decision | Answer | Requested:
    """Decide a line like `decide`, and give a decision the inputs that it was made from."""
    accesses: set[Access] = set()
    drawn: dict[int, tuple[int, ...]] = {}
    dice, secret = RecordedDice(context.dice, drawn), RecordedDice(context.secret_dice, drawn)
    token = _accesses.set(accesses)
    try:
        table = _watch_table(context.table)
        outcome = decide(replace(context, table=table, dice=dice, secret_dice=secret), line)
        events = _unwatch(tuple(outcome.events)) if isinstance(outcome, Decision) else ()
    finally:
        _accesses.reset(token)
    if isinstance(outcome, Requested):
        # Whoever carries out a request must not be left with the watched table.
        return decide(context, line)
    if isinstance(outcome, Answer):
        return outcome
    # An arrival or a departure copies whole characters, which no access shows.
    read = EVERYTHING
    if not changes_roster(events):
        read = _name_accesses(frozenset(accesses), concerned_by(events))
    return outcome._replace(events=events, inputs=Inputs(read, drawn))
