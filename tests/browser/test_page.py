"""The players' page in a real Chromium, at the size of a phone."""

import pytest

from tests.browser.chromium import CHROMIUM, PHONE, chromium
from tests.support import GM

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def phone(browser):
    """Opens a link. The page may raise no error, and load nothing from elsewhere."""
    contexts, troubles = [], []

    def open_link(link, **options):
        contexts.append(browser.new_context(**PHONE, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda said: "Security Policy" in said.text and troubles.append(said))
        page.on("request", lambda sent: sent.url.startswith(link) or troubles.append(sent))
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert troubles == []


def sees(page, part, text):
    page.locator(part).get_by_text(text).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_player_rolls_an_asked_check_with_real_dice(serve, phone):
    gm = GM.with_samples("fudge")
    page = phone(serve(gm.path).links["seats"]["Leila"])
    page.get_by_label("Say something").fill("<b>half a thought")
    gm("ask leila wits 2 for the riddle")
    sees(page, "#turn", "for the riddle")
    faces = page.get_by_label("Or what your own dice show")
    faces.fill("+ +")
    faces.press("Enter")
    sees(page, "#error", "you gave 2")
    faces.fill("+ + 0 -")
    faces.press("Enter")
    sees(page, "#log", "player, real dice")
    assert (gm.roll["faces"], gm.table["asked"]) == ([1, 1, 0, -1], [])
    page.get_by_label("Say something").press("Enter")
    sees(page, "#log", "Leila says: “<b>half a thought”")


def test_a_player_places_damage_and_a_double_tap_plays_once(serve, phone):
    gm = GM.with_samples("fudge")
    gm("contest leila wits vs wolf wits", "exchange = 0, +2")
    page = phone(serve(gm.path).links["seats"]["Leila"], locale="de-DE")
    sees(page, "#turn", "Du bist dran")
    button = page.locator("#turn").get_by_role("button", name="Riding")
    box = button.bounding_box()
    assert box["height"] >= 48 and box["y"] + box["height"] < PHONE["viewport"]["height"] / 2
    # The second half of a double tap comes after the next question has taken the first one's place.
    page.clock.install(time=0)
    page.clock.pause_at(10)
    button.tap()
    sees(page, "#turn", "1 Punkt")
    button.tap()
    page.clock.resume()
    page.locator("main:not(.busy)").wait_for()
    assert gm["Leila"]["damage"] == 1
    page.locator("#turn").get_by_role("button", name="Wits").press("Space")
    page.locator("#turn .turn").wait_for(state="detached")
    assert (gm["Leila"]["damage"], gm.table["pending"]) == (2, None)


def test_the_page_says_when_it_is_cut_off_and_catches_up(serve, phone):
    gm = GM.with_samples("fudge")
    server = serve(gm.path)
    page = phone(server.links["seats"]["Hans"])
    gm("tell Night falls.")
    sees(page, "#log", "Night falls.")
    server.kill()
    sees(page, "#connection", "Not connected")
    gm("tell A wolf howls.")
    serve(gm.path, port=server.port)
    sees(page, "#log", "A wolf howls.")
    assert page.locator("#connection").text_content() == ""

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/act", lose_the_answer, times=1)
    page.get_by_label("Roll any dice").fill("3d6")
    with page.expect_response("**/act"):
        page.keyboard.press("Enter")
    assert gm.table["entries"] == 6
    gm("invite new hans")
    sees(page, "#connection", "Ask the GM for a new one")
