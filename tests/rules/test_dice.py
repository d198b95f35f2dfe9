import pytest


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("4dF+2 = +-0+", 3),
        ("4DF = − – 0 0", -2),
        ("3W6 = 1,2,3", 6),
        ("3w6 = 456", 15),
        ("d% = 00", 100),
        ("2d10 = 0 3", 13),
        ("2d20kh1 = 3 17", 17),
        ("4d6kl3 = 6 1 2 3", 6),
        ("2d6 + 1d4 - 1 Damage = 6 6 4", 15),
        ("5d6>=4 = 12456", 3),
        ("5d6 >= 4 Hits = 1 2 4 5 6", 3),
        ("2d6+1 = total 11", 12),
    ],
)
def test_dice_as_people_type_them(gm, line, total):
    gm(f"roll {line}")
    assert gm.roll["total"] == total


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2d6 = 11", "total 11"),
        ("2d6 = 1 7", "no face"),
        ("2d6 = 1 2 3", "you gave 3"),
        ("2d6 = total 13", "2 to 12"),
        ("5d6>4", ">="),
        ("0d6", "at least one"),
        ("2d6kh3", "keep 1 to 2"),
        ("2d6*2", "not dice"),
        ("six", "not dice"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_cause(gm, line, cause):
    assert cause in gm.refused(f"roll {line}")


def test_a_pool_says_that_it_counts_successes(gm):
    assert gm("roll 3d6>=4 = 456")["log"][0].endswith("3 successes")
