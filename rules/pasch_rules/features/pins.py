"""Lines that the GM keeps in sight."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext
from pasch_rules.core.feature import Feature, Reminder
from pasch_rules.core.game import CommandContext
from pasch_rules.core.rulebook import Rulebook
from pasch_rules.core.table import LastingState, Table
from pasch_rules.display.elements import Element, Heading, Json, Row
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import TEXT, Text, pick
from pasch_rules.parsing.parser import Args


class PinState(LastingState, frozen=True, tag="pins"):
    texts: tuple[str, ...] = ()


class Pinned(Event, frozen=True, tag="pin"):
    topic: ClassVar[str] = "note"
    text_field: ClassVar[str] = "text"
    text: str
    off: bool = False

    def apply(self, table: Table) -> Table:
        others = tuple(text for text in PinState.of(table).texts if text != self.text)
        return table.with_state(PinState(others if self.off else (*others, self.text)))

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.off:
            yield Row(_("No longer pinned: {text}", text=self.text), tone="dim")
        else:
            yield Row(_("Pinned: {text}", text=self.text), tone="note")

    def continues(self, context: EventContext, mended: Table) -> bool:
        return self.off and self.text not in PinState.of(mended).texts


def _pins(context: CommandContext, got: Args) -> list[Option[str]]:
    return [Option((text,), text) for text in PinState.of(context.table).texts]


class Pinning(Args):
    text = TEXT


class Unpinning(Args):
    text = Text(N_("TEXT"), offers=_pins)


@command(
    "pin anheften",
    Pinning,
    summary=N_("Keep a line in your sight. The players do not see it"),
    examples=[N_("pin the guard is due back")],
    previews_log=False,
    quiet=True,
)
def pin(context: CommandContext, args: Pinning) -> list[Pinned]:
    return [] if args.text in PinState.of(context.table).texts else [Pinned(args.text)]


@command(
    "unpin abnehmen",
    Unpinning,
    summary=N_("Take a pinned line down. A few of its words will do"),
    examples=[N_("unpin guard")],
    given=[N_("pin the guard is due back")],
    quiet=True,
)
def unpin(context: CommandContext, args: Unpinning) -> list[Pinned]:
    if args.text in PinState.of(context.table).texts:
        return [Pinned(args.text, off=True)]
    pinned = pick(args.text, _pins(context, args), N_("{name} is not pinned."))
    return [Pinned(pinned.value, off=True)]


class Pins(Feature):
    commands = (pin, unpin)
    events = (Pinned,)
    states = (PinState,)

    def table_lines(self, table: Table) -> Sequence[Element]:
        texts = PinState.of(table).texts
        return [Heading(_("Pinned")), *texts] if texts else []

    def reminders(self, table: Table) -> Sequence[Reminder]:
        return [Reminder("pinned", _("Pinned"), PinState.of(table).texts)]

    def report(self, game: Rulebook, table: Table) -> Json:
        return {} if table.viewer.is_player else {"pinned": list(PinState.of(table).texts)}
