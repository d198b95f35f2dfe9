"""The exact chance of each outcome."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from pasch_rules.dice.chart import estimated, exactness, roll_odds
from pasch_rules.dice.formulas.formula import counted_faces, settled
from pasch_rules.dice.formulas.odds import Results, results_of
from pasch_rules.dice.odds import Spread, fraction, uncertain
from pasch_rules.dice.tree import Dice
from pasch_rules.display.elements import Answer, Bar, Json
from pasch_rules.frozen import Frozen
from pasch_rules.gamefiles.description import RollRule
from pasch_rules.gamefiles.rolls.attempts import Attempt, Ladder
from pasch_rules.language import _
from pasch_rules.text import dotted, percent


class Rungs(Frozen, frozen=True):
    """The ways to each place among a roll's outcomes. With `samples`, they were rolled."""

    ways: Mapping[int | None, int]
    samples: int = 0

    def chance(self, places: list[int]) -> float:
        chance = fraction(sum(self.ways.get(n, 0) for n in places), sum(self.ways.values()))
        return uncertain(chance) if self.samples else chance

    def success(self, roll: RollRule) -> float:
        return self.chance([n for n, outcome in enumerate(roll.outcomes) if outcome.success])


def rungs_among(ladder: Ladder, results: Results, added: int = 0) -> Rungs:
    ways, faces = Counter[int | None](), ladder.faces()
    for (total, *counts), n in results.ways.items():
        ways[ladder.rung(total + added, dict(zip(faces, counts, strict=True)))] += n
    return Rungs(ways, results.samples)


@lru_cache(maxsize=256)
def rungs_of(dice: Dice, ladder: Ladder) -> Rungs:
    return rungs_among(ladder, results_of(dice, ladder.faces()))


def success_chance(attempt: Attempt) -> float:
    return rungs_of(attempt.dice(), attempt.ladder()).success(attempt.roll)


def outcome_odds(title: str, roll: RollRule, rungs: Rungs) -> Answer:
    names = list(dict.fromkeys(outcome.name for outcome in roll.outcomes))
    chances = {
        name: rungs.chance([n for n, outcome in enumerate(roll.outcomes) if outcome.name == name])
        for name in names
    }
    shares = [f"{_(name)} {percent(chance)}" for name, chance in chances.items() if chance]
    brief = dotted(*shares, estimated(rungs.samples))
    bars = [Bar(_(name), chance, percent(chance)) for name, chance in chances.items()]
    data: Json = {"outcomes": {str(name): chance for name, chance in chances.items()}}
    data |= {"success": rungs.success(roll)} | exactness(rungs.samples)
    return Answer(title, [*bars, *filter(None, [estimated(rungs.samples)])], data, brief)


def attempt_odds(title: str, attempt: Attempt) -> Answer:
    """Where no outcome can be named, the chart of the totals."""
    dice = attempt.dice()
    if attempt.roll.outcomes and not attempt.lacks_difficulty:
        return outcome_odds(title, attempt.roll, rungs_of(dice, attempt.ladder()))
    chart = roll_odds(dice)
    return chart._replace(title=title, data=chart.data | {"outcomes": {}, "success": None})


def score_spread(attempt: Attempt) -> Spread:
    score = attempt.tree(attempt.roll.score)
    faces = tuple(sorted(counted_faces(score)))
    results, ways = results_of(attempt.dice(), faces), Counter[int]()
    for (total, *counts), n in results.ways.items():
        ways[settled(score, total, dict(zip(faces, counts, strict=True)))] += n
    return Spread(dict(sorted(ways.items())), results.samples)
