"""Take a collar or a hood round the neck. In a photo of the garment alone it lies flat, or stands empty."""

import numpy as np
from numpy.typing import ArrayLike

from sartor.arrays import Array, shrink
from sartor.drape.cutout import INSET, SHEET
from sartor.drape.panel import Sheet
from sartor.drape.pattern import Pattern
from sartor.drape.tubes import NECK_BASE, Tube, ridge_level
from sartor.mirroring import continued
from sartor.skeleton import SIDE_SIGN

# Levels on the body, in torso lengths.
COLLAR_TOP, HOOD_TOP = -0.255, -0.34
THROAT = -0.09  # where the two sides of a hood meet
COLLAR_WIDTH = 0.045  # beside the neck
OPENING, HOOD_OPENING = 0.82, 0.72  # of the neck's width, which shows between their two sides


def collar_pairs(
    pattern: Pattern, side: str, neck: float, shoulder: tuple[Array, Array], size: float, tall: float
) -> list[tuple[ArrayLike, ArrayLike]]:
    """Places on the panel and on the pattern that match, as `shoulder` does. `neck` is half the neck's width."""
    sign, (ours, theirs) = SIDE_SIGN[side], shoulder
    if side not in pattern.collar_tops:  # a polo neck or a hood, however narrow it lay in the photo
        cloth = pattern.chance_at(
            SHEET.points[None, SHEET.row(theirs[1] - 0.045)], "front", *["inside"] * (pattern.garment.collar == "hood")
        )
        reach = SHEET.x[cloth[0] > 0.5] * sign
        width = float(np.clip(reach.max() - INSET, 0.07, 0.18)) if len(reach) else abs(theirs[0]) - 0.02
        return [
            ((sign * (neck + 0.003), ours[1] - rise), (sign * width, theirs[1] - rise / tall)) for rise in (0.055, 0.16)
        ]
    top, middle = pattern.collar_tops[side], np.mean([top[0] for top in pattern.collar_tops.values()])
    across = float(np.clip(abs(top[0] - middle) / (OPENING * neck), 0.8 / size, 1.25 / size))
    return [
        ((sign * x, COLLAR_TOP + down), (middle + sign * x * across, top[1] + down / tall))
        for x, down in ((neck, -0.08), (neck, 0), (neck + 0.04, 0.1), (0.07, 0.2))
    ]


def round_the_neck(cloth: Array, sheet: Sheet, tube: Tube, pattern: Pattern) -> Array:
    """A front's `cloth`, with a collar or a hood that goes on behind the neck and leaves the throat bare."""
    if pattern.garment.collar == "none":
        return cloth
    x, y, neck = np.abs(sheet.x), sheet.y[:, None], float(tube.edge(NECK_BASE))
    if pattern.garment.collar == "hood":
        throat = max(THROAT, float(sheet.y[cloth[:, x.argmin()].argmax()]))
        edge = np.maximum(throat + (HOOD_TOP - throat) * (x / (HOOD_OPENING * neck)) ** 3, HOOD_TOP)
        return np.where((x < 2 * neck) & (y < 0.1), y > edge, cloth)
    # The two sides lean in, from wherever they lie at the base of the neck.
    inner = np.interp(y, [COLLAR_TOP, NECK_BASE + 0.08], [OPENING * neck, 1.15 * neck])
    return (cloth | ((x > inner) & (x < 2 * neck) & (y < 0))) & (y > COLLAR_TOP)


def whole_collar(
    colour: Array, clean: Array, source: Array, sheet: Sheet, tube: Tube, pattern: Pattern
) -> tuple[Array, Array]:
    """Both again, with a collar that is of its own cloth all the way round. `source` is where each pixel came from."""
    if pattern.garment.collar != "collar":
        return colour, clean
    rows, outside = sheet.row(THROAT), tube.edge(NECK_BASE) + COLLAR_WIDTH
    collar = (sheet.y[:rows, None] < ridge_level(tube, outside)) & (np.abs(sheet.x) < outside)
    shown = collar & shrink(pattern.chance_at(source[:rows], "front", "inside") > 0.5, INSET * sheet.density)
    shown &= np.abs(sheet.x) > outside / 3  # the label is in the middle
    if shown.any():
        colour, clean = colour.copy(), clean.copy()
        colour[:rows][collar] = continued(colour[:rows], shown, INSET * sheet.density)[collar]
        clean[:rows] |= collar
    return colour, clean
