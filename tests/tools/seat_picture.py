"""Takes the README's picture of the players' page. It needs Chromium."""

import os
import tempfile
from base64 import b64encode

from tests.browser.chromium import PHONE, chromium
from tests.serving import Server
from tests.support import GM
from tests.tools import ROOT

_EVENING = (
    "hero Leila: Dance +3, Riding +2, Poise +2, Taste +1, Charm +1, Tact +1, Feather beds -1",
    "hero Hans: Song +3, Axe +2, Luck +2, Wits +1, Running +1, Cooking +1, Sweets -1",
    "foe 2x Wolf: Bite +2, Nose +1",
    "chapter In the forest",
    "tell Two wolves step out of the dark.",
    "ask leila charm 2 for the old wolf",
    "contest hans axe vs wolf 1 bite",
    "exchange = -0-+, +000",
)


def _shots(browser, links):
    seats = links["seats"]
    for link, scheme in (
        (seats["Leila"], "light"),
        (seats["Hans"], "dark"),
        (links["watch"], "light"),
    ):
        page = browser.new_context(**PHONE, color_scheme=scheme, locale="en").new_page()
        page.goto(link)
        yield b64encode(page.screenshot()).decode()


def main():
    server = Server(GM("fudge", *_EVENING, name="The tower").path)
    try:
        with chromium() as browser:
            style = "border: 6px solid #333; border-radius: 20px; margin: 8px"
            images = [
                f'<img style="{style}" src="data:image/png;base64,{shot}">'
                for shot in _shots(browser, server.links)
            ]
            page = browser.new_page(viewport={"width": 3 * 388, "height": 768})
            page.set_content(f'<body style="margin: 0; display: flex">{"".join(images)}')
            page.screenshot(path=ROOT / "docs/seat.png", omit_background=True)
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PASCH_HOME"] = folder
        main()
