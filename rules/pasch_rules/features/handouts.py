"""Pictures and notes that the GM shows on the seats and the TV."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta

from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.core.requests import Request
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, State, Table
from pasch_rules.display.elements import Json, Row
from pasch_rules.frozen import Frozen, replace
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import checked_name
from pasch_rules.parsing.params import FileName
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused

HandoutKind = Literal["png", "jpeg", "webp", "gif", "note"]


class Handout(Frozen, frozen=True):
    """A picture or a note. Its copy lies beside the campaign, under the hash of its content."""

    title: str
    # It becomes part of a path, so a session file cannot put anything else here.
    digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
    kind: HandoutKind

    @property
    def is_picture(self) -> bool:
        return self.kind != "note"


class GivenHandouts(LastingState, frozen=True, tag="handouts"):
    """All that the players have been given in this campaign, the latest last."""

    is_public: ClassVar[bool] = True

    handouts: tuple[Handout, ...] = ()


class ShownHandout(State, frozen=True):
    """The handout that is on the TV now."""

    is_public: ClassVar[bool] = True

    handout: Handout | None = None


class HandedOut(RecapEvent, frozen=True, tag="handout"):
    """A handout is shown, and added to the players' list."""

    topic: ClassVar[str] = "note"
    is_public: ClassVar[bool] = True
    handout: Handout

    def apply(self, table: Table) -> Table:
        others = (h for h in GivenHandouts.of(table).handouts if h.digest != self.handout.digest)
        return table.with_state(GivenHandouts((*others, self.handout)), ShownHandout(self.handout))

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Handout: {title}", title=self.handout.title), tone="good")

    def wording(self) -> str:
        return self.handout.title

    def reworded(self, context: EventContext, text: str) -> Self:
        return replace(self, handout=replace(self.handout, title=checked_name(text)))


class HandoutCleared(Event, frozen=True, tag="handout_off"):
    """The handout leaves the TV. The seats keep it in their list."""

    topic: ClassVar[str] = "note"

    def apply(self, table: Table) -> Table:
        return table.with_state(ShownHandout())

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("The handout is off the TV"), tone="dim")


class ShowHandout(Request, frozen=True):
    """Read a file, keep a copy and show it. Only the disk can tell where its name ends."""

    file_and_title: str


class HandoutArgs(Args):
    file_and_title = FileName(N_("FILE [TITLE]"))


@command(
    "handout aushändigen",
    HandoutArgs,
    summary=N_("Show a picture or a Markdown note on the seats and the TV. Also: handout off"),
    examples=[N_("handout map.png The old mill")],
    quiet=True,
)
def handout(context: CommandContext, args: HandoutArgs) -> ShowHandout | list[HandoutCleared]:
    if args.file_and_title.casefold() not in ("off", "aus"):
        return ShowHandout(args.file_and_title)
    if ShownHandout.of(context.table).handout is None:
        raise Refused(_("No handout is shown."))
    return [HandoutCleared()]


class Handouts(Feature):
    commands = (handout,)
    events = (HandedOut, HandoutCleared)
    states = (GivenHandouts, ShownHandout)

    def report(self, game: Rulebook, table: Table) -> Json:
        return {"handouts": [each.title for each in GivenHandouts.of(table).handouts]}
