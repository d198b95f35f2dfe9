"""Reads TOML into the schema. msgspec stops at the first mistake, so this goes key by key."""

import re
import tomllib
from collections.abc import Sequence
from inspect import get_annotations
from types import UnionType
from typing import Literal, Union, get_args, get_origin

import msgspec

from pasch_rules.frozen import Frozen
from pasch_rules.gamefiles.reading.mistakes import Mistakes, nearest, with_nearest
from pasch_rules.gamefiles.reading.schema import FileKeys
from pasch_rules.language import N_, _
from pasch_rules.text import cited, clean, either

_KINDS: dict[object, str] = {
    str: N_("text in quotes"),
    int: N_("a whole number"),
    bool: N_("true or false"),
    list: N_("a list in square brackets"),
    dict: N_("a table of keys"),
}


def read_keys(lines: Sequence[str], mistakes: Mistakes) -> FileKeys | None:
    """None if the text is no TOML at all."""
    try:
        data = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        mistakes.add(*_syntax(lines, str(error)))
        return None
    return msgspec.convert(_fitting(data, FileKeys, "", mistakes), FileKeys)


def _syntax(lines: Sequence[str], error: str) -> tuple[str, str]:
    place = re.search(r" \(at line ([0-9]+).*", error)
    said = _("This is no TOML: {cause}.", cause=error[: place.start() if place else 100])
    if place is None:
        return "", said
    line = lines[int(place[1]) - 1]
    if re.search("[“”„‘’]", line):
        said += " " + _('Use straight quotes: ".')
    elif bare := re.fullmatch(r"""\s*(\w+)\s*=\s*([^"'\[{]+)""", line):
        meant = f'{bare[1]} = "{bare[2].strip()[:60]}"'
        said += " " + _("Did you mean {names}?", names=meant)
    return _("line {n}", n=place[1]), said


def _choices(kind: object) -> tuple[object, ...]:
    is_union = get_origin(kind) in (Union, UnionType)
    return tuple(each for each in get_args(kind) if each is not type(None)) if is_union else (kind,)


def _keys_of(kind: object) -> dict[str, object]:
    """Empty unless it is a class of the schema."""
    return get_annotations(kind) if isinstance(kind, type) and issubclass(kind, Frozen) else {}


def _fitting(value: object, kind: object, key: str, mistakes: Mistakes) -> object:
    """The value without its parts that are mistakes. None if it is one itself."""
    words: list[str] = []
    wanted: list[str] = []
    for choice in _choices(kind):
        shape = dict if _keys_of(choice) else get_origin(choice) or choice
        if shape is Literal:
            words += get_args(choice)
        elif type(value) is not shape:
            wanted.append(_(_KINDS[shape]))
        elif isinstance(value, dict):
            return _table(value, choice, key, mistakes)
        elif isinstance(value, list):
            (of,) = get_args(choice)
            items = (_fitting(v, of, f"{key}[{n}]", mistakes) for n, v in enumerate(value, 1))
            return [item for item in items if item is not None]
        else:
            return clean(value).strip() if isinstance(value, str) else value
    if value in words:
        return value
    said = _("It takes {what}.", what=either([*wanted, *(f'"{word}"' for word in words)]))
    if isinstance(value, str) and (close := nearest(value, words)):
        meant = f'"{close[0]}"'
        said += " " + _("Did you mean {names}?", names=meant)
    mistakes.add(key, said)
    return None


def _table(table: dict[str, object], kind: object, key: str, mistakes: Mistakes) -> object:
    fitting, keys = {}, _keys_of(kind)
    for typed, value in table.items():
        name = clean(typed).strip()
        inner = f"{key}.{name}" if key else name
        of = keys.get(name) if keys else get_args(kind)[1]
        if of is None:
            said = _("There is no key {name}.", name=cited(name))
            mistakes.add(inner, with_nearest(said, name, keys))
        elif (checked := _fitting(value, of, inner, mistakes)) is not None:
            fitting[name] = checked
    return fitting
