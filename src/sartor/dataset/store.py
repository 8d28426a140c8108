"""A prepared set on disk. docs/data.md gives the format."""

import hashlib
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from sartor.arrays import Array
from sartor.errors import SartorError
from sartor.files import claimed, read_json, write_json, writing
from sartor.images import read_photo
from sartor.journal import Entry, Journal
from sartor.measure import Scene, sleeve_class
from sartor.perception.layouts import PERSON
from sartor.saving import save_plain
from sartor.skeleton import Pose, Skeleton, other_side
from sartor.statistics import Statistics
from sartor.vocabulary import Labels

FORMAT = 1
HEADER, MANIFEST, STATISTICS, LABELS = "dataset.json", "manifest.jsonl", "statistics.json", "labels.jsonl"
FILES = {"person": "people/{}.jpg", "garment": "garments/{}.jpg", "regions": "regions/{}.png"}
HELD_OUT_SHARE, MOST_HELD_OUT = 0.05, 64
# Only so that a regions file can be looked at: its pixels are indices.
PALETTE = bytes.fromhex("ffffff 7a3e9d f2b077 e03030 2b5fd9 e040c0 20b8c8 30b040")


@dataclass(frozen=True)
class Worn:
    """A person in a garment, and what is known of how it fits."""

    pixels: Array  # uint8 RGB
    regions: Array  # uint8: indices into PERSON.regions
    pose: Pose
    measurements: Mapping[str, float | None]

    @property
    def scene(self) -> Scene:
        return Scene({name: self.regions == index for index, name in enumerate(PERSON.regions)}, self.pose.skeleton)

    def mirrored(self) -> "Worn":
        def swapped(values: Mapping[str, Any]) -> dict[str, Any]:
            return {name: values[other_side(name)] for name in values}

        joints = self.pose.skeleton.moved(lambda point: point * [-1, 1] + [self.pixels.shape[1] - 1, 0]).joints
        pose = Pose(Skeleton(swapped(joints)), swapped(self.pose.depths), swapped(self.pose.confidence))
        return Worn(self.pixels[:, ::-1].copy(), self.regions[:, ::-1].copy(), pose, swapped(self.measurements))


class PreparedSet:
    def __init__(self, folder: Path) -> None:
        if not (folder / HEADER).is_file():
            raise SartorError(f"{folder} is not a prepared set; make one with `sartor prepare` or `sartor synth`.")
        self.folder, self.header = folder, read_json(folder / HEADER)
        if not isinstance(self.header, dict) or "made_by" not in self.header:
            raise SartorError(f"{folder / HEADER} was not written by Sartor; name another folder.")
        if self.header.get("format") != FORMAT:
            raise SartorError(f"{folder} has format {self.header.get('format')}, from a newer Sartor; upgrade Sartor.")
        self.manifest = Journal(folder / MANIFEST)

    @classmethod
    @contextmanager
    def written(cls, folder: Path, made_by: dict[str, Any]) -> Iterator["PreparedSet"]:
        """A set to add to. It is new, or an earlier run made it in the same way."""
        with claimed(folder, HEADER):
            if not (folder / HEADER).exists():
                write_json(folder / HEADER, {"format": FORMAT, "regions": PERSON.regions, "made_by": made_by})
            prepared = cls(folder)
            if prepared.header["made_by"] != made_by:
                before = ", ".join(f"{name} {value}" for name, value in prepared.header["made_by"].items())
                raise SartorError(f"{folder} was made in another way ({before}); repeat that, or name a new folder.")
            with writing(folder):
                for file in FILES.values():
                    (folder / file).parent.mkdir(exist_ok=True)
            yield prepared

    @cached_property
    def answers(self) -> Journal:
        """By the digest of the person's photo, so that no photo is asked about twice."""
        return Journal(self.folder / LABELS)

    @cached_property
    def statistics(self) -> Statistics:
        if not (self.folder / STATISTICS).exists():
            raise SartorError(f"{self.folder} is unfinished; run the command that made it again.")
        return Statistics.from_dict(read_json(self.folder / STATISTICS))

    def ids(self, split: str) -> list[str]:
        """A pair with no split is for training."""
        return [key for key, entry in self.manifest.items() if (entry["split"] or "train") == split]

    def training_measurements(self) -> Iterator[dict[str, float]]:
        """Of the training split or, without one, of every pair."""
        return (self.manifest[key]["measurements"] for key in self.ids("train") or self.manifest)

    def held_out(self) -> list[str]:
        """The test split or, without both splits, a few pairs that stay the same as others are added."""
        if self.ids("train") and (tested := self.ids("test")):
            return tested
        draws = sorted((zlib.crc32(key.encode()) / 2**32, key) for key in self.manifest)[: len(self.manifest) - 1]
        return [key for place, (draw, key) in enumerate(draws[:MOST_HELD_OUT]) if draw < HELD_OUT_SHARE or not place]

    def labels(self, key: str) -> Labels:
        return self.answers.get(self.manifest[key]["digest"], {}).get("labels") or {}

    def path(self, key: str, part: str) -> Path:
        return self.folder / self.manifest[key][part]

    def pictures(self) -> Iterator[Path]:
        return (self.folder / entry[part] for entry in self.manifest.values() for part in FILES)

    def garment(self, key: str) -> Array:
        return read_photo(self.path(key, "garment"), "garment").pixels

    def worn(self, key: str) -> Worn:
        entry = self.manifest[key]
        joints = entry["joints"]
        depths, confidence = ({name: joint[part] for name, joint in joints.items()} for part in (2, 3))
        pose = Pose(Skeleton({name: np.array(joint[:2]) for name, joint in joints.items()}), depths, confidence)
        try:
            with Image.open(self.folder / entry["regions"]) as image:
                regions = np.asarray(image)
        except OSError as error:
            raise SartorError(f"Could not read {self.folder / entry['regions']}; prepare the set again.") from error
        return Worn(read_photo(self.folder / entry["person"], "person").pixels, regions, pose, entry["measurements"])

    def has(self, key: str) -> bool:
        return key in self.manifest and all((self.folder / file.format(key)).exists() for file in FILES.values())

    def store(self, key: str, worn: Worn, garment: Array) -> Entry:
        """Write a pair's pictures. It counts as done once the line that this returns is in the manifest."""
        regions, pose = Image.fromarray(worn.regions), worn.pose
        regions.putpalette(PALETTE)
        paths = {part: file.format(key) for part, file in FILES.items()}
        for part, image in (
            ("person", Image.fromarray(worn.pixels)),
            ("garment", Image.fromarray(garment)),
            ("regions", regions),
        ):
            save_plain(image, self.folder / paths[part])
        sleeve = worn.measurements["sleeve"]
        return {
            "id": key,
            **paths,
            "digest": hashlib.sha256(worn.pixels.tobytes()).hexdigest()[:24],
            "garment_digest": hashlib.sha256(garment.tobytes()).hexdigest()[:24],
            "measurements": {
                name: None if value is None else round(float(value), 3) for name, value in worn.measurements.items()
            },
            "sleeve_class": None if sleeve is None else sleeve_class(sleeve),
            "joints": {
                name: [round(float(value), 2) for value in (*point, pose.depths[name], pose.confidence[name])]
                for name, point in pose.skeleton.joints.items()
            },
        }

    def finish(self, keys: list[str]) -> None:
        """Put the manifest in the order of `keys`, without any other pair, and write the statistics."""
        dropped = set(self.manifest).difference(keys)
        self.manifest.keep(keys)
        for key, file in product(dropped, FILES.values()):
            if (path := self.folder / file.format(key)).stem == key:
                path.unlink(missing_ok=True)
        self.statistics = Statistics.of(self.training_measurements())
        write_json(self.folder / STATISTICS, self.statistics.as_dict())
