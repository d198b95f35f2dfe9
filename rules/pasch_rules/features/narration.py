"""What the GM notes, and what they tell the table."""

from collections.abc import Iterable
from typing import ClassVar

from pasch_rules.core.command import command
from pasch_rules.core.event import Event, EventContext, RecapEvent
from pasch_rules.core.feature import Feature
from pasch_rules.display.elements import Row
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import TEXT
from pasch_rules.parsing.parser import Args


class Written(RecapEvent, frozen=True):
    topic: ClassVar[str] = "note"
    text_field: ClassVar[str] = "text"
    text: str


class Noted(Written, frozen=True, tag="note"):
    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(_("Note: {text}", text=self.text), tone="note")

    def shared(self, shown: bool) -> Event | None:
        return Told(self.text) if shown else None


class Told(Written, frozen=True, tag="tell"):
    is_public: ClassVar[bool] = True

    def tell(self, context: EventContext) -> Iterable[Row]:
        yield Row(self.text, tone="tell")

    def shared(self, shown: bool) -> Event | None:
        return Noted(self.text) if not shown else None


class Writing(Args):
    text = TEXT


note = command(
    "note notiz n",
    Writing,
    summary=N_("Write a note that only the GM sees"),
    examples=[N_("note the key is under the mat")],
    previews_log=False,
    quiet=True,
)(lambda context, args: [Noted(args.text)])

tell = command(
    "tell erzählen t",
    Writing,
    summary=N_("Write a line that everyone sees"),
    examples=[N_("tell The door creaks open.")],
    previews_log=False,
    quiet=True,
)(lambda context, args: [Told(args.text)])


class Narration(Feature):
    commands = (note, tell)
    events = (Noted, Told)
