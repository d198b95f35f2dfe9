"""The manual's line for a player's seat, through a real OpenSSH server on the loopback address."""

import subprocess

import pytest

from tests.terminal.pty import QUIT
from tests.terminal.test_ssh import SSHD, Server, printed

pytestmark = pytest.mark.skipif(not SSHD, reason="openssh-server is not installed")


def test_a_players_key_gives_their_seat_and_nothing_else(gm, terminal, tmp_path):
    server, marker = Server(tmp_path / "ssh", gm), tmp_path / "marker"
    try:
        line = printed(r'^restrict,.* seat .*" ').replace("/home/gm", str(server.folder / "home"))
        (server.folder / "authorized").write_text(line + (server.folder / "player.pub").read_text())
        gm("note the butler did it", "hurt leila 1")
        player = terminal(*server.words("player", "-tt"), f"touch {marker}", program="ssh")
        player.sees("Leila takes 1 point").send("\x1a\x102sundo\r").sees("Leila says: “undo”")
        assert player.send(QUIT).status() == 0
        assert (gm["Leila"]["traits"]["Prinzessin"], gm.table["entries"]) == (1, 6)
        assert b"butler" not in player.received and b"Riesenklappe" not in player.received
        words = ["ssh", *server.words("player", "-T"), f"cat {gm.path}"]
        done = subprocess.run(words, input=b"", capture_output=True, timeout=60)
        assert done.returncode != 0 and done.stdout == b"" and not marker.exists()
    finally:
        server.process.terminate()
        server.process.wait()
