"""The Clothing Co-Parsing photos, with their labels in Sartor's regions and MediaPipe's joints."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from sartor.arrays import Array
from sartor.perception.layouts import PERSON
from sartor.skeleton import Skeleton
from tools.heads.example import UNKNOWN

LABEL_NAMES = {
    "background": "null",
    "hair": "hair hat",
    "skin": "skin bracelet earrings glasses ring sunglasses watch",
    "top": "blazer blouse bodysuit bra cape cardigan coat hoodie intimate jacket jumper scarf shirt suit sweater "
    "sweatshirt swimwear t-shirt tie top vest",
    "bottom": "belt jeans leggings panties pants shorts skirt stockings tights",
    "dress": "dress romper",
    "shoes": "boots clogs flats heels loafers pumps sandals shoes sneakers socks wedges",
    "other": "accessories bag gloves purse wallet",
}
# MediaPipe's landmarks for the left side; each right one is listed second.
LANDMARKS = {
    "eye": ((2,), (5,)), "ear": ((7,), (8,)), "mouth": ((9,), (10,)), "shoulder": ((11,), (12,)),
    "elbow": ((13,), (14,)), "wrist": ((15,), (16,)), "hand": ((17, 19), (18, 20)), "hip": ((23,), (24,)),
    "knee": ((25,), (26,)), "ankle": ((27,), (28,)),
}  # fmt: skip


@dataclass(frozen=True)
class StreetPhoto:
    path: Path
    points: Array  # as in Example

    @property
    def skeleton(self) -> Skeleton:
        return Skeleton(dict(zip(PERSON.points, self.points[:, :2], strict=True)))

    @property
    def labelled(self) -> bool:
        return self.path.with_suffix(".png").exists()

    @property
    def _names(self) -> dict[str, str]:
        return json.loads((self.path.parents[1] / "labels.json").read_text())

    def worn(self) -> set[str]:
        """The data set's own names of what is in the photo."""
        return {self._names[str(number)] for _, number in Image.open(self.path.with_suffix(".png")).getcolors() or ()}

    def regions(self) -> Array:
        names = self._names
        region_of = {
            name: PERSON.regions.index(region) for region, text in LABEL_NAMES.items() for name in text.split()
        }
        table = np.array([region_of.get(names[str(number)], UNKNOWN) for number in range(len(names))], np.uint8)
        labels = np.asarray(Image.open(self.path.with_suffix(".png")))
        regions = table[labels]
        # One label covers a suit's jacket and its trousers.
        suit = labels == next(int(number) for number, name in names.items() if name == "suit")
        suit[: int(self.skeleton.at(0, 0.9)[1])] = False
        regions[suit] = UNKNOWN
        return regions


def training_photos(folder: Path) -> list[StreetPhoto]:
    rows = map(json.loads, (folder / "keypoints.jsonl").read_text().splitlines())
    return [
        StreetPhoto(folder / row["file"], _points(np.array(row["landmarks"])))
        for row in rows
        if not row["file"].startswith("val") and row["landmarks"]
    ]


def _points(landmarks: Array) -> Array:
    points = np.array([landmarks[0], *(landmarks[list(side)].mean(0) for pair in LANDMARKS.values() for side in pair)])
    shoulders, hips = landmarks[11:13].mean(0), landmarks[23:25].mean(0)
    points[:, 2] = (points[:, 2] - shoulders[2]) / np.linalg.norm((hips - shoulders)[:2])
    points[:, 3] = 0.3 + 0.7 * points[:, 3]
    return points
