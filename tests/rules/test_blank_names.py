import pytest

LINES = ("hero {}", "foe 3x {}", "foe {}: Wits +1", "rename leila: {}", "group {}: leila")


@pytest.mark.parametrize("name", ["\u200b", "\u2060 \u200d", "\ufe0f", "\u00ad", "\u3164"])
def test_a_name_that_shows_nothing_is_refused(gm, name):
    for line in LINES:
        assert "The name is missing" in gm.refused(line.format(name)), line


def test_an_emoji_is_a_name(gm):
    gm("hero ❤️", "foe 👨‍👩‍👧")
    assert {"❤️", "👨‍👩‍👧"} <= set(gm.names)
