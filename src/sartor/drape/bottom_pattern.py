"""The outline of trousers or a skirt, as four-sided pieces that hang from the middle of the waistband."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array, grow, pick, shrink, unit
from sartor.drape.cutout import Cutout, across_of
from sartor.fit import RISE_NAMES
from sartor.perception.garment import Garment
from sartor.skeleton import SIDE_SIGN, SIDES

CLOTH = ("front", "left_sleeve", "right_sleeve")  # the head knows only the parts of tops
STEPS = 64  # points along each edge
SPIKE = 0.03  # of the garment's width: anything thinner is a hanger or a cord
# In torso lengths.
FLAT_WAIST, WORN_WAIST = 0.74, 0.65  # the width of a waistband in a photo
FLAT_HIP, BELOW_WAIST = 0.92, 0.33  # the same lower down, where a gathered waist shows the garment's true size
TORSO_PER_UNIT = 1.08  # the cloth is measured in the body model's unit
# Each corner is the outline's farthest point in a direction: outward, and down.
WAIST_CORNER, HEM_CORNER = np.array([0.6, -1]), np.array([1.15, 1])


def _even(curve: Array, smoothing: float = 0.0) -> Array:
    """STEPS evenly spaced points. Its ends stay, whatever the `smoothing`, which is a share of its length."""
    lengths = np.pad(np.linalg.norm(np.diff(curve, axis=0), axis=1).cumsum(), (1, 0))
    points = np.column_stack([np.interp(np.linspace(0, lengths[-1], STEPS), lengths, axis) for axis in curve.T])
    if not smoothing:
        return points
    longer = np.pad(points, ((STEPS - 1, STEPS - 1), (0, 0)), "reflect", reflect_type="odd")
    return _even(gaussian_filter1d(longer, smoothing * STEPS, axis=0)[STEPS - 1 : 2 * STEPS - 1])


@dataclass(frozen=True)
class Quad:
    """Four edges, each (STEPS, 2). The waist and the hem run from the `first` side to the `second`."""

    waist: Array
    hem: Array
    first: Array
    second: Array

    def at(self, across: Array, down: Array) -> Array:
        """(rows, columns, 2): Coons's patch, at shares of its width and of its length."""

        def on(edge: Array, shares: Array) -> Array:
            return np.column_stack([np.interp(shares, np.linspace(0, 1, STEPS), axis) for axis in edge.T])

        u, v = across[:, None], down[:, None, None]
        waist, hem = (on(edge, across) - edge[0] - u * (edge[-1] - edge[0]) for edge in (self.waist, self.hem))
        return (1 - u) * on(self.first, down)[:, None] + u * on(self.second, down)[:, None] + (1 - v) * waist + v * hem

    @property
    def widths(self) -> Array:
        """At even steps down it."""
        return np.linalg.norm(self.second - self.first, axis=1)

    @property
    def length(self) -> float:
        middle = self.at(np.array([0.5]), np.linspace(0, 1, 8))[:, 0]
        return float(np.linalg.norm(np.diff(middle, axis=0), axis=1).sum())


def _outline(garment: Garment) -> tuple[Array, Array]:
    """Its points in the picture's pixels, down the picture's left side first, and the direction across it."""
    cloth = np.pad(garment.chance(*CLOTH) > 0.5, 1)
    spike = SPIKE * cloth.sum(1).max() / 2
    body = grow(shrink(cloth, spike), spike + 1) & cloth
    contours = cv2.findContours(body.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    points = max(contours, key=cv2.contourArea)[:, 0] - 1.0 if contours else np.zeros((1, 2))
    return points * garment.picture.shape[0] / len(garment.chances), across_of(body, np.array([1.0, 0]))


class BottomPattern(Cutout):
    def __init__(self, garment: Garment) -> None:
        outline, across = _outline(garment)
        upright = outline @ np.array([across, [-across[1], across[0]]]).T
        first = int((upright @ (WAIST_CORNER * [-1, 1])).argmax())
        outline, upright = (np.roll(points, -first, 0) for points in (outline, upright))
        last = int((upright @ WAIST_CORNER).argmax())
        scale = float(np.linalg.norm(outline[last] - outline[0])) / (FLAT_WAIST if garment.lies_flat else WORN_WAIST)
        hips = upright[upright[:, 1] <= upright[[0, last], 1].mean() + BELOW_WAIST * scale, 0]
        scale = max(scale, (scale + np.ptp(hips) / FLAT_HIP) / 2, 1.0)
        super().__init__(garment, (outline[0] + outline[last]) / 2, across, scale)
        outline = self._located(outline)
        # From the wearer's right, round the hem to the left; and the waistband in the same direction.
        self._round, self._waist = outline[: last + 1], np.concatenate([outline[:1], outline[last:][::-1]])

    @cached_property
    def is_whole(self) -> bool:
        return len(self._round) > 3 * len(self._waist) / 2 > 15 and 0.4 < self._round[:, 1].max() < 4

    @cached_property
    def _hem_corners(self) -> tuple[int, int]:
        right, left = (int((self._round @ (HEM_CORNER * [sign, 1])).argmax()) for sign in (-1, 1))
        return min(right, left), max(right, left)

    @cached_property
    def _band(self) -> Array:
        """The top of the waistband: one gentle curve, whatever hangs over it."""
        waist = _even(self._waist)
        shares = np.linspace(0, 1, STEPS)[:, None]
        chord, bow = waist[0] + shares * (waist[-1] - waist[0]), 4 * shares * (1 - shares)
        sag = np.median(((waist - chord)[:, 1] / np.maximum(bow[:, 0], 1e-3))[STEPS // 5 : -STEPS // 5])
        return chord + bow * [0, np.clip(sag, -0.04, 0.1)]

    @cached_property
    def pieces(self) -> dict[str, Quad]:
        """A skirt's front, from the wearer's right to their left; or each leg, from the inside to the outside."""
        right, left = self._hem_corners
        sides = {"right": _even(self._round[: right + 1], 0.04), "left": _even(self._round[left:][::-1], 0.04)}
        below = self._round[right : left + 1]
        if not self.kind.has_legs:
            return {"front": Quad(self._band, _even(below, 0.05), sides["right"], sides["left"])}
        middle = self._band[STEPS // 2]
        fork = int((below[:, 1] + np.abs(below[:, 0] - (middle[0] + below[:, 0].mean()) / 2)).argmin())
        halves = {
            "right": (self._band[STEPS // 2 :: -1], below[fork::-1]),
            "left": (self._band[STEPS // 2 :], below[fork:]),
        }
        pieces = {}
        for side, (waist, edge) in halves.items():
            down = unit(sides[side][-1] - sides[side][STEPS // 3] + [0, 0.3])
            corner = int((edge @ (down - 0.8 * SIDE_SIGN[side] * np.array([down[1], -down[0]]))).argmax())
            inside = _even(np.concatenate([middle[None], edge[: corner + 1]]), 0.025)
            pieces[side] = Quad(_even(waist), _even(edge[corner:], 0.2), inside, sides[side])
        return pieces

    @cached_property
    def length(self) -> float:
        return float(np.mean([piece.length for piece in self.pieces.values()]))

    @cached_property
    def colour(self) -> Array:
        shares = np.linspace(0.1, 0.9, 30)
        points = np.concatenate([piece.at(shares, shares) for piece in self.pieces.values()])
        return np.median(pick(self.garment.picture, self._pixels(points)), (0, 1)) / 255

    @cached_property
    def own(self) -> dict[str, float]:
        """No photo shows how high a waistband is worn, so it is the usual height."""
        rise = RISE_NAMES["mid"] + (not self.kind.has_legs) * (RISE_NAMES["high"] - RISE_NAMES["mid"]) / 2
        return (
            {f"hem_{side}": TORSO_PER_UNIT * self.length - rise for side in SIDES} | {"rise": rise} | self.garment.fit
        )
