"""Parameters that name characters and their traits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from pasch_rules.core.character import SIDES, Character
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.features.roster.state import RosterState
from pasch_rules.language import N_, _
from pasch_rules.parsing.names import EXACT, Option, find, fit, numbered, spellings
from pasch_rules.parsing.params import Named, ambiguous, keyword, unknown
from pasch_rules.parsing.parser import CERTAIN, UNKNOWN, Args, Attempt, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.text import cited, listing

T = TypeVar("T")
NOBODY = N_("Nobody here is called {name}.")
NOT_ON_SHEET = N_("{name} is not on that sheet.")
SIDE_WORDS = (("party", "helden", "heroes"), ("opponents", "gegner", "foes"))
ALL = ("all", "alle")
AND = ("and", "und")
_SEVERAL = (*ALL, *SIDE_WORDS[0], *SIDE_WORDS[1])


def _readings(
    parser: Parser, at: int, stop: int, options: Sequence[Option[T]], takes_all: bool = False
) -> Iterator[Reading[T]]:
    """Yield the readings of a name, except those that take its number for something else."""
    if parser.tokens[at].text.isdigit():
        options = _without_hidden_copies(parser.context.table, parser.tokens[at].text, options)
    named = Named("", lambda context, got: options, NOBODY, _or_all if takes_all else ambiguous)
    for reading in named.read(parser, at, stop, Args()):
        if not _claims_number(parser, at, reading.end, stop):
            yield reading
    # `wolf 3` and `wolf3` get the same answer when that wolf is gone.
    for end in range(at + 1, min(at + 6, stop) + 1):
        typed = parser.raw(at, end)
        gone = typed[-1:].isdigit() and _former_name(parser.context.table, typed)
        if gone and not find(typed, options)[0]:
            parser.fail(end, CERTAIN, partial(_, N_("There is no {name} any more."), name=gone))


def _or_all(typed: str, found: Sequence[Option[object]]) -> str:
    """Return the message about an unclear name, with the way to name all copies of a foe."""
    stems = {numbered(option.names[0])[0] for option in found}
    advice = _("For all of them, write all {name}.", name=stems.pop()) if len(stems) == 1 else ""
    return f"{ambiguous(typed, found)} {advice}".strip()


def _without_hidden_copies(
    table: Table, number: str, options: Sequence[Option[T]]
) -> list[Option[T]]:
    """Leave hidden foes out where only a number was typed, since an amount is likelier."""
    hidden = {who.name for who in table.characters.values() if who.hidden}
    return [o for o in options if o.names[0] not in hidden or o.names[0].startswith(number)]


def _claims_number(parser: Parser, at: int, end: int, stop: int) -> bool:
    if end >= stop or not parser.tokens[end].text.isdigit() or parser.tokens[end - 1].quoted:
        return False
    return _former_name(parser.context.table, parser.raw(at, end + 1)) is not None


def _former_name(table: Table, typed: str) -> str | None:
    start, number = numbered(typed)
    for stem, kind in RosterState.of(table).kinds.items():
        if number in kind.numbers and fit(start, stem) is not None:
            return f"{stem} {number}"
    return None


class Who(Param[Character]):
    """One character."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[Character]]:
        return [Option((who.name,), who) for who in context.table.characters.values()]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[Character]]:
        options, word = self.options(parser.context, got), parser.tokens[at]
        groups = [Option((name,), name) for name in RosterState.of(parser.context.table).groups]
        means_several = word.is_word(*_SEVERAL) or find(word.text, groups)[0]
        if means_several and not find(word.text, options)[0]:
            raise Refused(_("Name one character here, not several."))
        return _readings(parser, at, stop, options)


def _crowd_options(table: Table) -> list[Option[list[Character]]]:
    return [Option((who.name,), [who]) for who in table.characters.values()] + [
        Option((name,), [table[who] for who in members])
        for name, members in RosterState.of(table).groups.items()
    ]


@lru_cache(maxsize=1)
def _by_spelling(parser: Parser) -> dict[str, list[Character]]:
    return {spellings(o.names[0])[0]: o.value for o in _crowd_options(parser.context.table)}


def _spelled_out(parser: Parser, at: int, end: int) -> list[Character] | None:
    """Return whom exactly these words name. This spares a long list a search for each name."""
    words, known = parser.tokens[at:end], _by_spelling(parser)
    if not 0 < len(words) < 8 or words[0].is_word(*_SEVERAL) or any(word.mark for word in words):
        return None
    # Quotes end a name: after them, a number is no part of it.
    if len(words) > 1 and any(word.quoted for word in words):
        return None
    *starts, whole = (
        known.get(spellings(" ".join(word.text for word in words[:n]))[0])
        for n in range(1, len(words) + 1)
    )
    # A start that is a name too may be followed by a trait, unless all that follows is a number.
    if words[-1].text.isdigit():
        starts = starts[:-1]
    return None if any(starts) else whole


class Whos(Param[list[Character]]):
    """A name, a group, a side, `all wolf`, or these with commas or `and` between."""

    def __init__(
        self,
        label: str,
        commas: bool = True,
        narrowed: Callable[[Sequence[Character]], list[Character]] = list,
    ) -> None:
        """Make the parameter. `narrowed` picks those for whom a side or a group stands."""
        super().__init__(label)
        self.commas, self.narrowed = commas, narrowed

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[list[Character]]]:
        return _crowd_options(context.table)

    def read(
        self, parser: Parser, at: int, stop: int, got: Args
    ) -> Iterator[Reading[list[Character]]]:
        earlier: dict[int, Character] = {}
        while True:
            comma = parser.next_of(at, stop, ",")
            goes_on = self.commas and comma < stop
            named = _spelled_out(parser, at, comma)
            readings = [Reading(named, comma)] if named else list(_one(parser, at, stop))
            for whos, end, _label, shortened in [] if named and goes_on else readings:
                everyone = list((earlier | {w.id: w for w in self.narrowed(whos)}).values())
                yield Reading(everyone, end, listing([who.name for who in everyone]), shortened)
            whole = _before_next_name(parser, readings, stop) if self.commas else None
            if whole is None:
                return
            earlier |= {who.id: who for who in self.narrowed(whole.value)}
            at = whole.end + 1
            if at + 1 < stop and parser.tokens[at].is_word(*AND):
                at += 1
            parser.attempts.append(Attempt(at, [self], got, ""))
            parser.miss(at, self)
            if at == stop:
                return


def _before_next_name(
    parser: Parser, readings: Sequence[Reading[T]], stop: int
) -> Reading[T] | None:
    """Return the reading after which the list goes on. A name with `and` in it is no list."""
    names = [r for r in readings if not parser.tokens[r.end - 1].is_word(*AND)] or readings
    longest = max(names, key=lambda reading: (reading.end, -reading.shortened), default=None)
    goes_on = longest and longest.end < stop and parser.tokens[longest.end].is_word(",", *AND)
    return longest if goes_on else None


def _one(parser: Parser, at: int, stop: int) -> Iterator[Reading[list[Character]]]:
    table: Table = parser.context.table
    word, options, crowd = parser.tokens[at], _crowd_options(table), None
    if word.is_word(*ALL):
        yield from _all_of(parser, at + 1, stop)
        crowd = list(table.characters.values())
    for side, words in zip(SIDES, SIDE_WORDS, strict=True):
        if word.is_word(*words) and not find(word.text, options)[1]:
            crowd = table.side(side)
    if crowd == []:
        raise Refused(_("{name} stands for nobody yet.", name=cited(word.text)))
    if crowd:
        # After `all`, a word that starts a name is that name, never a counter or a trait.
        following = parser.tokens[at + 1].text if word.is_word(*ALL) and at + 1 < stop else "0"
        if following.isdigit() or not find(following, options)[0]:
            yield Reading(crowd, at + 1)
    for reading in _readings(parser, at, stop, options, takes_all=True):
        if not (crowd and reading.end == at + 1 and reading.shortened):
            yield reading


def _all_of(parser: Parser, at: int, stop: int) -> Iterator[Reading[list[Character]]]:
    table: Table = parser.context.table
    copies: dict[str, list[Character]] = {}
    for character in table.characters.values():
        copies.setdefault(numbered(character.name)[0], []).append(character)
    options = [Option((stem,), members) for stem, members in copies.items()]
    sides = zip(SIDES, SIDE_WORDS, strict=True)
    crowds = [Option(keyword(*words).names, table.side(side)) for side, words in sides]
    for end in range(at + 1, stop + 1):
        typed = " ".join(token.text for token in parser.tokens[at:end])
        named = [c for c in crowds if c.value and any(fit(typed, n) == EXACT for n in c.names)]
        found, exact = find(typed, [*options, *named])
        if not found or parser.tokens[end - 1].mark:
            if end == at + 1 and not typed.isdigit():
                parser.fail(at, UNKNOWN, partial(unknown, NOBODY, typed, options))
            return
        if len(found) == 1:
            yield Reading(found[0].value, end, "", 0 if exact else end - at)
        else:
            parser.fail(end - 1, CERTAIN, partial(ambiguous, typed, found))


WHO = Who(N_("WHO"))
WHOS = Whos(N_("WHO"))


class Characters(Args):
    whos = WHOS


def trait_names(label: str, whose: Callable[[Args], Iterable[Character]]) -> Named[str]:
    """Make a parameter that reads the name of a trait that any of some characters has."""
    return Named(
        label, lambda context, got: context.game.sheet.trait_options(whose(got)), NOT_ON_SHEET
    )


def trait_id(context: CommandContext, who: Character, name: str | None) -> int | None:
    """Return the id of the trait of this name, or None if the sheet has none to roll."""
    trait = context.game.sheet.rolled_trait(who, name) if name else None
    return trait.id if trait else None


def on_stage(crowd: Sequence[Character]) -> list[Character]:
    """Return those of a side or a group who roll when it is named."""
    standing = [who for who in crowd if who.standing]
    return [who for who in standing if not who.hidden] or standing or list(crowd)


def must_be_present(character: Character) -> None:
    if character.absent:
        raise Refused(_("{name} is absent. Bring them back with present.", name=character.name))


def must_stand(character: Character) -> None:
    if character.out:
        raise Refused(_("{name} is out and does not roll.", name=character.name))
    must_be_present(character)
