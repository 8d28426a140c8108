"""What the requests share: one tailor, who takes them in turn, and the photos that are kept for reuse."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from cachetools import TTLCache
from fastapi import Request

from sartor.arrays import resize
from sartor.images import Photo, PhotoFile, read_photo
from sartor.view import View
from sartor.web.refusals import Refusal

if TYPE_CHECKING:
    from sartor.tailor import Tailor

KEPT_MEGABYTES = 256
KEPT_SECONDS = 30 * 60  # after the last use
SWEEP_SECONDS = 30
BOOKKEEPING = 4096  # bytes that each photo counts for beside its own, which bounds the number of tiny ones

T = TypeVar("T")


class KeptPhotos:
    """Only whoever uploaded a photo knows its id: ids are random, and nothing lists or logs them."""

    def __init__(self) -> None:
        self._files: TTLCache[str, PhotoFile] = TTLCache(
            KEPT_MEGABYTES * 2**20, KEPT_SECONDS, getsizeof=lambda file: len(file.data) + BOOKKEEPING
        )

    def keep(self, file: PhotoFile) -> str:
        self._files[key := secrets.token_hex(24)] = file
        return key

    def get(self, key: str) -> PhotoFile:
        self._files[key] = file = self.pop(key)
        return file

    def pop(self, key: str) -> PhotoFile:
        if (file := self._files.pop(key, None)) is None:
            raise Refusal("NotFound", "No photo has that id, or it has expired; upload it again.")
        return file

    async def sweep(self) -> None:
        """The cache drops what has expired only when it is used."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self._files.expire()


def reduced(photo: Photo, side: int | None) -> Photo:
    if side is None or max(photo.pixels.shape) <= side:
        return photo
    shape = View.whole(photo.pixels.shape, side / max(photo.pixels.shape)).shape
    return replace(photo, pixels=resize(photo.pixels, shape), alpha=None)


class Workroom:
    def __init__(self, tailor: "Tailor") -> None:
        self.tailor, self.photos = tailor, KeptPhotos()
        self._turn, self._thread = asyncio.Lock(), ThreadPoolExecutor(1)
        self._last: WeakKeyDictionary[PhotoFile, dict[int | None, Photo]] = WeakKeyDictionary()

    def opened(self, *files: tuple[PhotoFile, int | None]) -> list[Photo]:
        """Each reduced to its side. The last are kept for the next preview, for as long as their files are."""
        photos = [self._last.get(file, {}).get(side) or reduced(read_photo(file, ""), side) for file, side in files]
        self._last = WeakKeyDictionary({file: {side: photo} for (file, side), photo in zip(files, photos, strict=True)})
        return photos

    async def in_turn(self, request: Request, work: Callable[[], T]) -> T:
        """All decoding and drawing goes through here, so pixels are in memory for two requests at the most."""
        async with self._turn:
            if await request.is_disconnected():
                raise Refusal("Timeout", "The client left before its turn.")
            return await asyncio.wrap_future(self._thread.submit(work))
