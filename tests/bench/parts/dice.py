"""Reading a line of dice, and the odds of dice that explode."""

from pasch_rules.dice.notation import read_roll
from pasch_rules.dice.odds import spread_of
from tests.bench.measure import report, shell, timed
from tests.support import GM


def run():
    gm = GM()
    gm("odds roll 2d6")
    line = "1d20+5 Stealth with advantage + 1d4 bless >= 15"
    report("dice: reading a line", timed(lambda: read_roll(line), 99, read_roll.cache_clear), "ms")
    for dice in ("10d10!", "100d6!"):
        took = timed(lambda dice=dice: gm(f"odds roll {dice}"), before=spread_of.cache_clear)
        report(f"odds roll {dice}, once icepool is loaded", took, "ms", 1000)
    report("pasch odds 10d10!, with the start", timed(lambda: shell("odds", "10d10!")), "ms", 1000)
