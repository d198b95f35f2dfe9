"""A trait and four Fudge dice: against a difficulty in a check, or against others in a contest."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from pasch_rules import limits
from pasch_rules.core.event import EventContext, Tally
from pasch_rules.core.game import CommandContext
from pasch_rules.core.table import Table
from pasch_rules.dice.odds import Spread
from pasch_rules.dice.real_dice import throw_once
from pasch_rules.dice.tree import FUDGE, Dice, show_faces
from pasch_rules.display.elements import Json, Row
from pasch_rules.frozen import Count, replace
from pasch_rules.games.fudge.damage import Debt, Debts, debts
from pasch_rules.games.fudge.forecast import FOUR_DICE, spread_at
from pasch_rules.games.fudge.sheet import (
    DIFFICULTIES,
    MOST_WORDS,
    FudgeSheet,
    rung_of,
    with_ladder_word,
)
from pasch_rules.language import N_, _, spoken
from pasch_rules.parsing.names import Option, is_one_of
from pasch_rules.parsing.params import in_range
from pasch_rules.parsing.parser import UNKNOWN, Args, Param, Parser, Reading
from pasch_rules.refusal import Refused
from pasch_rules.rolls.contests.scores import best_by_side, lead
from pasch_rules.rolls.mechanic import Mechanic, RollPlan, against, judged, unchanged
from pasch_rules.rolls.params import Modifiers, NetModifier, checked_trait
from pasch_rules.rolls.result import Result
from pasch_rules.text import cited, dotted, listing, signed, whole_number

# A reading with this many shortened words loses to one that takes the word for a trait's start.
_UNLIKELY = 3


def _is_plainly_a_difficulty(text: str) -> bool:
    words = [word for words in DIFFICULTIES.values() for word in words]
    return whole_number(text) is not None or is_one_of(text, words)


class _Trait(Param[str | None]):
    """Reads a trait. Beside one called Level 2, `level 2` is against 2 unless more follows."""

    _named = checked_trait("").or_else(None)

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[object]]:
        return self._named.options(context, got)

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[str | None]]:
        for reading in self._named.read(parser, at, stop, got):
            last = parser.tokens[reading.end - 1]
            followed = reading.end < stop and next(_difficulties(parser, reading.end, stop), None)
            if not (last.quoted or followed) and _is_plainly_a_difficulty(last.text):
                reading = reading._replace(shortened=reading.shortened + _UNLIKELY)
            yield reading


def _difficulties(parser: Parser, at: int, stop: int) -> Iterator[Reading[int]]:
    """Yield each way to read a number or a word of the ladder."""
    for end in range(at + 1, min(at + MOST_WORDS, stop) + 1):
        text = parser.raw(at, end)
        if (number := whole_number(text)) is not None:
            yield Reading(number, end, text)
        elif (rung := rung_of(text)) is not None:
            yield Reading(rung, end, text, 0 if _is_plainly_a_difficulty(text) else _UNLIKELY)


class _Difficulty(Param[int]):
    """Reads a number, or a word of the ladder in full: its start could be meant for a trait."""

    def options(self, context: CommandContext, got: Args) -> Sequence[Option[int]]:
        return [Option((spoken(*words),), rung) for rung, words in DIFFICULTIES.items()]

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[int]]:
        message = N_("{text} is no difficulty: give a number, normal, hard or very hard.")
        if reading := next(_difficulties(parser, at, stop), None):
            in_range(reading.value, -limits.RANK, limits.RANK)
            yield reading
        elif not parser.tokens[at].mark:
            parser.fail(at, UNKNOWN, lambda: _(message, text=cited(parser.tokens[at].text)))


DIFFICULTY = _Difficulty(N_("DIFFICULTY")).or_else(None)


class _AfterDifficulty(Modifiers):
    """Reads modifiers only after a difficulty, since the first signed number is that."""

    def read(self, parser: Parser, at: int, stop: int, got: Args) -> Iterator[Reading[NetModifier]]:
        if got[DIFFICULTY] is not None:
            for reading in super().read(parser, at, stop, got):
                yield reading._replace(shortened=_UNLIKELY)


LOWERED_GUESS = N_("A lowered trait rolls lowered, and a modifier counts as part of the trait.")


class FudgeResult(Result, frozen=True, kw_only=True):
    # Whether the trait was above the difficulty, and needed no roll.
    automatic: bool = False
    # The damage from an exchange. If several of one side have it, the GM picks one of them.
    takes: Count = 0

    @property
    def modified_rank(self) -> int:
        return self.rank + self.modifier

    @property
    def is_rolled(self) -> bool:
        return not self.automatic

    def report(self, table: Table) -> Json:
        return super().report(table) | {"difficulty": self.difficulty, "automatic": self.automatic}

    @classmethod
    def apply_all(cls, table: Table, results: Sequence[Self], secret: bool) -> Table:
        return table if results[0].side is None else table.with_state(Debts(_debts(results)))


def _debts(results: Sequence[FudgeResult]) -> tuple[Debt, ...]:
    """Return the damage that an exchange leaves to place, as one debt a side."""
    takers: dict[int | None, list[FudgeResult]] = {}
    for result in results:
        if result.takes:
            takers.setdefault(result.side, []).append(result)
    return tuple(Debt(tuple(r.who for r in side), side[0].takes) for side in takers.values())


class FudgeDice(Mechanic[FudgeResult]):
    """The mechanic of Märchen Fudge."""

    result = FudgeResult
    sheet = FudgeSheet()
    summary = N_("Roll a trait against a difficulty. A trait above it succeeds without a roll")
    examples = (
        N_("check leila wits 2"),
        N_("c le wi very hard = +-00"),
        N_("check leila 1 = +1"),
        N_("check leila charm 2 +1 for the guard"),
        N_("check party wits = hans: +1"),
    )
    house = LOWERED_GUESS
    ask_example = N_("ask leila wits 2")
    trait = _Trait(N_("TRAIT")).or_else(None)
    difficulty = DIFFICULTY
    modifier = _AfterDifficulty().or_else(NetModifier())
    usual_difficulties = tuple(DIFFICULTIES)

    def dice(self, table: Table, result: FudgeResult) -> Dice:
        return Dice("", 0) if _needs_no_roll(result) else FOUR_DICE

    def throw(self, context: CommandContext, result: FudgeResult, real: str | None) -> FudgeResult:
        rank, automatic = result.modified_rank, _needs_no_roll(result)
        # Real dice that are not needed must still be dice.
        if real is not None or not automatic:
            tree, rolled = throw_once(FOUR_DICE, real, context.dice, context.table[result.who].name)
        if automatic:
            return judged(replace(result, automatic=True), rank)
        return judged(replace(result, dice=tree), rank + rolled)

    def throw_all(self, plan: RollPlan[FudgeResult], real: str | None) -> RollPlan[FudgeResult]:
        """Give the best rollers of each side that did not win their gap to the top, at least 1."""
        _must_have_commas(real or "", len(plan.results))
        plan = super().throw_all(plan, real)
        if not plan.is_exchange:
            return plan
        best = best_by_side(plan.results)
        winner, top = lead(best)[0], max(best.values())
        return plan.with_results(
            replace(r, takes=max(top - r.total, 1))
            if r.side != winner and r.total == best[r.side or 0]
            else r
            for r in plan.results
        )

    def spread(self, table: Table, result: FudgeResult) -> Spread:
        return spread_at(result.modified_rank)

    def chance(self, table: Table, result: FudgeResult) -> float | None:
        return 1.0 if _needs_no_roll(result) else super().chance(table, result)

    def label(self, context: EventContext, result: FudgeResult) -> str:
        trait = context.trait(result.who, result.trait, result.rank)
        return trait + signed(result.modifier) if result.modifier else trait

    def shown(self, result: FudgeResult) -> str:
        dice = show_faces(result.faces, FUDGE) or signed(result.total - result.modified_rank)
        return f"{dice:<7}  = {result.total}"

    def difficulty_name(self, difficulty: int) -> str:
        return with_ladder_word(signed(difficulty), difficulty)

    def row(self, context: EventContext, result: FudgeResult, lead: str = "") -> Row:
        row = super().row(context, result)
        if result.automatic:
            return row._replace(
                dice=_("above {n}", n=result.difficulty), outcome=_("success, no roll")
            )
        row = row._replace(
            roomy=against(with_ladder_word(self.shown(result), result.total), result.difficulty)
        )
        if not result.takes:
            return row
        alone = any(debt.among == (result.who,) for debt in debts(context.after))
        takes = _("takes {n}", n=result.takes) if alone else _("may take {n}", n=result.takes)
        return row._replace(outcome=takes, tone="bad")

    def working(self, context: EventContext, result: FudgeResult) -> Iterable[str]:
        rank, total = result.modified_rank, result.total
        if result.modifier:
            yield _("The modifier {n} counts as part of the trait.", n=signed(result.modifier))
        if result.automatic:
            yield _("A trait above the difficulty succeeds without a roll.")
            return
        message = N_("Trait {rank} and dice {dice} make {total}.")
        yield _(message, rank=signed(rank), dice=signed(total - rank), total=total)
        if result.difficulty is not None:
            yield _("{difficulty} was needed.", difficulty=result.difficulty)

    def preview(self, plan: RollPlan[FudgeResult]) -> str:
        table, first = plan.table, plan.results[0]
        subject, rolled = table[first.who].name, self.label(unchanged(plan.context), first)
        if len(plan.results) > 1:
            trained = (table[r.who].trait(r.trait) for r in plan.results)
            subject = next((trait.name for trait in trained if trait), _("untrained"))
            rolled = listing(f"{table[r.who].name} {signed(r.modified_rank)}" for r in plan.results)
        if first.difficulty is None:
            return dotted(subject, rolled, _("no difficulty"))
        gap = first.difficulty - first.modified_rank
        needs = _("no roll needed") if gap < 0 else _("needs {n}", n=signed(gap))
        alone = len(plan.results) == 1
        return dotted(subject, against(rolled, first.difficulty), needs if alone else "")

    def exchange_tallies(self, results: Sequence[FudgeResult]) -> Iterable[Tally]:
        top = max(result.total for result in results)
        for debt in _debts(results):
            dealers = (r.who for r in results if r.total == top and r.who not in debt.among)
            yield Tally(next(dealers, None), dealt=debt.points)


def _must_have_commas(real: str, rollers: int) -> None:
    """Refuse `+1 -2`, two sums that lack their comma. Only four faces can be one roller's."""
    words = real.split()
    run = "".join(words)
    four_faces = len(run) == 4 and set(run) <= set("+-0−–")
    if rollers > 1 and len(words) == rollers and not (four_faces or set(run) & {",", ":"}):
        raise Refused(_("Commas part the rollers: = {dice}", dice=", ".join(words)[:60]))


def _needs_no_roll(result: FudgeResult) -> bool:
    return result.difficulty is not None and result.modified_rank > result.difficulty
