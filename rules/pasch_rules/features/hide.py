"""`hide` and `reveal`: what the players see of foes, people, clocks and entries."""

from collections.abc import Iterator, Sequence

from pasch_rules.core.character import Character
from pasch_rules.core.command import command
from pasch_rules.core.feature import Feature, Outcome, Thing
from pasch_rules.core.game import CommandContext
from pasch_rules.features.mending.events import Mend
from pasch_rules.features.mending.feature import EntryNumber
from pasch_rules.features.roster.arrivals import reveal_foes
from pasch_rules.features.roster.events import Staged
from pasch_rules.features.roster.feature import those_to_change
from pasch_rules.features.roster.who import ALL, NOBODY, WHOS
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import Option, find, numbered
from pasch_rules.parsing.params import Named
from pasch_rules.parsing.parser import Args, Param, Parser, Reading
from pasch_rules.refusal import Refused

# Characters, a clock or a person, or the number of an entry.
Hideable = list[Character] | Thing | int


def thing_options(context: CommandContext, got: Args) -> list[Option[Thing]]:
    return [Option((thing.name,), thing) for thing in context.game.things(context.table)]


_ENTRY = EntryNumber("#N")
THING = Named("", thing_options, NOBODY)


class _ToHide(Param[Hideable]):
    """Reads what to hide. A name that fits two things means the one that would change."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return [*WHOS.options(context, got), *thing_options(context, got)]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Hideable]]:
        if parser.raw(at, stop).startswith("#") and not parser.tokens[at].quoted:
            # The number may stand apart from its sign.
            start = at + 1 if parser.tokens[at].text == "#" and at + 1 < stop else at
            yield from parser.readings(_ENTRY, start, stop, got)
            return
        whos = self.characters(parser, at, stop, got)
        named = [reading for reading in whos if reading.end == stop]
        things = [one for one in parser.readings(THING, at, stop, got) if one.end == stop]
        if not (named and things):
            yield from whos
            yield from things
            return
        changing = [one for one in named if any(map(self.changes, one.value))]
        rivals = [
            one
            for one in things
            if self.changes(one.value) and all(one.label != other.label for other in changing)
        ]
        yield from changing if changing or rivals else whos
        yield from rivals

    def characters(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> list[Reading[list[Character]]]:
        return parser.readings(WHOS, at, stop, got)

    def changes(self, one: Character | Thing) -> bool:
        return not one.hidden


class _ToReveal(_ToHide):
    def characters(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> list[Reading[list[Character]]]:
        """Read the name of a kind as its hidden copies: those of this scene, if it has any."""
        context = parser.context
        says_all = parser.tokens[at].is_word(*ALL)
        typed = " ".join(token.text for token in parser.tokens[at + says_all : stop])
        hidden = [who for who in context.table.characters.values() if who.hidden]
        kinds: dict[str, list[Character]] = {}
        for who in hidden:
            kinds.setdefault(numbered(who.name)[0], []).append(who)
        found, is_exact = find(typed, [Option((stem,), stem) for stem in kinds])
        named, is_full_name = find(typed, WHOS.options(context, got))
        names_hidden = is_full_name and any(who.hidden for who in named[0].value)
        if len(found) != 1 or (is_full_name and not is_exact) or (names_hidden and not says_all):
            return super().characters(parser, at, stop, got)
        copies = kinds[found[0].value]
        nearby = {who for feature in context.game.features for who in feature.nearby(context.table)}
        copies = [who for who in copies if who.id in nearby] or copies
        return [Reading(copies, stop, found[0].value, 0 if is_exact else stop - at)]

    def changes(self, one: Character | Thing) -> bool:
        return one.hidden


class Hiding(Args):
    target = _ToHide(N_("WHO|#N"))


class Revealing(Args):
    target = _ToReveal(N_("WHO|#N"))


@command(
    "hide verbergen",
    Hiding,
    summary=N_("Hide foes, a person, a clock or a log entry from the players"),
    examples=[N_("hide wolf"), N_("hide #4")],
    given=[N_("tell The door creaks open.")],
)
def hide(context: CommandContext, args: Hiding) -> Outcome:
    target, already = args.target, N_("Already hidden: {names}.")
    if isinstance(target, int):
        return Mend("unshare", (target,))
    if isinstance(target, Thing):
        if target.hidden:
            raise Refused(_(already, names=target.name))
        return [target.toggled]
    foes = [character for character in target if character.side == "opponents"]
    if not foes:
        raise Refused(_("Only foes can be hidden. A hero can be absent."))
    return [Staged(those_to_change(foes, lambda who: not who.hidden, already), True)]


@command(
    "reveal aufdecken",
    Revealing,
    summary=N_("Show the players hidden foes, a person, a clock, a note or a secret roll"),
    examples=[N_("reveal wolf"), N_("reveal #4")],
    given=[N_("note the key is under the mat"), "hide wolf"],
)
def reveal(context: CommandContext, args: Revealing) -> Outcome:
    target, already, table = args.target, N_("Not hidden: {names}."), context.table
    if isinstance(target, int):
        return Mend("share", (target,))
    if isinstance(target, Thing):
        if not target.hidden:
            raise Refused(_(already, names=target.name))
        return [target.toggled]
    hidden = those_to_change(target, lambda who: who.hidden, already)
    return [reveal_foes(table, [table[who] for who in hidden])]


class Visibility(Feature):
    commands = (hide, reveal)
