"""The commands `invite` and `begin`, and the events that a player's acts leave in the log."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import CharacterEvent, Event, EventContext, RecapEvent
from pasch_rules.core.feature import Feature, Move
from pasch_rules.core.game import CommandContext
from pasch_rules.core.requests import Request, ScreenRequest
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Element, Pair, Row
from pasch_rules.features.counters import spend
from pasch_rules.features.roster.who import NOBODY
from pasch_rules.features.whispers import Whispered
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named, Number, keyword, one_of
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.parsing.tokens import literal
from pasch_rules.refusal import Refused
from pasch_rules.text import dotted


class Invite(ScreenRequest, frozen=True):
    """Start the players' server, and show its links."""

    lan: bool = False
    port: int | None = None
    # The one of this machine's addresses that the GM has named.
    address: str = ""


class EndInvitation(ScreenRequest, frozen=True):
    """Stop the players' server."""


class NewLink(ScreenRequest, frozen=True):
    """Replace the link of a hero, or else the link for watching."""

    who: int | None


class Begin(Request, frozen=True):
    """Move the players to this evening."""


class Said(CharacterEvent, RecapEvent, frozen=True, tag="say"):
    """A player says something to the whole table."""

    topic: ClassVar[str] = "note"
    text_field: ClassVar[str] = "text"
    text: str

    def tell(self, context: EventContext) -> Iterable[Row]:
        said = _("{name} says: “{text}”", name=context.name(self.who), text=self.text)
        yield Row(said, tone="tell")


class Acted(Event, frozen=True, tag="act"):
    """The last event of a player's entry. `key` is the idempotency key of the act."""

    is_receipt: ClassVar[bool] = True
    key: str = ""
    real_dice: bool = False


def player_mark(rows: Sequence[Row], name: str, events: Sequence[Event]) -> str:
    """Return the words that mark an entry as made by this hero's player. Speech needs none."""
    if not rows or isinstance(events[0], Said | Whispered):
        return ""
    player = _("player") if name in rows[0].sentence() else _("player of {name}", name=name)
    if any(isinstance(event, Acted) and event.real_dice for event in events):
        return _("{player}, real dice", player=player)
    return player


def signed_rows(rows: Sequence[Row], name: str, events: Sequence[Event]) -> list[Row]:
    """Return the rows of a player's entry, with the signature after the first one's outcome."""
    if not (player := player_mark(rows, name, events)):
        return list(rows)
    return [rows[0]._replace(outcome=dotted(rows[0].outcome, player)), *rows[1:]]


def _link_holders(context: CommandContext, got: Args) -> Sequence[Option[Character | None]]:
    watch: Option[Character | None] = Option(keyword("watch", "zuschauen").names, None)
    return [*(Option((hero.name,), hero) for hero in context.table.side("party")), watch]


class _Address(Param[str]):
    """Four numbers with dots between them."""

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str]]:
        text = parser.tokens[at].text
        if re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){3}", text):
            yield Reading(text, at + 1, text)


class InviteArgs(Args):
    reach = one_of(N_("lan|off"), (("lan", "lan"), ("off", "aus"))).or_else(None)
    address = _Address(N_("ADDRESS")).or_else("")
    port = Number(N_("PORT"), 0, 65535).or_else(None)
    renewed = After(Named(N_("WHO"), _link_holders, NOBODY), "new", "neu").or_else(False)


def _details(context: CommandContext) -> list[Element]:
    return [
        Pair(_("invite"), _("Serve this machine only, or show the codes again")),
        Pair(_("invite lan"), _("Serve your network too. A number after it is the port")),
        Pair(_("invite lan") + " 10.0.0.5", _("Serve on this address of the machine")),
    ]


@command(
    "invite einladen",
    InviteArgs,
    summary=N_("Show each player's link and QR code. With lan, phones in your network can connect"),
    examples=[N_("invite new leila"), N_("invite off")],
    details=_details,
    quiet=True,
)
def invite(context: CommandContext, args: InviteArgs) -> Request:
    renewed = args.renewed
    if not isinstance(renewed, bool):
        if args.reach or args.address or args.port is not None:
            raise Refused(_("A new link is a command of its own: invite new WHO."))
        return NewLink(renewed.id if renewed else None)
    if args.reach == "off":
        return EndInvitation()
    return Invite(args.reach == "lan" or bool(args.address), args.port, args.address)


@command(
    "begin beginnen",
    Args,
    summary=N_("Bring the players' seats and watch to this evening"),
    examples=[N_("begin")],
    quiet=True,
)
def begin(context: CommandContext, args: Args) -> Begin:
    return Begin()


class Seats(Feature):
    commands = (invite, begin)
    events = (Said, Acted)

    def moves(self, game: Rulebook, table: Table, hero: Character) -> Sequence[Move]:
        """Offer one point of each counter that the hero has."""
        return [
            Move(
                "spend",
                f"{spend.name} {literal(hero.name)} 1 {literal(key)}",
                _("Spend 1: {counter} ({n})", counter=game.counter_label(key), n=n),
            )
            for key, n in hero.counters.items()
            if n
        ]
