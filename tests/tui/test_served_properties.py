"""Random evenings with players at them: no served byte holds a secret, or hints at one."""

import asyncio
import json
from contextlib import suppress
from random import Random

import httpx
import pytest

from pasch_rules import Refused
from pasch_sessions.seats.table import SeatedTable
from pasch_sessions.storage.session_file import SessionFile
from pasch_tui.web import limits
from pasch_tui.web.app import App
from pasch_tui.web.feed import Feed
from tests import evenings
from tests.support import GAMES, GM

_TYPED = [{}, {}, {}, {"faces": "1 2"}, {"faces": "Zecre: 1"}, {"text": "2d6"}, {"text": "Zecre"}]


class Served:
    """The application without a socket, with an open stream for each link."""

    def __init__(self, path):
        self.feed = Feed(SeatedTable(SessionFile.open(path)))
        self.app, self.tokens = (
            App(self.feed),
            [x.token for x in self.feed.links.current().values()],
        )
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(self.app), base_url="http://127.0.0.1"
        )
        self.bytes, self.events = [], []
        self.streams = [asyncio.create_task(self._listen(token)) for token in self.tokens]

    async def _listen(self, token):
        async def send(message):
            if message.get("body", b"").startswith(b"data"):
                self.events.append(message["body"])

        scope = {"type": "http", "method": "GET", "path": f"/{token}/events", "headers": []}
        messages = asyncio.Queue()
        messages.put_nowait({"type": "http.request"})
        await self.app(scope, messages.get, send)

    async def request(self, token, name, act=None):
        response = await self.http.request("POST" if act else "GET", f"/{token}/{name}", json=act)
        self.bytes += [response.content, repr(response.headers).encode()]
        assert response.status_code < 500
        return response

    async def news(self):
        """The events that have come since the last call."""
        self.feed.catch_up()
        for _turn in range(10):
            await asyncio.sleep(0)
        news, self.events = self.events, []
        self.bytes += news
        return news


async def _evening(game, seed):
    gm, source, played, secrets = GM(game, seed=seed), Random(seed), 0, 0
    lines = evenings.play(gm.session, seed, 150, without=("set {foe} side",))
    next(lines)
    served = Served(gm.path)
    assert len(await served.news()) == len(served.tokens) >= 3
    for line in lines:
        news = await served.news()
        if line.startswith(("secret", "note")):
            secrets += 1
            assert news == [], line
        with suppress(Refused):
            gm(source.choice(["secret roll 3d6", f"note {evenings.SECRET}"]))
            assert await served.news() == []
        token = source.choice(served.tokens)
        await served.request(token, source.choice(["", "log"]))
        state = (await served.request(token, "state")).json()
        if state.get("offers"):
            assert state["table"] == gm.session.show(players=True)
            act = {"offer": source.choice(state["offers"][:3])["id"], "key": str(source.random())}
            answer = await served.request(token, "act", act | source.choice(_TYPED))
            played += answer.json()["ok"]
            await served.news()
            gm.session.show()
    served.feed.close()
    await asyncio.gather(*served.streams)
    assert played > 2 and secrets > 2
    assert evenings.SECRET in json.dumps(gm.table)
    assert [data for data in served.bytes if evenings.SECRET.encode() in data] == []


@pytest.mark.parametrize(("game", "seed"), [(game, seed) for game in GAMES for seed in range(2)])
def test_no_secret_is_served(game, seed, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 1000)
    asyncio.run(_evening(game, seed))
