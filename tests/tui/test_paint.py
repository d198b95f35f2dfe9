import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pasch_tui.draw.lines import Frame, fitted, plain, size, wrapped
from pasch_tui.terminal.paint import changes

spans = st.tuples(st.text("ab ä■龍", max_size=12), st.sampled_from(["", "bold"]))
frames = st.lists(st.lists(spans, max_size=4), min_size=2, max_size=2)


def styled(text, tone):
    return f"\x1b[1m{text}\x1b[0m" if tone else text


@given(st.lists(frames, min_size=1, max_size=5))
def test_the_changes_leave_the_terminal_as_a_full_repaint_would(all_lines):
    screen, fresh, old = pyte.Screen(31, 2), pyte.Screen(31, 2), None
    for lines in all_lines:
        new = Frame([fitted(line, 30) for line in lines], (3, 1))
        pyte.Stream(screen).feed(changes(old, new, styled))
        assert (screen.cursor.x, screen.cursor.y) == new.cursor
        assert changes(new, new, styled) == ""
        old = new
    pyte.Stream(fresh).feed(changes(None, old, styled))
    assert screen.buffer == fresh.buffer
    assert [line[:-1] for line in screen.display] == [plain(line) for line in old.lines]


@pytest.mark.parametrize("distance", [1, 2, 3])
def test_a_log_that_moves_up_is_scrolled_and_not_sent_again(distance):
    def frame(first):
        log = [[(f"entry {n}", "bold" if n % 2 else "")] for n in range(first, first + 9)]
        return Frame([fitted(line, 30) for line in [[("head", "")], *log, [("foot", "")]]], (3, 10))

    screen, fresh = pyte.Screen(30, 11), pyte.Screen(30, 11)
    sent = changes(frame(0), frame(distance), styled)
    pyte.Stream(screen).feed(changes(None, frame(0), styled) + sent)
    pyte.Stream(fresh).feed(changes(None, frame(distance), styled))
    assert screen.buffer == fresh.buffer and sent.count("entry") == distance
    assert (screen.cursor.x, screen.cursor.y, screen.margins) == (3, 10, None)


@pytest.mark.parametrize("sign", ["❤️", "👍🏽", "👨‍👩‍👧", "🇩🇪", "1️⃣", "龍e\u0331"])
def test_an_emoji_shifts_nothing_whatever_width_the_terminal_gives_it(sign):
    screen, old = pyte.Screen(31, 1), None
    for name in ("xxxxxxxxxx", f"A{sign}B", f"{sign}CD", "Ann"):
        new = Frame([[*fitted([(name, "bold")], 12), ("|", "")]])
        pyte.Stream(screen).feed(changes(old, new, styled))
        cells = [screen.buffer[0][column].data for column in range(14)]
        assert cells[12:] == ["|", " "] and ("x" in cells) == ("x" in name)
        assert cells[size([(name, "")]) - 1] == name[-1]
        old = new


@given(st.text("ab 龍%·", max_size=60), st.integers(2, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrapped(text, width)
    assert all(size(line) <= width for line in lines)
    assert "".join(map(plain, lines)).replace(" ", "") == text.replace(" ", "")
