"""Who may use the server: this machine's own programs and the studio, or whoever has the key."""

import ipaddress
import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sartor.web.refusals import Refusal, answer

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # so that no browser or proxy writes a photo to disk
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (answer(refusal) if refusal else self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers, to_api = Headers(scope=scope), scope["path"].startswith("/v1/")
        host = headers.get("host", "").lower()
        # A site can point its own name at this machine, but it cannot know the key.
        if not (self._key or is_loopback(re.sub(r":\d+$", "", host))):
            return Refusal("Forbidden", "Without a key, this server answers only to localhost and 127.0.0.1.")
        foreign = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        if foreign or (to_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return Refusal("Forbidden", "Other sites' pages cannot use this server.")
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if (
            self._key
            and to_api
            and not (scheme.lower() == "bearer" and compare_digest(key.encode(), self._key.encode()))
        ):
            return Refusal(
                "Unauthorized", "Send the key as `Authorization: Bearer KEY`.", {"WWW-Authenticate": "Bearer"}
            )
        return None
