"""Odds in words and as a bar chart."""

from itertools import accumulate

from pasch_rules.dice.bounds import bounds
from pasch_rules.dice.odds import Chances, Spread, fraction, margin, spread_of, uncertain
from pasch_rules.dice.tree import Condition, Dice, Term, Tree, summands, terms
from pasch_rules.dice.wording import meaning, warning
from pasch_rules.display.elements import Answer, Bar, Element, Json
from pasch_rules.language import _
from pasch_rules.text import decimal, dotted, percent

_MOST_BARS = 40


def estimated(samples: int) -> str:
    """Return the note that marks odds as an estimate, or nothing for exact ones."""
    if not samples:
        return ""
    return _("estimate ±{margin} %", margin=decimal(100 * margin(samples)))


def exactness(samples: int) -> Json:
    """Return the JSON keys that say how exact odds are."""
    return {"exact": False, "margin": margin(samples)} if samples else {"exact": True}


def check_odds(title: str, chance: float, samples: int = 0) -> Answer:
    brief = dotted(percent(chance), estimated(samples))
    return Answer(title, [], {"success": chance} | exactness(samples), brief)


def exchange_odds(title: str, chances: Chances) -> Answer:
    win, tie, lose, samples = chances
    words = _(
        "win {win} · tie {tie} · lose {lose}",
        win=percent(win),
        tie=percent(tie),
        lose=percent(lose),
    )
    data = {"win": win, "tie": tie, "lose": lose} | exactness(samples)
    return Answer(title, [], data, dotted(words, estimated(samples)))


def roll_odds(dice: Dice, effort: float = 1.0) -> Answer:
    """Return the chart of a roll's totals, with its mean and the chance of its test."""
    spread = spread_of(dice.tree, effort)
    size = spread.size
    lowest, highest = bounds(dice.tree) if spread.samples else (min(spread.ways), max(spread.ways))
    below = accumulate(spread.ways.values(), initial=0)
    at_least = {t: fraction(size - n, size) for t, n in zip(spread.ways, below, strict=False)}
    mean = spread.mean()
    if spread.samples:
        at_least = {t: 1.0 if t == lowest else uncertain(p) for t, p in at_least.items()}
        if _is_symmetric(dice.tree):
            mean = (lowest + highest) / 2
    brief = dotted(
        _("{low} to {high}, mean {mean}", low=lowest, high=highest, mean=decimal(mean)),
        estimated(spread.samples),
    )
    data: Json = {"mean": mean, "at_least": {str(total): p for total, p in at_least.items()}}
    if dice.test:
        data["success"] = _chance(spread, dice.test, range(lowest, highest + 1))
        brief = dotted(percent(data["success"]), brief)
    page: list[Element] = [dotted(meaning(dice), brief), *_bars(spread, at_least)]
    if text := warning(dice.tree):
        page.insert(0, text)
    return Answer(dice.text, page, data | exactness(spread.samples), brief)


def _is_symmetric(tree: Tree) -> bool:
    parts = [part for _sign, part in summands(tree)]
    return all(part.is_plain if isinstance(part, Term) else not terms(part) for part in parts)


def _chance(spread: Spread, test: Condition, possible: range) -> float:
    ways = sum(ways for total, ways in spread.ways.items() if test.holds(total))
    is_open = 0 < len(test.among(possible)) < len(possible)
    return fraction(ways, spread.size, spread.samples if is_open else 0)


def _bars(spread: Spread, at_least: dict[int, float]) -> list[Bar]:
    """Return the bars of a chart, with neighbouring totals joined if there are many."""
    # A long thin tail would squeeze the part that matters into a few bars.
    totals, size = list(spread.ways), spread.size
    if len(totals) > _MOST_BARS:
        totals = [t for t, p in at_least.items() if 0.0005 <= p <= 0.9995 or t == totals[0]]
        totals = totals[1:] if len(totals) > 1 and totals[1] - totals[0] > 1 else totals
    width = (totals[-1] - totals[0]) // _MOST_BARS + 1
    bins: dict[int, list[int]] = {}
    for total in totals:
        bins.setdefault((total - totals[0]) // width, []).append(total)
    bars = []
    for members in bins.values():
        first, last = members[0], members[-1]
        share = fraction(sum(spread.ways[total] for total in members), size, spread.samples)
        figures = _(
            "{share:>5}   at least {first}: {chance}",
            share=percent(share),
            first=first,
            chance=percent(at_least[first]),
        )
        bars.append(Bar(str(first) if first == last else f"{first}..{last}", share, figures))
    return bars
