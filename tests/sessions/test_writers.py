"""Several threads, processes and players at one session."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pasch_rules import Refused
from pasch_sessions import Session
from pasch_tui.translation import use_language
from tests.support import GM


def test_threads_share_a_session(gm):
    def play(_thread):
        for _line in range(25):
            gm.session.execute("chips +1")
            table = gm.table
            assert table["chips"] == table["entries"] - 2

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert Session.open(gm.path).show()["chips"] == gm.table["chips"] == 100


def test_a_session_answers_from_the_file_as_it_is_now(gm):
    Session.open(gm.path).execute("chips +2")
    assert gm.table["chips"] == 2


def test_each_thread_has_its_own_language(gm):
    def refusal(language):
        use_language(language)
        return gm.refused("chips -1")

    with ThreadPoolExecutor(1) as pool:
        assert "Chips" in pool.submit(refusal, "de").result()
    assert gm.refused("chips -1") == "There are only 0 chips."


@pytest.fixture
def both_hurt():
    gm = GM.with_samples("fudge")
    gm("hurt leila, hans 2")
    return gm


def test_a_player_answers_their_own_question_out_of_turn(both_hurt):
    Session.open(both_hurt.path).submit("2", actor=2)
    saved = Session.open(both_hurt.path)
    assert saved.log.entries[-1].actor == 2
    assert [who["damage"] for who in saved.show()["characters"]] == [0, 1, 0]


def test_an_answer_holds_while_its_own_question_does(both_hurt):
    other = Session.open(both_hurt.path)
    other.submit("2", actor=2)
    other.execute("note meanwhile")
    both_hurt("1")
    assert both_hurt["Leila"]["traits"]["Riding"] == 2


def test_an_answer_is_stale_once_its_question_has_changed_even_back(both_hurt):
    other = Session.open(both_hurt.path)
    for line in ("damage 1, 1", "damage 1, 1", "hurt leila, hans 2"):
        other.execute(line)
    with pytest.raises(Refused, match="Someone else has played"):
        both_hurt("2")


def test_a_players_act_settles_nobodys_open_roll():
    gm = GM.with_samples("wotg")
    gm("check leila melee 20 = 9952")
    gm.session.submit("roll 1d6", actor=2)
    assert gm.table["pending"] == "roll"
