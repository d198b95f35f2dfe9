"""The process that `invite` starts. It is given the session's path and a listening socket."""

import os
import socket
import sys
from pathlib import Path

from pasch_sessions.seats.table import SeatedTable
from pasch_sessions.storage.session_file import SessionFile
from pasch_tui.error_log import reported
from pasch_tui.web.feed import Feed
from pasch_tui.web.server import serve

if __name__ == "__main__":
    # On a busy machine, the GM's keys come first.
    os.nice(5)
    try:
        feed = Feed(SeatedTable(SessionFile.open(Path(sys.argv[1])), stay=True))
        serve(feed, socket.socket(fileno=int(sys.argv[2])), until_input_ends=True)
    except Exception as error:
        reported(error)
        sys.exit(1)
