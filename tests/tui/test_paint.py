import pyte
from hypothesis import given
from hypothesis import strategies as st

from pasch_tui.draw.lines import Frame, fitted, plain, size, wrapped
from pasch_tui.terminal.driver import ESCAPE, Bytes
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
        assert changes(new, new, styled) == ""
        old = new
    pyte.Stream(fresh).feed(changes(None, old, styled))
    assert screen.buffer == fresh.buffer
    assert [line[:-1] for line in screen.display] == [plain(line) for line in old.lines]


@given(st.text("ab 龍%·", max_size=60), st.integers(2, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrapped(text, width)
    assert all(size(line) <= width for line in lines)
    assert "".join(map(plain, lines)).replace(" ", "") == text.replace(" ", "")


def test_input_is_the_same_wherever_the_link_cuts_it():
    data = "ä\x1b[A\r\n\x1bj".encode() + b"\xe4x"
    for cut in range(1, len(data)):
        arriving = Bytes("utf-8")
        assert arriving.feed(data[:cut]) + arriving.feed(data[cut:]) == f"ä\x1b[A\r{ESCAPE}jx"
