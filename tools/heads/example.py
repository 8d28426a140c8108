"""One training picture with its targets, and the moves that place it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from sartor.arrays import Array, blur
from sartor.skeleton import other_side

UNKNOWN = 255
SOME_GARMENT = 254  # any region but the background


@dataclass
class Example:
    pixels: Array  # uint8 (height, width, 3)
    regions: Array  # uint8 (height, width): a region's index, UNKNOWN or SOME_GARMENT
    points: Array  # (points, 4): x, y, depth, and how far to trust them
    kind: int = UNKNOWN
    chests: list[tuple[float, float, float]] = field(default_factory=list)  # x, y and torso length, in pixels


def placement(source: Array, target: Array, scale: float, degrees: float = 0.0, mirror: bool = False) -> Array:
    """The 2 x 3 matrix that scales and turns about `source` and puts it at `target`."""
    linear = cv2.getRotationMatrix2D((0, 0), degrees, scale)[:, :2] * [-1 if mirror else 1, 1]
    return np.column_stack([linear, target - linear @ source])


def warped(image: Array, matrix: Array, shape: tuple[int, ...], border: int = cv2.BORDER_REFLECT) -> Array:
    """Labels (uint8) move by nearest pixel, pictures (float) smoothly."""
    if image.dtype == np.uint8:
        return cv2.warpAffine(image, matrix, (shape[1], shape[0]), flags=cv2.INTER_NEAREST, borderMode=border)
    scale = float(np.linalg.norm(matrix[0, :2]))
    source = blur(image, 0.4 / scale) if scale < 0.75 else image
    return cv2.warpAffine(source, matrix, (shape[1], shape[0]), flags=cv2.INTER_LINEAR, borderMode=border)


def moved_points(points: Array, matrix: Array, names: tuple[str, ...]) -> Array:
    points = np.column_stack([points[:, :2] @ matrix[:, :2].T + matrix[:, 2], points[:, 2:]])
    if np.linalg.det(matrix[:, :2]) > 0:
        return points
    return points[[names.index(other_side(name)) for name in names]]


def read_picture(path: object) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), np.float32) / 255
