"""The routes. Everything lies under a link's token, and any other address answers 404."""

import asyncio
from collections import defaultdict
from typing import Annotated

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from pasch_rules import Refused
from pasch_rules.language import _
from pasch_sessions.seats.acts import Act, OfferGone, Unavailable
from pasch_sessions.storage.links import Link
from pasch_tui.translation import use_language
from pasch_tui.web import limits
from pasch_tui.web.feed import Feed
from pasch_tui.web.page import language_for, static

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    # nginx would hold back the events.
    "X-Accel-Buffering": "no",
}
_STATIC = {"seat.js": "text/javascript", "seat.css": "text/css", "icon.svg": "image/svg+xml"}
_STATUS = {OfferGone: 409, Unavailable: 503}


class _Posted(msgspec.Struct):
    offer: str
    key: Annotated[str, msgspec.Meta(min_length=1)] | int
    faces: str | int | list[int | str] | None = None
    text: str | None = None

    def act(self) -> Act:
        faces = self.faces if isinstance(self.faces, list) else [self.faces]
        real = None if self.faces is None else " ".join(map(str, faces))
        return Act(self.offer, str(self.key), real, self.text)


def _refusal(status: int, error: str) -> Response:
    headers = {"Retry-After": "1"} if status in (429, 503) else {}
    return JSONResponse({"ok": False, "error": error}, status, headers)


class _Stream(StreamingResponse):
    """Counts as open from the answer's first byte to its last, however it ends."""

    def __init__(self, feed: Feed, token: str, language: str) -> None:
        super().__init__(feed.events(token, language), media_type="text/event-stream")
        self._feed = feed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._feed.streams += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._feed.streams -= 1


async def _body(request: Request) -> bytes | None:
    """None as soon as it is too long."""
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        return None
    body = b""
    async with asyncio.timeout(limits.REQUEST_SECONDS):
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.REQUEST_BYTES:
                return None
    return body


class App:
    """An ASGI application. All of it runs in one thread, so acts are played one after another."""

    def __init__(self, feed: Feed, prefix: str = "/") -> None:
        """A proxy may pass the `prefix` of its address on, or take it off."""
        self._feed, self._prefix = feed, prefix
        self._rates: dict[int | None, limits.RateLimit] = defaultdict(limits.RateLimit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except (ClientDisconnect, TimeoutError):
            response = _refusal(408, _("The request did not arrive whole."))
        except Exception as error:
            self._feed.report(error)
            response = _refusal(500, _("Unexpected error."))
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        feed, language = self._feed, language_for(request.headers.get("accept-language", ""))
        use_language(language)
        path: str = request.scope["path"]
        token, slash, name = path.removeprefix(self._prefix).removeprefix("/").partition("/")
        # The link is checked after the body has come, since it may be withdrawn meanwhile.
        body = await _body(request)
        feed.catch_up()
        link = feed.links.find(token)
        if link is None or name not in ("", "state", "events", "log", "act", *_STATIC):
            gone = _("This link does not work any more. Ask the GM for a new one.")
            is_page = "text/html" in request.headers.get("accept", "")
            return Response(gone, 404, media_type="text/plain") if is_page else _refusal(404, gone)
        if body is None:
            return _refusal(413, _("That is too long."))
        if not slash:
            return Response(status_code=308, headers={"Location": f"./{token}/"})
        methods = ("POST",) if name == "act" else ("GET", "HEAD")
        if request.method not in methods:
            return Response(status_code=405, headers={"Allow": ", ".join(methods)})
        match name:
            case "":
                return HTMLResponse(feed.renderer.page(link, language))
            case "log":
                return HTMLResponse(feed.renderer.whole_log(language))
            case "state":
                state = feed.renderer.state(link, language)
                return Response(state, media_type="application/json")
            case "events" if feed.streams >= limits.STREAMS:
                return _refusal(503, _("Too many pages are open."))
            case "events":
                return _Stream(feed, token, language)
            case "act":
                return self._act(link, body)
            case _:
                return Response(static(name), media_type=_STATIC[name])

    def _act(self, link: Link, body: bytes) -> Response:
        if not self._rates[link.hero].allows():
            return _refusal(429, _("That is too much at once. Wait a moment."))
        try:
            act = msgspec.json.decode(body, type=_Posted).act()
        except (ValueError, RecursionError):
            return _refusal(400, _("An act is JSON with offer, key, and faces or text."))
        try:
            self._feed.table.act(link.hero, act, link.token)
        except Refused as refusal:
            return _refusal(_STATUS.get(type(refusal), 400), str(refusal))
        finally:
            # Saving catches up with the file too, which the feed would not notice.
            self._feed.publish()
        return JSONResponse({"ok": True})
