"""Find the pairs of photos in VITON-HD, DressCode, a plain folder or a CSV file."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sartor.errors import SartorError
from sartor.images import SUFFIXES
from sartor.spreadsheet import read_rows

PEOPLE = ("people", "person", "persons", "image", "images", "model", "models")
GARMENTS = ("garments", "garment", "cloth", "clothes", "product", "products")
SPLITS = {"train": "train", "training": "train", "test": "test", "val": "test", "validation": "test"}
DRESS_CODE = {"upper_body": "top", "dresses": "dress", "lower_body": "bottom"}
DRESS_CODE_LISTS = {"train": "train_pairs.txt", "test": "test_pairs_paired.txt"}


@dataclass(frozen=True, slots=True)
class Pair:
    id: str  # safe as a file name, and the same wherever the data set lies
    person: Path
    garment: Path
    split: str | None = None  # "train" or "test"
    category: str | None = None
    fault: str | None = None  # why it cannot be used, if its listing shows that


def find_pairs(source: Path) -> list[Pair]:
    if not source.exists():
        raise SartorError(f"There is no file or folder {source}; check the path.")
    for layout in (_listed,) if source.is_file() else (_dress_code, _viton_hd, _plain):
        if pairs := list({pair.id: pair for pair in layout(source)}.values()):
            return pairs
    raise SartorError(
        f"Found no pairs in {source}; give VITON-HD, DressCode, a folder with people/ and garments/ whose photos "
        "have the same names, or a CSV file with the columns person and garment."
    )


def _pair(root: Path, person: Path, garment: Path, **more: str | None) -> Pair:
    names = [(path.relative_to(root) if path.is_relative_to(root) else path).as_posix() for path in (person, garment)]
    digest = hashlib.sha256(ascii(names).encode()).hexdigest()[:10]
    return Pair(
        f"{re.sub(r'[^A-Za-z0-9_]+', '-', person.stem).strip('-')[:40] or 'pair'}-{digest}", person, garment, **more
    )


def _lines(path: Path) -> list[list[str]]:
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    return [line.split() for line in text.splitlines() if line.strip()]


def _viton_hd(root: Path) -> Iterator[Pair]:
    """Its lists' second column is for unpaired testing. The garment that is worn has the person's file name."""
    for split in ("train", "test"):
        if (root / split / "image").is_dir():
            for name, *_ in _lines(root / f"{split}_pairs.txt"):
                yield _pair(root, root / split / "image" / name, root / split / "cloth" / name, split=split)


def _dress_code(root: Path) -> Iterator[Pair]:
    for folder in (root, *(root / name for name in DRESS_CODE)):
        for split, file in DRESS_CODE_LISTS.items():
            for names in _lines(folder / file) if (folder / "images").is_dir() else ():
                person, garment = (folder / "images" / name for name in (names * 2)[:2])
                yield _pair(root, person, garment, split=split, category=DRESS_CODE.get(folder.name))


def _plain(root: Path) -> Iterator[Pair]:
    splits = {path: SPLITS[path.name.lower()] for path in sorted(root.iterdir()) if path.name.lower() in SPLITS}
    for folder, split in ({root: None} | splits).items():
        people, garments = _photos(folder, PEOPLE), _photos(folder, GARMENTS)
        for name, persons in people.items() if garments else ():
            matches = garments.get(name, [])
            fault = None if len(matches) == 1 else f"{len(matches) or 'No'} garment photos are named {name}."
            for person in persons:
                yield _pair(root, person, (matches or persons)[0], split=split, fault=fault)


def _photos(folder: Path, roles: tuple[str, ...]) -> dict[str, list[Path]]:
    """By name: those in a folder named for the role, and those named as in 17_person.jpg."""
    found: dict[str, list[Path]] = {}
    for path in sorted(
        (*folder.glob("*"), *(each for role in _role_folders(folder, roles) for each in role.iterdir()))
    ):
        stem = unicodedata.normalize("NFC", path.stem).lower()
        named = re.fullmatch(rf"(.+)[-_. ](?:{'|'.join(roles)})", stem)
        if path.suffix.lower() in SUFFIXES and not stem.startswith(".") and (named or path.parent != folder):
            found.setdefault(named[1] if named else stem, []).append(path)
    return found


def _role_folders(folder: Path, roles: tuple[str, ...]) -> list[Path]:
    return [path for path in folder.glob("*/") if path.name.lower() in roles]


def _listed(file: Path) -> Iterator[Pair]:
    """Paths are relative to the file."""
    columns = {"person": PEOPLE, "garment": GARMENTS, "split": ("split",)}
    for number, row in read_rows(file, columns, ("person", "garment")).items():
        split, fault = row.get("split", "").lower(), None
        if split and split not in SPLITS:
            raise SartorError(f"Row {number} of {file} has the split {row['split']!r}; use train or test.")
        if empty := [name for name in ("person", "garment") if not row[name]]:
            fault = f"Row {number} of {file} names no {empty[0]} photo."
        person, garment = (file.parent / row[name].replace("\\", "/") for name in ("person", "garment"))
        yield _pair(file.parent, person, garment, split=SPLITS.get(split), fault=fault)
