"""The shadow and the creases under a photo's sleeves, which would lie elsewhere on a wearer."""

import numpy as np

from sartor.arrays import Array, blur, grow, lightness, mix, pick, shrink, spread, strongest
from sartor.drape.pattern import INSET, SHEET, Pattern
from sartor.measure.scene import disc
from sartor.view import View

ARMPIT_SHADOW, AROUND = 0.12, 0.06  # torso lengths
PLAIN = 0.2  # from a cloth's usual colour, on a scale of 0 to 1
DARK = 0.2  # a lightness below which cloth shows no shadow
WEAVE = 0.02  # the most contrast that a plain cloth's threads have
MOST_SHADOW = 0.03  # of a top's front


def in_armpit(pattern: Pattern, points: Array, colour: Array) -> Array:
    """Under a sleeve the photo has a deep shadow, which would be a black spot on a turned body."""
    # On a striped or printed top, what is dark there may as well be the pattern.
    dark = blur(lightness(colour), 3) < min(0.75 * pattern.lightness, np.quantile(pattern.greys, MOST_SHADOW))
    pits = [pattern.wearer[f"{side}_armpit"] + np.array([0, ARMPIT_SHADOW / 2]) for side in pattern.sleeves]
    return grow(dark & _near(points, pits, 1.2), 4) & (pattern.lightness > DARK)


def uncreased(pattern: Pattern, points: Array, colour: Array, clean: Array, density: float) -> Array:
    """Plain cloth without the creases at its armpits, which come from how the photo's sleeves hung."""
    colour = colour.copy()
    for side in pattern.sleeves:
        armpit = pattern.wearer[f"{side}_armpit"]
        if _is_plain_beside(pattern, armpit) and (creased := _near(points, [armpit], 1.5)).any():
            box = View.of_mask(creased, AROUND * density).box
            grain = (colour[box] - blur(colour[box], 0.004 * density)).clip(-WEAVE, WEAVE)
            smooth = spread(colour[box], clean[box] & ~creased[box]) if (clean & ~creased)[box].any() else colour[box]
            colour[box] = mix(colour[box], smooth + grain, blur(creased[box], 0.01 * density))
    return colour


def _is_plain_beside(pattern: Pattern, armpit: Array) -> bool:
    near = disc(armpit - [np.sign(armpit[0]) * ARMPIT_SHADOW / 2, 0], ARMPIT_SHADOW)
    near = near[pick(shrink(pattern.outside, 2 * INSET * SHEET.density), SHEET.pixels(near))]
    odd = strongest(np.abs(pattern.pixels_at(near) - pattern.colour)) > PLAIN
    return bool(odd.sum() < MOST_SHADOW * len(near))


def _near(points: Array, armpits: list[Array], narrowing: float) -> Array:
    near = np.zeros(points.shape[:-1], bool)
    for x, y in np.array(armpits, np.float32):
        near |= np.hypot(narrowing * (points[..., 0] - x), points[..., 1] - y) < ARMPIT_SHADOW
    return near
