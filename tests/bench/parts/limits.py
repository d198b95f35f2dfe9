"""Input past a limit is refused quickly."""

from tests.bench.measure import report, shell, timed
from tests.terminal.oversized import CASES, within_a_gigabyte


def run():
    times = {}
    for name, case in CASES.items():
        words, stdin = case()
        options = {"stdin": stdin, "status": 1, "preexec_fn": within_a_gigabyte}
        times[name] = timed(lambda words=words, options=options: shell(*words, **options), 1)
    slowest = max(times, key=times.get)
    report(f"slowest of {len(times)} refusals at a limit ({slowest})", times[slowest], "ms", 1000)
