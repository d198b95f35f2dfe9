"""`kill -9` in the middle of a stream of commands. The variable KILLS says how often."""

import os
from random import Random

from pasch_sessions.library import home
from tests.bench.measure import report
from tests.terminal.killing import kill_once


def run():
    count = int(os.environ.get("KILLS", "100"))
    source, results = Random(0), []
    for number in range(count):
        results.append(kill_once(home() / f"killed {number // 50}.json", number, source))
    answered, lost = map(sum, zip(*results, strict=True))
    report(f"lost of {answered} answered entries in {count} kills", lost, "entries", 0)
