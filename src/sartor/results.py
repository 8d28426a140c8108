"""What `Tailor` gives back."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from sartor.arrays import Array, in_frame, resize
from sartor.errors import SartorError
from sartor.fit import CONTROLS, MEASUREMENTS, SAME, Fit
from sartor.kinds import SEAT
from sartor.measure import Measurement, Scene, measure_all, measure_bottom, sleeve_class
from sartor.measure.drawing import drawn
from sartor.perception.person import REGION, Person
from sartor.saving import checked_suffix, encoded, save_picture
from sartor.sizes import SizeReport
from sartor.skeleton import COCO_JOINTS
from sartor.strip import fitted, strip

UNSEEN = 1.0  # added to the miss of a measurement that cannot be made


@dataclass(frozen=True)
class Row:
    asked: float | None  # None if it was left to the garment
    own: float
    achieved: float | None  # measured on the picture; None where it cannot be seen
    altered: bool


def report(
    asked: dict[str, float], own: dict[str, float], drawn: dict[str, float], achieved: dict[str, float | None]
) -> dict[str, Row]:
    """`drawn` is what the engine set: what was asked, and whatever else it had to change."""
    return {
        name: Row(asked.get(name), own[name], achieved.get(name), abs(drawn.get(name, own[name]) - own[name]) > SAME)
        for name in (*MEASUREMENTS, "rise")
        if name in own
    }


@dataclass(frozen=True)
class Layer:
    """One garment of an outfit."""

    category: str
    report: dict[str, Row]
    styling: dict[str, str]
    size: SizeReport | None

    @property
    def altered(self) -> bool:
        return bool(self.styling) or any(row.altered for row in self.report.values())

    def as_dict(self) -> dict[str, Any]:
        return {
            "category": self.category,
            "altered": self.altered,
            "styling": self.styling,
            "report": {name: asdict(row) for name, row in self.report.items()},
        } | ({"size": self.size.as_dict()} if self.size else {})


@dataclass(frozen=True)
class Result:
    """Of an outfit, the category, report, styling and size are those of the last garment."""

    image: Image.Image  # RGB, of the upright person photo's size
    mask: Image.Image  # L; where it is 0 the pixels are the person photo's
    category: str
    report: dict[str, Row]
    engine: str = "drape"
    styling: dict[str, str] = field(default_factory=dict)  # ease, tuck, labels and the prompt, if any were given
    seed: int | None = None  # which draws this sample again
    _inputs: tuple[Path, ...] = field(default=(), repr=False)
    size: SizeReport | None = None
    _under: tuple[Layer, ...] = field(default=(), repr=False)

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Each garment, in the order given."""
        return (*self._under, Layer(self.category, self.report, self.styling, self.size))

    @property
    def altered(self) -> bool:
        return any(layer.altered for layer in self.layers)

    @property
    def generated(self) -> bool:
        """Whether a generative model painted any of it."""
        return self.engine != "drape"

    @property
    def miss(self) -> float:
        """The mean distance of the measured fit from what was asked or, if nothing was, from the garment's own."""
        rows = [row for row in self.report.values() if row.asked is not None] or self.report.values()
        wanted = [(row.own if row.asked is None else row.asked, row.achieved) for row in rows]
        return float(np.mean([abs(value) + UNSEEN if seen is None else abs(seen - value) for value, seen in wanted]))

    def as_dict(self) -> dict[str, Any]:
        whole = self.layers[-1].as_dict() | {"engine": self.engine, "altered": self.altered, "seed": self.seed}
        return whole | ({"layers": [layer.as_dict() for layer in self.layers]} if self._under else {})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture with its report in XMP. `image.save` would leave that out."""
        if not isinstance(path, str | os.PathLike):
            raise SartorError(f"save takes a path, not a {type(path).__name__}; to_bytes gives the file's contents.")
        save_picture(self.image, Path(path), self.as_dict(), self._inputs, self.generated)

    def to_bytes(self, kind: str = "jpg") -> bytes:
        """The file that `save` would write: jpg, png, webp or avif."""
        return encoded(self.image, checked_suffix(kind), self.as_dict(), self.generated)


class Seen:
    """One person, measured."""

    def __init__(self, pixels: Array, person: Person) -> None:
        self._pixels, self._person = pixels, person

    def __repr__(self) -> str:
        return f"Seen({self.values})"

    @cached_property
    def _measurements(self) -> dict[str, Measurement]:
        return measure_all(Scene(self._person.regions, self._person.skeleton))

    @property
    def values(self) -> dict[str, float | None]:
        """Each measurement as it is, even past the range that a `Fit` allows; None where it cannot be seen."""
        return self.values_of("top")

    def values_of(self, category: str) -> dict[str, float | None]:
        """Those of a top or a dress, or the hems and the rise of a bottom."""
        scene = Scene(self._person.regions, self._person.skeleton)
        found = measure_bottom(scene) if category == "bottom" else self._measurements
        return {name: None if each.value is None else round(each.value, 3) for name, each in found.items()}

    def fit_of(self, category: str) -> Fit:
        """The fit to copy onto a garment of this category. A rise that a top hides is left out."""
        values = self.values_of(category)
        if category == "bottom":
            least = {name: CONTROLS["rise"].least if name == "rise" else 0 for name in values}
            values = {
                name: value if name == "rise" else max(value, SEAT)
                for name, value in values.items()
                if value is not None and value >= least[name]
            }
        return Fit.nearest(values)

    @property
    def fit(self) -> Fit:
        return Fit.nearest(self.values)

    @property
    def sleeve_class(self) -> str | None:
        sleeve = self.values["sleeve"]
        return None if sleeve is None else sleeve_class(sleeve)

    @property
    def keypoints(self) -> dict[str, tuple[float, float]]:
        """COCO's joints that lie in the photo, in its pixels."""
        points = self._person.skeleton.moved(self._person.view.to_photo)
        return {
            name: (float(points[name][0]), float(points[name][1]))
            for name in COCO_JOINTS
            if in_frame(self._pixels.shape, points[name])
        }

    @cached_property
    def regions(self) -> dict[str, Array]:
        view, regions = self._person.view, {}
        for name in list(REGION)[1:]:
            regions[name] = np.zeros(self._pixels.shape[:2], bool)
            regions[name][view.box] = resize(self._person.regions[name] * np.uint8(255), view.full_shape) > 127
        return regions

    def draw(self) -> Image.Image:
        """The photo with the measurements on it."""
        view = self._person.view
        return drawn(self._pixels, self._measurements, view.to_photo, self._person.skeleton.torso / view.scale.mean())

    def as_dict(self) -> dict[str, Any]:
        return {
            "measurements": self.values,
            "bottom": self.values_of("bottom"),
            "sleeve_class": self.sleeve_class,
            "keypoints": self.keypoints,
        }


def sizes_side_by_side(results: Sequence[Result]) -> Image.Image:
    """One picture for each size, with its name and whether it fits."""
    captions = [(each.size.name, each.size.verdict) if each.size else ("", "") for each in results]
    return strip([each.image for each in results], captions)


class SizeStrip:
    """Each result is reduced as it comes, so that only one is held at the photo's size."""

    def __init__(self, drawn: Iterable[Result]) -> None:
        self.results = [replace(each, image=fitted(each.image), mask=fitted(each.mask)) for each in drawn]
        self.image, self.summary = (
            sizes_side_by_side(self.results),
            {"sizes": [each.as_dict() for each in self.results]},
        )
