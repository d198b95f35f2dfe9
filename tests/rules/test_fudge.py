import pytest

from tests.support import GM, LEILA


def test_princess_leila_is_built_in_the_rulebooks_words():
    gm = GM()
    reply = gm(
        "hero Leila: Bauchtanz (ausgezeichnet), Prinzessin (sehr gut), Reiten very good, "
        "Geschmack gut, Männer bezirzen (good), Fingerspitzengefühl +1, Schwäche: Daunenbett"
    )
    assert "warnings" not in reply
    assert gm["Leila"]["traits"] == GM("fudge", LEILA)["Leila"]["traits"]
    assert gm["Leila"]["capacity"] == 10


@pytest.mark.parametrize(("dice", "success"), [("+1", True), ("+-+0", True), ("0", False)])
def test_the_princess_needs_plus_one_to_sway_prince_valiant(gm, dice, success):
    gm(f"check leila männer sehr schwer = {dice}")
    assert (gm.roll["success"], gm.roll["automatic"]) == (success, False)


def test_the_princess_jumps_a_hard_hurdle_without_a_roll(gm):
    gm("check leila reiten schwer")
    assert (gm.roll["success"], gm.roll["automatic"], gm.roll["faces"]) == (True, True, [])


def test_the_princess_dances_and_the_cookie_monster_loses(gm):
    reply = gm("contest leila bauchtanz vs krümel riesenklappe", "exchange = +1, 0")
    assert gm.roll["totals"] == [4, 1]
    assert gm["Krümelmonster"]["out"] and gm.table["pending"] is None
    assert reply["log"][-1] == "Leila wins"


def test_a_hero_holds_ten_points_and_falls_to_the_eleventh(gm):
    gm("hurt leila 10", "damage 1, 1, 1, 2, 2, 3, 3, 4, 5, 6")
    assert (gm["Leila"]["damage"], gm["Leila"]["out"]) == (10, False)
    gm("hurt leila 1")
    assert gm["Leila"]["out"]


def test_an_equal_trait_must_roll_and_no_trait_is_zero(gm):
    gm("check leila reiten 2 = -000")
    assert (gm.roll["total"], gm.roll["success"]) == (1, False)
    gm("check leila 0 = 0")
    assert (gm.roll["total"], gm.roll["success"]) == (0, True)


def test_another_build_is_warned_of_and_taken():
    gm = GM()
    assert "house rule" in gm("hero Hans: Glück +3")["warnings"][0]
    assert gm.names == ["Hans"]


def test_a_tie_asks_both_in_the_order_named(gm):
    gm("contest leila geschmack vs krümel", "exchange = 0, 0")
    assert "no default" in gm.refused("done")
    assert "wait" in gm.refused("roll 1d6")
    gm("note still works", "damage reiten", "done")
    assert gm["Leila"]["traits"]["Reiten"] == 1
    assert gm["Krümelmonster"]["traits"] == {"Riesenklappe": 1, "Haarfilz": 0}


def test_damage_goes_only_where_it_can(gm):
    gm("hurt leila 3", "damage geschmack")
    assert "concede Leila" in gm.refused("damage geschmack")
    assert "no strength" in gm.refused("damage daunenbett")
    assert "you placed 3" in gm.refused("damage 1, 1, 1")
    assert gm.table["pending"] == "damage"


def test_a_lowered_trait_rolls_lowered_until_it_is_healed(gm):
    gm("hurt leila 2", "damage reiten, bauchtanz", "check leila bauchtanz 2 = 0")
    assert (gm.roll["total"], gm.roll["automatic"]) == (2, False)
    gm("heal leila 1")
    assert [gm["Leila"]["traits"][name] for name in ("Bauchtanz", "Reiten")] == [3, 1]


def test_one_hook_a_hero_a_contest_and_repeats_are_kept(gm):
    for _contest in range(2):
        gm("contest leila vs krümel", "exchange = -2, +2", "damage geschmack", "damage reiten")
        gm("end")
    gm("hurt leila 1", "damage reiten")
    assert gm["Leila"]["hooks"] == ["Geschmack", "Geschmack"]


def test_damage_ends_with_the_contest_and_consequences_stay(gm):
    gm("contest", "exchange = -2, +1", "1", "concede leila", "consequence leila: bakes", "end")
    assert [gm["Leila"][key] for key in ("damage", "out", "consequences")] == [0, False, ["bakes"]]


def test_in_a_group_the_losing_sides_best_takes_it_all(gm):
    gm("foe 2x Wolf: Biss +2, Nase +2", "contest leila vs all wolf", "exchange = +1, -3, 0", "done")
    assert gm.roll["totals"] == [4, 2]
    assert [gm[wolf]["damage"] for wolf in ("Wolf 1", "Wolf 2")] == [0, 2]


def test_the_gm_picks_among_equal_best_and_who_is_out_stops_rolling(gm):
    gm("foe 2x Wolf: Biss +1", "contest leila vs all wolf", "exchange = 0, 0, 0")
    assert gm.table["pending"] == "pick"
    assert "Pick" in gm.refused("pick leila")
    gm("pick wolf 2")
    assert gm["Wolf 2"]["out"]
    assert "2 roll" in gm.refused("exchange = 0, 0, 0")


def test_with_three_sides_each_takes_its_gap_and_a_tied_top_takes_one():
    gm = GM("fudge", *(f"foe {name}: Kraft +5" for name in ("Ada", "Bo", "Cy")))
    gm("contest ada vs bo vs cy", "exchange = +1, +1, -2", "done", "done", "done")
    assert [gm[name]["damage"] for name in ("Ada", "Bo", "Cy")] == [1, 1, 3]


def test_a_pack_changes_its_trait_and_concedes_together(gm):
    gm("foe 3x Wolf: Biss +2, Nase +1", "contest leila vs wolf 1, wolf 2", "use all wolf nase")
    gm("exchange = -2, 0, -1", "damage reiten", "done")
    assert gm.roll["totals"] == [1, 1]
    gm("concede all wolf")
    assert [gm[f"Wolf {n}"]["out"] for n in (1, 2, 3)] == [True, True, False]


def test_dice_of_two_rollers_need_a_comma(gm):
    gm("contest")
    assert gm.refused("exchange = +1 -2") == "Commas part the rollers: = +1, -2"
    assert gm("exchange = ++ 0-")["roll"]["faces"][:4] == [1, 1, 0, -1]


def test_being_absent_is_no_way_out_of_a_question(gm):
    gm("hurt leila 2")
    assert "wait" in gm.refused("absent leila")


def test_setting_a_wounded_trait_says_what_becomes_of_its_damage(gm):
    said = gm("hurt leila 1", "damage bauchtanz", "set leila bauchtanz 1")["log"]
    assert said == ["Leila now has Bauchtanz +1 – was +3 · its damage is cleared"]


def test_both_sides_can_go_out_together():
    gm = GM("fudge", "foe Ada: Mut 0", "foe Bo: Mut 0", "contest ada vs bo")
    assert gm("exchange = 0, 0")["log"][-1] == "Nobody is left standing"


def test_use_and_join_change_who_rolls_what(gm):
    gm("hero Hans: Glück +1", "contest leila vs krümel", "use leila daunenbett", "join hans")
    gm("exchange = 0, 0, +1")
    assert gm.roll["totals"] == [2, 1]


@pytest.mark.parametrize("dice", ["++0", "+5", "++00-", "1 2 0 0", "x000"])
def test_dice_that_do_not_fit_are_refused(gm, dice):
    assert gm.refused(f"check leila 1 = {dice}")
