"""The result of a game file's roll, and each character's latest one, which options may change."""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

from pasch_rules.core.character import Character
from pasch_rules.core.event import Event, EventContext, Tally
from pasch_rules.core.table import State, Table
from pasch_rules.dice.tree import Term, Tree
from pasch_rules.dice.wording import marked_faces
from pasch_rules.display.elements import Json, Row
from pasch_rules.features.last_roll import Roll
from pasch_rules.frozen import Amount, Count, Frozen, replace
from pasch_rules.gamefiles.schema import INITIATIVE
from pasch_rules.language import _
from pasch_rules.rolls.contests.scores import (
    LastExchange,
    best_by_side,
    lead_text,
    score_report,
    with_new_score,
)
from pasch_rules.rolls.events import dealt_by, dice_tallies
from pasch_rules.rolls.mechanic import mechanics_of
from pasch_rules.rolls.result import Result, Thrown, must_be_shallow, thrown_in


class Hazard(Frozen, frozen=True):
    """The dice after `or`. They are rolled once, and only the last who saves has their faces."""

    dice: Tree
    total: Count = 0
    kind: str = ""

    def __post_init__(self) -> None:
        must_be_shallow(self.dice)


class FileResult(Result, frozen=True, kw_only=True):
    """One character's roll in a game that is a file."""

    hazard: Hazard | None = None
    # The options that were taken after the roll, and what they have added to the total.
    after: tuple[str, ...] = ()
    added: Amount = 0

    @property
    def takes_half(self) -> bool:
        """Whether the roller takes half of the dice after `or`."""
        if not (self.hazard and self.damage):
            return False
        points = sum(self.damage.by_kind.values())
        return points > 0 and points == self.hazard.total // 2

    def thrown(self) -> list[Thrown]:
        return thrown_in(self.hazard.dice if self.hazard else 0) + super().thrown()

    def report(self, table: Table) -> Json:
        report = super().report(table)
        report |= {"roll": self.roll, "outcome": self.outcome, "difficulty": self.difficulty}
        if self.target:
            report["target"] = self.target.name
        if self.target or self.hazard:
            report["damage"] = self.damage.points if self.damage else 0
        return report

    @classmethod
    def apply_all(cls, table: Table, results: Sequence[Self], secret: bool) -> Table:
        state = LatestRolls.of(table)
        for result in results:
            victim = table[result.damage.who] if result.damage else None
            state = state.with_roll(Latest(result, secret, victim))
        scores = {r.who: r for r in results if r.roll.casefold() == INITIATIVE}
        # The turn order would show a secret initiative of someone whom the players see.
        if scores and not (secret and table.sees(*scores)):
            return table.with_state(state, Initiatives(Initiatives.of(table).results | scores))
        return table.with_state(state)


class Latest(NamedTuple):
    """A roll that options may still change."""

    result: FileResult
    secret: bool
    # Whoever took its damage, as they were before.
    victim: Character | None = None
    # Whether the GM has marked damage since.
    damage_marked: bool = False


class LatestRolls(State, frozen=True):
    """Each character's latest roll. A secret one never hides an open one from their player."""

    open: dict[int, Latest] = {}
    secret: dict[int, Latest] = {}

    def with_roll(self, latest: Latest) -> Self:
        who = latest.result.who
        if latest.secret:
            return replace(self, secret=self.secret | {who: latest})
        others = {other: roll for other, roll in self.secret.items() if other != who}
        return replace(self, open=self.open | {who: latest}, secret=others)

    def of_one(self, who: int, by_player: bool = False) -> Latest | None:
        return self.open.get(who) if by_player else self.secret.get(who) or self.open.get(who)

    def without(self, gone: Collection[int]) -> Self:
        return replace(
            self,
            open={who: latest for who, latest in self.open.items() if who not in gone},
            secret={who: latest for who, latest in self.secret.items() if who not in gone},
        )


class Initiatives(State, frozen=True):
    """The initiatives that have been rolled since the last turn order was set."""

    results: dict[int, FileResult] = {}

    def without(self, gone: Collection[int]) -> Self:
        return type(self)({who: roll for who, roll in self.results.items() if who not in gone})


class RollsClosed(Event, frozen=True, tag="close_rolls"):
    """Play has moved on, so that earlier rolls can no longer be changed or used."""

    topic: ClassVar[str] = "table"
    # A new chapter or scene closes all, marked damage some options, and an order the initiatives.
    by: Literal["scene", "damage", "order"]

    def apply(self, table: Table) -> Table:
        if self.by == "scene":
            return table.with_state(LatestRolls(), Initiatives())
        if self.by == "order":
            return table.with_state(Initiatives())
        state = LatestRolls.of(table)
        open_rolls, secret_rolls = (
            {who: latest._replace(damage_marked=True) for who, latest in rolls.items()}
            for rolls in (state.open, state.secret)
        )
        return table.with_state(LatestRolls(open_rolls, secret_rolls))


class Revised(Roll, frozen=True, tag="option"):
    """A roll as it stands after an option, and the dice that the option threw."""

    option: str
    result: FileResult
    dice: tuple[Term, ...] = ()
    # The line of a list that the option named, such as an aspect.
    named: str = ""

    def _earlier(self, table: Table) -> Latest | None:
        return LatestRolls.of(table).of_one(self.result.who, by_player=not self.secret)

    def apply(self, table: Table) -> Table:
        result, earlier = self.result, self._earlier(table)
        table = result.apply_all(super().apply(table), [result], self.secret)
        # A further option starts from the victim as they were before the first damage.
        if earlier and earlier.victim and result.damage and result.damage.who == earlier.victim.id:
            latest = Latest(result, self.secret, earlier.victim)
            table = table.with_state(LatestRolls.of(table).with_roll(latest))
        return table if result.side is None else with_new_score(table, result, self.secret)

    def about(self) -> Sequence[int]:
        return self.result.concerned

    def report(self, table: Table) -> Json:
        best = best_by_side(LastExchange.of(table).scores)
        in_exchange = self.result.side is not None and len(best) > 1
        return self.result.report(table) | (score_report(best) if in_exchange else {})

    def tell(self, context: EventContext) -> Iterable[Row]:
        result, mechanic, lead = self.result, mechanics_of(context.game)[self.result.roll], ""
        if result.side is not None:
            best = best_by_side(LastExchange.of(context.after).scores)
            behind = _("behind by {n}", n=max(best.values()) - result.score)
            lead = lead_text(best, result.score) or behind
        what = mechanic.translated(self.option)
        earlier = self._earlier(context.before)
        if self.dice and earlier and earlier.result.dice == result.dice and result.added:
            what += f" ({' / '.join(map(marked_faces, self.dice))})"
        yield mechanic.row(context, result, lead)._replace(text=what)
        if self.named:
            yield Row(_("with {names}", names=self.named), tone="dim")
        yield from mechanic.further_rows(context, replace(result, hazard=None))

    def working(self, context: EventContext) -> Iterable[str]:
        return mechanics_of(context.game)[self.result.roll].working(context, self.result)

    def recap(self, context: EventContext) -> Iterable[str]:
        is_told = self.result.side is None and self.result.target is None
        return [row.without_dice() for row in self.tell(context) if row.who] if is_told else []

    def tally(self, context: EventContext) -> Iterable[Tally]:
        """Count the faces and the change of the damage. Luck is that of the first throw."""
        earlier = self._earlier(context.before)
        more = dealt_by(self.result) - (dealt_by(earlier.result) if earlier else 0)
        return [Tally(self.result.who, dealt=more), *dice_tallies(thrown_in(*self.dice))]
