"""A line that names 200 characters, against one that names 20 at the same table."""

from itertools import product
from statistics import median

from pasch_sessions.scripts import run_script
from tests.bench.measure import report, timed
from tests.support import GM

_NAMES = ["".join(letters).title() for letters in product("bdgkl", "aeiou", "mnprstvz")]


def run():
    gm = GM("fudge", "hero Leila: Wits +1", name="crowd")
    run_script(gm.session, "\n".join(f"foe {name}: Wits +1" for name in _NAMES))

    def naming(count):
        line = f"contest leila vs {', '.join(_NAMES[:count])}"
        took = timed(lambda: gm(line), runs=1)
        gm("undo")
        return took

    few, many = (median(naming(count) for _turn in range(5)) for count in (20, 200))
    report(f"a line with 200 names / 20: {many:.0f} / {few:.1f} ms", many / few, "x", 10)
