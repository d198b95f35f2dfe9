"""The events that log the rolls of every game: a check, the sum of a group's, and an exchange."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Generic, Self

from msgspec import Meta

from pasch_rules.core.event import Event, EventContext, Tally
from pasch_rules.core.table import Table
from pasch_rules.display.elements import Json, Row, verdict
from pasch_rules.features.last_roll import Roll
from pasch_rules.frozen import Amount, Count, Frozen
from pasch_rules.language import _, ngettext
from pasch_rules.refusal import Refused
from pasch_rules.rolls.attack import with_last_weapon
from pasch_rules.rolls.contests.scores import (
    best_by_side,
    chances_of,
    lead,
    lead_text,
    score_report,
    with_exchange,
)
from pasch_rules.rolls.mechanic import Mechanic, R, RollPlan, mechanics_of
from pasch_rules.rolls.result import Result, Thrown


def with_reason(text: str, reason: str) -> str:
    return _("{what} for {reason}", what=text, reason=reason) if reason else text


def dice_tallies(thrown: Iterable[Thrown]) -> list[Tally]:
    return [Tally(None, die=die, faces=faces) for die, faces in thrown]


def _mechanic(context: EventContext, result: Result) -> Mechanic[Any]:
    return mechanics_of(context.game)[result.roll]


class ReasonedRoll(Roll, frozen=True, kw_only=True):
    """A roll that can say what it was made for."""

    text_field: ClassVar[str] = "reason"

    reason: str = ""

    def reason_rows(self) -> list[Row]:
        """Return the reason as a row of its own, since a roll's columns would cut it short."""
        return [Row(_("for {reason}", reason=self.reason), tone="dim")] if self.reason else []


class Checked(ReasonedRoll, Generic[R], frozen=True, tag="result"):
    """One character's check, attack or save."""

    result: R

    def apply(self, table: Table) -> Table:
        table = with_last_weapon(super().apply(table), self.result, self.secret)
        return self.result.apply_all(table, [self.result], self.secret)

    def about(self) -> Sequence[int]:
        return self.result.concerned

    def report(self, table: Table) -> Json:
        return self.result.report(table)

    def tell(self, context: EventContext) -> Iterable[Row]:
        mechanic = _mechanic(context, self.result)
        further = mechanic.further_rows(context, self.result)
        return [mechanic.row(context, self.result), *self.reason_rows(), *further]

    def recap(self, context: EventContext) -> Iterable[str]:
        if not (mechanic := _mechanic(context, self.result)).is_minor:
            row = mechanic.recap(context, self.result)
            yield row._replace(text=with_reason(row.text, self.reason)).without_dice()

    def working(self, context: EventContext) -> Iterable[str]:
        return _mechanic(context, self.result).working(context, self.result)

    def tally(self, context: EventContext) -> Iterable[Tally]:
        result, chance = self.result, None
        if not result.is_rolled:
            return []
        # The sheet may have been mended, so that the dice cannot be worked out any more.
        with suppress(Refused):
            chance = _mechanic(context, result).chance(context.before, result)
        success = bool(result.success) and chance is not None
        tally = Tally(result.who, 1, success, chance, dealt=dealt_by(result))
        return [tally, *dice_tallies(result.thrown())]

    def continues(self, context: EventContext, mended: Table) -> bool:
        return _mechanic(context, self.result).continues(context, mended, self.reason)


def dealt_by(result: Result) -> int:
    """Return the damage that a roll did to someone else."""
    return result.damage.points if result.damage and result.damage.who != result.who else 0


class GroupResult(Frozen, frozen=True):
    """One character's part of a group check, with the name that they had then."""

    who: int
    name: str
    total: Amount
    success: bool | None = None
    faces: tuple[Amount, ...] = ()
    # For a game whose rolls end in more than success or failure, or do damage.
    outcome: str = ""
    damage: Count | None = None

    @classmethod
    def of(cls, table: Table, result: Result) -> Self:
        name, faces = table[result.who].name, tuple(result.faces)
        damage = result.report(table).get("damage")
        return cls(
            result.who, name, result.total, result.success, faces, result.outcome or "", damage
        )

    def report(self) -> Json:
        report: Json = {"faces": list(self.faces), "total": self.total, "success": self.success}
        if self.outcome:
            report["outcome"] = self.outcome
        if self.damage is not None:
            report["damage"] = self.damage
        return report


class GroupChecked(ReasonedRoll, frozen=True, tag="group_check"):
    """The sum of a check of several. It follows their own events, and holds the reason."""

    results: Annotated[tuple[GroupResult, ...], Meta(min_length=1)]
    roll: str = "check"
    # Whose result counts for all, in a game where one does.
    counts: int | None = None

    def about(self) -> Sequence[int]:
        return [result.who for result in self.results]

    def _counting(self) -> GroupResult | None:
        return next((result for result in self.results if result.who == self.counts), None)

    def report(self, table: Table) -> Json:
        counting = self._counting()
        return (counting.report() if counting else {}) | {
            "faces": [face for result in self.results for face in result.faces],
            "results": {result.name: result.report() for result in self.results},
        }

    def tell(self, context: EventContext) -> Iterable[Row]:
        mechanic = mechanics_of(context.game)[self.roll]
        if not self.reason and (mechanic.is_minor or len(self.results) == 1):
            return []
        row = Row(with_reason(_("Group check"), self.reason))
        if best := self._counting():
            outcome = mechanic.translated(best.outcome)
            said = _("{outcome} for all, by {name}", outcome=outcome or best.total, name=best.name)
            return [row._replace(outcome=said, tone="" if best.success else verdict(False))]
        return [row._replace(outcome=self._summary(context))]

    def _summary(self, context: EventContext) -> str:
        if any(result.success is None for result in self.results):
            top = max(result.total for result in self.results)
            names = context.names(result.who for result in self.results if result.total == top)
            return _("best: {names}", names=names)
        return ngettext(
            "{n} of {all} succeeds",
            "{n} of {all} succeed",
            sum(bool(result.success) for result in self.results),
            all=len(self.results),
        )


def must_oppose(results: Iterable[Result]) -> None:
    """Reject a saved exchange that has fewer than two sides."""
    if len({result.side or 0 for result in results}) < 2:
        raise ValueError("an exchange needs two sides")


class Exchanged(Roll, Generic[R], frozen=True, tag="exchange"):
    """One exchange of a contest: the roll of everyone who is still in it."""

    results: tuple[R, ...]

    def __post_init__(self) -> None:
        must_oppose(self.results)

    def apply(self, table: Table) -> Table:
        table = with_exchange(super().apply(table), self.results, self.secret)
        return self.results[0].apply_all(table, self.results, self.secret)

    def about(self) -> Sequence[int]:
        return [result.who for result in self.results]

    def report(self, table: Table) -> Json:
        faces = [face for result in self.results for face in result.faces]
        own = self.results[0].report_exchange(table, self.results)
        return {"faces": faces} | own | score_report(best_by_side(self.results))

    def tell(self, context: EventContext) -> Iterable[Row]:
        mechanic, best = _mechanic(context, self.results[0]), best_by_side(self.results)
        for result in self.results:
            yield mechanic.row(context, result, lead_text(best, result.score))
            yield from mechanic.further_rows(context, result)

    def working(self, context: EventContext) -> Iterable[str]:
        for result in self.results:
            lines = _mechanic(context, result).working(context, result)
            yield from (f"{context.name(result.who)}: {line}" for line in lines)
        best = best_by_side(self.results).values()
        yield _("Each side's best: {totals}", totals=", ".join(map(str, best)))

    def recap(self, context: EventContext) -> Iterable[str]:
        return ()

    def tally(self, context: EventContext) -> Iterable[Tally]:
        mechanic, best = _mechanic(context, self.results[0]), best_by_side(self.results)
        with suppress(Refused):
            spreads = [(r.side or 0, mechanic.spread(context.before, r)) for r in self.results]
            chances = {side: chances_of(side, spreads).win for side in best}
            winner = lead(best)[0]
            yield from (
                Tally(r.who, 1, r.side == winner, chances[r.side or 0]) for r in self.results
            )
        yield from dice_tallies(thrown for result in self.results for thrown in result.thrown())
        yield from mechanic.exchange_tallies(self.results)


def record(
    table: Table,
    results: tuple[R, ...],
    reason: str = "",
    group: bool = False,
    secret: bool = False,
    counting: R | None = None,
) -> list[Event]:
    """Return the events that log these results. `counting` is the one that counts for a group."""
    if results[0].side is not None:
        return [Exchanged(results, secret=secret)]
    if not group:
        return [Checked(result, reason=reason, secret=secret) for result in results]
    summed_up = GroupChecked(
        tuple(GroupResult.of(table, result) for result in results),
        results[0].roll,
        counting.who if counting else None,
        reason=reason,
        secret=secret,
    )
    return [*(Checked(result, secret=secret) for result in results), summed_up]


def play(mechanic: Mechanic[R], plan: RollPlan[R], real: str | None) -> list[Event]:
    """Throw a plan with these real dice, and return its events."""
    return conclude(mechanic, mechanic.throw_all(plan, real))


def conclude(mechanic: Mechanic[R], plan: RollPlan[R]) -> list[Event]:
    """Return the events of a thrown plan: its costs, its results and what follows from them."""
    counting, secret = mechanic.counting_result(plan.results), plan.context.secret
    recorded = record(plan.table, plan.results, plan.reason, plan.group, secret, counting)
    return [*plan.costs, *mechanic.follow(plan, recorded)]
