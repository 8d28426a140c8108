"""The cloth round the sides of a front, which its photo does not show. Stretched to reach there, a print would bend."""

import numpy as np
from scipy.ndimage import median_filter

from sartor.arrays import Array, blur, folded, mix, smoothstep, strongest
from sartor.drape.armpits import WEAVE
from sartor.drape.pattern import SAME_CLOTH, SHEET, Pattern
from sartor.skeleton import SIDE_SIGN, SIDES

# In torso lengths.
LIT_EDGE = 0.022  # of the sides, which the backdrop lights
STRIP, LOWEST_BAND = 0.03, 0.05  # the width that gives a side's colour, and the least height of a band there
GRAIN, FADES_IN = 0.003, 0.07  # the second above the armpit
SIDE_SHADE = 0.4  # the share that is kept
PRINT_WIDENING, FLOWER_WIDENING, STRIPE_WIDENING, PLAIN_WIDENING = 1.12, 1.23, 1.4, 1.6  # at the most


def most_widening(pattern: Pattern) -> float:
    """A stretch shows on flowers and letters, and a mirror image on stripes."""
    if pattern.has_plain_sides:
        return PRINT_WIDENING if pattern.has_placed_print else PLAIN_WIDENING
    return STRIPE_WIDENING if pattern.is_striped else FLOWER_WIDENING


def round_the_sides(pattern: Pattern, wanted: Array, density: float) -> tuple[Array, Array]:
    """For the points that are `wanted` of the pattern, those that serve, and their colours.

    Stripes and flowers are folded back. That would repeat a slogan, so beside one the ground runs on.
    """
    x, y = np.moveaxis(wanted, -1, 0)
    left, right = (
        pattern.edge(side, y) - SIDE_SIGN[side] * LIT_EDGE / (1 + pattern.has_placed_print) for side in SIDES
    )
    beyond, below = np.maximum(right - x, x - left), y - pattern.armpit_level
    source = np.dstack([np.where((beyond > 0) & (below > 0), folded(x, right, left), x), y]).astype(np.float32)
    colour = pattern.colour_at(source, density)
    if not pattern.has_plain_sides:
        return source, colour
    rows = SHEET.pixels(wanted)[..., 1].astype(int).clip(0, SHEET.shape[0] - 1)
    grain = (colour - blur(colour, GRAIN * density)) * (blur(pattern.is_printed(colour), 3 * GRAIN * density) < 0.02)[
        ..., None
    ]
    ground = _side_colours(pattern)[(x < 0).astype(int), rows] + grain.clip(-WEAVE, WEAVE)
    return source, mix(
        colour, ground, (smoothstep(0, LIT_EDGE / 2, beyond) * smoothstep(-FADES_IN, 0, below)).astype(np.float32)
    )


def _side_colours(pattern: Pattern) -> Array:
    """(sides, rows, 3). A colour that reaches both sides is a band, and one that reaches one is the print."""
    hem = 1 + min(map(pattern.hem, SIDES)) - 2 * LOWEST_BAND
    y, inward = np.clip(SHEET.y, pattern.armpit_level, hem)[:, None], np.linspace(LIT_EDGE / 2, STRIP, 5)
    strips = np.array([pattern.edge(side, y) - SIDE_SIGN[side] * inward for side in SIDES])
    colours = np.median(pattern.pixels_at(np.stack(np.broadcast_arrays(strips, y), -1)), 2)
    colours = median_filter(colours, (1, int(2 * LOWEST_BAND * SHEET.density), 1), mode="nearest")
    apart = strongest(np.abs(colours[0] - colours[1])) > SAME_CLOTH
    off_ground = strongest(np.abs(colours - pattern.colour))
    # The rest is the ground, in a shadow that is mostly the photo's own.
    is_band = ~apart & (off_ground > SAME_CLOTH)
    return np.where(
        is_band[..., None],
        colours,
        pattern.colour + SIDE_SHADE * (colours - pattern.colour) * (off_ground < SAME_CLOTH)[..., None],
    )
