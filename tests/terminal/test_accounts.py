"""One session and several user ids."""

import os
import re
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from pasch_sessions import Session
from tests.tools import ROOT

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can take other user ids")
OWNER, CO_GM, TABLE = 61001, 61002, 61000


@pytest.fixture
def session():
    # Other users cannot reach pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, OWNER, OWNER)
        path = Path(folder, "Turm.json")
        play(path, OWNER, "chips +1")
        yield path


def start(path, user, *lines, group=TABLE):
    words = [sys.executable, "-m", "tests.terminal.as_user", path, str(user), str(group), *lines]
    return subprocess.Popen(words, cwd=ROOT, stderr=subprocess.PIPE, text=True)


def play(path, user, *lines):
    assert start(path, user, *lines).communicate()[1] == ""


def share(path):
    """With the manual's lines."""
    lines = re.findall(r"^ch(?:grp|mod) .*", (ROOT / "docs/ssh.md").read_text(), re.MULTILINE)
    script = "\n".join(lines).replace("/srv/pasch", str(path.parent)).replace("gms", str(TABLE))
    subprocess.run(["sh", "-ec", script], check=True)


def rights(path):
    status = path.stat()
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)


def test_a_co_gm_saves_first_and_then_both_at_once(session):
    share(session)
    play(session, CO_GM, "chips +1")
    writers = [start(session, user, *["chips +1"] * 100) for user in (OWNER, CO_GM)]
    assert [writer.communicate()[1] for writer in writers] == ["", ""]
    assert Session.open(session).show()["chips"] == 202
    assert rights(session)[1:] == (TABLE, 0o660)


def test_the_group_stays_in_a_folder_that_does_not_hand_it_down(session):
    share(session)
    session.parent.chmod(0o770)
    play(session, CO_GM, "chips +1")
    assert rights(session) == rights(session.with_name(".Turm.json.lock")) == (CO_GM, TABLE, 0o660)


def test_a_save_that_would_lock_the_group_out_is_refused(session):
    os.chown(session, OWNER, TABLE)
    session.chmod(0o660)
    assert (
        "group that you are not in" in start(session, OWNER, "chips +1", group=1).communicate()[1]
    )
    assert rights(session) == (OWNER, TABLE, 0o660)
    session.chmod(0o640)
    assert start(session, OWNER, "chips +1", group=1).communicate()[1] == ""
    assert rights(session) == (OWNER, OWNER, 0o600)


def test_a_save_by_root_leaves_everything_to_the_owner(session):
    lock = session.with_name(".Turm.json.lock")
    lock.unlink()
    Session.open(session).execute("chips +1")
    assert rights(session) == rights(lock) == (OWNER, OWNER, 0o600)
    os.chown(lock, 0, 0)
    play(session, OWNER, "chips +1")
    assert Session.open(session).show()["chips"] == 3


def test_a_reader_neither_saves_nor_takes_the_lock_away(session):
    share(session)
    session.chmod(0o640)
    assert "read-only" in start(session, CO_GM, "chips +1").communicate()[1]
    assert rights(session.with_name(".Turm.json.lock"))[0] == OWNER
