"""What a top's cloth is like: its colour, and how it is printed."""

from functools import cached_property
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


class Fabric:
    def __init__(self, pattern: "Pattern") -> None:
        self._pattern = pattern

    @cached_property
    def is_one_cloth(self) -> bool:
        """Whether its sleeves are of the front's."""
        sleeves, front = self._usual_colour("left_sleeve", "right_sleeve"), self._usual_colour("front")
        return bool(np.abs(sleeves - front).max() < SAME_CLOTH)

    def _usual_colour(self, *regions: str) -> Array:
        """Of the part near the shoulders, blurred enough for stripes to count as one cloth."""
        points = SHEET.points[SHEET.row(0) : SHEET.row(0.35) : 2, ::2]
        inside = (self._pattern.chance_at(points, *regions) > 0.5) & (np.abs(points[..., 0]) > 0.15)
        colours = local_mean(self._pattern.pixels_at(points), inside, 2.5)
        return np.median(colours[inside], 0) if inside.any() else np.zeros(3)

    @cached_property
    def _front_pixels(self) -> Array:
        return self._pattern.pixels_at(SHEET.points[self._pattern.front][::9])

    @cached_property
    def lightness(self) -> float:
        return float(np.median(lightness(self._front_pixels)))

    @cached_property
    def colour(self) -> Array:
        """That of the ground, which a large print would darken if it counted."""
        pixels = self._front_pixels
        sample = pixels[:: len(pixels) // COLOURS_TRIED + 1]
        alike = cdist(sample, sample, "chebyshev") < ONE_COLOUR
        commonest = alike[alike.sum(1).argmax()]
        return np.median(sample[commonest] if commonest.mean() > LEAST_GROUND else pixels, 0)

    def is_printed(self, colours: Array) -> Array:
        return strongest(np.abs(colours - self.colour.astype(np.float32))) > OTHER_COLOUR

    @cached_property
    def has_plain_sides(self) -> bool:
        """Stripes and flowers go on round the back. A picture or a slogan does not."""
        y = np.linspace(
            self._pattern.armpit_level + 0.1, max(self._pattern.hem("left") + 0.9, self._pattern.armpit_level + 0.2), 60
        )
        shares = np.linspace(0.04, 0.96, 60)
        x = np.outer(self._pattern.edge("left", y), shares) + np.outer(self._pattern.edge("right", y), 1 - shares)
        colours = self._pattern.pixels_at(np.dstack([x, np.broadcast_to(y[:, None], x.shape)]))
        marked = self.is_printed(colours) | (strongest(np.abs(colours - np.roll(colours, 1, 1))) > STRIPE_EDGE)
        return bool(marked[:, np.abs(shares - 0.5) > SIDES_FROM][:, 1:].mean() < PLAIN_SIDES)

    @cached_property
    def is_striped(self) -> bool:
        inside, step = SHEET.points[shrink(self._pattern.front, 3 * INSET * SHEET.density)][::5], INSET / 2
        across, down = (
            np.square(self._pattern.pixels_at(inside + way) - self._pattern.pixels_at(inside - way)).sum()
            for way in step * np.eye(2)
        )
        return bool(max(across, down) > STRIPES * min(across, down))

    @cached_property
    def has_placed_print(self) -> bool:
        return self.has_plain_sides and bool(self.is_printed(self._front_pixels).mean() > LEAST_PRINT)
