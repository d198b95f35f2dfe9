"""The commands that have no screen, in a Python without what Windows lacks."""

import subprocess
import sys
from pathlib import Path

# Libraries choose by sys.platform, which stays. They are loaded while all is still there.
WITHOUT_UNIX = """
import os, signal, sys, tempfile
import click, filelock, rich.console
with tempfile.TemporaryDirectory() as folder, filelock.FileLock(folder + "/lock"):
    pass
for name in ("fchown", "chown", "O_NONBLOCK"):
    delattr(os, name)
filelock.FileLock = filelock.SoftFileLock
for name in ("SIGPIPE", "SIGHUP", "SIGTSTP", "SIGCONT", "SIGWINCH"):
    delattr(signal, name)
sys.modules.update(dict.fromkeys(["termios", "tty", "fcntl", "pwd", "grp", "resource"]))
from pasch_tui.shell.main import main
main()
"""


def test_they_work(home):
    Path("script.txt").write_text("chips +2\r\n")
    for words, expected in {
        "run Turm": "Gretel appears",
        "run Turm script.txt": "chips +2",
        "show Turm --json": '"chips": 2',
        "export Turm --format md -o turm.md": "",
        "list": "2 entries",
        "stats Turm --json": "{",
        "repair Turm": "Rescued 2 entries",
        "roll 2d6 = 3 4": "= 7",
        "odds 2d6": "58 %",
    }.items():
        command = [sys.executable, "-c", WITHOUT_UNIX, *words.split()]
        done = subprocess.run(command, input="foe Gretel\r\n", capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), words
        assert expected in done.stdout
    assert "Gretel" in Path("turm.md").read_text()
