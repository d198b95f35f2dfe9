"""Runs the server on a socket that is already listening."""

import asyncio
import gc
import os
import signal
import socket
import sys

import uvicorn

from pasch_tui.web.app import App
from pasch_tui.web.feed import Feed


def serve(
    feed: Feed, listener: socket.socket, prefix: str = "/", until_input_ends: bool = False
) -> None:
    # A phone that has left must not end the process.
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    # An answer is written as head and body, and the second must not wait for the first's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gc.freeze()
    gc.enable()
    asyncio.run(_serve(feed, App(feed, prefix), listener, until_input_ends))


async def _serve(feed: Feed, app: App, listener: socket.socket, until_input_ends: bool) -> None:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        # A request's path holds its token, so nothing is logged.
        access_log=False,
        log_level="critical",
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    if until_input_ends:
        # At once, so that the next table finds the port free. No act is under way in between.
        asyncio.get_running_loop().add_reader(sys.stdin, os._exit, 0)
    serving = asyncio.create_task(server.serve([listener]))
    while not (server.should_exit or serving.done()):
        await feed.look()
    feed.close()
    await serving
