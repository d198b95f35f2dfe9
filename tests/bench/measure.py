"""What every part needs to time something and to print the figure."""

import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from tests.support import PASCH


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
