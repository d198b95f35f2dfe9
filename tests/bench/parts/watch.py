"""How soon an entry reaches the players' view."""

import time
from random import Random

from pasch_sessions import Session
from tests.bench.evening import evening
from tests.bench.measure import copy, report
from tests.bench.probe import Probe, shows
from tests.support import PASCH


def run():
    session, source, times = Session.open(copy(evening(5000).path)), Random(0), []
    with Probe([PASCH, "watch", session.file.path], shows("the end")) as probe:
        for number in range(20):
            time.sleep(source.uniform(0, 0.1))
            began = time.perf_counter()
            session.execute(f"tell news {number}.")
            times.append(probe.until(shows(f"news {number}."), began)[0])
    report("slowest of 20 entries to reach watch, 5000 entries", max(times), "ms", 500)
