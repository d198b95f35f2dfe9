"""The check: trait and four dice against a difficulty."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pasch_rules import limits
from pasch_rules.core.event import EventContext, Roll, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Amount, Character, Rank, Table
from pasch_rules.dice.chart import check_odds
from pasch_rules.display.elements import Answer, Json, Row, verdict
from pasch_rules.features.roster.who import WHO, must_stand, trait_of
from pasch_rules.games.fudge.dice import DIE, Faces, four_dice, shown, totals
from pasch_rules.games.fudge.sheet import DIFFICULTIES
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import FACES, in_range
from pasch_rules.parsing.parser import UNKNOWN, Param, Parser, Reading, Values
from pasch_rules.parsing.record import command
from pasch_rules.text import cited, dotted, signed, whole_number


def chance(rank: int, difficulty: int) -> float:
    return 1.0 if rank > difficulty else totals(rank).at_least(difficulty)


class Checked(Roll, frozen=True, tag="check"):
    who: int
    trait: int | None
    rank: Rank
    difficulty: Rank
    faces: Faces
    total: Amount
    success: bool
    automatic: bool = False

    def about(self) -> Sequence[int]:
        return (self.who,)

    def report(self, table: Table) -> Json:
        keys = ("difficulty", "total", "success", "automatic")
        return {"faces": list(self.faces)} | {key: getattr(self, key) for key in keys}

    def tell(self, context: EventContext) -> Iterable[Row]:
        if self.automatic:
            dice, outcome = _("above {n}", n=self.difficulty), _("success, no roll")
        else:
            rolled = shown(self.faces, self.rank, self.total)
            dice = _("{rolled} against {n}", rolled=rolled, n=self.difficulty)
            outcome = _("success") if self.success else _("failure")
        trait = context.trait(self.who, self.trait, self.rank)
        yield Row(trait, context.name(self.who), dice, outcome, verdict(self.success))

    def working(self, context: EventContext) -> Iterable[str]:
        if self.automatic:
            yield _("A trait above the difficulty succeeds without a roll.")
        else:
            yield _(
                "Trait {rank} and dice {dice} make {total}; {difficulty} was needed.",
                rank=signed(self.rank),
                dice=signed(self.total - self.rank),
                total=self.total,
                difficulty=self.difficulty,
            )

    def tally(self, context: EventContext) -> Iterable[Tally]:
        if not self.automatic:
            yield Tally(
                self.who, 1, self.success, chance(self.rank, self.difficulty), DIE, self.faces
            )


@dataclass(frozen=True)
class Difficulty(Param):
    """A number, or its word in full: a start of one could be meant for a trait."""

    def options(self, context: CommandContext, got: Values) -> Sequence[Option]:
        return [Option((spoken(words[0], words[-1]),), n) for n, words in DIFFICULTIES.items()]

    def read(self, parser: Parser, at: int, stop: int, got: Values) -> Iterator[Reading]:
        for end in range(at + 1, min(at + 2, stop) + 1):
            text = parser.raw(at, end)
            if (number := whole_number(text)) is not None:
                yield Reading(in_range(number, -limits.RANK, limits.RANK), end, text)
                return
            for number, words in DIFFICULTIES.items():
                if is_one_of(text, words):
                    yield Reading(number, end, text)
                    return
        message = N_("{text} is no difficulty: give a number, normal, hard or very hard.")
        if not parser.tokens[at].mark:
            parser.fail(at, UNKNOWN, lambda: _(message, text=cited(parser.tokens[at].text)))


def _preview(
    context: CommandContext, who: Character, trait: int | None, difficulty: int, real: str | None
) -> str:
    rank = who.rank(trait)
    label = context.game.trait_label(who, trait, rank)
    needs = (
        _("no roll needed") if rank > difficulty else _("needs {n}", n=signed(difficulty - rank))
    )
    return dotted(who.name, _("{rolled} against {n}", rolled=label, n=difficulty), needs)


def _odds(
    context: CommandContext, who: Character, trait: int | None, difficulty: int, real: str | None
) -> Answer:
    must_stand(who)
    title = _preview(context, who, trait, difficulty, real)
    return check_odds(title, chance(who.rank(trait), difficulty))


@command(
    "check probe c p",
    WHO,
    trait_of(N_("TRAIT"), optional=True),
    Difficulty("difficulty", N_("DIFFICULTY")),
    FACES,
    summary=N_("Roll a trait against a difficulty. A trait above it succeeds without a roll"),
    examples=[N_("check leila wits 2"), N_("c le wi very hard = +-00"), N_("check leila 1 = +1")],
    house=N_("A lowered trait rolls lowered."),
    waits=True,
    secret=True,
    preview=_preview,
    odds=_odds,
    ladder=("+0", "+1", "+2", "+3"),
)
def check(
    context: CommandContext, who: Character, trait: int | None, difficulty: int, real: str | None
) -> list[Checked]:
    must_stand(who)
    context, rank = context.secretly(who.hidden), who.rank(trait)
    automatic = rank > difficulty
    # Dice that were not needed must still be dice.
    rolled = four_dice(real, context.dice, who.name) if real is not None or not automatic else None
    faces, total = (rolled.faces, rank + rolled.sum) if rolled and not automatic else ((), rank)
    success = total >= difficulty
    return [
        Checked(
            who.id, trait, rank, difficulty, faces, total, success, automatic, secret=context.secret
        )
    ]
