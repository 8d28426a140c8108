"""A product's photo, from a path or a URL."""

import asyncio
import re
from pathlib import Path

import httpx2

from sartor.errors import SartorError
from sartor.images import PhotoFile

MOST_SECONDS = 30  # for the whole download
MOST_MEGABYTES = 64
MOST_REDIRECTS = 5


def fetch(image: str, folder: Path) -> PhotoFile:
    """A path is relative to `folder`."""
    if not re.match(r"[a-zA-Z][\w+.-]+://", image):
        return PhotoFile.read(folder / image.replace("\\", "/"))
    name = re.sub(r"(?<=://)[^/]*@|[?#].*", "", image)  # results get passed round, so without a password or a token
    try:
        return PhotoFile(name, asyncio.run(asyncio.wait_for(_download(image), MOST_SECONDS)))
    except TimeoutError:
        cause = f"it took more than {MOST_SECONDS} s"
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, ExceptionGroup) as error:
        cause = str(error).rstrip(".") or type(error).__name__
    raise SartorError(f"Could not fetch {name} ({cause}).")


async def _download(url: str) -> bytes:
    headers = {"User-Agent": "Sartor", "Accept-Encoding": "identity"}
    async with httpx2.AsyncClient(headers=headers, timeout=None) as client:
        for _ in range(MOST_REDIRECTS + 1):  # the client's own following would read each redirect's body whole
            async with client.stream("GET", url) as response:
                if response.next_request is None:
                    return await _body(response)
                url = str(response.next_request.url)
    raise ValueError(f"more than {MOST_REDIRECTS} redirects")


async def _body(response: httpx2.Response) -> bytes:
    if not response.is_success:
        raise ValueError(f"the server answered {response.status_code}")
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > MOST_MEGABYTES * 2**20:
            raise ValueError(f"it is larger than {MOST_MEGABYTES} MB")
    return bytes(data)
