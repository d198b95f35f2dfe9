"""Commands piped to `pasch run`, against the same script as a file."""

from pathlib import Path

from tests.bench.evening import evening
from tests.bench.measure import report, shell, timed


def run():
    script, session = evening(5000).script + "\n", Path("piped.json")
    Path("script.txt").write_text(script)

    def played(*words, stdin=""):
        return timed(
            lambda: shell("run", session, *words, "--seed", 1, stdin=stdin),
            runs=3,
            before=lambda: session.unlink(missing_ok=True),
        )

    as_file, piped = played("script.txt"), played(stdin=script)
    report(
        f"5000 commands, piped / as a file: {piped:.0f} / {as_file:.0f} ms", piped / as_file, "x", 2
    )
