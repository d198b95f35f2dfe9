"""The check: trait and four dice against a difficulty."""

from collections.abc import Iterable, Iterator, Sequence

from pasch_rules import limits
from pasch_rules.core.command import command
from pasch_rules.core.event import EventContext, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.chart import check_odds
from pasch_rules.display.elements import Answer, Json, Row, verdict
from pasch_rules.features.rolls.last_roll import Roll
from pasch_rules.features.roster.who import WHO, must_stand, trait_of
from pasch_rules.frozen import Amount, Rank
from pasch_rules.games.fudge.dice import DIE, Faces, four_dice, shown, totals
from pasch_rules.games.fudge.sheet import DIFFICULTIES
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import FACES, in_range
from pasch_rules.parsing.parser import UNKNOWN, Args, Param, Parser, Reading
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


class Difficulty(Param[int]):
    """A number, or its word in full: a start of one could be meant for a trait."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[int]]:
        return [Option((spoken(words[0], words[-1]),), n) for n, words in DIFFICULTIES.items()]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[int]]:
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


class Check(Args):
    who = WHO
    trait = trait_of(N_("TRAIT")).or_else(None)
    difficulty = Difficulty(N_("DIFFICULTY"))
    real = FACES


def _preview(context: CommandContext, args: Check) -> str:
    rank, difficulty = args.who.rank(args.trait), args.difficulty
    label = context.game.trait_label(args.who, args.trait, rank)
    needs = (
        _("no roll needed") if rank > difficulty else _("needs {n}", n=signed(difficulty - rank))
    )
    return dotted(args.who.name, _("{rolled} against {n}", rolled=label, n=difficulty), needs)


def _odds(context: CommandContext, args: Check) -> Answer:
    must_stand(args.who)
    return check_odds(_preview(context, args), chance(args.who.rank(args.trait), args.difficulty))


@command(
    "check probe c p",
    Check,
    summary=N_("Roll a trait against a difficulty. A trait above it succeeds without a roll"),
    examples=[N_("check leila wits 2"), N_("c le wi very hard = +-00"), N_("check leila 1 = +1")],
    house=N_("A lowered trait rolls lowered."),
    waits=True,
    secret=True,
    preview=_preview,
    odds=_odds,
    ladder=("+0", "+1", "+2", "+3"),
)
def check(context: CommandContext, args: Check) -> list[Checked]:
    who, trait, difficulty, real = args.who, args.trait, args.difficulty, args.real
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
