"""Mend a front panel's outline where the cut-out was rough: its neckline, its hem and its straps."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from sartor.arrays import Array, blur, connected_to, distance_to, grow, lightness, mix, row_ends, shrink, strongest
from sartor.drape.fabric import Fabric
from sartor.drape.panel import Panel, Sheet
from sartor.drape.tubes import NECK_BASE, Tube, ridge_level

# In torso lengths.
NOTCH = 0.04  # a shallower dent in a neckline is a fault of the cut-out
STRAP = (0.012, 0.03)  # the width of the thinnest that is drawn, and of the widest that is mended
STRAP_FOOT = 0.016  # over which the cloth that it is sewn to is rounded
STRAP_REACH = 0.1  # from the top of the shoulder: cloth that ends lower is strapless
ROUND_NECK = (-0.16, 0.04)  # the levels between which a neckline is taken to be round
SHALLOWEST_V, SLIT_OFF_MIDDLE = 0.14, 0.015  # below its ends, and across
HIGH_NECK, RIM_RISE = -0.175, 0.028  # a level, and how much higher such a neck's rim is at the sides
FILLET = (0.03, 0.018)  # inward and down, over which a neckline turns to go behind the neck
BINDING = 0.026  # its width
LEAST_BINDING, OTHER_CLOTH = 0.16, 0.15  # of a neckline; and between two colours, on a scale of 0 to 1
FLAT_HEM = 0.04  # the finest wave that a hem keeps from lying flat
ARMHOLE_FROM, ARMHOLE_WAVES = (0.24, -0.1), 0.01  # across and down, and the finest that it keeps
SCOOP_FROM, ARMHOLE_BOTTOM = 0.025, 0.25  # above the armpit of its photo, and a level
FLAT_DIP = 0.05  # the most that the middle of such a hem dips
HEM_SIDE = 0.24  # from the middle
# The shapes of necklines: a power, which is 1 for a V, and half the width of a notch in the middle.
NECKLINES = ((1.0, 0.0), (1.3, 0.0), (1.6, 0.0), (2.0, 0.0), (3.0, 0.0), (2.0, 0.045), (2.0, 0.07))
ISLAND_SAY = 0.35  # of cloth that stands up into a neckline, which is mostly the inside of the back


def whole_straps(cloth: Array, sheet: Sheet, tube: Tube) -> tuple[Array, Array]:
    """With its thin straps, which come out broken or doubled by their backs, drawn as single lines; and those."""
    width, y, straps = STRAP[1] * sheet.density, sheet.y[:, None], np.zeros_like(cloth)
    body = grow(shrink(cloth, width / 2), width / 2 + 2)
    for sign in (1, -1):
        side = (sign * sheet.x > 0.08) & (sign * sheet.x < tube.edge(0.0))
        wide = np.flatnonzero((body & side).any(1))
        if not len(wide):
            continue
        above = side & (y < sheet.y[wide[0]])
        rows, columns = np.nonzero(cloth & above)
        if len(rows) < 10 or np.ptp(rows) < 0.06 * sheet.density:
            continue
        if sheet.y[rows.min()] > ridge_level(tube, sheet.x[columns]).mean() + STRAP_REACH:
            continue
        foot, top = sheet.x[(body & side)[wide[0]]].mean(), np.median(sheet.x[columns[rows < np.median(rows)]])
        line = np.interp(y, [sheet.y[rows.min()], sheet.y[wide[0]]], [top, foot])
        half = np.clip(np.median(np.bincount(rows)[np.unique(rows)]) / sheet.density, *STRAP) / 2
        strap = (np.abs(sheet.x - line) < half) & (y < sheet.y[wide[0]] + STRAP_REACH / 2) & (y > NECK_BASE)
        by_foot = side & (y < sheet.y[wide[0]] + STRAP_REACH)
        front = np.where(by_foot, blur(body & ~above, STRAP_FOOT * sheet.density) > 0.5, cloth)
        cloth, straps = front | strap, straps | (strap & ~shrink(front, width / 3))
    return cloth, straps


def dyed_straps(colour: Array, straps: Array, seen: Array, fabric: Fabric, density: float) -> Array:
    """The backdrop shows in a thin strap and in specks at its foot. Both take the colour that was `seen` on it."""
    if not seen.any():
        return colour
    unlike = strongest(np.abs(colour[seen] - fabric.colour))
    own = np.median(colour[seen][unlike <= np.median(unlike)], 0)
    paler = grow(straps, STRAP[1] * density) & (lightness(colour - own) > OTHER_CLOTH)
    is_plain = fabric.has_plain_sides and strongest(np.abs(own - fabric.colour)) < OTHER_CLOTH
    return mix(colour, own, blur(grow(straps | (paler & is_plain), 2), 1))


def even_armholes(chance: Array, sheet: Sheet, armpit: float) -> Array:
    """Smoothed only down the cloth, which leaves straps whole."""
    rows = np.s_[sheet.row(ARMHOLE_FROM[1]) : sheet.row(armpit)]
    smooth, chance = gaussian_filter1d(chance[rows], ARMHOLE_WAVES * sheet.density, 0, mode="nearest"), chance.copy()
    chance[rows] = np.where(np.abs(sheet.x) > ARMHOLE_FROM[0], smooth, chance[rows])
    return chance


def scooped(cloth: Array, sheet: Sheet, tube: Tube, armpit: float) -> Array:
    """An armhole curves on down round the side, past where its photo ends. Cut level, it would show a step."""
    start, x, y = armpit - SCOOP_FROM, np.abs(sheet.x), sheet.y[:, None]
    edge, depth = tube.edge(sheet.y)[:, None], max(ARMHOLE_BOTTOM - start, 2 * SCOOP_FROM)
    for side in (sheet.x > 0, sheet.x < 0):
        end = x[side & cloth[sheet.row(start)] & (x < tube.edge(start))].max(initial=0)
        if end > ARMHOLE_FROM[0]:
            inward = np.maximum(edge - x, 0) / np.maximum(edge - end, 1e-3)
            cloth = cloth & ~(side & (y > start) & (np.hypot(inward, (y - start) / depth) < 1))
    return cloth


def _fitted_neckline(x: Array, edge: Array, shallow: bool) -> Array:
    """The likeliest of NECKLINES. A `shallow` one is round and level, and the head's errors alone make it a V."""
    fits = []
    for middle, (power, notch) in product(np.linspace(-0.03, 0.03, 7) / (1 + 2 * shallow), NECKLINES):
        if shallow and power < 2:
            continue
        out = np.abs(x - middle)
        for ends in (out**6, 0 * out):
            terms = np.column_stack([np.ones_like(x), x * (not shallow), out**power, ends, np.maximum(notch - out, 0)])
            trust = np.ones((len(x), 1))
            for _ in range(4):
                weights = np.linalg.lstsq(terms * trust, edge * trust[:, 0], rcond=None)[0]
                curve = terms @ weights
                trust = (np.where(edge < curve, ISLAND_SAY, 1) / (np.abs(curve - edge) + 0.003))[:, None] ** 0.5
            if not shallow or weights[3] <= 0:  # else its ends flatten out, as a V's do
                break
        if not notch or weights[-1] * notch > NOTCH:
            fits.append(curve)
    return min(fits, key=lambda curve: float(np.abs(curve - edge).sum()))


def even_neckline(cloth: Array, sheet: Sheet, tube: Tube, slack: bool = False, collared: bool = False) -> Array:
    """The head finds the neckline only roughly. A real one is a smooth curve, but for a deep notch or slit.

    One that lay `slack` has little shape of its own, and a neck rounds it.
    """
    top = np.where(cloth.any(0), sheet.y[cloth.argmax(0)], 1.0)
    open_ = (top > ridge_level(tube, sheet.x) + 0.02) | (np.abs(sheet.x) < tube.edge(NECK_BASE) - 0.02)
    opening = connected_to(open_[None], np.abs(sheet.x[None]) < 0.01)[0] & (np.abs(sheet.x) < 0.3) & (top < 1)
    x, edge = sheet.x[opening], top[opening]
    if len(x) < 10:
        return cloth
    shallow = np.quantile(edge, 0.9) - ridge_level(tube, x[[0, -1]]).mean() < SHALLOWEST_V
    curve = _fitted_neckline(x, edge, shallow and not collared)
    rough = np.abs(curve - edge) > 0.008
    slit = connected_to(rough[None], ((edge - curve > NOTCH) & (np.abs(x) < SLIT_OFF_MIDDLE))[None])[0]
    level = np.where(slit, edge, curve)
    level = np.minimum(np.maximum.accumulate(level), np.maximum.accumulate(level[::-1])[::-1])  # it has one dip
    if slack and ROUND_NECK[0] < (depth := float(np.quantile(level, 0.85))) < ROUND_NECK[1]:
        across = np.linspace(-1, 1, len(x))
        ends = np.interp(across, [-1, 1], ridge_level(tube, x[[0, -1]]))
        level = mix(ends, np.maximum(depth, ends + NOTCH), (1 - across**2) ** 0.7)
    elif (depth := float(np.quantile(level, 0.6))) < HIGH_NECK and not (collared or slit.any()):
        # Its rim is a ring round the neck.
        level = depth - RIM_RISE * np.square(x / x.max())
        cloth = cloth & (sheet.y[:, None] > depth - RIM_RISE)
    cloth, y = cloth.copy(), sheet.y[:, None]
    cloth[:, opening] = (y > level) & (cloth[:, opening] | (y < edge + 0.01))
    return cloth


def whole_binding(front: Panel) -> Panel:
    """A binding of another colour is easily taken for the inside. Where some of it was kept, all is drawn."""
    sheet, bare = front.sheet, front.cover < 0.5
    yoke = (np.abs(sheet.x) < 0.2) & (sheet.y[:, None] < 0.2)
    depth = distance_to(bare & yoke & (np.abs(sheet.x) < 0.17)) / sheet.density
    rim, within = (yoke & (depth > near) & (depth < near + BINDING / 2) for near in (0.002, 2.5 * BINDING))
    if not (rim.any() and within.any()):
        return front
    other = strongest(np.abs(front.colour - np.median(front.colour[within], 0))) > OTHER_CLOTH
    if other[within].mean() > LEAST_BINDING / 2 or not LEAST_BINDING < other[rim].mean() < 1 - LEAST_BINDING / 2:
        return front
    band = blur(depth < BINDING, 0.002 * sheet.density)
    return replace(front, colour=mix(front.colour, np.median(front.colour[rim & other], 0), band))


def whole_shoulders(cloth: Array, sheet: Sheet, tube: Tube) -> Array:
    """Between a sleeve and the neckline there is no gap, however askew the shoulder lay."""
    x, y, ridge = np.abs(sheet.x), sheet.y[:, None], ridge_level(tube, sheet.x)
    over = (cloth & (y < ridge + 0.01)).any(0) & (x > tube.edge(NECK_BASE)) & (x < 0.27)
    if not over.any():
        return cloth
    return cloth | ((x > x[over].min() + NOTCH) & (y > ridge - 0.02) & (y < 0.1))


def over_the_ridge(cloth: Array, sheet: Sheet, tube: Tube) -> Array:
    """A neckline turns inward as it goes over the shoulder. Cut straight up, it would end in a horn."""
    x, ridge = np.abs(sheet.x), ridge_level(tube, sheet.x)
    rows = sheet.row(0.1)
    below = sheet.y[:rows, None] - ridge
    over = (cloth[:rows] & (below > 0) & (below < FILLET[1])).any(0) & (x > tube.edge(NECK_BASE))
    over &= x < tube.edge(-0.08)
    cloth, tops = cloth.copy(), sheet.y[cloth.argmax(0)]
    for side in (sheet.x > 0, sheet.x < 0):
        inward = (x[over & side].min(initial=np.inf) - x) / FILLET[0]
        end, within = (tops[side & (np.abs(inward - share) < 0.2)] for share in (-0.2, 0.8))
        if end.size and within.size and within.mean() - end.mean() > FILLET[1]:  # a boat neck runs level
            fillet = below < FILLET[1] * (1 - np.sqrt(inward.clip(0)))
            cloth[:rows] |= (
                side & (np.abs(inward - 0.4) < 0.6) & fillet & (below > -FILLET[1]) & (x > tube.edge(NECK_BASE))
            )
    return cloth


def even_hem(cloth: Array, sheet: Sheet, hung_askew: bool = False) -> Array:
    """Gentle waves are the cloth's own. Tears and spikes are the cut-out's."""
    edge = sheet.origin[1] + row_ends(cloth.T)[1] / sheet.density
    smooth = gaussian_filter1d(median_filter(edge, int(0.22 * sheet.density), mode="reflect"), 0.012 * sheet.density)
    if hung_askew:  # however it fell, it was cut alike on both sides
        smooth = gaussian_filter1d(np.minimum(smooth, np.interp(-sheet.x, sheet.x, smooth)), FLAT_HEM * sheet.density)
        sides = np.interp(HEM_SIDE, sheet.x, smooth)
        smooth = np.minimum(smooth, sides + FLAT_DIP * np.maximum(1 - np.square(sheet.x / HEM_SIDE), 0))
    # What hangs lower at the sides is a sleeve, or the back.
    y, lowest = sheet.y[:, None], np.interp(sheet.x.clip(-HEM_SIDE, HEM_SIDE), sheet.x, smooth) + 0.01
    level = np.minimum(smooth, lowest)
    return (cloth | ((y > np.minimum(edge, level) - 0.05) & cloth.any(0))) & (y < level) if edge.min() > 0.3 else cloth
