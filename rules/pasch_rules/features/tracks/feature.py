"""What all tracks share: `hurt`, `heal`, and a fresh start with the next evening."""

from collections.abc import Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Feature
from pasch_rules.core.game import CommandContext
from pasch_rules.features.roster.amounts import WhosBeforeAmount
from pasch_rules.features.tracks.events import Marked
from pasch_rules.language import N_, _
from pasch_rules.parsing.params import Number
from pasch_rules.parsing.parser import Args
from pasch_rules.refusal import Refused
from pasch_rules.text import listing


class Marking(Args):
    whos = WhosBeforeAmount(N_("WHO"))
    n = Number("N").or_else(1)


class Tracks(Feature):
    """A subclass says what a point of damage does."""

    events: Sequence[type[Event]] = (Marked,)

    def __init__(self) -> None:
        hurt = command(
            "hurt verletzen h",
            Marking,
            summary=N_("Mark damage by hand"),
            examples=[N_("hurt wolf 1")],
            waits=True,
        )
        heal = command(
            "heal heilen",
            Marking,
            summary=N_("Take back damage, the latest first"),
            examples=[N_("heal wolf 1")],
            given=["hurt wolf 1", "done"],
        )
        self.commands = (*self.commands, hurt(self._hurt), heal(self._heal))

    def hurt(self, context: CommandContext, whos: Sequence[Character], n: int) -> Sequence[Event]:
        raise NotImplementedError

    def heal(self, context: CommandContext, whos: Sequence[Character], n: int) -> Sequence[Event]:
        raise NotImplementedError

    def _hurt(self, context: CommandContext, args: Marking) -> Sequence[Event]:
        return self.hurt(context, still_in(args.whos), args.n)

    def _heal(self, context: CommandContext, args: Marking) -> Sequence[Event]:
        wounded = [who for who in args.whos if who.tracks or who.out]
        if not wounded:
            names = listing(who.name for who in args.whos)
            raise Refused(_("No damage to heal: {names}.", names=names))
        return self.heal(context, wounded, args.n)

    def carried(self, character: Character) -> Character | None:
        return None if is_beaten(character) else character.recovered()


def is_beaten(character: Character) -> bool:
    """Such a foe stays behind when the evening ends."""
    return character.side == "opponents" and character.out and not character.hidden


def still_in(whos: Sequence[Character]) -> list[Character]:
    if all(who.out for who in whos):
        raise Refused(_("Already out: {names}.", names=listing(who.name for who in whos)))
    return [who for who in whos if not who.out]
