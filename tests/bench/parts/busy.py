"""Keys that are typed while `stats`, `import` and `export` run."""

from pathlib import Path

from tests.bench.evening import evening
from tests.bench.measure import copy, report
from tests.bench.probe import opened, shows

_TYPED = "note abcdef"


def run():
    for size in (40, 400):
        rows = "".join(f"Extra{n};Gegner;3;2;2;1;1;1;-1\n" for n in range(size))
        Path(f"{size}.csv").write_text(f"Name;Seite;A;B;C;D;E;F;G\n{rows}")
    for line in ("stats", "import 40.csv", "import 400.csv", "export md busy.md"):
        with opened(copy(evening(5000).path)) as probe:
            probe.idle(0.5)
            probe.send(line, shows(f"> {line}"))
            # The first key comes right behind the Enter that starts the work.
            times = [probe.send(f"\r{_TYPED[0]}", shows(f"> {_TYPED[0]}"))[0]]
            for count, key in enumerate(_TYPED[1:], 2):
                times.append(probe.send(key, shows(f"> {_TYPED[:count]}"))[0])
        report(f"slowest key while {line} runs, 5000 entries", max(times), "ms", 50)
