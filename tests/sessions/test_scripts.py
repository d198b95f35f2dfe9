import errno
import json
import os
import subprocess
from pathlib import Path

import pytest

from pasch_rules import Refused, limits
from pasch_sessions import Session, scripts
from pasch_sessions.scripts import run_script, run_waiting
from pasch_sessions.storage import files
from tests.support import GM, PASCH, pasch


@pytest.fixture
def writes(gm, monkeypatch):
    """The saves since the cast sat down. The clock stands still, so that no batch ends early."""
    paths, replace_whole = [], files.replace_whole
    monkeypatch.setattr(scripts, "monotonic", lambda: 0)
    monkeypatch.setattr(files, "replace_whole", lambda *a: paths.append(a[0]) or replace_whole(*a))
    return paths


def overtake(gm, monkeypatch, line):
    """Another writer plays just before the next save."""
    locked = files.locked

    def overtaken(path):
        monkeypatch.setattr(files, "locked", locked)
        Session.open(gm.path).execute(line)
        return locked(path)

    monkeypatch.setattr(files, "locked", overtaken)


def said(outcomes):
    return [str(each) if isinstance(each, Exception) else each.result for each in outcomes]


@pytest.mark.parametrize("mark", "\f\v\x1c\x85\u2028\u2029")
def test_a_script_is_split_at_line_ends_only(gm, mark):
    run_script(gm.session, f"note one{mark}chips +5\r\nchips +1\rchips +1\n# no{mark}chips +5")
    assert (gm.table["chips"], gm.table["entries"]) == (2, 5)
    with pytest.raises(Refused, match="Line 2:"):
        run_script(gm.session, f"note a{mark}b\r\nfly")


def test_a_refused_script_leaves_no_export(gm, tmp_path):
    Path("old.md").write_text("last week")
    for last in ("fly", "export md old.md"):
        with pytest.raises(Refused, match="Line 4"):
            run_script(gm.session, f"chips +1\nexport md new.md\nexport html\n{last}")
        assert {path.name for path in tmp_path.iterdir()} == {"home", "old.md"}
    assert Path("old.md").read_text() == "last week"


def test_a_script_that_is_overtaken_exports_once_and_can_import_that(gm, monkeypatch):
    overtake(gm, monkeypatch, "foe Wolf")
    run_script(gm.session, "export roster all.csv\nremove leila\nimport all.csv")
    assert {"Leila", "Wolf"} <= set(gm.names) and "Wolf" in Path("all.csv").read_text()


def test_a_script_too_long_for_the_session_is_refused_unplayed(gm, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", 5)
    with monkeypatch.context() as patch, pytest.raises(Refused, match=r"Line 5: .* would be full"):
        patch.setattr(Session, "play", lambda *args: pytest.fail("A line was played."))
        run_script(gm.session, "# four\n" + "note x\n" * 4)
    run_script(gm.session, "note x\nshow\nodds roll 1d6\n\n" * 3 + "undo\nquit\nnote x\n")
    assert gm.table["entries"] == 6


def test_waiting_lines_share_a_write_and_are_answered_after_it(gm, writes):
    outcomes = run_waiting(gm.session, ["chips +1"] * 500)
    assert next(outcomes).result["entry"] == 3
    assert Session.open(gm.path).show()["chips"] == 500
    assert len(list(outcomes)) == 499 and writes == [gm.path]


def test_slow_lines_are_answered_as_they_go(gm, writes, monkeypatch):
    monkeypatch.setattr(scripts, "monotonic", iter(range(99)).__next__)
    assert next(run_waiting(gm.session, ["chips +1"] * 3)).result["entry"] == 3
    assert Session.open(gm.path).show()["chips"] == 1


def test_waiting_lines_give_what_they_give_one_by_one(gm):
    lines = ["roll 3d6", "chips -9", "hurt leila 1", "roll d6", "1", "undo", "2", "roll 9d6"]
    alone = GM.with_cast().session
    one_by_one = [outcome for line in lines for outcome in run_waiting(alone, [line])]
    together = said(run_waiting(gm.session, [*lines, "quit", "chips +1"]))
    assert together == [*said(one_by_one), {}]
    assert "only 0 chips" in together[1] and together[-2]["roll"]["total"] >= 9


def test_no_waiting_line_is_answered_from_what_was_not_saved(gm, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", full)
    first, shown, last = said(run_waiting(gm.session, ["chips +1", "show", "chips +2"]))
    assert "disk is full" in first and shown["chips"] == 0 and last == first


def test_a_waiting_undo_takes_back_nobody_elses_entry(gm, monkeypatch):
    overtake(gm, monkeypatch, "chips +5")
    outcomes = said(run_waiting(gm.session, ["undo", "chips +1", "undo"]))
    assert "Someone else" in outcomes[0] and outcomes[2]["undone"] == "chips +1"
    assert gm.table["chips"] == 5


def test_waiting_lines_are_told_of_a_replaced_file(gm):
    gm.path.write_bytes(GM("fudge", "note x").path.read_bytes())
    assert "evening-rescued.json" in said(run_waiting(gm.session, ["chips +1"] * 2))[0]


def test_a_line_that_fails_unexpectedly_leaves_no_entry_among_the_others(gm, monkeypatch):
    play = Session.play

    def faulty(session, line, *more):
        reply = play(session, line, *more)
        return 1 / 0 if line == "chips +5" else reply

    monkeypatch.setattr(Session, "play", faulty)
    outcomes = list(run_waiting(gm.session, ["chips +1", "chips +5", "chips +1"]))
    assert isinstance(outcomes[1], ZeroDivisionError)
    assert Session.open(gm.path).show()["chips"] == 2


def test_a_pipe_is_answered_without_waiting_for_a_begun_line():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([PASCH, "run", "Turm", "--json"], **pipes) as process:
        process.stdin.write(b"chips +1\nnote T\xc3")
        assert json.loads(process.stdout.readline())["result"]["entry"] == 1
        assert "Tür" in json.loads(process.communicate(b"\xbcr")[0])["result"]["log"][0]


def test_the_lines_after_an_endless_one_keep_their_numbers():
    done = pasch("run", "Turm", stdin="note " + "x" * 300_000 + "\nchips +1\nfly", status=1)
    assert [line[:13] for line in done.stderr.splitlines()] == ["pasch: Line 1", "pasch: Line 3"]
    assert "chips +1" in done.stdout
