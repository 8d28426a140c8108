"""The output folder of a batch. docs/catalogue.md gives the format."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sartor.catalogue.dresser import Dressed
from sartor.errors import SartorError
from sartor.files import claimed, read_json, write_bytes, write_json, writing
from sartor.journal import Entry, Journal

FORMAT = 1
HEADER, JOURNAL, PICTURES, THUMBNAILS = "sartor-batch.json", "done.jsonl", "pictures", "thumbnails"
NAME_PART = 48  # characters, at the most


def picture_id(*names: str, repeat: int) -> str:
    """Safe as a file name anywhere. The hash parts names that differ only in case, or in what is left out."""
    latin = (unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() for name in names)
    parts = (re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:NAME_PART] for name in latin)
    return "_".join([*filter(None, parts), hashlib.sha256(ascii((names, repeat)).encode()).hexdigest()[:8]])


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.done = folder, Journal(folder / JOURNAL)

    @classmethod
    @contextmanager
    def written(cls, folder: Path) -> Iterator["Store"]:
        with claimed(folder, HEADER):
            if not (folder / HEADER).exists():
                write_json(folder / HEADER, {"format": FORMAT})
            if read_json(folder / HEADER) != {"format": FORMAT}:
                raise SartorError(f"{folder} was written by a newer Sartor; upgrade Sartor, or name a new folder.")
            with writing(folder):
                for name in (PICTURES, THUMBNAILS):
                    (folder / name).mkdir(exist_ok=True)
            yield cls(folder)

    def has(self, key: str, stamp: str) -> bool:
        entry = self.done.get(key)
        return bool(entry and entry["stamp"] == stamp and all(path.exists() for path in self._paths(entry)))

    def dressed(self, key: str) -> Dressed:
        entry = self.done[key]
        picture, thumbnail = (path.read_bytes() for path in self._paths(entry))
        return Dressed(picture, thumbnail, entry["result"])

    def add(self, key: str, stamp: str, suffix: str, dressed: Dressed) -> None:
        entry = {"id": key, "output": f"{PICTURES}/{key}{suffix}", "thumbnail": f"{THUMBNAILS}/{key}.jpg"}
        if key in self.done:  # after a kill here, the old line must not vouch for the new picture
            self.done.add(entry | {"stamp": None})
        for path, data in zip(self._paths(entry), (dressed.picture, dressed.thumbnail), strict=True):
            write_bytes(path, data)
        self.done.add(entry | {"stamp": stamp, "result": dressed.result})

    def _paths(self, entry: Entry) -> tuple[Path, Path]:
        return self.folder / entry["output"], self.folder / entry["thumbnail"]
