"""Bounds on what requests hold: how many are let in, how large each is, and how long it may take to arrive."""

import asyncio

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sartor.web.refusals import Refusal, answer

MOST_MEGABYTES = 64  # in one request
MOST_REQUESTS = 12  # arriving, waiting or in work
UPLOAD_SECONDS = 120
RETRY_SECONDS = 5

MultiPartParser.spool_max_size = MOST_MEGABYTES * 2**20  # past this size, Starlette moves an upload to disk


class Limits:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._inside = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        if int(Headers(scope=scope).get("content-length", 0)) > MOST_MEGABYTES * 2**20:
            return await answer(_too_large())(scope, receive, send)
        if self._inside >= MOST_REQUESTS:
            busy = Refusal("Busy", "The queue is full; try again shortly.", {"Retry-After": str(RETRY_SECONDS)})
            return await answer(busy)(scope, receive, send)
        self._inside += 1
        try:
            return await self._app(scope, _bounded(receive), send)
        finally:
            self._inside -= 1


def _bounded(receive: Receive) -> Receive:
    """A chunked upload does not state its size, so it is counted as it comes."""
    size, deadline = 0, asyncio.get_running_loop().time() + UPLOAD_SECONDS
    arrived = False

    async def counted() -> Message:
        nonlocal size, arrived
        try:
            async with asyncio.timeout_at(None if arrived else deadline):
                message = await receive()
        except TimeoutError:
            raise Refusal("Timeout", f"The upload took more than {UPLOAD_SECONDS} s; send smaller photos.") from None
        size, arrived = size + len(message.get("body", b"")), not message.get("more_body")
        if size > MOST_MEGABYTES * 2**20:
            raise _too_large()
        return message

    return counted


def _too_large() -> Refusal:
    return Refusal("TooLarge", f"A request may hold {MOST_MEGABYTES} MB; send smaller photos.")
