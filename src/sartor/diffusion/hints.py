"""The two pictures that the T2I adapters can be shown."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageOps

from sartor.arrays import Array
from sartor.drape.pattern import Pattern
from sartor.drape.sketch import sketch
from sartor.fit import held
from sartor.perception.garment import Garment
from sartor.skeleton import Pose


def flat_hint(garment: Array, shape: tuple[int, int]) -> Array:
    return np.asarray(ImageOps.pad(Image.fromarray(garment), shape[::-1], color="white"))


def blank_hint(shape: tuple[int, int]) -> Array:
    """For a garment that cannot be sewn."""
    return np.full((*shape, 3), 128, np.uint8)


def drape_hint(garment: Garment, pose: Pose, measurements: Mapping[str, float | None], shape: tuple[int, int]) -> Array:
    pattern, known = Pattern(garment), {name: value for name, value in measurements.items() if value is not None}
    return sketch(pattern, pose, pattern.changes(held(known)), shape) if pattern.is_whole else blank_hint(shape)
