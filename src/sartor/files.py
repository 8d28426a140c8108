"""Files that are whole or absent, and folders that one run writes at a time."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from sartor.errors import MachineError, SartorError, lack_of_room

DRAFTS = ".sartor-"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise lack_of_room(error, path) or MachineError(
            f"Could not write {path} ({error.strerror or error})."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` once it is whole."""
    with writing(path), TemporaryDirectory(prefix=DRAFTS, dir=path.parent) as folder:
        draft = Path(folder) / f"draft{path.suffix}"
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def append(path: Path, data: bytes) -> None:
    """All of `data`, or none of it."""
    with writing(path), path.open("ab", buffering=0) as file:
        end = file.tell()
        try:
            while data:
                data = data[file.write(data) :]
        except BaseException:
            file.truncate(end)
            raise


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SartorError(f"Could not read {path} ({getattr(error, 'strerror', None) or error}).") from error


@contextmanager
def claimed(folder: Path, *marks: str) -> Iterator[None]:
    """Hold `folder` for writing. It must be new, empty, or hold one of the files `marks` from an earlier run."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not any((folder / mark).exists() for mark in marks) and any(
            not path.name.startswith(".") for path in folder.iterdir()
        ):
            raise SartorError(f"{folder} holds other files; name a new or empty folder.")
        try:
            lock = FileLock(folder / ".lock").acquire(blocking=False)
        except Timeout:
            raise SartorError(f"Another Sartor command is writing {folder}; wait for it to end.") from None
    with lock:
        for stale in (*folder.glob(f"{DRAFTS}*"), *folder.glob(f"*/{DRAFTS}*")):
            shutil.rmtree(stale, ignore_errors=True)
        yield
