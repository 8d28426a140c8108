"""Cut the front out of the product photo, and warp it to fit its tube."""

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import RBFInterpolator
from scipy.ndimage import maximum_filter1d

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    folded,
    grow,
    large_pieces,
    remap,
    shrink,
)
from sartor.drape.armpits import uncreased, unshadowed
from sartor.drape.collars import THROAT, collar_pairs, round_the_neck, whole_collar
from sartor.drape.cutout import INSET, SHEET
from sartor.drape.ironing import evenly_lit, lit_as_middle
from sartor.drape.mending import (
    dyed_straps,
    even_armholes,
    even_hem,
    even_neckline,
    over_the_ridge,
    scooped,
    whole_binding,
    whole_shoulders,
    whole_straps,
)
from sartor.drape.panel import Panel, Sheet
from sartor.drape.pattern import RIDGE_SLACK, Pattern, opened_neck
from sartor.drape.sides import LIT_EDGE, most_widening, round_the_sides
from sartor.drape.tubes import NECK_BASE, NECK_TOP, Tube, ridge_level
from sartor.skeleton import SIDE_SIGN, SIDES

# In torso lengths.
FRINGE = 0.007  # of a cut-out, which the backdrop has tinted
NECK_CURVE = 0.018  # from the side of the neck to where the shoulder starts
RIDGE_INSET = 0.012  # more at a shoulder's tip, whose top a turned wearer shows
SEAM_DOUBT = 0.02  # how far the head may misplace a seam
RIDGE_SHARES = np.linspace(0, 1, 6)


def front_panel(pattern: Pattern, tube: Tube, size: float, tall: float, seam: float, density: float) -> Panel:
    """The garment's front, with its shoulders and sides on the tube's. Its middle is scaled by `size` and `tall`."""
    warp, drop = _front_warp(pattern, tube, size, tall, seam)
    half = float(tube.edge(tube.levels).max()) + 0.02
    sheet = Sheet.covering(
        (-half, NECK_TOP - 0.02), (half, tall * (float(pattern.bottom.max()) - drop) + 0.08), density
    )
    x, y = np.moveaxis(sheet.points, -1, 0)
    armpit = tall * (pattern.armpit_level - drop)
    edge = np.where(sheet.y > armpit, tube.edge(sheet.y), half).astype(np.float32)[:, None]
    coarse = Sheet.covering(sheet.origin, (half, sheet.y[-1]), 40)
    source = remap(
        warp(coarse.points.reshape(-1, 2)).reshape(*coarse.shape, 2).astype(np.float32),
        coarse.pixels(np.stack([folded(x, -edge, edge), y], -1)),
        cv2.INTER_LINEAR,
    )

    source, colour = round_the_sides(pattern, source, density)
    chance = blur(pattern.chance_at(source, "front", "left_sleeve", "right_sleeve"), 0.002 * density)
    chance = chance if pattern.sleeves else even_armholes(chance, sheet, armpit)
    cloth, straps = whole_straps(chance > 0.5, sheet, tube)
    cloth = pattern.without_holes(large_pieces(cloth, 0.05 * density**2), source, density)
    hem = np.interp(source[..., 0], SHEET.x, maximum_filter1d(pattern.bottom, 5))
    cloth &= (y < armpit) | (source[..., 1] < hem + 0.01)
    collared = pattern.garment.collar != "none"
    slack = pattern.garment.lies_flat and not collared
    cloth = even_neckline(opened_neck(cloth, sheet), sheet, tube, slack, collared) | straps
    cloth = even_hem(cloth, sheet, not pattern.garment.is_pressed)
    cloth = round_the_neck(whole_shoulders(cloth, sheet, tube) if pattern.sleeves else cloth, sheet, tube, pattern)
    # Seams are closed: the outline's small dents must not open holes in them.
    reach = int(0.03 * density)
    sideways = cv2.dilate(cloth.astype(np.uint8), np.ones((1, 2 * reach + 1), np.uint8)) > 0
    upward = np.roll(cloth, -int(0.018 * density), 0)
    below = armpit + 0.03 if not pattern.sleeves else 0.0
    seams = (sideways & (y > below) & (np.abs(x) > tube.edge(sheet.y)[:, None] - 0.04)) | (
        upward & (y < ridge_level(tube, sheet.x) + 0.012) & (np.abs(x) > tube.edge(NECK_BASE) + NECK_CURVE)
    )
    cloth = over_the_ridge(cloth, sheet, tube) if pattern.sleeves else cloth
    cover = blur((cloth | seams) if pattern.sleeves else scooped(cloth | seams, sheet, tube, armpit), 0.0025 * density)
    # Below the armpit, a sleeve that lies over the side is no part of the front.
    sleeves = (y > armpit) & (pattern.chance_at(source, "left_sleeve", "right_sleeve") > 0.5)
    # Along a mended neckline the lining would show. The inside of a collar is of the collar's cloth.
    by_neckline = grow(~cloth, 2 * SEAM_DOUBT * density) & ((y > THROAT) | (not collared))
    lining = pattern.chance_at(source, "inside") * by_neckline
    foreign = connected_to(pattern.chance_at(source, "background") + lining > 0.5, ~cloth)
    foreign |= grow(sleeves, SEAM_DOUBT * density) if pattern.folded else sleeves
    clean = clean_part(cloth & ~foreign, chance, density)
    colour = uncreased(pattern, source, unshadowed(pattern, source, colour, density), clean, density)
    colour, clean = dyed_straps(colour, straps, straps & (chance > 0.5), pattern.fabric, density), clean | straps
    colour, clean = whole_collar(colour, clean, source, sheet, tube, pattern)
    colour = (
        lit_as_middle(colour, clean, sheet, pattern.fabric.has_plain_sides) if pattern.garment.is_pressed else colour
    )
    front = evenly_lit(Panel.cut(sheet, colour, cover, clean), pattern.fabric.colour, pattern.garment)
    return whole_binding(front) if slack else front


def clean_part(cloth: Array, chance: Array, density: float) -> Array:
    core = shrink(cloth, FRINGE * density)
    return core | large_pieces(cloth & (chance > 0.9) & ~grow(core, FRINGE * density + 2), (FRINGE * density) ** 2)


def _front_warp(pattern: Pattern, tube: Tube, size: float, tall: float, seam: float) -> tuple[RBFInterpolator, float]:
    """From the panel to the pattern, and how much lower the pattern's levels are."""
    pairs: list[tuple[ArrayLike, ArrayLike]] = []
    drops = []
    neck = float(tube.edge(NECK_BASE))
    clear = np.s_[3:] if pattern.collar_tops else np.s_[:]  # the part of the shoulder that no collar lies on
    for side in SIDES:
        sign = SIDE_SIGN[side]
        x = sign * (neck + NECK_CURVE + RIDGE_SHARES * (seam - 0.01 - neck - NECK_CURVE))
        ours = np.column_stack([x, ridge_level(tube, x)])
        theirs, gaps = pattern.ridge(side, RIDGE_SHARES)
        reached = np.abs(gaps) < RIDGE_SLACK
        reached[0] = False  # a collar rises here
        if reached.any():
            theirs[:, 1] += (
                np.interp(RIDGE_SHARES, RIDGE_SHARES[reached], gaps[reached]) + INSET + RIDGE_INSET * RIDGE_SHARES
            )
        elif (straps := np.abs(dense := pattern.ridge(side, np.linspace(0, 1, 60))[1]) < 2 * RIDGE_SLACK).any():
            theirs[:, 1] += np.clip(dense[straps].min(), 0, RIDGE_SLACK) + 2 * INSET
        drops.append(np.mean((theirs[:, 1] - ours[:, 1] / tall)[clear]))
        pairs += zip(ours[clear], theirs[clear], strict=True)
        pairs += collar_pairs(pattern, side, neck, (ours[0], theirs[0]), size, tall)
    drop = float(np.mean(drops))

    for level in np.arange(pattern.armpit_level + 0.04, float(pattern.bottom.max()) + 0.25, 0.07):
        y = tall * (level - drop)
        left, right = (float(pattern.edge(side, level)) for side in SIDES)
        middle, ours_edge, half = (left + right) / 2, float(tube.edge(y)), (left - right) / 2 - LIT_EDGE
        half = max(half, ours_edge / size / most_widening(pattern))
        # The middle keeps the print's proportions as far as the sides can make up for it.
        inner = float(np.clip(0.5 * ours_edge / size, 0.4 * half, 0.66 * half))
        pairs += [
            ((sign * x, y), (middle + sign * there, level))
            for sign in (1, -1)
            for x, there in ((ours_edge, half), (ours_edge / 2, inner))
        ]
    # Lettering on the chest stays level, however the two pairs of shoulders slope.
    pairs += [
        ((x, y), (x / size, y / tall + drop + lifted * pattern.collar_lift))
        for x in (-0.2, -0.1, 0, 0.1, 0.2)
        for y, lifted in ((0.08, 0.55), (0.17, 0.35))
    ]
    ours, theirs = np.array(pairs).transpose(1, 0, 2)
    return RBFInterpolator(ours, theirs, smoothing=1e-4), drop
