"""Putting consequences on someone, and taking them, effects and story hooks off."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pasch_rules.core.character import Character, Item
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.features.consequences.departed import Departed, Lasting, Outlasted
from pasch_rules.features.consequences.fields import CONSEQUENCE, HOOK
from pasch_rules.features.roster.who import NOBODY, NOT_ON_SHEET, WHO, WHOS
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.items import ItemText, add_item, drop_item, item_options
from pasch_rules.frozen import replace
from pasch_rules.language import N_
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import Named, Text, pick
from pasch_rules.parsing.parser import Args, Param, Parser, Reading


def _lifted(game: Rulebook) -> list[Field]:
    return [field for field in game.fields if field.lifted]


class Bearers(NamedTuple):
    """Characters at the table, and the consequences of one by that name who has left."""

    whos: list[Character]
    departed: list[Lasting]


def _departed(context: CommandContext, got: Args) -> list[Option[list[Lasting]]]:
    kept = Departed.of(context.table).consequences
    names = dict.fromkeys(each.name for each in kept)
    return [Option((name,), [each for each in kept if each.name == name]) for name in names]


class _Bearers(Param[Bearers]):
    _gone = Named("", _departed, NOBODY)

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [*WHOS.options(context, got), *_departed(context, got)]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Bearers]]:
        present = parser.readings(WHOS, at, stop, got)
        gone = {reading.end: reading for reading in parser.readings(self._gone, at, stop, got)}
        for whos, end, label, shortened in present:
            departed = gone.pop(end).value if end in gone else []
            yield Reading(Bearers(whos, departed), end, label, shortened)
        for departed, end, label, shortened in gone.values():
            yield Reading(Bearers([], departed), end, label, shortened)


_BEARERS = _Bearers(N_("WHO"))


def _liftable(context: CommandContext, got: Args) -> Sequence[Option[object]]:
    whos, departed = got[_BEARERS]
    at_the_table = item_options(whos, _lifted(context.game))
    taken = [option.names[0] for option in at_the_table]
    kept = [Option((each.text,), each) for each in departed if not is_one_of(each.text, taken)]
    return [*at_the_table, *kept]


class Lifting(Args):
    bearers = _BEARERS
    text = After(Text(N_("TEXT"), offers=_liftable))


class Ticking(Args):
    who = WHO
    text = Text(N_("HOOK"), offers=lambda context, got: item_options([got[WHO]], [HOOK]))


@command(
    "consequence konsequenz",
    ItemText,
    summary=N_("Put a consequence on someone. It stays until it is lifted"),
    examples=[N_("consequence wolf: owes Leila a favour")],
)
def consequence(context: CommandContext, args: ItemText) -> list[Listed]:
    return [add_item(who, CONSEQUENCE, args.text) for who in args.whos]


@command(
    "lift aufheben",
    Lifting,
    summary=N_("End a consequence or an effect"),
    examples=[N_("lift leila: invisible")],
    given=[N_("effect leila: invisible")],
)
def lift(context: CommandContext, args: Lifting) -> Sequence[Event]:
    meant = pick(args.text, _liftable(context, args), NOT_ON_SHEET).value
    if isinstance(meant, Lasting):
        return [Outlasted(meant, lifted=True)]
    return drop_item(args.bearers.whos, _lifted(context.game), args.text)


@command(
    "tick abhaken",
    Ticking,
    summary=N_("Tick off a story hook that you have used"),
    examples=[N_("tick leila {trait}")],
    given=["add leila hook: {trait}"],
)
def tick(context: CommandContext, args: Ticking) -> list[Listed]:
    (event,) = drop_item([args.who], [HOOK], args.text.lstrip(": ") or args.text)
    times = args.who.items(HOOK.name).count(Item(event.item.text))
    return [event, *(replace(event, quiet=True) for _repeat in range(times - 1))]
