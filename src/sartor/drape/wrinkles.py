"""Wrinkles too fine for the net of springs. They run beside its folds, and across cloth that lies close."""

import numpy as np

from sartor.arrays import Array, blur, bump, pick, smoothstep
from sartor.drape.cloth import Cloth, smoothed
from sartor.drape.tubes import ROW

EVERY = 26  # knots to each wrinkle that is tried
STEPS = 40  # to each side of its middle
# In torso lengths.
LENGTHS = (0.05, 0.14)  # half of one
WIDTHS = ((0.004, 0.0012), (0.008, 0.0032))  # of fine ones and of broad ones, and the height of each
FOLDED = (0.0002, 0.0012)  # the slopes of the net's folds, for each knot, between which they steer a wrinkle
# In radians: how they slant, and how far they curve.
SLANT, CURVE = 0.3, 0.35
AT_SIDES, IN_BENDS = 0.3, 1.3  # the chances that one is kept
BENDS = ((0.26, 0.05), (0.6, 0.13))  # the armpit, and the waist or the elbow: a level, and how far it reaches


def wrinkle_heights(cloth: Cloth, finer: int, seed: int) -> Array:
    """On a grid with `finer` pixels to a knot."""
    shape, rng = cloth.places.shape[:2], np.random.default_rng(seed)
    along, steered = _along_folds(cloth)
    out = cloth.places[..., 0] / np.abs(cloth.places[..., :1]).max(1)
    free = np.pad(cloth.net.free, ((0, 0), (0, 1)), "wrap")
    bends = sum(bump(cloth.places[..., 1] - level, reach) for level, reach in BENDS)
    chance = free * (AT_SIDES + IN_BENDS * bends) * np.abs(out) ** 3

    # The same draws whatever the length, so that a longer hem keeps the wrinkles above it.
    draws = rng.random((shape[0] * shape[1] // EVERY, 6))
    starts = np.column_stack([draws[:, 0] * shape[1], np.arange(len(draws)) * EVERY / shape[1]])
    starts, draws = (each[draws[:, 1] < pick(chance, starts)] for each in (starts, draws))
    # Close cloth sags from the sides toward the middle.
    angles = SLANT * (3 * draws[:, 2] - 1.5) - 1.5 * SLANT * np.sign(starts[:, 0] - shape[1] / 2)
    own = pick(along, starts) + 0.4 * SLANT * (2 * draws[:, 2] - 1)
    angles = np.where(draws[:, 3] < pick(steered, starts), own, angles)

    share = np.linspace(-1, 1, 2 * STEPS + 1)
    turned = angles[:, None] + CURVE * np.outer(2 * draws[:, 4] - 1, share)
    reach = np.outer(np.interp(draws[:, 5], [0, 1], LENGTHS), share) / ROW
    points = finer * (starts[:, None] + reach[..., None] * np.dstack([np.cos(turned), np.sin(turned)]))
    weights = np.outer(reach[:, -1] * finer / STEPS * rng.uniform(0.4, 1.2, len(reach)), (1 - share**2) ** 1.5)
    heights = np.zeros((finer * shape[0], finer * shape[1]), np.float32)
    for kind, (width, height) in enumerate(WIDTHS):
        lines, (x, y) = np.zeros_like(heights), np.rint(points[kind::2]).astype(int).reshape(-1, 2).T
        np.add.at(lines, (y.clip(0, len(lines) - 1), x % lines.shape[1]), weights[kind::2].ravel())
        sigma = width * finer / ROW
        heights += height * sigma * np.sqrt(2 * np.pi) * blur(lines, sigma)
    return heights


def _along_folds(cloth: Cloth) -> tuple[Array, Array]:
    """The direction of the net's folds at each knot, in radians, and how marked they are, from 0 to 1."""
    down, across = np.gradient(cloth.heights)
    cosine, sine, total = (
        smoothed(each, 3, 3) for each in (across**2 - down**2, 2 * across * down, across**2 + down**2)
    )
    return np.arctan2(sine, cosine) / 2 + np.pi / 2, smoothstep(*FOLDED, np.sqrt(total))
