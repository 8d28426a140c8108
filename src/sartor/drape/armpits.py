"""The shadow and the creases under a photo's sleeves, which would lie elsewhere on a wearer."""

import numpy as np

from sartor.arrays import Array, blur, connected_to, grow, lightness, mix, pick, shrink, spread, strongest, weighted
from sartor.drape.cutout import INSET, SHEET
from sartor.drape.pattern import Pattern
from sartor.measure.scene import disc
from sartor.view import View

ARMPIT_SHADOW, AROUND, SHADOW_EDGE = 0.12, 0.06, 0.016  # torso lengths
SHADED, MOST_GAIN = 0.2, 2.5  # a quantile of the cloth's lightness around, and the most that a shadow is lifted by
PLAIN = 0.2  # from a cloth's usual colour, on a scale of 0 to 1
NO_SHADOW = 0.08  # on the same scale, lighter than that colour
WEAVE = 0.02  # the most contrast that a plain cloth's threads have
MOST_SHADOW = 0.03  # of a top's front


def unshadowed(pattern: Pattern, points: Array, colour: Array, density: float) -> Array:
    """Under a sleeve the photo has a deep shadow, which would be a black spot on a turned body."""
    pits = [pattern.wearer[f"{side}_armpit"] + np.array([0, ARMPIT_SHADOW / 2]) for side in pattern.sleeves]
    if not (near := _near(points, pits, 1.2)).any():
        return colour
    # On a striped or printed top, what is dark there may as well be the pattern.
    soft = blur(lightness(colour), SHADOW_EDGE * density) + 0.02
    around = grow(near, AROUND * density) & ~near & (pattern.chance_at(points, "background") < 0.5)
    gain = np.clip(np.quantile(soft[around][::7], SHADED) / soft, 1, MOST_GAIN) if around.any() else 1
    return weighted(colour, 1 + (gain - 1) * blur(near, SHADOW_EDGE * density))


def uncreased(pattern: Pattern, points: Array, colour: Array, clean: Array, density: float) -> Array:
    """Plain cloth without the creases at its armpits, which come from how the photo's sleeves hung."""
    colour = colour.copy()
    for side in pattern.sleeves:
        armpit = pattern.wearer[f"{side}_armpit"]
        plain = pattern.fabric.has_plain_sides or _is_plain_beside(pattern, armpit)
        if plain and (creased := _near(points, [armpit], 1.5)).any():
            box = View.of_mask(creased, AROUND * density).box
            printed = pattern.fabric.is_printed(colour[box]) | (
                strongest(colour[box] - pattern.fabric.colour) > NO_SHADOW
            )
            printed &= pattern.fabric.has_placed_print
            printed = grow(
                connected_to(printed, np.abs(points[box][..., 0]) < abs(armpit[0]) - ARMPIT_SHADOW / 1.5),
                SHADOW_EDGE * density,
            )
            creased, around = creased[box] & ~printed, clean[box] & ~creased[box] & ~printed
            grain = (colour[box] - blur(colour[box], 0.004 * density)).clip(-WEAVE, WEAVE)
            smooth = spread(colour[box], around) if around.any() else colour[box]
            colour[box] = mix(colour[box], smooth + grain, blur(creased, 0.01 * density) * ~printed)
    return colour


def _is_plain_beside(pattern: Pattern, armpit: Array) -> bool:
    near = disc(armpit - [np.sign(armpit[0]) * ARMPIT_SHADOW / 2, 0], ARMPIT_SHADOW)
    near = near[pick(shrink(pattern.outside, 2 * INSET * SHEET.density), SHEET.pixels(near))]
    odd = strongest(np.abs(pattern.pixels_at(near) - pattern.fabric.colour)) > PLAIN
    return bool(odd.sum() < MOST_SHADOW * len(near))


def _near(points: Array, armpits: list[Array], narrowing: float) -> Array:
    near = np.zeros(points.shape[:-1], bool)
    for x, y in np.array(armpits, np.float32):
        near |= np.square(narrowing * (points[..., 0] - x)) + np.square(points[..., 1] - y) < ARMPIT_SHADOW**2
    return near
