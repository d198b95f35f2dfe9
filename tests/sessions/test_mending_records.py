"""What an entry records for a later mend, what a mend stores, and what its hint says."""

import json

import pytest

from pasch_rules import Refused
from pasch_rules.features.mending.events import Mend
from pasch_sessions import Session
from pasch_sessions.mending.plan import Mender
from pasch_sessions.storage.repair import repair
from tests.sessions.test_mending import charges, story, table_with
from tests.sessions.test_mending_dependencies import without_inputs


def line_of(gm, number):
    return Session.open(gm.path).log[number].line


def hint(gm, how, number, text=""):
    return Mender().hint(gm.session.log, gm.session.context(), Mend(how, (number,), text))


def test_an_entry_records_the_counter_the_rule_and_the_dice_that_it_used():
    gm = table_with("give hans 2", "chapter One")
    give, chapter = (gm.session.log[number].inputs for number in (4, 5))
    assert {"2", "2.counters.charges"} <= set(give.read.split(","))
    assert not {"1", "*", "2.counters"} & set(give.read.split(","))
    assert {"rule.chips", "chapters"} <= set(chapter.read.split(","))
    assert chapter.dice == {6: (gm.table["chips"],)}


@pytest.mark.parametrize(
    ("played", "mends", "line"),
    [
        ("note a", ["share 4"], "tell a"),
        ("tell a", ["unshare 4"], "note a"),
        ("secret roll 1d6", ["share 4"], "roll 1d6"),
        ("secret roll 1d6", ["share 4", "unshare 4"], "secret roll 1d6"),
        ("secret roll 1d6", ["amend 4: secret roll 1d6+1"], "secret roll 1d6+1"),
        ("roll 1d6", ["edit 4: door"], "roll 1d6"),
        ("tell a", ["edit 4: b", "edit 5: c"], "tell c"),
        ("tell a", ["amend 4: 3 orcs come"], "tell 3 orcs come"),
        ("tell a", ["amend 4: Tel Aviv burns"], "tell Tel Aviv burns"),
        ("roll 2d6 = total 7", ["amend 4: roll 2d6+1"], "roll 2d6+1 = total 7"),
        ("roll 2d6 = total 7", ["amend 4: roll 2d6+1 = 1 1"], "roll 2d6+1 = 1 1"),
        ("roll 2d6 = 3 4", ["amend 4: roll 2d6+1"], "roll 2d6+1"),
    ],
)
def test_a_mended_entry_has_the_line_that_would_play_it(played, mends, line):
    assert line_of(table_with(played, *mends), 4) == line


@pytest.mark.parametrize(
    ("played", "mend", "reason"),
    [
        ("note a", "edit 4: a", "says that already"),
        ("note a", "unshare 4", "do not see it"),
        ("tell a", "share 4", "see it already"),
        ("rule charges 3", "share 4", "Only a note or a secret roll"),
        ("give leila", "unshare 4", "Only a told line"),
        ("tell a", "strike ²", "no entry's number"),
    ],
)
def test_a_mend_that_does_nothing_says_why(played, mend, reason):
    assert reason in table_with(played).refused(mend)


def test_only_an_entry_with_words_is_pointed_to_edit():
    gm = table_with("give leila", "tell a")
    assert "rewords" not in gm.refused("amend 4: give nobody")
    assert "edit 5: TEXT only rewords it" in gm.refused("amend 5: give nobody")


def test_a_roll_of_a_foe_who_has_vanished_since_can_be_shared():
    gm = table_with("secret check wolf 2", "hide wolf", "share 4")
    assert story(gm)[0].startswith("Wolf: ")


def test_an_unshared_roll_stays_unshared_through_an_edit_and_an_amendment():
    gm = table_with("roll 1d6", "unshare 4", "edit 4: door", "amend 4: roll 1d6+1")
    assert story(gm) == []


def test_an_older_roll_keeps_its_faces_when_it_is_amended():
    gm = without_inputs(table_with("roll 10d20"))
    faces = gm.roll["faces"]
    gm("amend 4: roll 10d20+1")
    assert gm.roll["faces"] == faces


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["rule charges 3", "rule chips 1d4", "chapter One"], "the house rule chips."),
        (["rule chips 1d4", "rule charges 3", "chapter One"], "the house rule charges."),
        (["give leila", "give leila 2", "spend leila 2"], "the charges of Leila."),
        (["tell a", "hurt leila 1", "damage 1"], "a question that would not be asked."),
    ],
)
def test_a_refused_strike_names_what_is_in_the_way(lines, reason):
    assert reason in table_with(*lines).refused("strike 5")


def test_a_counter_may_end_at_zero_after_a_strike():
    assert charges(table_with("give leila 2", "give leila", "spend leila", "strike 4")) == [0, 0]


def test_a_second_mend_goes_by_the_entry_as_it_was_amended():
    gm = table_with("give leila 2", "give hans 2", "spend hans 2", "amend 6: spend leila 2")
    assert "Entry 6" in gm.refused("strike 4")
    gm("strike 5")
    assert charges(gm) == [0, 0]


def test_two_entries_far_apart_are_struck_together():
    gm = table_with("tell a", *["give leila"] * 70, "give hans", "tell b", "strike 4, 5, 75")
    assert charges(gm) == [69, 0] and Session.open(gm.path).table == gm.session.table


def test_a_long_line_is_cut_in_a_refusal():
    gm = table_with("hero Ann: Wits +1", "consequence ann: " + "very " * 20 + "wet")
    assert "(consequence ann: very very ve…)" in gm.refused("strike 4")


def test_each_undone_mend_can_be_redone():
    gm = table_with("give leila", "amend 4: give leila 2", "amend 4: give leila 3")
    gm("undo", "undo", "undo", "redo", "redo", "redo")
    assert charges(gm) == [3, 0]
    assert "redo" in gm.refused("redo")


def test_the_hint_says_what_enter_would_do():
    gm = table_with("roll 1d6 = 3", "give leila")
    assert hint(gm, "amend", 4).text == "Enter puts this in the prompt: amend 4: roll 1d6 = 3"
    assert hint(gm, "amend", 4, "roll 1d8").text.endswith("rolls new dice")
    assert hint(gm, "strike", 5).text.endswith("Leila: charges +1 – now 1")
    assert "changes nothing" in hint(gm, "amend", 5, "give leila").text
    assert hint(gm, "amend", 5, "give nobody").trouble


def test_a_plan_serves_only_its_own_request_and_never_its_dice():
    gm, mender = table_with("give leila", "roll 1d6"), Mender()

    def plan(*request):
        return mender.plan(gm.session.log, gm.session.context(), Mend(*request))

    assert plan("strike", (4,)) is plan("strike", (4,))
    assert plan("strike", (5,)).mend.targets == (5,)
    assert plan("amend", (5,), "roll 9d20").mend != plan("amend", (5,), "roll 9d20").mend


def test_the_entries_up_to_a_moment_have_later_mends_worked_in():
    log = table_with("tell a", "tell b", "tell c", "strike 4", "edit 5: B").session.log
    assert [entry.line for entry in log.up_to(5)[3:]] == ["tell B"]
    assert log.up_to(8) == log.entries


@pytest.mark.parametrize(
    ("strike", "left"),
    [("strike 5, 6", ["tell kept"]), ("strike 5", ["tell kept", "tell other", "strike 5"])],
)
def test_repair_keeps_a_strike_for_those_of_its_entries_that_are_not_lost(strike, left):
    gm = table_with("tell kept", "tell lost", "tell other", strike)
    gm.path.write_text(gm.path.read_text().replace('"text":"lost"', '"text":lost'))
    log = repair(gm.path).session_file.log
    assert [log[n].line for n in log.story()[3:]] == left


def test_repair_leaves_out_what_a_mend_stored_of_a_lost_entry():
    lines = ("clock Night: 4", "clock Night +3", "tell kept", "clock Night +3", "strike 5")
    gm = table_with(*lines)
    tables = json.loads(gm.path.read_text())
    assert [each["entry"] for each in tables["log"]["8"]["events"][0]["entries"]] == [5, 7]
    tables["log"]["7"]["events"] = "lost"
    gm.path.write_text(json.dumps(tables))
    log = repair(gm.path).session_file.log
    assert [log[n].line for n in log.story()[3:]] == ["clock Night: 4", "tell kept"]


def test_a_saved_entry_about_nobody_is_damage():
    gm = table_with("whisper hans: psst")
    gm.path.write_text(gm.path.read_text().replace('"whisper","who":2', '"whisper","who":9'))
    with pytest.raises(Refused, match="damaged: entry 4"):
        Session.open(gm.path)


def test_an_amended_chapter_keeps_its_real_dice_and_gives_them_to_no_other_dice():
    gm = table_with("rule chips 3d100", "chapter One = 70 80 90", "amend 5: chapter Two")
    assert gm.table["chips"] == 240
    gm("undo", "amend 5: roll 3d1000")
    assert gm.roll["faces"] != [70, 80, 90]


def test_an_amendment_with_other_dice_does_not_take_the_old_total():
    gm = table_with("roll 2d6 = total 7", "amend 4: roll 3d6")
    assert line_of(gm, 4) == "roll 3d6" and len(gm.roll["faces"]) == 3


@pytest.mark.parametrize("later", ["hero Hans: Wits +1", "rename leila: Hans"])
def test_a_strike_does_not_give_two_characters_one_name(later):
    assert "The name Hans is taken" in table_with("rename hans: Bob", later).refused("strike 4")


def test_a_strike_goes_on_to_its_last_entry_although_the_first_changes_nothing():
    gm = table_with("tell a", "tell b", "give leila", "strike 4, 6")
    assert story(gm) == ["b"] and charges(gm) == [0, 0]


def test_hidden_foes_are_numbered_anew_and_keep_their_damage():
    gm = table_with(*["secret foe Rat"] * 3, "hurt rat 3 1", "strike 4")
    assert [gm[name]["out"] for name in ("Rat", "Rat 2")] == [False, True]


def test_an_entry_that_reaches_more_after_one_mend_follows_the_next():
    gm = table_with("give hans 2", "absent hans", "give party", "strike 5", "strike 4")
    assert story(gm)[-1] == "Hans: charges +1 – now 1"


def test_an_edit_changes_the_words_of_the_entrys_own_roll():
    lines = ("check leila melee 20 for x = 9952", "check hans melee 20 for y = 9952")
    gm = table_with(*lines, "edit 5: z", "edit 4: w", game="wotg")
    assert [row for row in story(gm) if row.startswith("for ")] == ["for w", "for w", "for z"]


def test_an_amendment_does_not_take_the_faces_of_the_roll_that_the_entry_closed():
    lines = ("check leila melee 20 = 9952", "check hans melee 20 = 1234")
    gm = table_with(*lines, "amend 5: check hans melee 10", game="wotg")
    assert sorted(gm.roll["faces"]) == [1, 2, 3, 4]


def test_a_second_edit_of_a_consequence_reaches_its_lift():
    gm = table_with("consequence leila: wet", "edit 4: dry", "lift leila: dry", "edit 4: damp")
    assert line_of(gm, 6) == "lift leila: damp"


@pytest.mark.parametrize(
    ("first", "older", "reason"),
    [
        ("rule charges 3", "chapter One", "the house rule charges"),
        ("hero Ann: Wits +1", "whisper ann: a", "whether Ann is at the table"),
        ("clock Night +1", "clock Night +1", "“Night”"),
        ("set leila wits 0", "check leila wits 2", "the sheet of Leila"),
        ("set leila wits 0", "give leila", None),
        ("set leila wits 0", "check hans wits 2", None),
        ("consequence leila: wet", "whisper leila: a", None),
        ("rule charges 3", "roll 1d6", None),
        ("roll 1d6", "roll 1d8", None),
    ],
)
def test_an_older_entry_that_cannot_be_played_again_depends_on_what_it_may_have_read(
    first, older, reason
):
    gm = table_with("clock Night: 4", first, older)
    tables = json.loads(gm.path.read_text())
    tables["log"]["6"]["line"] = "no such command"
    gm.path.write_text(json.dumps(tables))
    if reason:
        assert reason in without_inputs(gm).refused("strike 5")
    else:
        assert without_inputs(gm)("strike 5")["entry"] == 7
