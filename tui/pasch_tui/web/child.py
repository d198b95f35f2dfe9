"""The server as a child of the GM's table, so that a slow phone cannot slow the GM."""

import subprocess
import sys
import weakref
from pathlib import Path

from pasch_tui.web import address


class ChildServer:
    """It ends when its input does, and so with the table, however that ends."""

    def __init__(self, path: Path, host: str, port: int) -> None:
        # The socket is opened here: a port in use is known at once, and no link has to wait.
        with address.listen(host, port) as listener:
            self.host, self.port = host, listener.getsockname()[1]
            self.url = address.url_of(host, self.port)
            # -P keeps the working folder's files from being imported.
            module = [sys.executable, "-P", "-m", "pasch_tui.web"]
            self.process = subprocess.Popen(
                [*module, path.absolute(), str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
        self.stop = weakref.finalize(self, _end, self.process)

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None


def _end(process: "subprocess.Popen[bytes]") -> None:
    """At once. An act is saved before it is answered, so none is lost."""
    process.kill()
    process.communicate()
