"""The lines that make plain cloth look like trousers: a waistband, pockets, a fly, and creases at the crotch."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.interpolate import BPoly

from sartor.arrays import Array, blur, resize
from sartor.drape.leg_tubes import CROTCH, LEG_HALF_WIDTH
from sartor.drape.panel import Sheet


class Line(NamedTuple):
    # A Bezier curve: across from 0 at the fly to 2 at the side, and down from 0 at the waist to 1 at the crotch.
    points: tuple[tuple[float, float], ...]
    width: float  # torso lengths
    depth: float  # the share of the light that it loses


FLY = Line(((0.3, 0.15), (0.3, 0.6), (0.3, 0.75), (0.0, 0.82)), 0.004, 0.18)
MIDDLE = Line(((0.0, 0.0), (0.0, 1.05)), 0.005, 0.35)
POCKET = Line(((1.1, 0.15), (1.15, 0.45), (2.1, 0.47)), 0.006, 0.33)
WAISTBAND = Line(((0.0, 0.15), (2.0, 0.15)), 0.005, 0.3)
BELT_LOOP = [Line(((x, 0.0), (x, 0.2)), 0.004, 0.3) for x in (0.85, 0.95)]
WHISKERS, WHISKER_WIDTH, WHISKER_DEPTH = 7, 0.014, 0.16
PUCKERS, PUCKER = 0.4, 0.015  # how much the depth of a line varies, and over how many torso lengths
RIDGE = 0.6  # of a groove's depth: the cloth above it is worn pale, and catches the light


def seams(sheet: Sheet, waist: float, side: str) -> Array:
    """The brightness of one leg's panel, whose waistband starts at the level `waist`."""
    rng, shade = np.random.default_rng(len(side)), np.ones(sheet.shape, np.float32)
    unit = np.array([LEG_HALF_WIDTH, CROTCH[0] + 0.04 - waist])
    puckers = 1 + PUCKERS * resize(rng.standard_normal((int(np.ptp(sheet.y) / PUCKER), 12), np.float32), sheet.shape)
    whiskers = [_whisker(rng, level) for level in np.linspace(0.72, 1.25, WHISKERS)]
    for line in [MIDDLE, POCKET, WAISTBAND, *BELT_LOOP, *whiskers, *[FLY] * (side == "left")]:
        curve = BPoly(np.array(line.points)[:, None], [0, 1])(np.linspace(0, 1, 16))
        pixels, mark = sheet.pixels(curve * unit + [-LEG_HALF_WIDTH, waist]), np.zeros(sheet.shape, np.uint8)
        cv2.polylines(mark, [np.rint(16 * pixels).astype(np.int32)], False, 255, 1, cv2.LINE_AA, 4)
        groove, step = blur(mark, line.width * sheet.density / 2), round(line.width * sheet.density + 1)
        relief = (groove - RIDGE * np.roll(groove, (-step, step), (0, 1))) / (groove.max() + 1e-6)
        shade *= 1 - line.depth * puckers * relief
    return shade


def _whisker(rng: np.random.Generator, level: float) -> Line:
    """They fan out from the crotch."""
    start, level = rng.uniform(0.05, 0.4), level + rng.normal(0, 0.025)
    fan = 0.75 * (level - 1.15)
    points = (start, level), (start + 0.5, level + 0.55 * fan), (start + rng.uniform(0.9, 1.4), level + fan)
    return Line(points, WHISKER_WIDTH, WHISKER_DEPTH * rng.uniform(0.4, 1))
