import pytest
from pytest import approx

from pasch_rules import Refused
from pasch_sessions import Session, campaign, library
from pasch_sessions.evenings import real_evenings
from pasch_sessions.stats import statistics
from tests.support import GM


def following(gm, name="second"):
    session_file = campaign.next_evening(gm.session.file, gm.path.with_name(f"{name}.json"))
    session_file.save()
    gm.path, gm.session = session_file.path, Session.open(session_file.path)


def lose_a_point(gm, trait):
    gm("contest leila vs krümel", "exchange = -2, +1", f"damage {trait}", "end")


def test_what_is_carried_and_what_stays_behind(gm):
    gm("chapter Im Turm = 3", "rule charges 1", "consequence leila: debt", "effect leila: wet")
    gm("foe Rat", "hurt rat 1", "secret foe Hexe", "hurt leila 2", "damage reiten")
    earlier = gm.path
    following(gm)
    earlier.unlink()
    assert gm.names == ["Leila", "Krümelmonster", "Hexe"]
    assert [gm.table[key] for key in ("entries", "chapter", "chips", "pending")] == [1, 1, 3, None]
    keys = ("damage", "counters", "consequences", "effects")
    assert [gm["Leila"][key] for key in keys] == [0, {"charges": 2}, ["debt"], ["wet"]]
    assert gm["Hexe"]["hidden"] and gm.table["rules"]["charges"] == 1
    gm("foe Rat")
    assert "Rat 2" in gm.names


def test_last_time_counts_the_hooks_until_they_are_ticked_off(gm):
    for trait in ("geschmack", "reiten", "geschmack"):
        lose_a_point(gm, trait)
    gm("chapter Im Turm")
    following(gm)
    lose_a_point(gm, "geschmack")
    following(gm, "third")
    assert gm("last")["hooks"][0] == "Leila gave up Geschmack first in 3 of 4 contests"
    assert gm("last")["chapters"] == ["Chapter 1: Im Turm"]
    gm("tick leila geschmack")
    assert gm("last")["hooks"] == ["Leila gave up Reiten first in 1 of 4 contests"]


def test_an_existing_target_or_another_game_is_refused(gm):
    with pytest.raises(Refused, match="exists"):
        campaign.next_evening(gm.session.file, gm.path)
    with pytest.raises(Refused, match="plays fudge, not bnb"):
        campaign.next_evening(gm.session.file, gm.path.with_name("new.json"), "bnb")


def test_the_shelf_groups_by_campaign_newest_first_despite_a_bad_file(gm, home):
    GM("bnb", "note x", name="other")
    following(gm)
    (home / "broken.json").write_text("{")
    overview = library.overview()
    names = [(title, [e.name for e in evenings]) for title, evenings in overview.campaigns.items()]
    assert names == [("evening", ["second", "evening"]), ("other", ["other"])]
    assert list(overview.unreadable) == ["broken"]


def test_statistics_follow_the_story_and_add_up_over_evenings(gm):
    gm("check leila männer 2 = +000", "check leila 1 = ++++", "undo")
    lose_a_point(gm, "geschmack")
    first = gm.session.log
    following(gm)
    gm("check leila männer 2 = -000")
    data = statistics([first, gm.session.log]).data
    leila, monster = data["characters"]
    assert [leila[key] for key in ("rolls", "successes", "taken")] == [3, 1, 1]
    assert leila["expected"] == approx(2 * 31 / 81 + (2727 + 1107 + 1016) / 6561)
    assert (leila["gave_up"], monster["dealt"]) == ({"Geschmack": 1}, 1)
    assert data["faces"] == {"dF": {"-1": 1, "0": 6, "1": 1}}


def started(earlier, name):
    session_file = campaign.next_evening(library.existing(earlier), library.locate(name))
    session_file.save()
    return session_file


def evenings(name):
    return [path.stem for path in real_evenings(library.existing(name)).paths]


def test_a_campaign_is_the_line_of_evenings_that_led_to_one_another(gm, home):
    gm("note x")
    GM("fudge", "note x", name="other")
    campaign.fork(started("evening", "z"), 1)
    started("z", "a")
    started("z-what-if", "dream")
    (home / "broken.json").write_text("{")
    assert evenings("evening") == evenings("z") == evenings("a") == ["evening", "z", "a"]
    assert evenings("dream") == ["evening", "z-what-if", "dream"]
    assert evenings("other") == ["other"]
    assert len({library.existing(name).meta.campaign_key for name in ("evening", "z", "a")}) == 1
    (home / "z.json").unlink()
    assert evenings("a") == ["evening", "a"]


def test_two_campaigns_of_one_title_stay_apart(gm, home):
    started("evening", "second")
    gm.path.rename(home / "old.json")
    GM("fudge", "note x", name="evening")
    assert (evenings("second"), evenings("evening")) == (["old", "second"], ["evening"])


def test_a_demo_whose_notes_cannot_be_written_names_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("PASCH_HOME", str(tmp_path / ("x" * 300)))
    with pytest.raises(Refused, match="Cannot write"):
        campaign.demo("fudge")
