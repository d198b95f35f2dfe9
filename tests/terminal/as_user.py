"""Plays lines under a numeric user id that needs no account: `SESSION UID GROUP LINE...`."""

import os
import sys
import tempfile

from pasch_rules import Refused
from pasch_sessions import Session


def main(path, user, group, *lines):
    # That user may be unable to read this Python, so all that a save needs is loaded first.
    with tempfile.TemporaryDirectory() as folder:
        Session.create(f"{folder}/first.json").execute("chips +1")
    os.setgroups([int(group)])
    os.setgid(int(user))
    os.setuid(int(user))
    try:
        session = Session.open(path) if os.path.lexists(path) else Session.create(path)
        for line in lines:
            session.execute(line)
    except Refused as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    main(*sys.argv[1:])
