import pytest

from tests.support import pasch
from tests.terminal.oversized import CASES, within_a_gigabyte


@pytest.mark.parametrize("cause", CASES)
def test_past_a_limit_comes_a_refusal_within_a_gigabyte(cause):
    words, lines = CASES[cause]()
    done = pasch(*words, stdin=lines, status=1, preexec_fn=within_a_gigabyte)
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
