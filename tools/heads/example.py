"""One training picture with its targets, and the camera faults that are added to it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from sartor.arrays import Array, blur, resize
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


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], cell: float, tall: float = 1.0) -> Array:
    """Noise of about unit deviation that varies over `cell` pixels across and `tall` times that down."""
    coarse = rng.standard_normal((int(shape[0] / cell / tall) + 2, int(shape[1] / cell) + 2)).astype(np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def plain_backdrop(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    light = rng.random() < 0.8
    colour = rng.uniform(0.78, 1.0) + rng.normal(0, 0.008, 3) if light else rng.uniform(0, 1, 3)
    return np.asarray(colour * (1 + rng.uniform(0, 0.03) * smooth_noise(rng, shape, 200))[..., None], np.float32)


def photographed(rng: np.random.Generator, picture: Array, strength: float = 1.0) -> Array:
    """A float picture as uint8, with a random exposure, white balance, softness, grain and JPEG loss."""
    picture = np.clip(picture, 0, 1) ** float(np.exp(rng.normal(0, 0.15 * strength)))
    picture = picture * np.exp(strength * (rng.normal(0, 0.06) + rng.normal(0, 0.025, 3))).astype(np.float32)
    if rng.random() < 0.2:
        picture = blur(picture, rng.uniform(0.4, 1.1))
    picture = picture + rng.uniform(0, 0.01) * rng.standard_normal(picture.shape, np.float32)
    pixels = np.clip(255 * picture + 0.5, 0, 255).astype(np.uint8)
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 99))])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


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


def random_crop(rng: np.random.Generator, picture: Array, shape: tuple[int, ...], share: float) -> Array:
    height, width = (max(int(side * share), 2) for side in picture.shape[:2])
    top, left = rng.integers(picture.shape[0] - height + 1), rng.integers(picture.shape[1] - width + 1)
    return resize(picture[top : top + height, left : left + width], shape)


def read_picture(path: object) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), np.float32) / 255
