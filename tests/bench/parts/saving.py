"""One save, against a stock TinyDB insert."""

from tinydb import TinyDB

from pasch_sessions import Session
from tests.bench.evening import evening
from tests.bench.measure import copy, report, timed


def run():
    path = evening(5000).path
    with TinyDB(copy(path)) as stock:
        document = dict(stock.table("log").get(doc_id=9))
        theirs = timed(lambda: stock.table("log").insert(document), 15)
    session = Session.open(copy(path))
    ours = timed(lambda: session.execute("roll 4dF"), 15)
    report("stock TinyDB insert, 5000 entries", theirs, "ms")
    report(f"one save, 5000 entries: {ours:.1f} ms", ours / theirs, "x", 0.25)
