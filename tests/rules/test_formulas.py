from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pasch_rules import Refused
from pasch_rules.dice.bounds import must_be_within_limits
from pasch_rules.dice.formulas.formula import Formula
from pasch_rules.dice.formulas.odds import face_counts, results_of
from pasch_rules.dice.notation import read_roll
from pasch_rules.dice.odds import spread_of
from pasch_rules.dice.rolling import rolled
from pasch_rules.dice.tree import Dice, faces_of, terms, value

NAMES = {"rank": 3, "mod": -1, "Might": 8, "Spot Hidden": 45, "Spot_Hidden": 45, "none": 0}


def tree(text):
    return Formula.read(text).tree(NAMES.__getitem__)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2 + rank * Might", 26),
        ("(2 + rank) * -mod", 5),
        ("mod / 2", -1),
        ('"Spot Hidden" / 2 + Spot_Hidden / 5', 31),
        ("3 + (rank >= 1) + 2 * (rank > 3)", 4),
        ("rank + 1 == 4", 1),
        ("rank = 3 and mod != 0", 1),
        ("rank ≥ 4 or none", 0),
        ("1 or none and none", 1),
        ("max(0, mod) + MIN(Might, rank, 5)  # why not", 3),
        ("(none)d6 + 1d(none) + (mod)d6kh1", 0),
    ],
)
def test_numbers(text, number):
    assert value(tree(text)) == number


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("(rank + mod)d6kh1", "2d6kh1"),
        ("rank d6", "3d6"),
        ("(rank)W6 + mod", "3d6 + -1"),
        ("1d(Might)", "1d8"),
        ("d(Might)!", "d8!"),
        ("(rank)d(Might)kh(rank + mod)", "3d8kh2"),
        ("(rank)d10kh5", "3d10kh3"),
        ("(rank)d6>=5", "3d6>=5"),
        ("(rank + mod + mod)d6>=5 + 1", "1d6cs>=5 + 1"),
        ("(rank)d6>=6 + 2d6>=6", "3d6>=6 + 2d6>=6"),
        ("(rank)d10cs>=Might", "3d10cs>=8"),
        ("(rank)d10!cs>=(Might - 1)", "3d10!cs>=7"),
        ("(rank)d(Might)>=7", "3d8>=7"),
        ("4dF + rank", "4dF + 3"),
        ("d66", "d66"),
    ],
)
def test_names_in_dice_give_the_tree_of_the_plain_roll(text, plain):
    assert tree(text) == read_roll(plain)[0].tree


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        ("2d6 +", "ends too early"),
        ("(2d6 + 1", "not closed"),
        ("2d6 rank", "does not belong"),
        ("Spot Hidden", "quotes"),
        ("rankd6", "(rank)d6"),
        ("1drank", "1d(rank)"),
        ("mx(1, 2)", "max"),
        ("max(1)", "two numbers"),
        ("7 <= rank <= 9", "and"),
        ("(1d4)d6", "before any die"),
        ("(rank)d10>=Might", "(rank)d10cs>=Might"),
        ("2d6>4", "(2d6)>4"),
        ("2d6kh3", "keep"),
        ("1.5", "does not belong"),
        ("__import__('os').system('true')", "no function"),
        ("rank ** 99", "does not belong"),
        ("(" * 30 + "1" + ")" * 30, "nest"),
        ("1+" * 600 + "1", "characters"),
    ],
)
def test_a_broken_formula_names_its_mend(text, said):
    with pytest.raises(Refused) as refusal:
        Formula.read(text)
    assert said in str(refusal.value)


PIECES = (
    "rank Might none d d6 2d6 dF kh kh1 cs ro ! ( ( ) ) + - * / , 0 1 7 >= == < and or max( count("
)


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=10).map("".join))
def test_any_text_is_refused_or_rolls(text):
    try:
        dice = Dice(text, Formula.read(text).tree(lambda name: NAMES.get(name, 2)))
        must_be_within_limits(dice)
    except Refused:
        return
    assert isinstance(value(dice.tree, lambda term: term.kept(term.number)), int)


@pytest.mark.parametrize(
    "text", ["3d6kh2 + 1", "4d4kl1", "4d4dl1cs>=3", "3d6>=5", "max(1d8, 2d4) * 2", "d66", "3dF"]
)
def test_totals_with_counts_agree_with_trying_every_fall(text):
    dice, ways = Dice(text, tree(text)), Counter()
    for fall in product(*(faces_of(t.sides) for t in terms(dice.tree) for _die in range(t.number))):
        left = iter(fall)
        thrown = rolled(dice.tree, lambda n, sides, left=left: [next(left) for _die in range(n)])
        ways[value(thrown), face_counts(thrown)[1], face_counts(thrown)[4]] += 1
    assert results_of(dice, (1, 4)) == (ways, 0)


@pytest.mark.parametrize("text", ["2d6!", "3d6ro1kh2", "2d4rr1!", "3d6!cs>=5", "2d6ro<=2"])
def test_totals_with_counts_agree_with_icepool(text):
    dice, totals = Dice(text, tree(text)), Counter()
    results, spread = results_of(dice, (1,)), spread_of(dice)
    for (total, _ones), n in results.ways.items():
        totals[total] += n
    assert not results.samples
    assert {t: n * spread.size for t, n in totals.items()} == {
        t: n * totals.total() for t, n in spread.ways.items()
    }
