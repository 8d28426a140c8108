"""Turn pairs of photos into a training set: regions, joints, measurements and their statistics."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from sartor.arrays import Array
from sartor.crew import hired
from sartor.dataset.layouts import Pair, find_pairs
from sartor.dataset.overview import write_overview
from sartor.dataset.store import PreparedSet, Worn
from sartor.devices import chosen_device
from sartor.errors import MachineError, SartorError
from sartor.files import write_text
from sartor.images import Photo, PhotoFile, read_photo
from sartor.measure import Scene, measure_all
from sartor.perception.choice import person_reader
from sartor.perception.garment import see_garment
from sartor.perception.network import Network
from sartor.perception.person import Person
from sartor.suitability import check_person
from sartor.view import View
from sartor.work import for_each

STORED_TORSO = 640  # pixels, at the most: enough for a 1024-pixel crop
STORED_GARMENT = 1024  # pixels on the longer side, at the most
CPU_WORKERS, GPU_WORKERS = 2, 16  # on a GPU, the pictures that wait together are read as one batch
SKIPPED = "skipped.jsonl"


@dataclass(frozen=True)
class Outcome:
    pairs: int
    new: int
    skipped: list[dict[str, str]]  # each with its photos and the reason


class PairReader:
    """The work on one pair. It touches no disk, so it runs on any machine."""

    def __init__(self, perception: str, device: str | None) -> None:
        self._network = Network(device)
        self._see_person = person_reader(perception, self._network)

    def __call__(self, worn: PhotoFile, alone: PhotoFile, category: str | None) -> tuple[Worn, Array, str]:
        """The person, the garment's part of its photo, and its category."""
        photo, product = read_photo(worn, "person"), read_photo(alone, "garment")
        garment = see_garment(self._network, product)
        if (category := category or garment.category) == "bottom":
            raise SartorError(f"{product.name} shows trousers or a skirt.")
        person = self._see_person(photo, None)
        check_person(photo.name, person)
        small = View.whole(garment.picture.shape, min(STORED_GARMENT / max(garment.picture.shape), 1))
        return _worn(photo, person), small.of(garment.picture), category


def prepare(
    source: Path,
    folder: Path,
    perception: str = "heads",
    device: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Outcome:
    """A pair that is done, and whose photos have not changed, is not done again. `ray` is a cluster's address."""
    pairs = find_pairs(source)
    threads = workers or (CPU_WORKERS if chosen_device(device) == "cpu" else GPU_WORKERS)
    skipped: dict[str, dict[str, str]] = {}
    with (
        hired(partial(PairReader, perception, device), threads, ray, workers, device) as crew,
        PreparedSet.written(folder, {"command": "prepare", "perception": perception}) as prepared,
    ):
        _check_same_source(prepared, pairs, source)

        def add(pair: Pair) -> None:
            try:
                if pair.fault or pair.category == "bottom":
                    raise SartorError(pair.fault or f"{pair.garment} is listed as trousers or a skirt.")
                origin = _origin(pair)
                photos = PhotoFile.read(pair.person), PhotoFile.read(pair.garment)
                with crew.worker() as read:
                    worn, garment, category = read(*photos, pair.category)
                entry = prepared.store(pair.id, worn, garment)
                prepared.manifest.add(entry | {"split": pair.split, "category": category, "source": origin})
            except MachineError:
                raise
            except SartorError as error:
                skipped[pair.id] = {
                    "id": pair.id,
                    "person": str(pair.person),
                    "garment": str(pair.garment),
                    "reason": str(error),
                }

        wanted = [pair for pair in pairs if not _is_done(prepared, pair)]
        for_each(add, wanted, "Preparing", crew.size)
        reasons = [skipped[pair.id] for pair in pairs if pair.id in skipped]
        write_text(folder / SKIPPED, "".join(json.dumps(each) + "\n" for each in reasons))
        if len(reasons) == len(pairs):
            raise SartorError(f"None of the pairs could be used; {folder / SKIPPED} says why. {reasons[0]['reason']}")
        prepared.finish([pair.id for pair in pairs if pair.id not in skipped])
        write_overview(prepared, reasons)
        return Outcome(len(prepared.manifest), len(wanted) - len(reasons), reasons)


def _check_same_source(prepared: PreparedSet, pairs: list[Pair], source: Path) -> None:
    """Pairs that the source no longer has leave the manifest, so another source would wipe it."""
    shared = ((prepared.manifest[pair.id]["source"], _origin(pair)) for pair in pairs if pair.id in prepared.manifest)
    if prepared.manifest and not any(
        old["person"] == new["person"] or old["stamp"] == new["stamp"] for old, new in shared
    ):
        raise SartorError(f"{prepared.folder} holds other pairs than those in {source}; name a new folder.")


def _origin(pair: Pair) -> dict[str, object]:
    """The photos, and a stamp that changes when they do."""
    stamp = None
    with suppress(OSError, ValueError):
        stamp = [
            value for stat in (pair.person.stat(), pair.garment.stat()) for value in (stat.st_size, stat.st_mtime_ns)
        ]
    return {"person": str(pair.person.absolute()), "garment": str(pair.garment.absolute()), "stamp": stamp}


def _is_done(prepared: PreparedSet, pair: Pair) -> bool:
    if pair.fault or not prepared.has(pair.id):
        return False
    entry = prepared.manifest[pair.id]
    return bool(entry["source"]["stamp"] == _origin(pair)["stamp"] and entry["split"] == pair.split)


def _worn(photo: Photo, person: Person) -> Worn:
    torso = person.skeleton.torso / person.view.scale.mean()
    stored = View.whole(photo.pixels.shape, min(STORED_TORSO / torso, 1))
    box = View.around(person.view.corners * stored.scale, stored.shape)
    regions = np.zeros(stored.shape, np.uint8)
    regions[box.box] = cv2.resize(person.labels, box.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    pose = person.pose.moved(lambda point: stored.from_photo(person.view.to_photo(point)))
    measured = measure_all(Scene(person.regions, person.skeleton))
    return Worn(stored.of(photo.pixels), regions, pose, {name: each.value for name, each in measured.items()})
