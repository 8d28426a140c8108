"""Random fabrics and prints, for rendered garments and for re-dyeing real ones."""

import colorsys
import string

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sartor.arrays import Array, mix, pixel_grid, smoothstep
from sartor.figures.noise import random_crop, smooth_noise


def dye(rng: np.random.Generator) -> Array:
    """A colour, with black, white and skin-like tones about as common as they are in shops."""
    choice = rng.random()
    if choice < 0.2:
        colour = rng.uniform(0.05, 0.16) + rng.normal(0, 0.01, 3)
    elif choice < 0.42:
        colour = rng.uniform(0.88, 0.98) + rng.normal(0, 0.008, 3)
    elif choice < 0.52:
        colour = np.array(colorsys.hsv_to_rgb(rng.uniform(0, 0.11), rng.uniform(0.12, 0.5), rng.uniform(0.6, 0.95)))
    else:
        colour = np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.05, 0.95), rng.uniform(0.2, 0.95)))
    return np.clip(colour, 0, 1).astype(np.float32)


def fabric(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> Array:
    """Plain, striped, checked, dotted or flowered cloth, for a garment `size` pixels long."""
    cloth = np.full((*shape[:2], 3), dye(rng))
    period = size * float(np.exp(rng.uniform(np.log(0.025), np.log(0.25))))
    waves = np.sin((pixel_grid(shape) + size * 0.005 * smooth_noise(rng, shape, size / 5)[..., None]) * 6.28 / period)
    level = rng.uniform(-0.3, 0.7)
    stripes = smoothstep(level, level + 0.2, waves)
    match rng.choice(
        ["plain", "stripes", "checks", "dots", "flowers", "blocks"], p=[0.52, 0.14, 0.05, 0.05, 0.18, 0.06]
    ):
        case "stripes":
            cloth = mix(cloth, dye(rng), stripes[..., int(rng.random() < 0.7)])
        case "checks":
            cloth = mix(cloth, dye(rng), stripes.mean(-1))
        case "dots":
            cloth = mix(cloth, dye(rng), smoothstep(0.6, 0.75, waves.prod(-1)))
        case "flowers":
            for _ in range(rng.integers(1, 5)):
                blots = smooth_noise(rng, shape, period / 2 + 2) + 0.4 * smooth_noise(rng, shape, period / 6 + 2)
                cloth = mix(cloth, dye(rng), smoothstep(0.6, 0.8, blots))
        case "blocks":
            for _ in range(2):
                cloth[int(rng.uniform(0.25, 0.7) * shape[0]) :] = dye(rng)
    heather = rng.uniform(0, 0.025) * smooth_noise(rng, shape, 1.5, rng.uniform(1, 4))
    return np.asarray(cloth + heather[..., None], np.float32)


def denim(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    colour = np.array([0.25, 0.35, 0.5]) * rng.uniform(0.4, 1.7) if rng.random() < 0.5 else dye(rng)
    return colour * (1 + 0.04 * smooth_noise(rng, shape, 1.5) + 0.06 * smooth_noise(rng, shape, 30, 3))[..., None]


def printed(rng: np.random.Generator, cloth: Array, centre: Array, size: float, picture: Array) -> Array:
    """`cloth` with lettering or a piece of `picture` about `size` pixels wide at `centre`."""
    image = Image.fromarray(np.clip(cloth * 255, 0, 255).astype(np.uint8))
    if rng.random() < 0.4:
        shape = (int(size * rng.uniform(0.5, 1.2)) + 2, int(size) + 2)
        patch = Image.fromarray((255 * random_crop(rng, picture, shape, rng.uniform(0.6, 1))).astype(np.uint8))
        outline = np.full(shape, 255, np.uint8) if rng.random() < 0.5 else np.zeros(shape, np.uint8)
        cv2.ellipse(outline, (shape[1] // 2, shape[0] // 2), (shape[1] // 2, shape[0] // 2), 0, 0, 360, (255,), -1)
        image.paste(patch, (int(centre[0] - shape[1] / 2), int(centre[1] - shape[0] / 3)), Image.fromarray(outline))
    else:
        letters = int(rng.integers(3, 9))
        text = "\n".join("".join(rng.choice(list(string.ascii_uppercase), letters)) for _ in range(rng.integers(1, 3)))
        font = ImageFont.load_default(max(1.5 * size / letters, 4))
        ink = tuple(int(255 * channel) for channel in dye(rng))
        ImageDraw.Draw(image).text(tuple(centre), text, ink, font, "mm", stroke_width=int(rng.integers(0, 3)))
    return np.asarray(image, np.float32) / 255
