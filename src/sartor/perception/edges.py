"""Move a head's soft borders onto the picture's own edges: each pixel sides with its neighbours of like colour."""

import cv2
import numba
import numpy as np
from scipy.ndimage import gaussian_filter

from sartor.arrays import Array, grow, resize, strongest

ROUNDS = 3
SURE = 0.96  # a pixel with this chance is left as it is
ABSENT = 0.05  # a region that never has this chance needs no work
NEIGHBOURS = 48
LIKE_COLOUR = 5.0  # CIELAB units
RARE_COLOUR = 4e-4  # of a region's pixels
LIGHTNESS_WEIGHT = 0.6  # shading moves a region's lightness more than its hue
HEAD_SAY, PALETTE_SAY, NEIGHBOURS_SAY = 0.6, 1.0, 2.0  # exponents


def sharpened(picture: Array, chances: Array, reach: float) -> Array:
    """`chances` at each pixel of `picture` (float RGB). `reach` is how far a border may be off, in pixels."""
    present = np.flatnonzero(chances.reshape(-1, chances.shape[2])[::3].max(0) > ABSENT)
    planes = dict(zip(present, cv2.split(_sharpened(picture, chances[..., present], reach)), strict=True))
    nothing = np.zeros(picture.shape[:2], np.float32)
    return cv2.merge([planes.get(region, nothing) for region in np.arange(chances.shape[2])])


def _sharpened(picture: Array, chances: Array, reach: float) -> Array:
    prior = resize(chances, picture.shape).reshape(*picture.shape[:2], -1)
    colours = _colours(picture)
    unsure = np.argwhere(grow(strongest(prior) < SURE, reach / 3))
    # A colour that is there at all is enough: a small region is not favoured for having few.
    shares = _shares(colours, prior[::2, ::2] > 0.85, unsure)
    prior[*unsure.T] *= (shares / (shares + RARE_COLOUR) + 0.02) ** PALETTE_SAY
    chances = prior / (prior @ np.ones((prior.shape[2], 1), np.float32))
    for number in range(ROUNDS):
        # Neighbours lie on a sunflower spiral, which narrows and turns from round to round.
        index = np.arange(NEIGHBOURS)
        radii, angles = 1 + 3.5 * reach * (index / NEIGHBOURS) ** 0.8 / (number + 1), 2.39996 * index + number
        offsets = np.rint(radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])).astype(np.int64)
        chances[*unsure.T] = _vote(colours, prior, chances, unsure, offsets)
    return cv2.GaussianBlur(chances, (3, 3), 0.7)


def colour_shares(picture: Array, regions: Array, pixels: Array) -> Array:
    """(pixels, regions): how much of each region has the colour of each pixel, given as (row, column)."""
    return _shares(_colours(picture), regions[::2, ::2], pixels)


def coloured_like(picture: Array, doubted: Array, one: Array, other: Array, times: float) -> Array:
    """The `doubted` pixels whose colours are so many `times` commoner in `one` region than in the `other`."""
    like = np.zeros_like(doubted)
    if doubted.any():
        of_one, of_other = colour_shares(picture, np.dstack([one, other]), np.argwhere(doubted)).T
        like[doubted] = of_one > times * (of_other + RARE_COLOUR / 2)
    return like


def _colours(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2Lab) * np.array([LIGHTNESS_WEIGHT, 1, 1], np.float32) / LIKE_COLOUR


def _shares(colours: Array, sure: Array, pixels: Array) -> Array:
    """`sure` has every second row and column."""
    shape = (16, 32, 32)
    bins = np.clip(
        (colours * np.float32(1.25) + np.array([0, 16, 16], np.float32)).astype(np.int32), 0, np.array(shape) - 1
    )
    index = bins @ np.array([32 * 32, 32, 1], np.int32)
    counts = np.array(
        [np.bincount(index[::2, ::2][sure[..., region]], minlength=np.prod(shape)) for region in range(sure.shape[2])]
    )
    palettes = gaussian_filter(counts.reshape(-1, *shape).astype(np.float32), (0, 1, 0.7, 0.7)).reshape(counts.shape)
    return (palettes / (counts.sum(1, keepdims=True) + 200)).T[index[*pixels.T]]


@numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _vote(colours: Array, prior: Array, chances: Array, pixels: Array, offsets: Array) -> Array:
    height, width, regions = chances.shape
    votes = np.zeros((len(pixels), regions), np.float32)
    for index in range(len(pixels)):
        y, x = pixels[index, 0], pixels[index, 1]
        total, one = np.float32(1e-9), np.float32(1)
        for step in range(len(offsets)):
            row, column = min(max(y + offsets[step, 0], 0), height - 1), min(max(x + offsets[step, 1], 0), width - 1)
            apart = one
            for channel in range(3):
                difference = colours[row, column, channel] - colours[y, x, channel]
                apart += difference * difference
            weight = one / (apart * apart)
            total += weight
            for region in range(regions):
                votes[index, region] += weight * chances[row, column, region]
        whole = 0.0
        for region in range(regions):
            if prior[y, x, region] > 1e-4:
                votes[index, region] = (
                    prior[y, x, region] ** HEAD_SAY * (votes[index, region] / total + 1e-3) ** NEIGHBOURS_SAY
                )
            else:
                votes[index, region] = 0
            whole += votes[index, region]
        for region in range(regions):
            votes[index, region] /= whole
    return votes
