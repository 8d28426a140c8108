"""A piece of cloth, as a picture with coordinates."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from sartor.arrays import Array, grow, nearest_in, pick
from sartor.drape.patches import ACROSS, patched

RIM = 0.016  # torso lengths


@dataclass(frozen=True)
class Sheet:
    """A grid of pixels over a plane that is measured in torso lengths."""

    origin: tuple[float, float]  # of the first pixel
    density: float  # pixels to a torso length
    shape: tuple[int, int]

    @classmethod
    def covering(cls, low: tuple[float, float], high: tuple[float, float], density: float) -> "Sheet":
        return cls(low, density, (int((high[1] - low[1]) * density) + 2, int((high[0] - low[0]) * density) + 2))

    @cached_property
    def points(self) -> Array:
        return cv2.merge(np.meshgrid(self.x.astype(np.float32), self.y.astype(np.float32)))

    @property
    def x(self) -> Array:
        return self.origin[0] + np.arange(self.shape[1]) / self.density

    @property
    def y(self) -> Array:
        return self.origin[1] + np.arange(self.shape[0]) / self.density

    def pixels(self, points: Array) -> Array:
        if points.dtype == np.float32 and points.ndim == 3:  # NumPy is slow to spread a pair over a large grid
            return cv2.transform(points, self.density * np.column_stack([np.eye(2), np.negative(self.origin)]))
        return (points - np.array(self.origin, np.float32)) * np.float32(self.density)

    def row(self, y: float) -> int:
        return int(np.clip(round((y - self.origin[1]) * self.density), 0, self.shape[0] - 1))


@dataclass(frozen=True)
class Panel:
    sheet: Sheet
    colour: Array  # float RGB, which runs on past the cloth's edges
    cover: Array  # above 0.5 where there is cloth

    @classmethod
    def cut(cls, sheet: Sheet, colour: Array, cover: Array, clean: Array) -> "Panel":
        """`clean` is where `colour` shows the cloth alone, with none of its backdrop."""
        reach = RIM * sheet.density
        filled = patched(colour, clean, grow(cover > 0.5, reach), sheet.density, ACROSS)
        # At an edge the nearest cloth is run on, so that a band or a binding keeps its own colour.
        rim = grow(cover < 0.5, reach) & ~clean
        if clean.any() and rim.any():
            pixels = cv2.findNonZero(rim.view(np.uint8)).reshape(-1, 2)
            nearest = pick(nearest_in(clean), pixels)
            near = np.linalg.norm(nearest - pixels, axis=1) <= reach
            filled[*pixels[near].T[::-1]] = pick(colour, nearest[near])
        return cls(sheet, filled, cover.astype(np.float32))

    @property
    def layers(self) -> Array:
        layers = cv2.cvtColor(self.colour.astype(np.float32, copy=False), cv2.COLOR_RGB2RGBA)
        layers[..., 3] = self.cover
        return layers

    @property
    def top_edge(self) -> Array:
        """The level at which each column's cloth starts, or the panel's end if it has none."""
        cloth = self.cover > 0.5
        return self.sheet.y[np.where(cloth.any(0), cloth.argmax(0), -1)]

    def with_layers(self, layers: Array) -> "Panel":
        return Panel(
            replace(self.sheet, shape=layers.shape[:2]), cv2.cvtColor(layers, cv2.COLOR_RGBA2RGB), layers[..., 3].copy()
        )
