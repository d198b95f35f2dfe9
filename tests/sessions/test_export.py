import csv
import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from pasch_sessions.export import exported
from pasch_tui.translation import use_language
from tests.support import GAMES, GM

NASTY = [
    "<script>alert(1)</script> &amp;",
    "**bold** _x_ `y` ~~z~~ [a](http://x) ![b](c) <b>",
    "# heading",
    "1. item",
    "- item",
    "> quote",
    "---",
    "a \\ b | c",
    "=1+1",
    "@SUM(1)",
    "+1;=2,=3",
]


def export(gm, kind, players=False):
    return exported(gm.session.file, kind, players).decode("utf-8-sig")


def test_the_recap_tells_the_evening_by_chapter(gm):
    gm("chapter Im Turm = 4", "tell It rains.", "note a trap", "tell never mind", "undo")
    gm("contest", "exchange = +1, 0", "consequence krümel: bakes", "end")
    recap = export(gm, "md")
    for part in ("## Party", "## Chapter 1: Im Turm", "It rains.", "a trap", "bakes", "charges 2"):
        assert part in recap
    assert "Contest of Leila against Krümelmonster, 1 exchange: Leila wins" in recap
    assert "never mind" not in recap
    assert "a trap" not in export(gm, "md", players=True)


@pytest.mark.parametrize("kind", ["html", "md"])
@pytest.mark.parametrize("text", NASTY)
def test_users_text_stays_text_in_a_page(gm, kind, text):
    gm(f"tell {text}", f'hero "{text}"', f'chapter "{text}"')
    page = export(gm, kind)
    page = MarkdownIt().enable(["strikethrough", "table"]).render(page) if kind == "md" else page
    soup = BeautifulSoup(page, "html.parser")
    assert text in [item.get_text() for item in soup.find_all("li")]
    assert text in [name.get_text() for name in soup.find_all("strong")]
    assert f"Chapter 1: {text}" in [heading.get_text() for heading in soup.find_all("h2")]
    assert not soup.find_all(["script", "a", "img", "code", "ol", "blockquote", "hr", "link"])


@pytest.mark.parametrize("kind", ["csv", "roster"])
def test_no_cell_can_run_as_a_formula(gm, kind):
    gm(*(f"tell {text}" for text in NASTY), *(f'foe "{text}"' for text in NASTY), "roll 4dF = +-00")
    cells = [cell for row in csv.reader(io.StringIO(export(gm, kind))) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("language", ["en", "de"])
def test_the_roster_imports_back(game, language):
    use_language(language)
    gm = GM.with_samples(game)
    gm("foe 2x Bär", *(f'foe "{text}"' for text in [*NASTY, "Name", "Gegner", "3x Rat", "-"]))
    gm('foe "7 Dwarves"', 'foe "Eel (2)"')
    gm("export roster out.csv")
    back = GM(game, "import out.csv")

    def sheets(table):
        return [(c["name"], c["side"], c["traits"]) for c in table["characters"]]

    assert sheets(back.table) == sheets(gm.table) and len(back.names) == 11 + len(NASTY)


def test_the_table_exports_without_overwriting(gm):
    files = [gm("export html players")["file"] for _time in range(2)]
    assert "exists already" in gm.refused("export md evening-players.html")
    assert [Path(file).name for file in files] == ["evening-players.html", "evening-players-2.html"]


def test_a_session_is_never_exported_onto(gm):
    Path("link.md").symlink_to(gm.path)
    Path("copy.bak").write_bytes(gm.path.read_bytes())
    for target in (gm.path, "link.md", "copy.bak"):
        assert "is a session" in gm.refused(f"export md {target}")
