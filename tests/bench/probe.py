"""Times a program in a real 80x24 pty. Output is stamped as it comes, and only then interpreted."""

import os
import re
import select
import sys
import time
from pathlib import Path

import pyte
from ptyprocess import PtyProcess

from tests.support import PASCH

_QUIET = 0.08


class Probe:
    def __init__(self, words, ready, typed=""):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        began = time.perf_counter()
        self.process = PtyProcess.spawn([*map(str, words)], dimensions=(24, 80))
        os.write(self.process.fd, typed.encode())
        self.start = self.until(ready, began)[0]

    def _burst(self, quiet=_QUIET):
        chunks = []
        while select.select([self.process.fd], [], [], quiet)[0]:
            chunks.append((os.read(self.process.fd, 65536), time.perf_counter()))
        return chunks

    def until(self, condition, began):
        """Milliseconds until the screen met the condition, and the bytes of that burst."""
        sent, took = 0, None
        while took is None:
            assert time.perf_counter() < began + 60, "\n".join(self.screen.display)
            for data, arrived in self._burst():
                self._stream.feed(data)
                sent += len(data)
                if took is None and condition(self.screen.display):
                    took = 1000 * (arrived - began)
        return took, sent

    def send(self, keys, condition=lambda lines: True):
        began = time.perf_counter()
        os.write(self.process.fd, keys.encode())
        return self.until(condition, began)

    def idle(self, seconds):
        sent, end = 0, time.perf_counter() + seconds
        while time.perf_counter() < end:
            for data, _arrived in self._burst():
                self._stream.feed(data)
                sent += len(data)
        return sent / seconds

    def megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill(9)
        self.process.close(force=True)


def shows(*parts):
    return lambda lines: all(any(part in line for line in lines) for part in parts)


def prompt_is_empty(lines):
    return lines[-2].strip() == ">"


def opened(path):
    """Without a path, the bare app."""
    if path is None:
        return Probe([sys.executable, Path(__file__).with_name("bare.py")], shows("line 100", "▁"))
    return Probe([PASCH, "play", path], shows("the end", "Leila", "^Q quit"))
