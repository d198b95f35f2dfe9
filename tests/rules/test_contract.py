"""What every game must do, also one that the rest of pasch has never heard of."""

import re
import shutil
from pathlib import Path

import pytest

import pasch_rules
from pasch_rules import games
from pasch_rules.games import load_game
from pasch_rules.parsing.names import spellings
from pasch_sessions import Session
from pasch_sessions.export import exported
from pasch_tui.translation import use_language
from tests.support import GM, Desk
from tests.tools import ROOT


@pytest.fixture(params=[*pasch_rules.game_ids(), "coins"])
def game(request, monkeypatch):
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(ROOT / "tests/games")])
    return load_game(request.param)


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_example_plays_draws_and_reads_back(game, language):
    from pasch_rules.language import _

    use_language(language)
    Path("party.csv").write_text("Name,Side\nGretel,party\n")
    shutil.copytree(ROOT / "tests/adventures", ".", dirs_exist_ok=True)
    for command in game.commands:
        assert command.examples, command.name
        for example in game.examples(command):
            gm = GM.with_samples(game.id)
            gm(*(game.with_samples(_(line)) for line in command.given))
            desk = Desk.at(gm.session)
            assert desk.type(example).text
            assert game.command(example.split()[0]) is command
            desk.press("enter")
            assert desk.stack.said[1] != "bad", (example, desk.stack.said)
            assert not desk.stack.screens or desk.text
            saved = Session.open(gm.path)
            assert saved.log.entries == gm.session.log.entries
            assert saved.table == gm.session.table
            assert exported(saved.file, "csv", players=True)


def test_no_two_commands_share_a_word(game):
    words = [w for c in game.commands for w in {spellings(name)[0] for name in c.names}]
    assert len(words) == len(set(words))
    assert all(len(command.names) > 1 for command in game.commands)


def test_no_syntax_needs_altgr(game):
    examples = [example for command in game.commands for example in game.examples(command)]
    assert not re.search(r"[@\[\]{}\\|~]", "".join(examples))


def test_no_game_is_named_outside_its_folder():
    folders = ("tui", "sessions", "rules/pasch_rules/core", "rules/pasch_rules/features")
    named = re.compile(r"\b(fudge|bnb|wotg)\b|Weapons of|Märchen")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert len(files) > 50
    # Format 1's reader is frozen with the defaults of the games that it knew.
    assert [path.name for path in files if named.search(path.read_text())] == ["format1.py"]
