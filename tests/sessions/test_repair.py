import pytest

from pasch_rules import Refused
from pasch_sessions import Session
from pasch_sessions.storage.repair import repair


def test_every_whole_entry_before_any_cut_is_rescued(gm):
    gm('note a "quote" and {"time": 1}', "chips +1", "undo")
    data = gm.path.read_bytes()
    ends = [data.index(b'\n"%d":' % n) - 1 for n in range(2, 6)] + [len(data) - 4]
    for cut in range(ends[0], len(data) - 4, 7):
        gm.path.write_bytes(data[:cut])
        session_file, report = repair(gm.path)
        whole = sum(end <= cut for end in ends)
        assert Session.open(session_file.path).log.entries == gm.session.log.entries[:whole]
        assert "cut off" in " ".join(report)
        assert gm.path.read_bytes() == data[:cut]


def test_entries_after_a_hole_are_rescued_and_the_loss_is_named(gm):
    gm("give krümel", "give leila", "chips +1", "undo")
    gm.path.write_bytes(gm.path.read_bytes().replace(b'"Riesenklappe"', b"\0" * 9))
    session_file, report = repair(gm.path)
    table = Session.open(session_file.path).show()
    assert "Lost: entry 2." in report and "kept as notes: 3." in " ".join(report)
    assert (table["characters"][0]["counters"]["charges"], table["chips"]) == (1, 0)


def test_a_file_without_its_start_is_read_by_its_entries(gm):
    gm("check leila 1")
    gm.path.write_bytes(gm.path.read_bytes()[60:])
    assert Session.open(repair(gm.path).session_file.path).show() == gm.table


def test_a_foreign_file_has_nothing_to_rescue(gm):
    gm.path.write_text("Dear diary")
    with pytest.raises(Refused, match="No entry"):
        repair(gm.path)
