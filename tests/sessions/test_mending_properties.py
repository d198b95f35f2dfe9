"""A mended evening is the evening that should have been played."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest

from pasch_rules import Refused
from pasch_sessions import Session, campaign
from pasch_sessions.export import exported
from pasch_sessions.library import home
from pasch_sessions.log_view import LogView
from pasch_sessions.stats import statistics
from pasch_sessions.storage.session_file import SessionFile, new_meta
from tests import evenings
from tests.sessions.test_properties import all_that_players_see
from tests.support import GAMES, GM

MENDS = ("edit", "share", "unshare", "strike", "amend")
# A later line names someone as they were called then, so it cannot be typed again without these.
NAMING = ("rename",)
each_evening = pytest.mark.parametrize(("game", "seed"), [(g, s) for g in GAMES for s in range(3)])


class Evening:
    """In memory, and with dice of its own for each line, so that one can be left out."""

    def __init__(self, game, lines=()):
        self.session = Session(SessionFile.blank(home() / "same.json", new_meta(game, "same")))
        self.session.clock = lambda: datetime(2026, 1, 1, tzinfo=UTC)
        self.log, self.lines = self.session.log, []
        for seed, line in lines:
            self.play(line, seed)

    def play(self, line, seed=0):
        self.session._dice.seed(seed)
        self.session._secret_dice.seed(seed)
        if self.session.play(line).result.get("entry"):
            self.lines.append((seed, line))

    @classmethod
    def at_random(cls, game, seed, length):
        source, evening = Random(seed), cls(game, enumerate(evenings.opening(game)))
        while len(evening.lines) < length:
            line = evenings.random_line(source, evening.session, ("undo", "redo", *MENDS, *NAMING))
            with suppress(Refused):
                evening.play(line, source.random())
        return evening

    def seen(self, players):
        """Every line of the log and the table after it, and the table at the end."""
        view, show = LogView(self.log, players), self.session.show
        steps = [
            (rows, show(at=number, players=True))
            for number in view.story()
            if (rows := view.entry_view(number).rows)
        ]
        return steps, show(players=players) | {"entries": 0}

    def whole(self):
        return self.seen(players=False), self.seen(players=True), statistics([self.log]).data


@each_evening
def test_a_strike_gives_the_evening_played_without_the_entry(game, seed):
    evening = Evening.at_random(game, seed, 30)
    lines, before, struck = evening.lines[:], evening.whole(), 0
    for number in range(1, len(lines) + 1):
        try:
            evening.play(f"strike {number}")
        except Refused as refusal:
            assert int(str(refusal).split()[1]) > number
            continue
        struck += 1
        without = Evening(game, lines[: number - 1] + lines[number:])
        assert evening.whole() == without.whole(), (number, lines)
        evening.play("undo")
        assert evening.whole() == before
    assert struck >= 10


def mended_at_random(game, seed):
    """Each entry that is mended away says GONE, and one that stays says KEPT."""
    gm, source, gone = GM(game, seed=seed), Random(seed), []
    cures = {
        "tell GONE": ["strike {n}", "unshare {n}", "edit {n}: KEPT", "amend {n}: tell KEPT"],
        "roll 1d6 GONE": ["strike {n}", "unshare {n}", "edit {n}: KEPT", "amend {n}: roll 1d6"],
        "chapter GONE": ["strike {n}", "edit {n}: KEPT", "amend {n}: chapter KEPT"],
        "consequence ann: GONE{n}": ["strike {n}", "edit {n}: KEPT{n}"],
        "effect bert: GONE{n}": ["strike {n}", "amend {n}: effect ann: KEPT{n}"],
        "foe GONE{n}x": ["strike {n}", "amend {n}: foe KEPT{n}x"],
    }
    without = ("undo", "redo", "set {foe} side", *MENDS)
    for _line in evenings.play(gm.session, seed, 60, without):
        line, n = source.choice(list(cures)), len(gm.session.log) + 1
        with suppress(Refused):
            gm(line.format(n=n))
            gone.append((n, source.choice(cures[line]).format(n=n)))
    source.shuffle(gone)
    refused = []
    for number, cure in gone:
        try:
            gm(cure)
        except Refused:
            refused.append(gm.session.log[number].line)
    return gm, refused


@each_evening
def test_the_players_find_no_trace_of_what_was_mended(game, seed):
    gm, refused = mended_at_random(game, seed)
    gm("undo", "redo")
    saved = Session.open(gm.path)
    assert saved.table == gm.session.table
    following = campaign.next_evening(saved.file, gm.path.with_name("next.json"))
    following.save()
    views = all_that_players_see(gm.path) + all_that_players_see(following.path)
    views += [json.dumps(saved.show(at=at, players=True)) for at in range(len(saved.log) + 1)]
    views.append(following.path.read_text())
    assert any("KEPT" in view for view in views)
    assert refused == []
    assert not [view for view in views if "GONE" in view]
    assert b"GONE" not in exported(saved.file, "md", players=False).replace(b"Note: GONE", b"")
