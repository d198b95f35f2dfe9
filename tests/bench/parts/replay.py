"""Seeks in a replay."""

from statistics import median

from tests.bench.evening import SIZES, evening
from tests.bench.measure import report
from tests.bench.probe import Probe, shows
from tests.support import PASCH
from tests.terminal.pty import END, HOME, LEFT, RIGHT


def run():
    slowest = []
    for size in SIZES:
        with Probe([PASCH, "replay", evening(size).path], shows(f"1/{size}")) as probe:
            probe.idle(0.5)
            times = {}
            for turn in range(5):
                middle = size // 2 + 17 * turn
                for name, keys in (("end", END), ("back", LEFT), ("C", "C"), ("home", HOME)):
                    times.setdefault(name, []).append(_seek(probe, keys))
                probe.send(str(middle))
                for name, keys in (("number", "\r"), ("step", RIGHT), ("c", "c")):
                    times.setdefault(name, []).append(_seek(probe, keys))
        slowest.append({name: median(each) for name, each in times.items()})
    report("slowest kind of seek, 5000 entries", max(slowest[1].values()), "ms", 50)
    ratio = max(slowest[1][name] / slowest[0][name] for name in slowest[0])
    report("worst seek at 5000 against the same at 500", ratio, "x", 2)


def _seek(probe, keys):
    timeline = probe.screen.display[-3]
    return probe.send(keys, lambda lines: lines[-3] != timeline)[0]
