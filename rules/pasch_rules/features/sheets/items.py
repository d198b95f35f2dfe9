"""Lines of the lists on a sheet."""

from collections.abc import Sequence

from pasch_rules.core.character import Character, Item
from pasch_rules.core.fields import Field
from pasch_rules.features.roster.who import NOT_ON_SHEET, Characters
from pasch_rules.features.sheets.events import Listed
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import TEXT, pick
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

NOTE = Field("note", "notiz", N_("Note"), audience="gm")


class ItemText(Characters):
    text = After(TEXT)


def add_item(who: Character, field: Field, text: str) -> Listed:
    item = field.item(who, text)
    if item in who.items(field.name) and not field.repeats:
        raise Refused(_("{name} already has {what}.", name=who.name, what=cited(item.text)))
    return Listed(who.id, field.name, item)


def item_options(
    whos: Sequence[Character], fields: Sequence[Field]
) -> list[Option[tuple[Field, Item]]]:
    """The lines of these lists. Lines that read the same are one option: the first."""
    options: dict[str, Option[tuple[Field, Item]]] = {}
    for who in whos:
        for field in fields:
            for item in who.items(field.name):
                name = item.text if item.holds else field.show(item)
                options.setdefault(name.casefold(), Option((name, item.text), (field, item)))
    return list(options.values())


def drop_item(whos: Sequence[Character], fields: Sequence[Field], text: str) -> list[Listed]:
    field, item = pick(text, item_options(whos, fields), NOT_ON_SHEET).value
    return [
        Listed(who.id, field.name, item, dropped=True)
        for who in whos
        if item in who.items(field.name)
    ]
