"""The edges of the roll pipeline that all games share: real dice, groups, targets and asks."""

import pytest

from pasch_rules.prompt.hints import awaits_faces
from tests.rules.test_asks import hinted, moves
from tests.support import GM


def d20(*lines):
    return GM(
        "d20",
        "hero Leila: Sword +5 (1d8+3), Dex +1, HP 20, AC 14",
        "hero Hans: Axe +2 (1d6), Bow +1 (1d4), HP 9, AC 12",
        "foe Orc: Club +3 (1d6), HP 30, AC 13",
        "foe Rat: Bite +1 (1d4), HP 2, AC 10",
        *lines,
    )


def fudge(*lines):
    gm = GM.with_samples("fudge")
    gm(*lines)
    return gm


@pytest.mark.parametrize(
    ("dice", "cause"),
    [("han: +1", "could be Hans or Hanna"), ("bob: +1", "“bob” does not roll here")],
)
def test_real_dice_go_to_nobody_whom_the_name_does_not_single_out(dice, cause):
    assert cause in fudge("hero Hanna: Wits +1").refused(f"check party wits 2 = {dice}")


def test_commas_part_the_faces_of_one_roller():
    assert fudge("check leila wits 2 = +,+,0,-").roll["faces"] == [1, 1, 0, -1]


def test_an_empty_place_is_rolled_by_pasch():
    results = fudge("hero Ann: Wits +1", "check party wits 2 = +1, , +2").roll["results"]
    assert [len(each["faces"]) for each in results.values()] == [0, 4, 0]


def test_a_roll_takes_20_modifiers_and_a_reason_in_quotes_is_none():
    line = "check leila wits 2" + " +1 -1" * 10
    assert "at most 20" in fudge(line).refused(line + " +1")
    assert fudge('check leila wits 2 for "+1" = 0000').roll["total"] == 2


@pytest.mark.parametrize(
    ("dice", "best"), [("5, 17", "Hans"), ("9, 8", "Leila"), ("7, 8", "Leila, Hans")]
)
def test_a_group_check_without_a_difficulty_names_the_best(dice, best):
    assert d20()(f"check party dex = {dice}")["log"][-1] == f"Group check – best: {best}"


def test_a_group_without_a_difficulty_has_the_odds_of_each():
    odds = d20()("odds check party dex")
    assert {name: each["mean"] for name, each in odds["results"].items()} == {
        "Leila": pytest.approx(11.5),
        "Hans": pytest.approx(10.5),
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack leila vs rat", "Already out: Rat"),
        ("attack leila, orc vs orc", "Orc would be their own target"),
        ("attack leila, hans bow vs orc", "Leila does not have Bow"),
    ],
)
def test_an_attack_that_cannot_be_made_is_refused(line, cause):
    assert cause in d20("hurt rat 2").refused(line)


def test_a_short_name_does_not_mean_a_hidden_foe():
    gm = d20("secret foe Ogre: HP 9, AC 10", "attack leila vs o = 18 4")
    assert gm["Orc"]["damage"] == 7


def test_the_last_weapon_outlasts_anothers_leaving_and_a_check():
    gm = d20("attack hans bow vs orc = 2", "remove rat", "check hans axe 10")
    assert "Bow vs Orc" in gm("attack hans vs orc = 2")["log"][0]


def test_a_hidden_foe_keeps_the_weapon_of_a_secret_attack():
    gm = d20("secret foe Ogre: Club +1 (1d6), Rock +1 (1d4), HP 9", "attack ogre rock vs hans = 2")
    assert "Rock vs Hans" in gm("attack ogre vs hans = 2")["log"][0]


def test_a_hit_with_real_dice_waits_for_its_damage_and_a_miss_does_not():
    gm = d20("rule dice real")
    for faces, waits in (("18", True), ("2", False), ("18 4", False)):
        line = f"attack leila vs orc = {faces}"
        assert bool(awaits_faces(gm.session.context(), line)) == waits
        assert ("A hit: add the faces" in hinted(gm, line)) == waits


def test_those_who_are_out_do_not_count_in_the_odds_of_a_fight():
    gm = d20("hurt rat 2")
    assert hinted(gm, "odds fight") == "2 against 1"
    gm("hurt hans 9")
    assert hinted(gm, "odds fight") == "1 against 1"
    gm("hurt leila 20")
    assert "needs a hero and a foe" in gm.refused("odds fight")


def test_a_seat_is_offered_weapons_only_while_there_is_a_target():
    gm = d20()
    assert [move.label for move in moves(gm, "Leila", "attack")] == ["Sword +5 (1d8+3)"]
    checks = moves(gm, "Leila", "check")
    gm("hurt rat 2", "hide orc")
    assert not moves(gm, "Leila", "attack") and len(moves(gm, "Leila", "check")) == len(checks)
    gm("absent leila")
    assert not moves(gm, "Leila", "check")


def test_tab_offers_the_death_save_only_on_a_dying_heros_turn():
    gm = d20("order leila, hans", "hurt hans 9")
    assert gm.session.game.suggestion(gm.session.table) == ""
    gm("next")
    assert gm.session.game.suggestion(gm.session.table) == "death Hans"


def test_an_ask_is_not_due_while_its_hero_is_out():
    gm = d20("ask leila dex 10", "hurt leila 20")
    assert gm.table["asked"] == []
    gm("heal leila 5")
    assert gm.table["asked"] == ["Leila"]


def test_an_asked_exchange_takes_no_option():
    gm = d20("contest hans vs orc", "ask exchange")
    for line in ("answer with advantage", "answer hans with advantage"):
        assert "no such option" in gm.refused(line)
    assert moves(gm, "Hans", "roll")[0].options == ()


def test_an_answer_waits_for_an_open_question():
    assert "has to wait" in fudge("ask leila wits 2", "hurt wolf 1").refused("answer")


def test_the_gms_exchange_leaves_an_asked_check_open():
    gm = d20("contest leila, hans vs orc", "ask leila dex 10", "ask exchange", "exchange")
    assert gm.table["asked"] == ["Leila"] and "Dex" in moves(gm, "Leila", "roll")[0].label


def test_real_dice_outlast_anothers_leaving():
    gm = d20("contest leila, hans vs orc", "ask exchange", "answer leila = 17", "remove rat")
    gm("answer hans")
    assert gm.roll["faces"][0] == 17


def test_only_dropped_real_dice_are_warned_of():
    gm = fudge("contest leila, hans vs wolf", "ask exchange", "answer leila")
    assert not gm("ask exchange").get("warnings")


def test_the_next_exchange_is_not_asked_for_after_ask_off_or_with_a_hidden_foe():
    for line in ("ask off", "hide orc"):
        gm = d20("contest hans vs orc", "ask exchange", "answer", line)
        assert gm.session.game.next_step(gm.session.table).line == "exchange"


def test_the_hints_of_an_ask():
    gm = fudge("contest leila, hans vs wolf")
    assert hinted(gm, "ask party wits 2") == hinted(gm, "ask leila wits 2") + " · and 1 more"
    assert hinted(gm, "ask exchange") == "Ask for the next exchange"
    gm("ask exchange")
    assert hinted(gm, "ask off") == "Withdraw what was asked"
    assert hinted(gm, "answer").startswith("next exchange")
    assert hinted(gm, "answer leila").startswith("Leila · Riding +3 · next exchange")
    assert gm("ask off")["log"] == ["Nobody is asked to roll any more"]


def test_a_check_that_nobody_was_asked_for_saves_nothing_about_asks():
    gm = d20("ask hans dex 10", "check leila dex 10")
    assert [event.topic for event in gm.session.log.entries[-1].events] == ["roll"]


def test_who_joins_an_asked_exchange_keeps_an_earlier_ask():
    gm = d20("contest hans vs orc", "ask leila dex 10", "ask exchange", "join leila")
    assert "Dex" in moves(gm, "Leila", "roll")[0].label


def test_the_roster_says_why_a_hero_cannot_roll():
    gm = d20("ask attack leila vs orc", "hide orc")
    game, table = gm.session.game, gm.session.table
    badges = [b for feature in game.features for b in feature.badges(game, table, table[1])]
    assert badges == ["cannot roll: A check that involves a hidden foe is not asked for."]


def test_the_odds_of_a_fight_take_in_60():
    assert hinted(d20("foe 56x Bat: HP 1"), "odds fight") == "2 against 58"
    assert "at most 60" in d20("foe 57x Bat: HP 1").refused("odds fight")
