"""Random textures, backdrops and camera faults."""

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, blur, resize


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
    pixels = as_bytes(picture)
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 99))])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def random_crop(rng: np.random.Generator, picture: Array, shape: tuple[int, ...], share: float) -> Array:
    height, width = (max(int(side * share), 2) for side in picture.shape[:2])
    top, left = rng.integers(picture.shape[0] - height + 1), rng.integers(picture.shape[1] - width + 1)
    return resize(picture[top : top + height, left : left + width], shape)
