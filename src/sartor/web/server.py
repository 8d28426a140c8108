"""Listen on an address, load the models, and serve."""

import re
import socket
import sys
import webbrowser
from collections.abc import Callable
from threading import Thread
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp

from sartor.errors import SartorError
from sartor.sample import PERSON
from sartor.web.guard import is_loopback

if TYPE_CHECKING:
    from sartor.tailor import Tailor

LEAST_KEY = 16  # characters
STOP_SECONDS = 10  # that Ctrl-C waits for the requests under way


def serve(hire: Callable[[], "Tailor"], host: str, port: int, key: str | None, browser: bool) -> None:
    _check_key(host, key)
    with _listener(host, port) as listener:
        print("Loading the models…", file=sys.stderr)
        from sartor.web.app import create_app

        (tailor := hire()).measure(PERSON)
        name = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        print(f"The studio is at {url} and the API's docs at {url}/docs. Ctrl-C stops it.", flush=True)
        if browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server_for(create_app(tailor, key)).run([listener])


def server_for(app: ASGIApp) -> uvicorn.Server:
    """It keeps no access log, which would hold photos' ids."""
    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=STOP_SECONDS)
    )


def _check_key(host: str, key: str | None) -> None:
    if key is None and not is_loopback(host):
        raise SartorError(f"Other machines could reach {host or 'every address'}; set SARTOR_API_KEY, or pass --key.")
    if key is not None and not re.fullmatch(rf"[!-~]{{{LEAST_KEY},}}", key):
        raise SartorError(f"The key must have at least {LEAST_KEY} ASCII characters, and no spaces.")


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SartorError(
            f"Could not listen on {host}, port {port} ({error.strerror}); choose another --port."
        ) from error
