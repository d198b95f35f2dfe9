"""Striking entry 10 of 5,000, beside an ordinary Enter at the same table."""

from statistics import median

from pasch_sessions import Session
from pasch_sessions.library import home
from pasch_sessions.scripts import run_script
from tests.bench.evening import SIZES, evening
from tests.bench.measure import copy, report, timed
from tests.bench.probe import opened, prompt_is_empty, shows

# A note changes no table. The others change every one that follows, and all chapters move
# with the charges.
_TENTH = ("note a slip", "give Leila 3", "consequence Leila: a limp")


def _with_tenth(line):
    lines = evening(SIZES[-1]).script.splitlines()
    path = home() / f"{line.split()[0]}.json"
    run_script(Session.create(path, seed=1), "\n".join([*lines[:9], line, *lines[9:]]))
    return path


def _enter(probe, line, drawn, typed_first=True):
    """Typed first, the hint line has seen the line. Else all of it comes with the Enter."""
    if typed_first:
        probe.send(line, shows(f"> {line}"))
        probe.idle(0.2)
    keys = "\r" if typed_first else f"{line}\r"
    return probe.send(keys, lambda lines: prompt_is_empty(lines) and shows(drawn)(lines))[0]


def _striking(probe, typed_first):
    times = []
    for _run in range(7):
        times.append(_enter(probe, "strike 10", "Entry 10 is struck:", typed_first))
        _enter(probe, "undo", "Undone:")
    return median(times)


def run():
    for line in _TENTH:
        path, kind = _with_tenth(line), line.split()[0]
        with opened(copy(path)) as probe:
            probe.idle(1)
            plain = median(_enter(probe, f"roll 4dF again{n}", f"again{n}") for n in range(9))
            for how, typed_first in (("typed", True), ("in one burst", False)):
                took = _striking(probe, typed_first)
                what = f"strike a {kind}, {how}: {took:.1f} / {plain:.1f} ms"
                # The ordinary Enter is typed first too, so only that has a goal.
                report(what, took / plain, "x", 3 if typed_first else None)
        whole = timed(lambda path=path: Session.open(path))
        Session.open(path).execute("strike 10")
        mended = timed(lambda path=path: Session.open(path))
        report(f"opening after that: {mended:.0f} / {whole:.0f} ms", mended / whole, "x")
