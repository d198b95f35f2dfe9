"""The `order` command, for a game to fill in with its initiative."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.game import Command, CommandContext
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Answer
from pasch_rules.features.roster.who import WHOS
from pasch_rules.features.turns.events import Ordered
from pasch_rules.features.turns.state import Timers, TurnOrder, order_of
from pasch_rules.frozen import replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import FACES, word_options
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import listing

_WORDS = (("off", "aus"), ("add", "dazu"))


class Initiative(NamedTuple):
    """The rolls, and each character's score. The highest goes first."""

    events: Sequence[Event]
    scores: dict[int, int]


# Rolls for these characters, with the real dice if there are any.
RollsInitiative = Callable[[CommandContext, Sequence[Character], str | None], Initiative]


class _Change(Param[str]):
    """Only in full, because a start of one could be meant for a name."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[str]]:
        return word_options(_WORDS)

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str]]:
        for words in _WORDS:
            if parser.tokens[at].is_word(*words):
                yield Reading(words[0], at + 1)


class Ordering(Args):
    change = _Change(N_("off|add")).or_else("")
    whos = WHOS.or_else(None)


class RolledOrdering(Ordering):
    real = FACES


def without_order(context: CommandContext) -> str | None:
    if order_of(context.table):
        return None
    return _("There is no turn order. Set one with order WHO, WHO.")


def order_line(table: Table, order: TurnOrder) -> str:
    names = [
        f"▸{table[who].name}" if who == order.turn else table[who].name
        for who in order.whos
        if who in table.characters
    ]
    return _("Round {n}: {names}", n=order.round, names=", ".join(names))


def _ordered(table: Table, new: TurnOrder) -> Ordered:
    old = TurnOrder.of(table)
    timers = tuple(timer.moved(old, new) for timer in Timers.of(table).running)
    return Ordered(new.whos, new.turn, new.round, new.scores, timers)


def _begun(table: Table, whos: Sequence[int], scores: dict[int, int]) -> Ordered:
    first = next((who for who in whos if table[who].standing), None)
    if first is None:
        raise Refused(_("Nobody is left to take a turn."))
    return _ordered(table, TurnOrder(tuple(whos), first, 1, scores))


def _joined(table: Table, newcomers: Sequence[int], scores: dict[int, int]) -> Ordered:
    """Each comes before the first with a lower score, or else last."""
    order = TurnOrder.of(table)
    whos = [who for who in order.whos if who in table.characters]
    if known := [table[who].name for who in newcomers if who in whos]:
        raise Refused(_("Already in the turn order: {names}.", names=listing(known)))
    scores = {
        who: score for who, score in (order.scores | scores).items() if who in table.characters
    }
    for new in newcomers:
        slower = (at for at, who in enumerate(whos) if scores and scores[who] < scores[new])
        whos.insert(next(slower, len(whos)), new)
    return _ordered(table, replace(order, whos=tuple(whos), scores=scores))


def _decided(
    context: CommandContext, args: Ordering, real: str | None, rolls: RollsInitiative | None
) -> Sequence[Event] | Answer:
    table, whos = context.table, args.whos or []
    if args.change and (reason := without_order(context)):
        raise Refused(reason)
    if args.change == "add" and not whos:
        raise Refused(_("Next comes {what}.", what=_("WHO")))
    if args.change == "off" and whos:
        raise Refused(_("order off ends the order for all. Who is out or absent is passed over."))
    if rolls and not (args.change or whos):
        standing = [who for who in table.characters.values() if who.standing]
        events, scores = rolls(context, standing, real)
        return [*events, _begun(table, sorted(scores, key=lambda who: -scores[who]), scores)]
    if rolls and args.change == "add" and TurnOrder.of(table).scores:
        events, scores = rolls(context, whos, real)
        return [*events, _joined(table, list(scores), scores)]
    if real is not None:
        raise Refused(_("Nobody rolls here. Only order on its own rolls the initiative."))
    if args.change == "off":
        return [Ordered()]
    ids = [who.id for who in whos]
    if ids:
        return [_joined(table, ids, {}) if args.change else _begun(table, ids, {})]
    if order := order_of(table):
        return Answer(_("Turn order"), [order_line(table, order)], {})
    raise Refused(_("This game rolls no initiative. Name who acts in turn: order WHO, WHO."))


_EXAMPLES = (N_("order leila, wolf, hans"), N_("order add hans"), N_("order off"))
_GIVEN = ("order leila, wolf",)

order = command(
    "order reihenfolge",
    Ordering,
    summary=N_("Set a turn order, add a latecomer to it, or end it"),
    examples=_EXAMPLES,
    given=_GIVEN,
)(lambda context, args: _decided(context, args, None, None))


def rolled_order(rolls: RollsInitiative) -> Command:
    return command(
        "order reihenfolge",
        RolledOrdering,
        summary=N_("Set a turn order, add to it or end it. On its own: roll the initiative"),
        examples=[N_("order"), *_EXAMPLES],
        given=_GIVEN,
        house=N_("Of equal initiatives, who came to the table first goes first."),
    )(lambda context, args: _decided(context, args, args.real, rolls))
