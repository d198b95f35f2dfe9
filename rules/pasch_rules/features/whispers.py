"""Words between the GM and one hero's player, which nobody else sees."""

from collections.abc import Iterable
from typing import ClassVar, Self

from pasch_rules.core.command import command
from pasch_rules.core.event import CharacterEvent, EventContext, RecapEvent
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.display.elements import Row
from pasch_rules.features.roster.who import WHO
from pasch_rules.language import N_, _
from pasch_rules.parsing.combinators import After
from pasch_rules.parsing.params import TEXT
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused


class Whispered(CharacterEvent, RecapEvent, frozen=True, tag="whisper"):
    """The GM whispers to the player of `who`, or with `to_gm` that player to the GM."""

    topic: ClassVar[str] = "note"
    text_field: ClassVar[str] = "text"
    text: str
    to_gm: bool = False

    def public(self, context: EventContext) -> Self | None:
        return self if context.viewer.hero == self.who else None

    def tell(self, context: EventContext) -> Iterable[Row]:
        if context.viewer.is_gm:
            said = (
                N_("{name} whispers: {text}") if self.to_gm else N_("Whispered to {name}: {text}")
            )
        else:
            said = (
                N_("You whisper to the GM: {text}") if self.to_gm else N_("The GM whispers: {text}")
            )
        yield Row(_(said, name=context.name(self.who), text=self.text), tone="note")


class WhisperArgs(Args):
    who = WHO
    text = After(TEXT)


@command(
    "whisper flüstern",
    WhisperArgs,
    summary=N_("Write a line that only one hero's player sees, at their seat"),
    examples=[N_("whisper leila: The innkeeper is lying.")],
    previews_log=False,
    quiet=True,
)
def whisper(context: CommandContext, args: WhisperArgs) -> list[Whispered]:
    if args.who.side != "party":
        raise Refused(_("{name} is no hero, and has no seat to whisper to.", name=args.who.name))
    # A mend decides a player's whisper again from its line, with them as the actor.
    return [Whispered(args.who.id, args.text, to_gm=context.actor is not None)]


class Whispers(Feature):
    commands = (whisper,)
    events = (Whispered,)
