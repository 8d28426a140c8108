"""What a top's cloth is like: its colour, and how it is printed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.distance import cdist

from sartor.arrays import Array, lightness, local_mean, shrink, strongest
from sartor.drape.cutout import INSET, SHEET

if TYPE_CHECKING:
    from sartor.drape.pattern import Pattern

ONE_COLOUR, COLOURS_TRIED, LEAST_GROUND = 0.15, 400, 0.3  # on a scale of 0 to 1, a count, and a share of the front
SAME_CLOTH = 0.14  # on the same scale, between two mean colours
OTHER_COLOUR, STRIPE_EDGE = 0.25, 0.1  # on the same scale: more than a shadow, and than its slope
STRIPES = 2.5  # times the contrast that they have in one direction, they have in the other
SIDES_FROM, PLAIN_SIDES, LEAST_PRINT = 0.38, 0.16, 0.015  # shares: of the width from the middle, and twice of the cloth


@dataclass(frozen=True)
class Fabric:
    colour: Array  # of the ground, which a large print would darken if it counted
    lightness: float
    is_one_cloth: bool  # its sleeves are of the front's
    is_striped: bool
    has_plain_sides: bool  # stripes and flowers go on round the back; a picture or a slogan does not
    has_placed_print: bool

    def is_printed(self, colours: Array) -> Array:
        return _differ(colours, self.colour)


def fabric_of(pattern: "Pattern") -> Fabric:
    pixels = pattern.pixels_at(SHEET.points[pattern.front][::9])
    ground = _ground(pixels)
    sleeves, front = _by_shoulders(pattern, "left_sleeve", "right_sleeve"), _by_shoulders(pattern, "front")
    has_plain_sides = _has_plain_sides(pattern, ground)
    return Fabric(
        ground,
        float(np.median(lightness(pixels))),
        bool(np.abs(sleeves - front).max() < SAME_CLOTH),
        _is_striped(pattern),
        has_plain_sides,
        has_plain_sides and bool(_differ(pixels, ground).mean() > LEAST_PRINT),
    )


def _differ(colours: Array, ground: Array) -> Array:
    return strongest(np.abs(colours - ground.astype(np.float32))) > OTHER_COLOUR


def _ground(pixels: Array) -> Array:
    sample = pixels[:: len(pixels) // COLOURS_TRIED + 1]
    alike = cdist(sample, sample, "chebyshev") < ONE_COLOUR
    commonest = alike[alike.sum(1).argmax()]
    return np.median(sample[commonest] if commonest.mean() > LEAST_GROUND else pixels, 0)


def _by_shoulders(pattern: "Pattern", *regions: str) -> Array:
    """Their usual colour there, blurred enough for stripes to count as one cloth."""
    points = SHEET.points[SHEET.row(0) : SHEET.row(0.35) : 2, ::2]
    inside = (pattern.chance_at(points, *regions) > 0.5) & (np.abs(points[..., 0]) > 0.15)
    colours = local_mean(pattern.pixels_at(points), inside, 2.5)
    return np.median(colours[inside], 0) if inside.any() else np.zeros(3)


def _has_plain_sides(pattern: "Pattern", ground: Array) -> bool:
    y = np.linspace(pattern.armpit_level + 0.1, max(pattern.hem("left") + 0.9, pattern.armpit_level + 0.2), 60)
    shares = np.linspace(0.04, 0.96, 60)
    x = np.outer(pattern.edge("left", y), shares) + np.outer(pattern.edge("right", y), 1 - shares)
    colours = pattern.pixels_at(np.dstack([x, np.broadcast_to(y[:, None], x.shape)]))
    marked = _differ(colours, ground) | (strongest(np.abs(colours - np.roll(colours, 1, 1))) > STRIPE_EDGE)
    return bool(marked[:, np.abs(shares - 0.5) > SIDES_FROM][:, 1:].mean() < PLAIN_SIDES)


def _is_striped(pattern: "Pattern") -> bool:
    inside, step = SHEET.points[shrink(pattern.front, 3 * INSET * SHEET.density)][::5], INSET / 2
    if not len(inside):
        return False
    across, down = (
        np.square(pattern.pixels_at(inside + way) - pattern.pixels_at(inside - way)).sum() for way in step * np.eye(2)
    )
    return bool(max(across, down) > STRIPES * min(across, down))
