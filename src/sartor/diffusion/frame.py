"""The crop that the model works on. Training and sampling choose it in the same way."""

from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, resize
from sartor.skeleton import Skeleton, both_sides
from sartor.view import View

# In torso lengths.
AROUND = np.array([(-0.75, -0.8), (0.75, 1.55)])  # from between the shoulders
PAST_ARMS, PAST_CLOTH = 0.28, 0.2


@dataclass(frozen=True)
class Frame:
    """A box of the model's proportions. Where it is larger than the photo, the photo's border is repeated."""

    view: View  # the part that is in the photo
    corner: tuple[int, int]  # that part's (x, y) in the frame
    shape: tuple[int, int]

    @classmethod
    def around(cls, skeleton: Skeleton, cloth: Array, photo_shape: tuple[int, ...], shape: tuple[int, int]) -> "Frame":
        """`cloth` is points that must be in it."""
        torso, size, aspect = skeleton.torso, np.array(photo_shape[1::-1]), np.array(shape[::-1])
        arms = np.array([skeleton[name] for name in both_sides("elbow", "wrist")])
        margins = ((arms, PAST_ARMS), (cloth, PAST_CLOTH))
        points = [
            skeleton.between("shoulder") + torso * AROUND,
            *(each + sign * reach * torso for each, reach in margins for sign in (-1, 1)),
        ]
        low, high = View.around(np.concatenate(points), photo_shape).corners
        scale = (aspect / (high - low)).min()
        span = np.minimum(aspect / scale, size)
        low = np.clip((low + high - span) / 2, 0, size - span)
        box = View.around(np.rint([low, low + span]), photo_shape)
        width, height = np.clip(np.rint(np.array(box.full_shape[::-1]) * scale), 1, aspect).astype(int).tolist()
        view = View(box.left, box.top, box.right, box.bottom, (height, width))
        return cls(view, ((shape[1] - width) // 2, (shape[0] - height) // 2), shape)

    def _padded(self, part: Array) -> Array:
        (left, top), (height, width) = self.corner, self.view.shape
        return cv2.copyMakeBorder(
            part, top, self.shape[0] - height - top, left, self.shape[1] - width - left, cv2.BORDER_REPLICATE
        )

    def of(self, photo: Array) -> Array:
        return self._padded(self.view.of(photo))

    def of_labels(self, labels: Array, within: View) -> Array:
        """`labels` (uint8) cover the view `within` of the photo. Outside it they are 0."""
        first, second = (
            within.from_photo(self.view.to_photo(np.full(2, each) - np.array(self.corner))) for each in (0.0, 1.0)
        )
        matrix = np.column_stack([np.diag(second - first), first])
        return cv2.warpAffine(labels, matrix, self.shape[::-1], flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)

    def from_photo(self, points: Array) -> Array:
        return self.view.from_photo(points) + self.corner

    def back(self, picture: Array) -> Array:
        """`picture`, at the size of the photo's `view.box`."""
        (left, top), (height, width) = self.corner, self.view.shape
        return resize(picture[top : top + height, left : left + width], self.view.full_shape)


def extent(mask: Array) -> Array:
    """Two corners of the box round `mask`, or none if it is empty."""
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return np.array([(x, y), (x + width, y + height)], float)[: 2 * bool(width)]
