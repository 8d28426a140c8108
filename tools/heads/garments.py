"""Examples for the garment head: rendered tops, phone photos, and pictures with no garment."""

from pathlib import Path

import cv2
import numpy as np

from sartor.arrays import Array, blur, distance_to, mix, resize, spread, tiled
from sartor.figures.cuts import random_cut
from sartor.figures.noise import photographed, plain_backdrop, random_crop, smooth_noise
from sartor.figures.product_shots import LEFT_SLEEVE, RIGHT_SLEEVE, SIDE, Shot, product_shot
from sartor.perception.layouts import GARMENT
from tools.heads.example import SOME_GARMENT, Example, moved_points, placement, read_picture, warped
from tools.heads.phone import KINDS

SHAPE = (392, 392)
NO_POINTS = np.zeros((len(GARMENT.points), 4))


class Garments:
    def __init__(self, phone: Path, masks: Path, pictures: Path) -> None:
        self.masks = masks
        self.photos = [path for path in sorted(phone.glob("*/*.jpg")) if self._mask(path).any()]
        self.pictures = sorted(pictures.glob("*.jpg"))

    def example(self, rng: np.random.Generator) -> Example:
        choice = rng.random()
        if choice < 0.72:
            return self._rendered(rng)
        if choice < 0.97:
            return self._real(rng)
        empty = plain_backdrop(rng, SHAPE) if rng.random() < 0.5 else self._floor(rng)
        return Example(photographed(rng, empty), np.zeros(SHAPE, np.uint8), NO_POINTS, GARMENT.kinds.index("nothing"))

    def _mask(self, photo: Path) -> Array:
        return read_picture(self.masks / f"{photo.stem}.png")[..., 0]

    def _floor(self, rng: np.random.Generator) -> Array:
        photo = self.photos[rng.integers(len(self.photos))]
        return random_crop(
            rng, spread(read_picture(photo), blur(self._mask(photo), 4) < 0.01), SHAPE, rng.uniform(0.8, 1)
        )

    def _cloth(self, rng: np.random.Generator) -> Array:
        """The middle of a real garment, with its weave and its creases."""
        photo = self.photos[rng.integers(len(self.photos))]
        depth = distance_to(self._mask(photo) < 0.5)
        (y, x), half = np.unravel_index(depth.argmax(), depth.shape), int(0.75 * depth.max())
        square = read_picture(photo)[max(y - half, 0) : y + half, max(x - half, 0) : x + half]
        return tiled(resize(square, (int(rng.uniform(0.3, 0.5) * SIDE),) * 2), (SIDE, SIDE))

    def _rendered(self, rng: np.random.Generator) -> Example:
        flat, dress = rng.random() < 0.45, rng.random() < 0.08
        picture = read_picture(self.pictures[rng.integers(len(self.pictures))])[: int(rng.uniform(150, 400)), 90:280]
        cloth = self._cloth(rng) if rng.random() < (0.6 if flat else 0.3) else None
        shot = product_shot(rng, random_cut(rng, flat, dress), flat, picture, cloth)
        backdrop = self._floor(rng) if rng.random() < (0.85 if flat else 0.05) else plain_backdrop(rng, SHAPE)
        return self._staged(rng, shot, backdrop, "dress" if dress else "flat top" if flat else "top", 5 if flat else 1)

    def _real(self, rng: np.random.Generator) -> Example:
        photo = self.photos[rng.integers(len(self.photos))]
        picture, mask = read_picture(photo), self._mask(photo)
        shot = Shot(picture, blur(mask, 0.6), (SOME_GARMENT * mask).astype(np.uint8), NO_POINTS)
        backdrop = plain_backdrop(rng, SHAPE) if rng.random() < 0.35 else None
        return self._staged(rng, shot, backdrop, KINDS.get(photo.parent.name, "flat top"), 4)

    def _staged(self, rng: np.random.Generator, shot: Shot, backdrop: Array | None, kind: str, tilt: float) -> Example:
        """With no backdrop, the garment stays on its own."""
        x, y, width, height = cv2.boundingRect((shot.regions > 0).astype(np.uint8))
        fill = rng.uniform(0.8, 0.96) if rng.random() < 0.86 else rng.uniform(0.2, 0.8)
        target = SHAPE[0] * (0.5 + rng.uniform(-0.4, 0.4, 2) * (1 - fill))
        centre, mirror = np.array([x + width / 2, y + height / 2]), rng.random() < 0.5
        matrix = placement(centre, target, fill * SHAPE[0] / max(width, height), rng.normal(0, tilt), mirror)
        picture = warped(shot.colour, matrix, SHAPE, cv2.BORDER_REPLICATE)
        regions = warped(shot.regions, matrix, SHAPE, cv2.BORDER_CONSTANT)
        if mirror:
            regions = np.where(
                np.isin(regions, (LEFT_SLEEVE, RIGHT_SLEEVE)), LEFT_SLEEVE + RIGHT_SLEEVE - regions, regions
            )
        if backdrop is not None:
            cover = warped(shot.cover, matrix, SHAPE, cv2.BORDER_CONSTANT)
            if rng.random() < 0.4:
                shadow = np.roll(blur(cover, rng.uniform(1, 8)), tuple(rng.integers(-2, 6, 2)), (0, 1))
                backdrop = backdrop * (1 - rng.uniform(0.05, 0.4) * shadow)[..., None]
            picture = mix(backdrop, picture, cover)
        picture = picture * (1 + 0.008 * tilt * smooth_noise(rng, SHAPE, 200))[..., None]
        points = moved_points(shot.points, matrix, GARMENT.points)
        return Example(
            photographed(rng, picture, 0.2 * tilt + 0.1), regions.astype(np.uint8), points, GARMENT.kinds.index(kind)
        )
