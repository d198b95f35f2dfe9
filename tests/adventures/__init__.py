"""Adventures as people keep them, and a table with one loaded."""

from pathlib import Path

from tests.support import GM

FOLDER = Path(__file__).parent


def load(gm, text):
    """Gives the result of loading this text."""
    Path("notes.md").write_text(text, "utf-8")
    return gm("adventure notes.md")


def playing(name, *lines, game="fudge"):
    return GM(game, f"adventure {FOLDER / name}", *lines)
