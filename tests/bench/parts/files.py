"""Exports, opening, scripts, an import and the list of evenings."""

import gc
import os
import shutil
from pathlib import Path

from pasch_sessions import Session
from pasch_sessions.scripts import run_script
from tests.bench.evening import SIZES, evening
from tests.bench.measure import report, shell, timed
from tests.bench.probe import Probe, shows
from tests.support import PASCH


def run():
    paths, scripts = zip(*map(evening, SIZES), strict=True)
    for kind in ("md", "html", "csv", "roster"):
        took = timed(lambda kind=kind: shell("export", paths[1], "--format", kind), 3)
        report(f"pasch export {kind}, 5000 entries", took, "ms", 2000)

    def play(script):
        Path("script.json").unlink(missing_ok=True)
        run_script(Session.create("script.json", seed=1), script)

    opening = [timed(lambda p=path: Session.open(p), 15, gc.collect) for path in paths]
    running = [timed(lambda s=script: play(s), 3, gc.collect) for script in scripts]
    for what, (small, large) in (("opening", opening), ("a script", running)):
        report(f"{what}, 5000 against 500: {large:.0f} / {small:.1f} ms", large / small, "x", 12)

    rows = "".join(f"Extra{n};Gegner;3;2;2;1;1;1;-1\n" for n in range(500))
    Path("many.csv").write_text(f"Name;Seite;A;B;C;D;E;F;G\n{rows}")
    fresh = Path("import.json")
    took = timed(
        lambda: shell("run", fresh, stdin="import many.csv"), 5, lambda: fresh.unlink(True)
    )
    report("pasch run: import of 500 characters", took, "ms", 1000)

    overview = Path("shelf")
    overview.mkdir()
    for number in range(200):
        shutil.copy(paths[0], overview / f"evening {number}.json")
    env = os.environ | {"PASCH_HOME": str(overview)}
    report("pasch list, 200 evenings of 500", timed(lambda: shell("list", env=env)), "ms", 1000)
    with Probe(["env", f"PASCH_HOME={overview}", PASCH], shows("Continue", "^Q quit")) as probe:
        report("start screen, 200 evenings of 500", probe.start, "ms", 1000)
