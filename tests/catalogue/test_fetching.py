import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from sartor import SartorError
from sartor.catalogue import fetching
from sartor.catalogue.fetching import fetch

REDIRECTS = {"/moved": "/tee.png", "/loop": "/loop", "/local": "file:///tee.png"}


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.send_response(302 if path in REDIRECTS else 404 if path == "/gone" else 200)
        self.send_header("Location", REDIRECTS.get(path, ""))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(b"picture")
            while path in ("/endless", "/trickle"):
                self.wfile.write(bytes(2**18 if path == "/endless" else 1))
                time.sleep(0.001)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def shop():
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_is_fetched_through_a_redirect(shop):
    assert fetch(f"http://{shop}/moved?v=2", Path()).data == b"picture"


@pytest.mark.parametrize(
    ("path", "told"),
    [("gone", "404"), ("loop", "redirects"), ("local", "protocol"), ("endless", "1 MB"), ("trickle", "0.5 s")],
)
def test_a_failed_download_says_why_and_keeps_the_urls_secrets(shop, monkeypatch, path, told):
    monkeypatch.setattr(fetching, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(fetching, "MOST_SECONDS", 0.5 if path == "trickle" else 30)
    with pytest.raises(SartorError, match=told) as error:
        fetch(f"http://me:secret@{shop}/{path}?token=secret", Path())
    assert "secret" not in str(error.value)


def test_a_path_is_relative_to_the_feed_however_windows_wrote_it(tmp_path):
    (tmp_path / "tops").mkdir()
    (tmp_path / "tops/a.jpg").write_bytes(b"picture")
    assert fetch("tops\\a.jpg", tmp_path).data == b"picture"
    for image in ("tops", "b.jpg", "a\0.jpg", "x" * 5000, f"file://{tmp_path}/tops/a.jpg"):
        with pytest.raises(SartorError):
            fetch(image, tmp_path)
