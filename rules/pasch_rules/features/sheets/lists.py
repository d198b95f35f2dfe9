"""Consequences, effects, story hooks and the other lists of text on a sheet."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pasch_rules.core.fields import CONSEQUENCE, EFFECT, HOOK, Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Character, Item
from pasch_rules.features.roster.who import WHO, WHOS
from pasch_rules.features.sheets.events import Listed
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import after
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Text, pick
from pasch_rules.parsing.record import command
from pasch_rules.refusal import Refused
from pasch_rules.text import cited

TEXT = after(Text("text", N_("TEXT")))


def add_item(who: Character, field: Field, text: str) -> Listed:
    item = field.item(who, text)
    if item in who.items(field.name) and not field.repeats:
        raise Refused(_("{name} already has {what}.", name=who.name, what=cited(item.text)))
    return Listed(who.id, field.name, item)


def item_options(whos: Sequence[Character], fields: Sequence[Field]) -> list[Option]:
    """The lines of these lists. Lines that read the same are one option: the first."""
    options: dict[str, Option] = {}
    for who in whos:
        for field in fields:
            for item in who.items(field.name):
                name = item.text if item.holds else field.show(item)
                options.setdefault(name.casefold(), Option((name, item.text), (field, item)))
    return list(options.values())


def drop_item(whos: Sequence[Character], fields: Sequence[Field], text: str) -> list[Listed]:
    field, item = pick(text, item_options(whos, fields), N_("{name} is not on that sheet.")).value
    return [
        Listed(who.id, field.name, item, dropped=True)
        for who in whos
        if item in who.items(field.name)
    ]


def hook_lines(hero: Character) -> list[str]:
    hooks = Counter(hero.texts(HOOK.name))
    return [
        ngettext(
            "{name} gave up {trait} first in {times} of {n} contest",
            "{name} gave up {trait} first in {times} of {n} contests",
            hero.contests,
            name=hero.name,
            trait=trait,
            times=times,
        )
        # Any other hook was written by the GM, and says what it means.
        if times <= hero.contests and any(known.name == trait for known in hero.traits)
        else f"{hero.name}: {trait}"
        for trait, times in hooks.most_common()
    ]


@command(
    "consequence konsequenz",
    WHOS,
    TEXT,
    summary=N_("Put a consequence on someone. It stays until it is lifted"),
    examples=[N_("consequence wolf: owes Leila a favour")],
)
def consequence(context: CommandContext, whos: list[Character], text: str) -> list[Listed]:
    return [add_item(who, CONSEQUENCE, text) for who in whos]


@command(
    "effect effekt",
    WHOS,
    TEXT,
    summary=N_("Put an effect on someone. It ends with the chapter"),
    examples=[N_("effect leila: invisible")],
)
def effect(context: CommandContext, whos: list[Character], text: str) -> list[Listed]:
    return [add_item(who, EFFECT, text) for who in whos]


_LIFTED = (CONSEQUENCE, EFFECT)


@command(
    "lift aufheben",
    WHOS,
    after(Text("text", N_("TEXT"), offers=lambda context, got: item_options(got["whos"], _LIFTED))),
    summary=N_("End a consequence or an effect"),
    examples=[N_("lift leila: invisible")],
    given=[N_("effect leila: invisible")],
)
def lift(context: CommandContext, whos: list[Character], text: str) -> list[Listed]:
    return drop_item(whos, _LIFTED, text)


@command(
    "tick abhaken",
    WHO,
    Text("text", N_("HOOK"), offers=lambda context, got: item_options([got["who"]], [HOOK])),
    summary=N_("Tick off a story hook that you have used"),
    examples=[N_("tick leila {trait}")],
    given=["add leila hook: {trait}"],
)
def tick(context: CommandContext, who: Character, text: str) -> list[Listed]:
    (event,) = drop_item([who], [HOOK], text.lstrip(": ") or text)
    repeats = who.items(HOOK.name).count(Item(event.item.text)) - 1
    return [event, *[replace(event, quiet=True)] * repeats]


COMMANDS = (consequence, effect, lift, tick)
