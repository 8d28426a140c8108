"""A garment's photo, read in torso lengths."""

import cv2
import numpy as np

from sartor.arrays import Array, pick, remap
from sartor.drape.panel import Sheet
from sartor.kinds import KINDS
from sartor.perception.garment import Garment

SHEET = Sheet.covering((-1.7, -0.55), (1.7, 2.7), 250)
INSET = 0.008  # torso lengths: a seam is taken this far inside the photo's outline, where no backdrop shows


def across_of(cloth: Array, guess: Array) -> Array:
    """Toward the wearer's left: the direction near `guess` about which `cloth` is most symmetric."""
    cloth = cloth[::4, ::4]
    points = np.argwhere(cloth)[:, ::-1]
    if not len(points):
        return guess
    angles = np.arctan2(guess[1], guess[0]) + np.radians(np.linspace(-6, 6, 25))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    overlaps = [pick(cloth, points - 2 * np.outer((points - points.mean(0)) @ way, way)).sum() for way in directions]
    return directions[np.argmax(overlaps)]


class Cutout:
    def __init__(self, garment: Garment, origin: Array, across: Array, scale: float) -> None:
        """`scale` is the photo's pixels to a torso length."""
        self.garment, self.kind, self.scale = garment, KINDS[garment.kind], scale
        self._chances: dict[tuple[str, ...], Array] = {}
        self._origin, self._axes = origin, scale * np.array([across, [-across[1], across[0]]])

    def colour_at(self, points: Array, density: float) -> Array:
        """The photo at torso coordinates, for a panel of this density."""
        picture, shrinks = self.garment.picture, self.scale / density
        if shrinks > 1.3:
            picture = cv2.GaussianBlur(picture, (0, 0), 0.4 * shrinks)
        return remap(picture, self._pixels(points), cv2.INTER_CUBIC) / np.float32(255)

    def pixels_at(self, points: Array) -> Array:
        """The photo's own, from 0 to 1."""
        return pick(self.garment.picture, self._pixels(points)) / np.float32(255)

    def chance_at(self, points: Array, *regions: str) -> Array:
        if regions not in self._chances:
            self._chances[regions] = np.pad(self.garment.chance(*regions), 1)
        zoom = np.divide(self.garment.chances.shape[1::-1], self.garment.picture.shape[1::-1])
        return remap(self._chances[regions], self._pixels(points, zoom, (zoom + 1) / 2))

    def _pixels(self, points: Array, zoom: Array | float = 1.0, shift: Array | float = 0.0) -> Array:
        matrix = np.column_stack([(self._axes * zoom).T, self._origin * zoom + shift])
        return cv2.transform(np.asarray(points, np.float32).reshape(-1, 1, 2), matrix).reshape(points.shape)

    def _located(self, pixels: Array) -> Array:
        return (pixels - self._origin) @ self._axes.T / self.scale**2
