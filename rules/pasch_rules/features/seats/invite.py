"""`invite`: start or stop the players' server, or give one hero a new link."""

from collections.abc import Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.game import CommandContext
from pasch_rules.core.requests import EndInvitation, Invite, NewLink, Request
from pasch_rules.display.elements import Element, Pair
from pasch_rules.features.roster.who import NOBODY
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named, Number, keyword, one_of
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


def _link_holders(context: CommandContext, got: Args) -> Sequence[Option[Character | None]]:
    watch: Option[Character | None] = Option(keyword("watch", "zuschauen").names, None)
    return [*(Option((hero.name,), hero) for hero in context.table.side("party")), watch]


class Inviting(Args):
    reach = one_of(N_("lan|off"), (("lan", "lan"), ("off", "aus"))).or_else(None)
    port = Number(N_("PORT"), 0, 65535).or_else(None)
    renewed = After(Named(N_("WHO"), _link_holders, NOBODY), "new", "neu").or_else(False)


def _details(context: CommandContext) -> list[Element]:
    return [
        Pair(_("invite"), _("Serve this machine only, or show the codes again")),
        Pair(_("invite lan"), _("Serve your network too. A number after it is the port")),
    ]


@command(
    "invite einladen",
    Inviting,
    summary=N_("Show each player's link and QR code. With lan, phones in your network can connect"),
    examples=[N_("invite new leila"), N_("invite off")],
    details=_details,
    quiet=True,
)
def invite(context: CommandContext, args: Inviting) -> Request:
    renewed = args.renewed
    if not isinstance(renewed, bool):
        if args.reach or args.port is not None:
            raise Refused(_("A new link is a command of its own: invite new WHO."))
        return NewLink(renewed.id if renewed else None)
    if args.reach == "off":
        return EndInvitation()
    return Invite(args.reach == "lan", args.port)
