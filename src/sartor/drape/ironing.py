"""Take out of a panel the light and the creases that belong to its photo, and not to the garment."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array, blur, extended, lightness, local_mean, resize, smoothstep, strongest, weighted
from sartor.drape.armpits import PLAIN
from sartor.drape.light import shaded
from sartor.drape.panel import Panel, Sheet
from sartor.perception.garment import Garment

FLOOR = 0.05  # added to a colour, so that its log is finite
UNEVEN_LIGHT = 0.4  # log ratio
PLAIN_SHARE = (0.35, 0.6)  # of a panel that has the garment's usual colour
CREASE_WIDTHS = (0.006, 0.05)  # torso lengths
OTHER_HUE, SHARP_EDGE, DEEPEST_CREASE = 0.05, 0.06, 0.26  # log ratios, beyond which a mark is printed or sewn
OWN_WRINKLES, IRONED = 0.55, 0.8  # the share of wrinkles that is added again, or taken out
PRINT_CONTRAST = 0.06  # what is stronger than this is a print, not a wrinkle
MOSTLY_PLAIN = 0.7  # of a sleeve
SHADE_LENGTH, SHADE_CELLS = 0.04, 16  # a sleeve's shadow is read in cells this long, and this many across
SIDE_CELL, MIDDLE, SIDES_LIFTED = 0.015, 0.2, 0.6  # two torso lengths, and a share of the sides' shade
TOP_LIGHT = (-0.04, 0.12)  # log ratios: the most that it takes from a hem, and gives to a chest
TOP_LIGHT_FADES = 0.07  # torso lengths. A yoke of a paler cloth keeps its edge
DEEPEST_SHADE, BRIGHTEST = 1.2, 0.85  # a log ratio, and a quantile of a sleeve's colours


def evenly_lit(panel: Panel, colour: Array, garment: Garment) -> Panel:
    """A product photo is lit to hide its wrinkles, so they are brought out.

    A garment on a floor or a bed has too many. It, or a worn one, is lit by a light that the wearer is not in.
    """
    density = panel.sheet.density
    lit = (
        panel.colour * np.exp(-IRONED * _creases(panel))
        if garment.lies_flat
        else shaded(panel.colour, _wrinkles(panel))
    )
    if garment.is_pressed:
        return replace(panel, colour=lit)

    def same_cloth(ratio: Array, most: float) -> Array:
        """A larger difference is another colour of cloth."""
        return 1 / (1 + (strongest(np.abs(ratio)) / most) ** 4)

    usual = (colour + 0.02).astype(np.float32)
    of_cloth = same_cloth(np.log(usual / (lit.clip(0) + 0.02)), 2 * UNEVEN_LIGHT)
    unprinted = panel.cover * (of_cloth + 0.002)
    ratio = np.log(usual / (local_mean(lit.clip(0), unprinted, 0.08 * density) + 0.02))
    # Without one usual colour, there is no telling light from print.
    alike = same_cloth(np.log(usual / (lit[::4, ::4].clip(0) + 0.02)), UNEVEN_LIGHT)
    plain = np.average(alike, weights=panel.cover[::4, ::4] + 1e-6)
    ratio *= smoothstep(*PLAIN_SHARE, plain) * 0.9 * (of_cloth * same_cloth(ratio, 1.4 * UNEVEN_LIGHT))[..., None]
    return replace(panel, colour=lit * np.exp(ratio))


def _wrinkles(panel: Panel) -> Array:
    grey, density = lightness(panel.colour), panel.sheet.density
    around = blur(grey, 0.025 * density)
    wrinkles = (blur(grey, 0.003 * density) - around) / (around + 0.1)
    return 1 + OWN_WRINKLES * wrinkles / (1 + blur(np.square(wrinkles / PRINT_CONTRAST), 0.02 * density) ** 2)


def _creases(panel: Panel) -> Array:
    """The log of the light that creases add or take away. They keep the cloth's hue, and have no sharp edges."""
    density, logs = panel.sheet.density, np.log(panel.colour.clip(0) + 0.06)
    fine, soft, wide = (blur(logs, sigma * density) for sigma in (0.002, *CREASE_WIDTHS))
    creases = lightness(soft - wide)
    marks = np.square(strongest(np.abs(soft - wide - creases[..., None])) / OTHER_HUE)
    marks += np.square(lightness(fine - soft) / SHARP_EDGE) + np.square(creases / DEEPEST_CREASE)
    return (soft - wide) / (1 + blur(marks, 0.8 * CREASE_WIDTHS[1] * density) ** 2)[..., None]


def out_of_shade(colour: Array, clean: Array, sheet: Sheet, usual: Array) -> Array:
    """In its photo the inner half of a sleeve lies in the trunk's shadow. It is made as light as the middle."""
    cells = (max(round(sheet.shape[0] / sheet.density / SHADE_LENGTH), 1), SHADE_CELLS)
    weights = resize(clean.astype(np.float32), cells)
    means = resize(weighted(np.log(colour.clip(0) + FLOOR), clean), cells) / (weights[..., None] + 1e-4)
    means = gaussian_filter1d(extended(means, weights > 0.3), 0.7, 0)
    lit = SHADE_CELLS * 5 // 8
    lack = (np.minimum(means[:, lit, None], np.log(usual + FLOOR)) - means).clip(0, DEEPEST_SHADE) * (
        np.arange(SHADE_CELLS) < lit
    )[:, None]
    # A print is darker in some places and lighter in others, where a shadow only deepens toward the trunk.
    is_plain = (strongest(np.abs(colour[clean][::7] - usual)) < PLAIN).sum() > MOSTLY_PLAIN * clean.sum() / 7
    lack = lack if is_plain else np.minimum.accumulate(lack.min(-1, keepdims=True).repeat(3, -1), 1)
    lifted = (colour + FLOOR) * np.exp(resize(lack.astype(np.float32), sheet.shape)) - FLOOR
    brightest = np.quantile(colour[clean][::7], BRIGHTEST, 0).astype(np.float32) if clean.any() else 0
    # A ridge that caught the light in that shadow needs no more of it.
    return np.minimum(lifted, np.maximum(colour, brightest))


def lit_as_middle(colour: Array, clean: Array, sheet: Sheet, is_plain: bool) -> Array:
    """A mannequin's chest faces the light and its sides turn from it, and the wearer's will do so again.

    Each row is set against its own middle, so that bands stay. Only plain cloth loses a faint fade down its length.
    """
    cells = tuple(max(round(side / sheet.density / SIDE_CELL), 1) for side in sheet.shape)
    logs, weights = np.log(resize(colour, cells).clip(0) + FLOOR), resize(clean.astype(np.float32), cells) > 0.9
    middle = weights & (np.abs(np.linspace(sheet.x[0], sheet.x[-1], cells[1])) < MIDDLE)
    if not middle.any():
        return colour
    usual = np.median(logs[middle], 0)
    ground = weights & _is_shade(logs - usual)
    if (ground & middle).sum() < PLAIN_SHARE[0] * middle.sum():
        return colour
    rows = (logs * (ground & middle)[..., None]).sum(1) + usual * 0.5
    rows = gaussian_filter1d(rows / ((ground & middle).sum(1, keepdims=True) + 0.5), 3, 0)
    lack = (
        local_mean((rows[:, None] - logs).clip(0), ground, 1.5) * SIDES_LIFTED * blur(ground | ~weights, 0.7)[..., None]
    )
    lit = is_plain * gaussian_filter1d((rows - usual).clip(*TOP_LIGHT), TOP_LIGHT_FADES / SIDE_CELL, 0)
    is_trim = (logs - usual).mean(-1) > 2 * TOP_LIGHT[1]
    lack -= lit[:, None] * blur((ground & ~is_trim) | ~weights, 0.7)[..., None]
    return (colour + FLOOR) * resize(np.exp(lack).astype(np.float32), sheet.shape) - FLOOR


def _is_shade(ratio: Array) -> Array:
    """Whether these log ratios between two colours could come of light alone."""
    grey = ratio.mean(-1)
    return (np.abs(grey) < UNEVEN_LIGHT) & (strongest(np.abs(ratio - grey[..., None])) < 3 * OTHER_HUE)


def lit_as_front(colour: Array, clean: Array, usual: Array) -> Array:
    """A sleeve that has the front's hue is of the front's cloth, however much less light fell on it."""
    ratio = np.log((usual + FLOOR) / (np.median(colour[clean][::7], 0) + FLOOR)) if clean.any() else np.zeros(3)
    is_same = np.ptp(ratio) < 3 * OTHER_HUE and abs(ratio.mean()) < 2 * UNEVEN_LIGHT
    return (colour + FLOOR) * np.exp(ratio * is_same).astype(np.float32) - FLOOR
