"""What helps a roll, such as a blessing or fan mail: how a line names it, and what it costs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

from pasch_rules.core.character import Character
from pasch_rules.core.event import CharacterEvent, Event, EventContext
from pasch_rules.core.feature import Move
from pasch_rules.core.fields import Field
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Row
from pasch_rules.features.counters import counted
from pasch_rules.features.roster.who import NOT_ON_SHEET
from pasch_rules.features.sheets.events import Listed
from pasch_rules.features.sheets.items import item_options
from pasch_rules.frozen import Count, Frozen, Rank
from pasch_rules.games.bnb import house, sheet
from pasch_rules.games.bnb.sheet import FANMAIL, INFLUENCE, changed
from pasch_rules.language import N_, _, ngettext
from pasch_rules.parsing.combinators import After, Several
from pasch_rules.parsing.names import Option, find, same
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.parsing.tokens import literal
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.state import Contest
from pasch_rules.rolls.params import WITH
from pasch_rules.text import cited, either

AidKind = Literal[
    "blessing", "fanmail", "deed", "pathos", "prop", "enhancement", "influence", "treasure"
]
_LABELS: dict[AidKind, str] = {
    "blessing": N_("Blessing"),
    "fanmail": N_("fan mail"),
    "deed": N_("Deed"),
    "pathos": N_("Pathos"),
    "prop": N_("Prop"),
    "enhancement": N_("Enhancement"),
    "influence": N_("Influence"),
    "treasure": N_("Treasure"),
}


class Aid(Frozen, frozen=True):
    """Something that helps a roll. A blessing lowers the target, and most others add `dice`."""

    kind: AidKind
    name: str = ""
    dice: Rank = 0
    holds: Count = 0

    def short(self) -> str:
        """Return its badge in the roster."""
        if self.kind in {"blessing", "treasure"}:
            return _("with {aids}", aids=self.name)
        return f"{_(_LABELS[self.kind])} {self.dice:+d}"

    def shown(self) -> str:
        """Return it in full, for the log."""
        label = _(_LABELS[self.kind])
        what = f"{label}: {self.name}" if self.name else label
        if self.dice:
            return f"{what} (" + ngettext("{n:+d} die", "{n:+d} dice", self.dice) + ")"
        return f"{what} ({self.holds})" if self.holds else what


def of_kind(aids: Iterable[Aid], *kinds: AidKind) -> list[Aid]:
    return [aid for aid in aids if aid.kind in kinds]


class Ready(LastingState, frozen=True, tag="aids"):
    """What each character has paid for, or put to use, and not yet rolled with."""

    aids: dict[int, tuple[Aid, ...]] = {}

    def public(self, table: Table) -> Self:
        return type(self)({hero.id: ready_for(table, hero.id) for hero in table.side("party")})

    def without(self, gone: Collection[int]) -> Self:
        return type(self)({who: aids for who, aids in self.aids.items() if who not in gone})

    def about(self) -> Sequence[int]:
        return list(self.aids)


def ready_for(table: Table, who: int) -> tuple[Aid, ...]:
    return Ready.of(table).aids.get(who, ())


def with_ready(table: Table, who: int, aids: Iterable[Aid]) -> Table:
    everyones = Ready.of(table).aids | {who: tuple(aids)}
    if everyones[who] == ready_for(table, who):
        return table
    return table.with_state(Ready({owner: own for owner, own in everyones.items() if own}))


def after_roll(table: Table, who: int, used: Collection[Aid]) -> Table:
    """Return the table without the aids that a roll has used up.

    A roll takes all dice that were ready, and a treasure only itself. A blessing holds for as
    long as its owner's contest.
    """
    fights, is_rolled = Contest.of(table).fighter(who), not of_kind(used, "treasure")

    def is_used_up(aid: Aid) -> bool:
        if aid.kind == "blessing":
            return aid in used and not fights
        return aid in used or (is_rolled and aid.kind != "treasure")

    return with_ready(table, who, (aid for aid in ready_for(table, who) if not is_used_up(aid)))


def after_conflict(ready: Ready) -> Ready:
    """Return what is still ready once the blessings have ended."""
    others = {
        who: tuple(aid for aid in aids if aid.kind != "blessing")
        for who, aids in ready.aids.items()
    }
    return Ready({who: aids for who, aids in others.items() if aids})


class Readied(CharacterEvent, frozen=True, tag="ready"):
    """A character has an aid ready for their next roll."""

    topic: ClassVar[str] = "roll"
    aid: Aid

    def apply(self, table: Table) -> Table:
        return with_ready(table, self.who, (*ready_for(table, self.who), self.aid))

    def tell(self, context: EventContext) -> Iterable[Row]:
        name = context.name(self.who)
        yield Row(_("{name}, next roll: {aid}", name=name, aid=self.aid.shown()))


THROUGH = ("through", "durch")
NO_DEED = N_("{name} is no deed or scar on that sheet.")
_LISTS: dict[AidKind, Field] = {
    "blessing": sheet.BLESSING,
    "treasure": sheet.TREASURE,
    "deed": sheet.DEED,
    "pathos": sheet.SCAR,
    "prop": sheet.PROP,
    "enhancement": sheet.ENHANCEMENT,
}
_FREE: tuple[AidKind, ...] = ("blessing", "enhancement")
# Whose sheets a parameter looks at.
Whose = Callable[[CommandContext, Args], Sequence[Character]]


class AidName(NamedTuple):
    """An aid by its name, before it is known whose it is."""

    kind: AidKind
    name: str


# What was named, and the deed or scar that it goes through.
AidMention = tuple[AidName | str, AidName | None]


def list_options(whos: Sequence[Character], *kinds: AidKind) -> list[Option[AidName]]:
    """Return the aids of these kinds that stand in the lists of these sheets."""
    return [
        Option(option.names, AidName(kind, option.names[0]))
        for kind in kinds
        for option in item_options(whos, [_LISTS[kind]])
    ]


def aid_options(whos: Sequence[Character], treasures: bool = True) -> list[Option[AidName]]:
    """Return all aids that a line may name for these characters."""
    fanmail = (_(FANMAIL.label), FANMAIL.key, *FANMAIL.names)
    return [
        *list_options(whos, *(kind for kind in _LISTS if treasures or kind != "treasure")),
        Option(fanmail, AidName("fanmail", fanmail[0])),
        Option(INFLUENCE.option().names, AidName("influence", _(INFLUENCE.label))),
    ]


class AidChoice(Named[AidName | str]):
    """Reads an aid or a skill. Letters that fit several things mean one of the `first` kind."""

    def __init__(
        self,
        label: str,
        among: Callable[[CommandContext, Args], Sequence[Option[AidName | str]]],
        first: AidKind,
    ) -> None:
        super().__init__(label, among, NOT_ON_SHEET)
        self.first = first

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[AidName | str]]:
        options = self.options(parser.context, got)
        first = [o for o in options if isinstance(o.value, AidName) and o.value.kind == self.first]
        if find(parser.tokens[at].text, first)[0]:
            yield from Named("", lambda context, got: first).read(parser, at, stop, got)
        yield from super().read(parser, at, stop, got)


def deed_param(whose: Whose) -> Param[AidName | None]:
    """Return the parameter `through DEED`."""

    def deeds(context: CommandContext, got: Args) -> list[Option[AidName]]:
        return list_options(whose(context, got), "deed", "pathos")

    return After(Named(N_("DEED-OR-SCAR"), deeds, NO_DEED), *THROUGH).or_else(None)


def meant_aid(pick: AidName | str, deed: AidName | None) -> AidName:
    """Return the aid that is meant: `fanmail through DEED` is the same as the deed alone."""
    if isinstance(pick, str) or (deed and pick.kind != "fanmail"):
        raise Refused(_("Only fan mail is spent through a deed or scar."))
    return deed or pick


class _Picks(Several[AidMention]):
    """Reads a list of aids."""

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[list[AidMention]]]:
        """Read the list both up to a reason and past it, since a name may hold the word for."""
        reason = parser.next_of(at, stop, "for", "für", "fuer")
        for end in dict.fromkeys((reason, stop)):
            yield from super().read(parser, at, end, got)


def with_aids(whose: Whose, treasures: bool) -> Param[Sequence[AidMention]]:
    """Return the parameter `with moon, fanmail through dragon`."""
    aid = AidChoice(
        N_("AID"), lambda context, got: aid_options(whose(context, got), treasures), "blessing"
    )
    deed = deed_param(whose)
    return After(_Picks([aid, deed], lambda got: (got[aid], got[deed])), *WITH).or_else(())


def _line(who: Character, pick: AidName) -> Listed | None:
    """Return the line of the sheet that was named, as the event that takes it off."""
    for names, (field, item), _label in item_options([who], [_LISTS[pick.kind]]):
        if same(names[0], pick.name):
            return Listed(who.id, field.name, item, dropped=True, quiet=True)
    return None


def has_aid(who: Character, pick: AidName) -> bool:
    if pick.kind == "fanmail":
        return bool(who.counters.get(FANMAIL.key))
    if pick.kind == "influence":
        return bool(who.number(INFLUENCE.name, 0))
    return _line(who, pick) is not None


def dice_of(table: Table, kind: AidKind) -> int:
    """Return the dice that the house rules give for this kind of aid."""
    return house.AID_DICE[kind].number(table) if kind in house.AID_DICE else 0


def pay_for(context: CommandContext, who: Character, pick: AidName) -> tuple[Aid, list[Event]]:
    """Return the aid, and the events that pay for it."""
    kind, dice = pick.kind, dice_of(context.table, pick.kind)
    if context.secret and kind not in _FREE:
        raise Refused(_("A secret roll spends nothing, so not {what}.", what=cited(pick.name)))
    if kind == "fanmail":
        return Aid(kind, dice=dice), [counted(context, who, FANMAIL.key, -1)]
    if kind == "influence":
        return Aid(kind, dice=dice), [changed(who, INFLUENCE, -1)]
    if (line := _line(who, pick)) is None:
        raise Refused(_("{name} does not have {what}.", name=who.name, what=pick.name))
    aid = Aid(kind, line.item.text, dice, line.item.holds or 0)
    if kind in {"deed", "pathos"}:
        return aid, [counted(context, who, FANMAIL.key, -1, aid.name)]
    return aid, [] if kind in _FREE else [line]


def owners_of(whos: Sequence[Character], pick: AidName) -> list[Character]:
    """Return whom an aid helps: all who have it if it is free, and else its one owner."""
    owners = [who for who in whos if has_aid(who, pick)] or list(whos[:1])
    if len(owners) > 1 and pick.kind not in _FREE:
        message = N_("{what} could be that of {names}. Say whose with use WHO first.")
        raise Refused(_(message, what=cited(pick.name), names=either(who.name for who in owners)))
    return owners


def share_aids(
    context: CommandContext, whos: Sequence[Character], named: Sequence[AidMention]
) -> tuple[dict[int, list[Aid]], list[Event]]:
    """Return each roller's share of the aids named, and what pays for them all."""
    aids: dict[int, list[Aid]] = {who.id: [] for who in whos}
    costs: list[Event] = []
    for pick in (meant_aid(*naming) for naming in named):
        for owner in owners_of([context.table[who] for who in aids], pick):
            aid, cost = pay_for(context, owner, pick)
            aids[owner.id].append(aid)
            context, costs = context.after(cost), costs + cost
    return aids, costs


def aid_moves(table: Table, hero: Character) -> list[Move]:
    """Return the aids that a player may use. Whether a blessing fits is for the GM to say."""
    picks = [option.value for option in list_options([hero], "treasure", "prop", "deed", "pathos")]
    moves = []
    for kind, name in [*picks, AidName("fanmail", FANMAIL.key)]:
        gain = ngettext("{n:+d} die", "{n:+d} dice", dice_of(table, kind))
        if kind == "treasure":
            label = _("Use {what}", what=name)
        elif kind == "prop":
            label = _("Use {what}", what=name) + f": {gain}"
        elif kind == "fanmail":
            label = _("Spend 1 fan mail: {gain}", gain=gain)
        else:
            label = _("Spend 1 fan mail through {what}: {gain}", what=name, gain=gain)
        moves.append(Move("spend", f"use {literal(hero.name)} {literal(name)}", label))
    return moves
