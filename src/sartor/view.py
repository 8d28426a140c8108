"""A box of a photo at another size. Stages work on views, so that their cost does not grow with the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, resize


@dataclass(frozen=True)
class View:
    left: int
    top: int
    right: int
    bottom: int
    shape: tuple[int, int]  # height and width in its own pixels

    @classmethod
    def around(cls, points: Array, photo_shape: tuple[int, ...], scale: float = 1.0, step: int = 1) -> "View":
        """The part of the photo that holds `points`, enlarged by about `scale` to sides divisible by `step`."""
        size = np.array(photo_shape[1::-1])
        low = np.clip(np.floor(points.min(0)), 0, size - 1).astype(int)
        high = np.clip(np.ceil(points.max(0)), low + 1, size).astype(int)
        width, height = (step * max(round(side * scale / step), 1) for side in high - low)
        return cls(int(low[0]), int(low[1]), int(high[0]), int(high[1]), (height, width))

    @classmethod
    def of_mask(cls, mask: Array, margin: float = 0.0, scale: float = 1.0, step: int = 1) -> "View":
        """The part that holds all of `mask`, and a `margin` of pixels."""
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        corners = np.array([(left - margin, top - margin), (left + width + margin, top + height + margin)])
        return cls.around(corners, mask.shape, scale, step)

    @classmethod
    def whole(cls, photo_shape: tuple[int, ...], scale: float = 1.0, step: int = 1) -> "View":
        return cls.around(np.array([(0, 0), photo_shape[1::-1]]), photo_shape, scale, step)

    @property
    def box(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def corners(self) -> Array:
        return np.array([(self.left, self.top), (self.right, self.bottom)])

    @property
    def full_shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def scale(self) -> Array:
        """Its pixels for each of the photo's, across and down."""
        return np.divide(self.shape, self.full_shape)[::-1]

    def of(self, image: Array) -> Array:
        return resize(image[self.box], self.shape)

    def from_photo(self, points: Array) -> Array:
        return (points - self.corners[0] + 0.5) * self.scale - 0.5

    def to_photo(self, points: Array) -> Array:
        return (points + 0.5) / self.scale - 0.5 + self.corners[0]
