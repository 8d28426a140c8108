"""How bare legs look in the street photos: `python -m tools.leg_shading STREET FILE`."""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import save_file
from scipy.ndimage import gaussian_filter, shift

from sartor.arrays import Array, extended, pick, remap, unit
from sartor.drape.leg_skin import ALONG, COLUMNS
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton
from tools.heads.street import training_photos

# In torso lengths.
PROBE = np.arange(-0.3, 0.3, 0.004)
WIDTHS = (0.07, 0.36)  # of one leg
INSET = 0.012  # the labels' edges are this rough
DARK = 0.02  # added to each channel before its log is taken
BARE = (0.41, 0.85)  # along a leg, at the least
HEM_SHADOW = 6  # rows
SHIFTS = list(product(range(-10, 11), range(-4, 5, 2)))  # rows and columns by which a knee may be misplaced
ALIKE = 14  # legs: the mean of many more has no knee


def unrolled(picture: Array, skin: Array, skeleton: Skeleton, side: str) -> Array:
    """(rows, columns, 3): log colours from the inside of the leg to its outside, NaN where it is not bare."""
    joints = np.array([skeleton[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle")])
    leg = np.full((len(ALONG), COLUMNS, 3), np.nan)
    for row, along in enumerate(ALONG):
        x, y = (np.interp(along, [0, 0.5, 1], axis) for axis in joints.T)
        xs = x + SIDE_SIGN[side] * PROBE * skeleton.torso
        bare = pick(skin, np.column_stack([xs, np.full_like(xs, y)]))
        for first, last in np.flatnonzero(np.diff(np.pad(bare, 1))).reshape(-1, 2) - [0, 1]:
            if PROBE[first] < 0 < PROBE[last] and WIDTHS[0] < PROBE[last] - PROBE[first] < WIDTHS[1]:
                across = np.linspace(PROBE[first] + INSET, PROBE[last] - INSET, COLUMNS)
                points = np.column_stack([x + SIDE_SIGN[side] * across * skeleton.torso, np.full(COLUMNS, y)])
                leg[row] = np.log(remap(picture, points[None])[0] + DARK)
    leg[: int(np.isfinite(leg[:, 0, 0]).argmax()) + HEM_SHADOW] = np.nan
    return leg


def bare_legs(street: Path) -> Iterator[Array]:
    for photo in training_photos(street):
        if photo.labelled and not photo.worn() & {"jeans", "pants", "leggings", "stockings", "tights", "suit"}:
            picture, skin = np.asarray(Image.open(photo.path), np.float32) / 255, photo.regions() == REGION["skin"]
            for leg in (unrolled(picture, skin, photo.skeleton, side) for side in SIDES):
                if np.isfinite(leg[(BARE[0] < ALONG) & (BARE[1] > ALONG)]).all():
                    yield extended(leg.astype(np.float32), np.isfinite(leg[..., 0]))


def mean_shading(legs: Array) -> Array:
    """Of the few legs whose knees are most alike, each slid onto the others, without its own tone and side light."""
    knee, across = np.abs(ALONG - 0.5) < 0.11, np.linspace(-1, 1, COLUMNS)[:, None]
    legs -= np.median(legs, (1, 2), keepdims=True) + across * (legs * across).mean((1, 2), keepdims=True) * 3
    details = (legs - gaussian_filter(legs, (0, 9, 9, 0), mode="nearest")).mean(-1)
    details -= details.mean(1, keepdims=True)
    slid = np.array([[shift(each, by, order=0, mode="nearest")[knee].ravel() for by in SHIFTS] for each in details])
    slid, mean = unit(slid), details.mean(0)[knee].ravel()
    for count in np.geomspace(len(legs), ALIKE, 6).astype(int):
        matches = slid @ mean
        best, alike = matches.argmax(1), np.argsort(-matches.max(1))[:count]
        mean = slid[alike, best[alike]].mean(0)
    return np.mean([shift(legs[each], (*SHIFTS[best[each]], 0), order=0, mode="nearest") for each in alike], 0)


if __name__ == "__main__":
    save_file({"shading": mean_shading(np.array(list(bare_legs(Path(sys.argv[1])))))}, sys.argv[2])
