"""The chance of each outcome of a game file's roll, and of each amount of its damage."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import product

from pasch_rules.core.character import Character
from pasch_rules.dice.chart import estimated, exactness, roll_odds
from pasch_rules.dice.formula import Bound, Formula
from pasch_rules.dice.odds import Falls, Spread, falls_of, fraction, spread_of
from pasch_rules.dice.tree import Chain, Fall, Tree, terms
from pasch_rules.display.elements import Answer, Bar, Element, Json
from pasch_rules.gamefiles.mechanic.damage import damage_formula, kinds_of, victim_of
from pasch_rules.gamefiles.mechanic.formulas import Conditions, RollFormulas, first_holding
from pasch_rules.gamefiles.resistances import apply_resistances
from pasch_rules.gamefiles.schema import RollRule
from pasch_rules.language import _
from pasch_rules.refusal import Refused
from pasch_rules.text import decimal, dotted, percent

DamageChances = Mapping[int, float]


def _by_outcome(falls: Falls, conditions: Conditions) -> Counter[int | None]:
    return falls.grouped(lambda fall: first_holding(conditions, fall))


@lru_cache(maxsize=256)
def _outcome_ways(tree: Tree, conditions: Conditions) -> tuple[Falls, Counter[int | None]]:
    falls = falls_of(tree, filter(None, conditions))
    return falls, _by_outcome(falls, conditions)


def _success(rule: RollRule, falls: Falls, ways: Counter[int | None]) -> float:
    successes = (ways[place] for place, outcome in enumerate(rule.outcomes) if outcome.verdict)
    return fraction(sum(successes), falls.size, falls.samples)


def success_chance(formulas: RollFormulas) -> float | None:
    """Return the chance of a success, or None if no outcome can be named."""
    if not formulas.rule.outcomes or formulas.lacks_difficulty:
        return None
    return _success(formulas.rule, *_outcome_ways(formulas.dice.tree, formulas.conditions))


def readers_of(formulas: RollFormulas) -> list[Bound]:
    """Return the formulas that the outcome and the damage depend on."""
    has_damage = formulas.has_victim and not formulas.lacks_difficulty
    damage = formulas.rule.damage_formulas() if has_damage else []
    return [*filter(None, formulas.conditions), *map(formulas.bind, damage)]


def _trees_by_kind(formulas: RollFormulas, formula: Formula, fall: Fall) -> dict[str, Tree]:
    """Return the dice of each kind of this damage. What belongs to no kind counts for the first."""
    given = {"hazard": formulas.result.hazard.dice} if formulas.result.hazard else {}
    kinds = kinds_of(formulas, formula)
    if len(kinds) == 1:
        return {kinds[0]: formulas.bind(formula, None, **given).tree(fall)}
    trees, unarmed = {}, formulas.bind(formula, [], **given).tree(fall)
    for kind in kinds:
        weapon = [part for part in formulas.weapon if part[1] == kind]
        tree = formulas.bind(formula, weapon, **given).tree(fall)
        repeats_a_number = kind != kinds[0] and unarmed and not terms(unarmed)
        trees[kind] = Chain((tree, unarmed), ("-",)) if repeats_a_number else tree
    return trees


def _amounts(
    trees: Mapping[str, Tree], taken: Callable[[str, int], int], effort: float
) -> DamageChances:
    """Return the chance of each amount that these dice do after resistances."""
    chances: DamageChances = {0: 1.0}
    for kind, tree in trees.items():
        spread, further = spread_of(tree, effort), defaultdict[int, float](float)
        size = spread.size
        own = [(taken(kind, n) if n > 0 else n, ways / size) for n, ways in spread.ways.items()]
        for (so_far, chance), (points, share) in product(chances.items(), own):
            further[so_far + points] += chance * share
        chances = further
    return chances


def damage_chances(formulas: RollFormulas, falls: Falls, effort: float = 1.0) -> DamageChances:
    """Return the chance of each amount of damage that the roll does. No damage is 0."""
    cases = Counter[tuple[int, tuple[tuple[str, Tree], ...]]]()
    victims: dict[int, Character] = {}
    for fall, ways in falls.ways.items():
        place = first_holding(formulas.conditions, fall)
        formula = damage_formula(formulas, None if place is None else formulas.rule.outcomes[place])
        if formula and (victim := victim_of(formulas, formula)):
            victims[victim.id] = victim
            cases[victim.id, tuple(_trees_by_kind(formulas, formula, fall).items())] += ways
    chances = defaultdict[int, float](float, {0: 1 - cases.total() / falls.size})
    for (who, trees), ways in cases.items():
        taken = partial(apply_resistances, formulas.description.sheet, victims[who])
        for points, chance in _amounts(dict(trees), taken, effort / len(cases)).items():
            chances[max(points, 0)] += chance * ways / falls.size
    return chances


def odds_among(title: str, formulas: RollFormulas, falls: Falls, effort: float = 1) -> Answer:
    """Return the chance of each outcome among these falls, and the mean damage."""
    rule, ways = formulas.rule, _by_outcome(falls, formulas.conditions)
    named = Counter[str]()
    for place, outcome in enumerate(rule.outcomes):
        named[outcome.name] += ways[place]
    chances = {name: fraction(n, falls.size, falls.samples) for name, n in named.items()}
    success = _success(rule, falls, ways) if rule.outcomes else None
    data: Json = {"outcomes": {str(name): p for name, p in chances.items()}, "success": success}
    shares = [f"{_(name)} {percent(chance)}" for name, chance in chances.items() if chance]
    if formulas.target and success is not None:
        shares = [_("{chance} to hit", chance=percent(success))] if success < 1 else []
    notes = [estimated(falls.samples)]
    if rule.damage_formulas() and formulas.has_victim:
        amounts = damage_chances(formulas, falls, effort)
        data["damage"] = sum(points * chance for points, chance in amounts.items())
        notes.insert(0, _("mean damage {n}", n=decimal(data["damage"])))
    page: list[Element] = [Bar(_(name), p, percent(p)) for name, p in chances.items()]
    page += filter(None, notes)
    return Answer(title, page, data | exactness(falls.samples), dotted(*shares, *notes))


def has_outcome_odds(formulas: RollFormulas) -> bool:
    """Return whether there is more to give the odds of than the total."""
    has_damage = formulas.rule.damage and formulas.has_victim
    return bool(formulas.rule.outcomes or has_damage) and not formulas.lacks_difficulty


def odds_of(title: str, formulas: RollFormulas, effort: float = 1.0) -> Answer:
    """Return the odds of the outcomes, or the chart of the totals where none can be named."""
    if has_outcome_odds(formulas):
        falls = falls_of(formulas.dice.tree, readers_of(formulas), effort)
        return odds_among(title, formulas, falls, effort)
    chart = roll_odds(formulas.dice, effort)
    return chart._replace(title=title, data=chart.data | {"outcomes": {}, "success": None})


def shadowed_outcomes(samples: Sequence[RollFormulas], effort: float) -> list[int]:
    """Return the places of the outcomes whose condition can hold, but only after an earlier one."""
    holding, first = set[int](), set[int]()
    for formulas in (each for each in samples if len(each.rule.outcomes) > 1):
        with suppress(Refused):
            conditions = formulas.conditions
            for fall in falls_of(formulas.dice.tree, filter(None, conditions), effort).ways:
                places = [n for n, when in enumerate(conditions) if when and when.number(fall)]
                holding.update(places)
                first.update(places[:1])
    return sorted(holding - first)


@lru_cache(maxsize=256)
def _scores(tree: Tree, score: Bound) -> Spread:
    falls = falls_of(tree, [score])
    return Spread(dict(sorted(falls.grouped(score.number).items())), falls.samples)


def score_spread(formulas: RollFormulas) -> Spread:
    """Return the distribution of what a contest compares."""
    return _scores(formulas.dice.tree, formulas.bind(formulas.rule.scoring))
