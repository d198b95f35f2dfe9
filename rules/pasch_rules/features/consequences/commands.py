"""Putting consequences on someone, and taking them, effects and story hooks off."""

from collections.abc import Sequence

from pasch_rules.core.character import Item
from pasch_rules.core.command import command
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.features.consequences.fields import CONSEQUENCE, HOOK
from pasch_rules.features.roster.who import WHO, WHOS, Characters
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.items import ItemText, add_item, drop_item, item_options
from pasch_rules.frozen import replace
from pasch_rules.language import N_
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Text
from pasch_rules.parsing.parser import Args


def _lifted(game: Rulebook) -> list[Field]:
    return [field for field in game.fields if field.lifted]


def _liftable(context: CommandContext, got: Args) -> Sequence[Option[object]]:
    return item_options(got[WHOS], _lifted(context.game))


class Lifting(Characters):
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
def lift(context: CommandContext, args: Lifting) -> list[Listed]:
    return drop_item(args.whos, _lifted(context.game), args.text)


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
