"""The cloth round the sides of a front, which its photo does not show. Stretched to reach there, a print would bend."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from sartor.arrays import Array, blur, extended, folded, mix, remap, shrink, smoothstep, strongest, weighted
from sartor.drape.cutout import SHEET
from sartor.drape.fabric import SAME_CLOTH
from sartor.drape.pattern import Pattern
from sartor.skeleton import SIDE_SIGN, SIDES
from sartor.view import View

# In torso lengths.
LIT_EDGE = 0.022  # of the sides, which the backdrop lights
STRIP, LOWEST_BAND = 0.03, 0.015  # the width that gives a side's colour, and the least height of a band there
ABOVE_HEM = 0.1
GRAIN, FADES_IN = 0.003, 0.07  # and how far the ground does
RIM_LIGHT = 0.42  # on a scale of 0 to 1: the most that a side is lit by, where more is a print
COARSEST = 0.05  # the same, of a weave's contrast
WEAVE = 2.0  # times its median
OUTER_PART = (0.05, 0.25)  # of the cloth's width
REPEAT = 0.75  # of the cloth's width
PRINT_WIDENING, FLOWER_WIDENING, STRIPE_WIDENING, PLAIN_WIDENING = 1.12, 1.23, 1.4, 1.6  # at the most


def most_widening(pattern: Pattern) -> float:
    """A stretch shows on flowers and letters, and a mirror image on stripes."""
    if pattern.fabric.has_plain_sides:
        return PRINT_WIDENING if pattern.fabric.has_placed_print else PLAIN_WIDENING
    return STRIPE_WIDENING if pattern.fabric.is_striped else FLOWER_WIDENING


def run_on(pattern: Pattern, x: Array, low: Array | float, high: Array) -> Array:
    """`x` brought between `low` and `high`. Stripes are folded back, and flowers start again as they do at a seam."""
    if pattern.fabric.is_striped or pattern.fabric.has_plain_sides:
        return folded(x, low, high)
    step = REPEAT * (high - low)
    return np.clip(x - step * (x > high) + step * (x < low), low, high)


def round_the_sides(pattern: Pattern, wanted: Array, density: float) -> tuple[Array, Array]:
    """For the points that are `wanted` of the pattern, those that serve, and their colours."""
    x, y = cv2.split(wanted)
    rows, inset = SHEET.pixels(wanted), LIT_EDGE / (1 + pattern.fabric.has_placed_print)
    left, right = (_by_row(pattern.edge(side, SHEET.y) - SIDE_SIGN[side] * inset, rows) for side in SIDES)
    beyond, below = np.maximum(right - x, x - left), y - pattern.armpit_level
    source, outside = wanted.copy(), (beyond > 0) & (below > 0)
    source[outside, 0] = run_on(pattern, x[outside], right[outside], left[outside])
    colour = pattern.colour_at(source, density)
    if pattern.fabric.has_plain_sides:
        grounds, by_sides = _side_colours(pattern), (beyond > -FADES_IN) & (below > -FADES_IN)
        for side in (x < 0, x >= 0):
            box = View.of_mask(by_sides & side).box
            ground = _by_row(grounds, rows[box])
            colour[box] = _grounded(pattern, colour[box], source[box], ground, (beyond[box], below[box]), density)
    return source, colour


def _by_row(values: Array, pixels: Array) -> Array:
    """`values` has one for each of SHEET's rows."""
    return remap(values[:, None].astype(np.float32), pixels)


def _grounded(
    pattern: Pattern, colour: Array, source: Array, ground: Array, past: tuple[Array, Array], density: float
) -> Array:
    """Beside a slogan, which must not repeat, the `ground` runs on. `past` is from its side and its armpit."""
    on_cloth = shrink(pattern.chance_at(source, "background") < 0.5, 4 * GRAIN * density)
    printed = on_cloth & (strongest(np.abs(colour - pattern.fabric.colour.astype(np.float32))) > RIM_LIGHT)
    unprinted = blur(printed, 3 * GRAIN * density) < 0.02
    grain = weighted(colour - blur(colour, 2 * GRAIN * density), unprinted & on_cloth)
    # Anything stronger than the weave is a crease, which would show beside its mirror image.
    weave = min(WEAVE * float(np.median(np.abs(grain[::5, ::5]))), COARSEST)
    fades = np.where(unprinted, np.float32(FADES_IN), np.float32(GRAIN))
    share = smoothstep(-0.8 * fades, 0, past[0]) * smoothstep(-fades, 0, past[1])
    return mix(colour, ground + grain.clip(-weave, weave), share)


def _side_colours(pattern: Pattern) -> Array:
    """For each row. A colour that reaches both sides is a band, and the rest is the ground."""
    hem = 1 + min(map(pattern.hem, SIDES)) - ABOVE_HEM
    y, inward = np.clip(SHEET.y, pattern.armpit_level, hem)[:, None], np.linspace(LIT_EDGE / 2, STRIP, 5)
    strips = np.array([pattern.edge(side, y) - SIDE_SIGN[side] * inward for side in SIDES])
    colours = np.median(pattern.pixels_at(np.stack(np.broadcast_arrays(strips, y), -1)), 2)
    left, right = median_filter(colours, (1, int(2 * LOWEST_BAND * SHEET.density), 1), mode="nearest")
    agree, both, ground = strongest(np.abs(left - right)) < SAME_CLOTH, (left + right) / 2, _ground(pattern, y)
    colours = np.where(pattern.fabric.is_printed(both)[:, None], both, ground).astype(np.float32)
    # A band lies a little higher on one side than on the other.
    return extended(colours[:, None], agree[:, None])[:, 0] if agree.any() else ground


def _ground(pattern: Pattern, y: Array) -> Array:
    """Its colour at each of the levels `y`, toward the sides. A mannequin is lit unevenly, and velvet more so."""
    shares = np.r_[np.linspace(*OUTER_PART, 12), 1 - np.linspace(*OUTER_PART, 12)]
    x = mix(pattern.edge("left", y), pattern.edge("right", y), shares[None])
    colours = pattern.pixels_at(np.stack(np.broadcast_arrays(x, y), -1))
    colours[pattern.fabric.is_printed(colours)] = pattern.fabric.colour
    return gaussian_filter1d(np.median(colours, 1), FADES_IN * SHEET.density, 0)
