"""The contest on the table, and who still rolls in it."""

from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from pasch_rules import limits
from pasch_rules.core.table import State, Table
from pasch_rules.features.consequences import ContestCounts
from pasch_rules.frozen import Amount, Frozen, replace
from pasch_rules.language import N_


class Fighter(Frozen, frozen=True):
    """Someone in a contest, with the trait and the bonus that they roll in each exchange."""

    who: int
    side: Annotated[int, Meta(ge=0, lt=limits.CHARACTERS)]
    trait: int | None = None
    bonus: Amount = 0


class Contest(State, frozen=True):
    """Who is in the contest, and how it stands."""

    subject: ClassVar[str] = N_("the contest")
    # In the order named, which is the order of the dice.
    fighters: tuple[Fighter, ...] = ()
    begun: bool = False
    # Exchanges won by each side, with ties under None: all of them, and those the players saw.
    score: dict[int | None, int] = {}
    seen_score: dict[int | None, int] = {}
    # None while it runs, and empty when all went out together.
    winners: tuple[int, ...] | None = None
    # The heroes for whom it has made a story hook.
    hooked: tuple[int, ...] = ()
    # Those in whose `ContestCounts` it is.
    counted: tuple[int, ...] = ()

    def fighter(self, who: int) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.who == who), None)

    def public(self, table: Table) -> Self | None:
        """Return the sides and the score that the players see, if they see two sides."""
        seen = tuple(Fighter(f.who, f.side) for f in self.fighters if table.sees(f.who))
        return type(self)(seen, True, self.seen_score) if len(by_side(seen)) > 1 else None

    def without(self, gone: Collection[int]) -> Self:
        return replace(self, fighters=tuple(f for f in self.fighters if f.who not in gone))


def contest_of(table: Table) -> Contest | None:
    contest = Contest.of(table)
    return contest if contest.begun else None


def running_contest(table: Table) -> Contest:
    """Return the contest for an event that needs one. Raise LookupError if there is none."""
    if (contest := contest_of(table)) is None:
        raise LookupError("no contest is on the table")
    return contest


def counted_for(table: Table, whos: Iterable[int]) -> Table:
    """Count the contest once for each of these, who roll in it or get a story hook from it."""
    contest, fought = running_contest(table), ContestCounts.of(table).fought
    counted = set(contest.counted)
    fresh = {who: fought.get(who, 0) + 1 for who in whos if who not in counted}
    if not fresh:
        return table
    contest = replace(contest, counted=(*contest.counted, *fresh))
    return table.with_state(contest, ContestCounts(fought | fresh))


def rollers(table: Table) -> list[Fighter]:
    """Return those who are still in the contest, in the order named."""
    return [fighter for fighter in Contest.of(table).fighters if table[fighter.who].standing]


def by_side(fighters: Iterable[Fighter]) -> dict[int, list[Fighter]]:
    """Return the fighters of each side, the first side first."""
    sides: dict[int, list[Fighter]] = {}
    for fighter in sorted(fighters, key=lambda fighter: fighter.side):
        sides.setdefault(fighter.side, []).append(fighter)
    return sides


def is_undecided(table: Table) -> bool:
    """Say whether a contest runs in which more than one side still stands."""
    return len({fighter.side for fighter in rollers(table)}) > 1


def is_secret(table: Table) -> bool:
    """Say whether a hidden foe rolls in the contest, which makes its exchanges secret."""
    return not table.sees(*(fighter.who for fighter in rollers(table)))
