"""Prints the players' links, and later those that are new."""

import sys
from contextlib import suppress

from pasch_rules.display.elements import Pair
from pasch_tui.shell import options
from pasch_tui.shell.output import print_json, print_lines, print_page
from pasch_tui.web.codes import Address, addresses, code_lines
from pasch_tui.web.feed import Feed


class Announcer:
    def __init__(self, feed: Feed, url: str, as_json: bool) -> None:
        self._feed, self._url, self._as_json = feed, url, as_json
        self._ascii_only = bool(options.settings().ascii)
        self._known: list[Address] = []

    def announce(self) -> None:
        found = addresses(self._feed.links, self._url)
        fresh = [address for address in found if address not in self._known]
        self._known += fresh
        # A script may have read the first line and left.
        with suppress(BrokenPipeError):
            if fresh and self._as_json:
                self._print_json(found)
            elif sys.stdout.isatty():
                for address in fresh:
                    print_lines([[(address.name, "key")], [(address.link, "")]])
                    print_lines([*code_lines(address.link, self._ascii_only), []])
            else:
                print_page(Pair(address.name, address.link) for address in fresh)

    def _print_json(self, found: list[Address]) -> None:
        *seats, watch = found
        links = {seat.name: seat.link for seat in seats}
        print_json({"url": self._url, "watch": watch.link, "seats": links})
