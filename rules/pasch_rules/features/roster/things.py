"""`hide`, `reveal` and `remove` also take what is no character, such as a clock."""

from collections.abc import Iterator, Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event
from pasch_rules.core.feature import Thing
from pasch_rules.core.game import CommandContext
from pasch_rules.features.roster.who import NOBODY, WHOS
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused

Target = list[Character] | Thing


def things_of(context: CommandContext) -> list[Thing]:
    return [thing for feature in context.game.features for thing in feature.things(context.table)]


def _thing_options(context: CommandContext, got: Args) -> list[Option[Thing]]:
    return [Option((thing.name,), thing) for thing in things_of(context)]


_THING = Named("", _thing_options, NOBODY)


class WhosOrThing(Param[Target]):
    """`wanted` is whether a thing must be hidden for the command to change it."""

    def __init__(self, wanted: bool | None) -> None:
        super().__init__(N_("WHO"))
        self.wanted = wanted

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [*WHOS.options(context, got), *_thing_options(context, got)]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Target]]:
        whos = parser.readings(WHOS, at, stop, got)
        named = [reading for reading in whos if reading.end == stop]
        things = [one for one in parser.readings(_THING, at, stop, got) if one.end == stop]
        if not (named and things):
            yield from whos
            yield from things
            return
        # A name that fits both means the one that the command would change, or else the character.
        changing = [one for one in named if any(map(self._changes, one.value))]
        rivals = [
            one
            for one in things
            if self._changes(one.value) and all(one.label != other.label for other in changing)
        ]
        yield from changing if changing or rivals else whos
        yield from rivals

    def _changes(self, one: Character | Thing) -> bool:
        return self.wanted in (None, one.hidden)


class Hiding(Args):
    target = WhosOrThing(wanted=False)


class Revealing(Args):
    target = WhosOrThing(wanted=True)


class Removing(Args):
    target = WhosOrThing(wanted=None)


def staged(thing: Thing, hidden: bool) -> list[Event]:
    if thing.hidden == hidden:
        already = N_("Already hidden: {names}.") if hidden else N_("Not hidden: {names}.")
        raise Refused(_(already, names=thing.name))
    return [thing.toggled]
