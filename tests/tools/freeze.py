"""Freezes a session as a test of the save format: `python -m tests.tools.freeze SESSION NAME`."""

import json
import shutil
import sys

from pasch_sessions import Session
from pasch_sessions.storage.format import FORMAT
from tests.tools import ROOT


def freeze(path, name):
    session, folder = Session.open(path), ROOT / f"tests/saves/format-{FORMAT}"
    if (folder / f"{name}.session.json").exists():
        sys.exit(f"{name} is frozen already, and is never regenerated.")
    folder.mkdir(exist_ok=True)
    shutil.copyfile(path, folder / f"{name}.session.json")
    moments = sorted({1, (len(session.log) + 1) // 2, len(session.log)})
    tables = "".join(json.dumps(session.show(at=at)) + "\n" for at in moments)
    (folder / f"{name}.tables.jsonl").write_text(tables)
    (folder / f"{name}.players.json").write_text(json.dumps(session.show(players=True)) + "\n")


if __name__ == "__main__":
    freeze(*sys.argv[1:])
