"""Real processes under kills, full disks, closed folders, rivals and hostile sizes."""

import json
import os
import resource
import subprocess
from pathlib import Path
from random import Random

import pytest

from pasch_sessions import Session
from tests.support import PASCH, pasch
from tests.terminal.killing import kill_once

# Root may write anywhere, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)


def test_no_kill_loses_an_answered_entry(gm):
    source = Random(1)
    results = [kill_once(gm.path, run, source) for run in range(36)]
    assert all(answered > 0 and lost == 0 for answered, lost in results)


def test_no_kill_loses_what_the_screen_showed(gm, terminal):
    for run in range(4):
        shown = terminal("play", gm.path).sees("Party")
        shown.send(f"tell <{run}.first>\r").sees(f"<{run}.first>", "\n >\n")
        shown.send("".join(f"tell <{run}.{n}>\r" for n in range(40))).read(0.01 * run)
        shown.child.kill(9)
        shown.status()
        saved = {entry.line for entry in Session.open(gm.path).log.entries}
        logged = [line.split()[2] for line in shown.screen.display[1:-3] if f" <{run}." in line]
        assert logged and {f"tell {text}" for text in logged} <= saved


def test_several_writers_at_once_lose_nothing(home):
    Path("lines.txt").write_text("chips +1\n" * 60)
    writers = []
    for _writer in range(4):
        with Path("lines.txt").open() as lines:
            command = [PASCH, "run", "shared", "--json"]
            writers.append(subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE))
    answers = [json.loads(line) for each in writers for line in each.communicate()[0].splitlines()]
    assert sorted(answer["result"]["entry"] for answer in answers) == list(range(1, 241))
    assert Session.open(home / "shared.json").show()["chips"] == 240


def test_a_disk_without_room_is_plain_on_screen_until_there_is_some(gm, terminal):
    before, shown = gm.path.read_bytes(), terminal("play", gm.path).sees("Party")
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(shown.child.pid, resource.RLIMIT_FSIZE, (len(before) + 10, unlimited))
    shown.send("chips +1\r").sees("NOT SAVED", "Not saved", "> chips +1", "chips 0")
    assert gm.path.read_bytes() == before
    resource.prlimit(shown.child.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert "NOT SAVED" not in shown.send("\r").sees("chips 1 · saved").text


@pytest.mark.parametrize("closed", ["folder", "file"])
def test_read_only_refuses_to_save_and_still_shows(gm, closed):
    before = gm.path.read_bytes()
    (gm.path.parent if closed == "folder" else gm.path).chmod(0o500)
    done = pasch("run", gm.path, stdin="chips +1\nshow", status=1, before=AS_A_USER)
    assert "Not saved" in done.stderr and "chips 0" in done.stdout
    assert gm.path.read_bytes() == before


def test_a_file_removed_or_replaced_under_the_screen(gm, terminal):
    shown = terminal("play", gm.path).sees("Party")
    gm.path.unlink()
    shown.sees("The file is gone", "NOT SAVED").send("chips +1\r").sees("chips 1 · saved")
    assert Session.open(gm.path).show()["entries"] == 3
    gm.path.write_text("diary")
    shown.sees("evening-rescued.json", "NOT SAVED").send("chips +1\r").sees("> chips +1")
    assert gm.path.read_text() == "diary"
    assert Session.open(gm.path.with_name("evening-rescued.json")).show()["chips"] == 1
