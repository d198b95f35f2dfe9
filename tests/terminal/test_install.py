"""pasch as a user gets it: installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from pasch_rules import game_ids
from tests.tools import ROOT


def run(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_demos_speak_german(source, tmp_path, terminal):
    copy, venv = tmp_path / "copy", tmp_path / "venv"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache"))
    if source == "git":
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], [*who, "commit", "-m", "Copy"]):
            run("git", *words, cwd=copy)
        package = f"git+file://{copy}"
    else:
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path / "dist", copy)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        venv / "bin/python",
        "install",
        "--no-deps",
        package,
    )
    shutil.rmtree(copy)
    # The libraries are borrowed. The checkout is not: only a .pth file there leads to it.
    env, program = {"PYTHONPATH": sysconfig.get_path("purelib")}, str(venv / "bin/pasch")
    for game in game_ids():
        terminal("demo", game, "--lang", "de", program=program, env=env).sees("Helden", "Kapitel")
    words = ["export", "demo-fudge", "--format", "html", "--lang", "de"]
    terminal(*words, program=program, env=env).sees("Am Ende", "</html>")
