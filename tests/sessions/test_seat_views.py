"""What a seat reads: who made an entry, what the table waits for, and whose link holds."""

import stat

import pytest

from pasch_sessions.seats.acts import Act, BadInput
from pasch_sessions.seats.links import Links
from tests.sessions.test_seats import Seat, fighting, refusal_of, seated
from tests.support import GM


def last_entry(seat):
    seat.table.follow()
    return seat.table.log_entries(seat.hero)[-1]


def table_view(seat):
    seat.table.follow()
    return seat.table.table_view()


@pytest.mark.parametrize(
    ("kind", "text", "signature"),
    [
        ("say", "Hello", ""),
        ("whisper", "Hello", ""),
        ("dice", "2d6", "player"),
        ("dice", "2d6 = 3 4", "player, real dice"),
    ],
)
def test_a_players_entry_is_marked_unless_it_is_speech(kind, text, signature):
    _gm, leila, _hans = seated()
    leila.do(kind, text=text)
    entry = last_entry(leila)
    assert entry.signature == signature
    assert len(entry.lines) == 1 and entry.lines[0].endswith(signature)


def test_an_entry_that_does_not_name_the_hero_says_whose_player_made_it():
    _gm, leila, _hans = fighting()
    leila.do("turn")
    assert last_entry(leila).signature == "player of Leila"


def test_free_dice_take_their_faces_from_the_field_for_faces():
    gm, leila, _hans = seated()
    leila.do("dice", text="2d6", faces="3, 4")
    assert gm.roll["faces"] == [3, 4]


@pytest.mark.parametrize(
    ("kind", "inputs", "cause"),
    [
        ("say", {"text": "  "}, "Type what you want to say"),
        ("dice", {"text": ""}, "Type the dice"),
        ("roll", {"faces": " , "}, "is not what dice show"),
        ("roll", {"faces": "+1 for the king"}, "is not what dice show"),
        ("dice", {"text": "2d6", "faces": "3 4 luck"}, "is not what dice show"),
    ],
)
def test_an_empty_or_unreadable_field_is_refused(kind, inputs, cause):
    gm, leila, _hans = seated("fudge", "ask leila wits 2")
    assert cause in refusal_of(gm, leila, leila.offers(kind)[0], BadInput, **inputs)


def test_fudge_dice_are_asked_for_by_their_name():
    _gm, leila, _hans = seated("fudge", "ask leila wits 2")
    (dice,) = leila.table.dice_to_roll(leila.hero, Act(leila.offers("roll")[0].id))
    assert dice.prompt == "Roll 4dF"


def test_each_seat_gets_its_own_card():
    _gm, leila, hans = seated()
    assert [seat.view.card.id for seat in (leila, hans)] == [leila.hero, hans.hero]


def test_a_foes_question_is_awaited_without_its_text():
    gm, leila, _hans = seated("fudge", "hurt wolf 1")
    assert table_view(leila).awaited == ("The GM decides for Wolf.",)
    gm("undo", "hurt hans 1")
    assert table_view(leila).awaited == ("Waiting for Hans. Hans takes 1 point. Which trait?",)


def test_a_hidden_foes_question_is_not_awaited():
    gm, leila, _hans = seated("fudge", "hide wolf", "hurt wolf 1")
    assert gm.table["pending"] == "damage" and table_view(leila).awaited == ()


def test_a_question_does_not_name_a_hidden_foe_beside_one_who_is_seen():
    gm, leila, _hans = seated("fudge", "foe Witch: Hex +1", "contest leila vs wolf, witch")
    gm("exchange = +4, 0, 0", "hide witch")
    assert table_view(leila).awaited == ("The GM decides for Wolf.",)


def test_a_hidden_foes_turn_is_not_awaited():
    gm, leila, _hans = fighting()
    assert table_view(leila).awaited == ("Round 1: it is Leila's turn.",)
    gm("order witch, leila")
    assert "Witch" not in repr(table_view(leila))


def test_a_question_is_offered_once_its_secret_roll_is_shared():
    gm, leila, _hans = seated("fudge", "hide wolf", "contest leila vs wolf")
    gm("exchange = 0, +2", "reveal wolf")
    assert not leila.offers("answer")
    gm("share 6")
    assert leila.offers("answer")


def test_answers_are_due_and_the_default_has_no_digit():
    _gm, leila, _hans = seated("wotg", "ask leila melee 20")
    leila.do("roll", faces="9952")
    *numbered, default = leila.offers("answer")
    assert default.number == 0 and all(offer.number for offer in numbered)
    assert all(offer.is_due for offer in (*numbered, default))


def test_a_question_comes_before_an_asked_roll():
    _gm, leila, _hans = seated("fudge", "ask leila wits 2", "hurt leila 1")
    assert not leila.offers("roll") and leila.view.waiting == ""
    leila.do("answer")
    assert leila.offers("roll")


def test_words_to_read_aloud_stay_while_the_players_talk():
    gm, leila, _hans = seated("fudge", "tell The door opens.")
    leila.do("say", text="Hello?")
    assert table_view(leila).read_aloud == ("The door opens.",)
    gm("roll 1d6")
    assert table_view(leila).read_aloud == ()


def test_a_name_means_who_has_it_now_before_who_had_it():
    gm = GM("fudge", "hero Ann: Wits +1", "rename ann: Bea", "hero Ann: Wits +1")
    assert gm.session.table[Seat(gm, "Ann").hero].name == "Ann"


def test_links_are_private_and_a_new_one_stops_only_the_old():
    gm, leila, hans = seated()
    links = Links(gm.session.file)
    links.complete("http://localhost/")
    assert stat.S_IMODE(links.path.stat().st_mode) == 0o600
    old = links.current()
    assert list(old) == [leila.hero, hans.hero, None] and not links.follow()
    for word, who in (("leila", leila.hero), ("watch", None)):
        link = gm(f"invite new {word}")["link"]
        assert links.follow() and links.find(old[who].token) is None
        assert links.find(link.split("/")[-2]).hero == who
    assert links.find(old[hans.hero].token)


@pytest.mark.parametrize("more", ["lan", "8000", "10.0.0.5"])
def test_a_new_link_takes_no_address(more):
    gm = GM.with_samples("fudge")
    assert "command of its own" in gm.refused(f"invite {more} new leila")
