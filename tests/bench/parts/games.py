"""Enter on a check in each game, and keys while huge odds are worked out."""

from statistics import median

from tests.bench.evening import CHECK, evening
from tests.bench.measure import copy, report
from tests.bench.probe import opened, prompt_is_empty, shows


def run():
    for game, line in CHECK.items():
        with opened(copy(evening(500, game).path)) as probe:
            times = []
            for _run in range(9):
                probe.send(line.format("leila"), shows("%"))
                times.append(probe.send("\r", prompt_is_empty)[0])
        report(f"Enter on a {game} check, 500 entries", median(times), "ms")
    with opened(copy(evening(500).path)) as probe:
        probe.idle(0.5)
        probe.send("roll 1000d10", shows("1000d10"))
        probe.send("0", shows("1000d100"))
        keys = [probe.send(key, shows(f"1000d100{key}"))[0] for key in "000"]
        keys += [probe.send("\x15odds roll 200d6\rnote", shows("> note"))[0]]
    report("slowest key while huge odds are worked out", max(keys), "ms")
