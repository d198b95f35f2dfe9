"""Through a real OpenSSH server of our own, on the loopback address."""

import getpass
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from pasch_sessions import Session
from tests.support import PASCH
from tests.terminal.pty import QUIT, UNDO, eventually, is_running
from tests.tools import ROOT

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/sbin")
pytestmark = pytest.mark.skipif(not SSHD, reason="openssh-server is not installed")


def printed(pattern):
    return re.search(pattern, (ROOT / "docs/ssh.md").read_text(), re.MULTILINE)[0]


class Server:
    def __init__(self, folder, gm):
        self.folder, self.session = folder, gm.path
        folder.mkdir()
        for key in ("host", "gm", "player"):
            keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(keygen, check=True)
        # A home as `pipx install` leaves it. Only a login's profile would put this on the PATH.
        home, config = folder / "home", os.environ["XDG_CONFIG_HOME"]
        (home / ".local/bin").mkdir(parents=True)
        (home / ".local/bin/pasch").symlink_to(PASCH)
        (home / ".local/share/pasch").mkdir(parents=True)
        (home / ".local/share/pasch/Turm.json").symlink_to(gm.path)
        self.data = home / ".local/share/pasch"
        line = printed(r'^restrict,.*" ').replace("/home/gm", str(home))
        keys = [(folder / f"{name}.pub").read_text() for name in ("gm", "player")]
        (folder / "authorized").write_text(keys[0] + line + keys[1])
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/authorized\nStrictModes no\nUsePAM no\n"
            "PasswordAuthentication no\nSubsystem sftp internal-sftp\n"
            f"SetEnv LANG=C.UTF-8 HOME={home} XDG_CONFIG_HOME={config}\n"
        )
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        log = folder / "log"
        log.touch()
        self.process = subprocess.Popen([SSHD, "-D", "-f", folder / "config", "-E", log])
        eventually(lambda: "listening" in log.read_text(), log.read_text)

    def words(self, key, *flags):
        options = ["IdentitiesOnly=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null"]
        return [
            *("-F", "/dev/null", "-p", str(self.port), "-i", str(self.folder / key), *flags),
            *(f"-o{option}" for option in [*options, "BatchMode=yes", "LogLevel=ERROR"]),
            f"{getpass.getuser()}@127.0.0.1",
        ]

    def play(self, name):
        """A remote command that plays the session, and leaves its process id in a file."""
        return f"echo $$ > {self.folder}/{name}.pid; exec {PASCH} play {self.session}"

    def pid(self, name):
        return int((self.folder / f"{name}.pid").read_text())


@pytest.fixture
def server(gm, tmp_path):
    server = Server(tmp_path / "ssh", gm)
    yield server
    server.process.terminate()
    server.process.wait()


@pytest.fixture
def ssh(server, terminal):
    return lambda command, key="gm": terminal(*server.words(key, "-tt"), command, program="ssh")


@pytest.fixture
def typed(server, terminal):
    """A line of the manual, in a shell whose home is not the GM's."""

    def start(line, key):
        line = line.replace("gm@host", shlex.join(server.words(key)))
        return terminal("-c", line, program="sh", env={"HOME": "/nowhere"})

    return start


def test_the_manuals_first_line_opens_the_table(gm, typed):
    shown = typed(printed("^ssh -t .*"), "gm").sees("Krümelmonster").send("chips +2\r")
    assert shown.sees("chips 2").send(QUIT).status() == 0
    assert Session.open(gm.path).show()["chips"] == 2


def test_the_players_key_learns_nothing_from_a_missing_session(server, typed):
    line = printed("(?<=`)ssh gm@host(?=`)")
    assert typed(line, "player").sees("Krümelmonster").send("q").status() == 0
    (server.data / "Turm.json").rename(server.data / "The butler did it.json")
    player = typed(line, "player")
    assert player.status() == 1 and "cannot be shown" in player.sees("pasch:").text
    assert b"butler" not in player.received and b".local" not in player.received


def test_resize_lose_the_link_and_carry_on(server, ssh):
    first = ssh(server.play("first")).sees("Party").send("hurt leila 2\r4")
    first.sees("Leila takes 1 point.").resize(120, 40).sees("─" * 110)
    first.child.kill(signal.SIGKILL)
    eventually(lambda: not is_running(server.pid("first")))
    second = ssh(server.play("second")).sees("Leila takes 1 point.").send("3").sees("8/10")
    assert second.send(QUIT).status() == 0
    assert Session.open(server.session).show()["characters"][0]["damage"] == 2


def test_a_frozen_connection_holds_no_lock_and_its_late_undo_is_of_what_it_shows(server, ssh):
    frozen = ssh(server.play("frozen")).sees("Party").send("chips +1\r").sees("chips 1")
    frozen.child.kill(signal.SIGSTOP)
    fresh = ssh(server.play("fresh")).sees("chips 1").send("chips +2\r").sees("chips 3")
    assert is_running(server.pid("frozen"))
    frozen.child.kill(signal.SIGCONT)
    frozen.sees("chips 3").send(UNDO).sees("Undone: Corruption chips +2")
    fresh.sees("chips 1 ")
    for name, client in (("frozen", frozen), ("fresh", fresh)):
        client.child.kill(signal.SIGKILL)
        eventually(lambda name=name: not is_running(server.pid(name)))


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_inside_tmux_the_half_typed_line_survives_too(server, ssh):
    tmux = f"tmux -u -f /dev/null -S {server.folder}/t"
    first = ssh(f"{tmux} new '{server.play('tmux')}'").sees("Party")
    try:
        first.send("chips +2\rtell half").sees("chips 2", "> tell half").child.kill(signal.SIGKILL)
        second = ssh(f"{tmux} attach").sees("> tell half").send(" way\r" + QUIT)
        assert second.status() == 0
    except BaseException:
        with suppress(ProcessLookupError):
            os.kill(server.pid("tmux"), signal.SIGKILL)
        raise
    eventually(lambda: not is_running(server.pid("tmux")))
    assert Session.open(server.session).log.entries[-1].line == "tell half way"


def test_the_players_key_gives_the_view_and_nothing_else(gm, server, ssh, tmp_path):
    gm("note the butler did it")
    before, marker = gm.path.read_bytes(), tmp_path / "marker"
    player = ssh(f"touch {marker}", key="player").sees("Krümelmonster")
    player.send(f"\x10\x1a\x1cnote x\r!touch {marker}\r".replace("q", ""))
    assert gm.path.read_bytes() == before
    gm("tell It rains")
    assert player.sees("It rains").send("q").status() == 0
    assert b"butler" not in player.received and b"Riesenklappe" not in player.received

    for flags, command in (
        (["-T"], [f"cat {gm.path}"]),
        (["-s"], ["sftp"]),
        (["-W", f"127.0.0.1:{server.port}"], []),
    ):
        words = ["ssh", *server.words("player", *flags), *command]
        done = subprocess.run(words, input=b"", capture_output=True, timeout=60)
        assert done.returncode != 0 and done.stdout == b""
    assert not marker.exists()
