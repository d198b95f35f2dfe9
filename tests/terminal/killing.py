"""Kills pasch in the middle of its work. The tests do it dozens of times, the benchmark 1,000."""

import json
import subprocess
import time

from pasch_sessions import Session
from tests.support import PASCH


def kill_once(path, label, source):
    """The numbers of answered entries and of those among them that the file lacks."""
    lines = [f"note {label} {n}" for n in range(100)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PASCH, "run", path, "--json"], **pipes) as process:
        print(lines[0], file=process.stdin, flush=True)
        first = process.stdout.readline()
        # Lines that came all at once would be saved in one write, long before the kill.
        for line in lines[1 : source.randint(2, 100)]:
            print(line, file=process.stdin, flush=True)
            time.sleep(0.0002)
        process.kill()
        answers = [line for line in [first, *process.stdout] if line.endswith("\n")]
    log = Session.open(path).log
    numbers = [json.loads(answer)["result"]["entry"] for answer in answers]
    lost = sum(n > len(log) or log[n].line != line for n, line in zip(numbers, lines, strict=False))
    return len(answers), lost
