"""A file of JSON lines that a long run adds to as it goes, and takes up again after a kill."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from sartor.errors import SartorError
from sartor.files import append, replacing, writing

Entry = dict[str, Any]


class Journal(Mapping[str, Entry]):
    """Entries by their "id"; of two with one id the later counts. Only where each line starts is held in memory."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, Lock()
        self._index()

    def _index(self) -> None:
        self._starts: dict[str, int] = {}
        self._end = 0
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        self._starts[json.loads(line)["id"]] = self._end
                except (ValueError, KeyError, TypeError):
                    if not line.endswith(b"\n"):  # a kill cut it short
                        break
                    raise SartorError(f"Line {number} of {self.path} is damaged; mend or delete it.") from None
                self._end += len(line)

    def __getstate__(self) -> Entry:
        return vars(self) | {"_lock": None}  # a copy in another process only reads

    def __getitem__(self, key: str) -> Entry:
        with suppress(ValueError, TypeError):
            if (entry := self._at(self._starts[key]))["id"] == key:
                return entry
        self._index()  # another run has rewritten the file
        return self._at(self._starts[key])

    def _at(self, start: int) -> Entry:
        with self.path.open("rb") as file:
            file.seek(start)
            return json.loads(file.readline())

    def __iter__(self) -> Iterator[str]:
        return iter(self._starts)

    def __len__(self) -> int:
        return len(self._starts)

    def add(self, entry: Entry) -> None:
        line = json.dumps(entry).encode() + b"\n"
        with self._lock:
            with writing(self.path), self.path.open("a+b") as file:
                file.truncate(self._end)
                file.seek(max(self._end - 1, 0))
                lead = b"" if file.read(1) in (b"", b"\n") else b"\n"
            append(self.path, lead + line)
            self._starts[entry["id"]] = self._end + len(lead)
            self._end += len(lead + line)

    def keep(self, keys: Iterable[str]) -> None:
        """Rewrite the file with one line for each of `keys` that it has, in that order."""
        with replacing(self.path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(json.dumps(self[key]) + "\n" for key in keys if key in self._starts)
        self._index()
