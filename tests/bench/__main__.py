"""`make bench`: every figure of docs/performance.md, measured side by side in one run."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from tinydb import TinyDB

from pasch_rules.dice import odds as dice_odds
from pasch_rules.games.fudge import forecast
from pasch_rules.games.wotg import sets
from pasch_sessions import Session
from pasch_sessions.library import home
from tests.bench.evening import CHECK, evening
from tests.bench.screen import Probe, opened, prompt_is_empty, shows, typing
from tests.support import GM, PASCH
from tests.terminal.killing import kill_once
from tests.terminal.oversized import CASES, within_a_gigabyte
from tests.terminal.pty import END, HOME, LEFT, RIGHT

SIZES = (500, 5000)


def timed(work, runs=5, before=lambda: None):
    times = []
    for _run in range(runs):
        before()
        began = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - began))
    return median(times)


def shell(*words, stdin="", status=0, **options):
    done = subprocess.run(
        [PASCH, *map(str, words)], input=stdin, capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stderr


def copy(path):
    return Path(shutil.copy(path, "copy.json"))


def report(what, value, unit, goal=None):
    verdict = "" if goal is None else f"  goal {goal:g}: {'met' if value <= goal else 'MISSED'}"
    print(f"{what:<58}{value:>9.2f} {unit}{verdict}", flush=True)


def against_the_bare_app(paths):
    starts = {path: [] for path in (None, *paths)}
    for _run in range(11):
        for path, times in starts.items():
            with opened(path) as probe:
                times.append(probe.start)
    bare, *ours = (
        {"start": median(times)} | typing(path and copy(path)) for path, times in starts.items()
    )
    for figure, unit, goals in (
        ("start", "ms", (1.25, 1.6)),
        ("enter", "ms", (0.5, 0.75)),
        ("key bytes", "B", (0.1, 0.1)),
        ("enter bytes", "B", (None, None)),
        ("memory", "MB", (1.5, 2.5)),
    ):
        report(f"{figure}, bare app", bare[figure], unit)
        for size, found, goal in zip(SIZES, ours, goals, strict=True):
            what = f"{figure}, {size} entries: {found[figure]:.1f} {unit}"
            report(what, found[figure] / bare[figure], "x", goal)
    report("idle, bare app", bare["idle bytes"], "B/s")
    for size, found in zip(SIZES, ours, strict=True):
        report(f"idle, {size} entries", found["idle bytes"], "B/s", 0)


def saving(path):
    with TinyDB(copy(path)) as stock:
        document = dict(stock.table("log").get(doc_id=9))
        theirs = timed(lambda: stock.table("log").insert(document), 30)
    session = Session.open(copy(path))
    ours = timed(lambda: session.execute("roll 4dF"), 30)
    report("stock TinyDB insert, 5000 entries", theirs, "ms")
    report(f"one save, 5000 entries: {ours:.1f} ms", ours / theirs, "x", 0.25)


def each_game(fudge):
    for game, line in CHECK.items():
        with opened(copy(fudge if game == "fudge" else evening(500, game)[0])) as probe:
            times = []
            for _run in range(15):
                probe.send(line.format("leila"), shows("%"))
                times.append(probe.send("\r", prompt_is_empty)[0])
        report(f"Enter on a {game} check, 500 entries", median(times), "ms")
    with opened(copy(fudge)) as probe:
        probe.send("roll 1000d10", shows("1000d10"))
        probe.send("0", shows("1000d100"))
        keys = [probe.send(key, shows(f"1000d100{key}"))[0] for key in "000"]
        keys += [probe.send("\x15odds roll 200d6\rnote", shows("> note"))[0]]
    report("slowest key while huge odds are worked out", max(keys), "ms")


def odds():
    def forget():
        for cached in (dice_odds.spread_of, sets.scores, forecast.forecast, forecast._exchange):
            cached.cache_clear()

    for game, line in CHECK.items():
        gm = GM.with_samples(game)
        gm("contest leila vs wolf", "odds roll 2d6")
        for asked in (line.format("leila"), "exchange"):
            duel = (game, asked) == ("fudge", "exchange")
            took = timed(lambda gm=gm, asked=asked: gm(f"odds {asked}"), before=forget)
            what = "a duel of two full heroes" if duel else f"{game} {asked.split()[0]}"
            report(f"odds, once icepool is loaded: {what}", took, "ms", 100 if duel else 16)


def seeking(paths):
    slowest = []
    for size, path in zip(SIZES, paths, strict=True):
        with Probe([PASCH, "replay", path], shows(f"1/{size}")) as probe:
            probe.idle(0.5)
            times = {}
            for run in range(9):
                middle = size // 2 + 17 * run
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


def watching(path):
    session, source, times = Session.open(copy(path)), Random(0), []
    with Probe([PASCH, "watch", session.file.path], shows("the end")) as probe:
        for run in range(20):
            time.sleep(source.uniform(0, 0.1))
            began = time.perf_counter()
            session.execute(f"tell news {run}.")
            times.append(probe.until(shows(f"news {run}."), began)[0])
    report("slowest of 20 entries to reach watch, 5000 entries", max(times), "ms", 500)


def whole_files(paths, scripts):
    for kind in ("md", "html", "csv", "roster"):
        took = timed(lambda kind=kind: shell("export", paths[1], "--format", kind), 3)
        report(f"pasch export {kind}, 5000 entries", took, "ms", 2000)

    def run_script(script):
        Path("script.json").unlink(missing_ok=True)
        Session.create("script.json", seed=1).run_script(script)

    opening = [timed(lambda p=path: Session.open(p), 15, gc.collect) for path in paths]
    running = [timed(lambda s=script: run_script(s), 5, gc.collect) for script in scripts]
    for what, (small, large) in (("opening", opening), ("a script", running)):
        report(f"{what}, 5000 against 500: {large:.0f} / {small:.1f} ms", large / small, "x", 12)

    rows = "".join(f"Name {n}x;Gegner;3;2;2;1;1;1;-1\n" for n in range(500))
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


def refusals():
    times = {}
    for name, case in CASES.items():
        words, stdin = case()
        options = {"stdin": stdin, "status": 1, "preexec_fn": within_a_gigabyte}
        times[name] = timed(lambda words=words, options=options: shell(*words, **options), 3)
    slowest = max(times, key=times.get)
    report(f"slowest of {len(times)} refusals at a limit ({slowest})", times[slowest], "ms", 1000)


def kills(count):
    source, results = Random(0), []
    for run in range(count):
        results.append(kill_once(home() / f"killed {run // 50}.json", run, source))
    answered, lost = map(sum, zip(*results, strict=True))
    report(f"lost of {answered} answered entries in {count} kills", lost, "entries", 0)


def main(chosen):
    os.environ |= {"PASCH_HOME": str(Path.cwd()), "XDG_CONFIG_HOME": str(Path.cwd())}
    os.environ |= {"TERM": "xterm-256color", "LANGUAGE": "en", "LC_ALL": "C.UTF-8"}
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    paths, scripts = zip(*map(evening, SIZES), strict=True)
    parts = {
        "screen": lambda: against_the_bare_app(paths),
        "saving": lambda: saving(paths[1]),
        "games": lambda: each_game(paths[0]),
        "odds": odds,
        "replay": lambda: seeking(paths),
        "watch": lambda: watching(paths[1]),
        "files": lambda: whole_files(paths, scripts),
        "limits": refusals,
        "kills": lambda: kills(1000),
    }
    for name in chosen or parts:
        parts[name]()


if __name__ == "__main__":
    # Beside the checkout, since a temporary folder may be in memory, where syncing is free.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        os.chdir(folder)
        main(sys.argv[1:])
