"""Where two tables differ, down to one counter, list or rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple, TypeVar

from pasch_rules.core.table import State, Table
from pasch_rules.frozen import Frozen

K = TypeVar("K")
V = TypeVar("V")


class Part(NamedTuple):
    """A field of a character or a state, or one key of such a field. None holds the rules.

    Without a field it is a character's being at the table at all.
    """

    holder: int | type[State] | None
    field: str = ""
    key: Hashable = None
    keyed: bool = False

    def of(self, table: Table) -> object:
        """None, 0 and an empty list all read as None."""
        holder, field, key, keyed = self
        if isinstance(holder, int):
            if not field or holder not in table.characters:
                return holder in table.characters or None
            value = getattr(table.characters[holder], field)
        else:
            value = getattr(holder.of(table) if holder else table, field)
        return (value.get(key) if keyed else value) or None


def _fields(holder: int | type[State], one: Frozen, other: Frozen) -> Iterator[Part]:
    for field in one.__struct_fields__:
        mine, theirs = getattr(one, field), getattr(other, field)
        if mine is theirs:
            continue
        if isinstance(mine, dict) and isinstance(theirs, dict):
            yield from (Part(holder, field, key, True) for key in _keys(mine, theirs))
        elif mine != theirs:
            yield Part(holder, field)


def _keys(one: dict[K, V], other: dict[K, V]) -> list[K]:
    if one == other:
        return []
    pairs = ((key, one.get(key), other.get(key)) for key in one | other)
    return [key for key, a, b in pairs if a is not b and (a or None) != (b or None)]


def differences(one: Table, other: Table) -> list[Part]:
    parts = [Part(None, "rules", name, True) for name in _keys(one.rules, other.rules)]
    for who in _keys(one.characters, other.characters):
        if who in one.characters and who in other.characters:
            parts += _fields(who, one[who], other[who])
        else:
            parts.append(Part(who))
    for kind in _keys(one.states, other.states):
        parts += _fields(kind, kind.of(one), kind.of(other))
    return parts


def _change(before: object, after: object) -> object:
    """By how much a number moved, or what came to a list and what left it."""
    if before == after:
        return None
    if all(value is None or type(value) is int for value in (before, after)):
        return (after if isinstance(after, int) else 0) - (before if isinstance(before, int) else 0)
    if all(value is None or isinstance(value, tuple) for value in (before, after)):
        # By their text, since not all that a list can hold has a hash.
        was, now = (Counter(map(repr, v if isinstance(v, tuple) else ())) for v in (before, after))
        return now - was, was - now
    return before, after


def moves_alike(part: Part, old: tuple[Table, Table], new: tuple[Table, Table]) -> bool:
    """Whether an event does the same to a part on two tables, each given before and after it."""
    return _change(*map(part.of, old)) == _change(*map(part.of, new))
