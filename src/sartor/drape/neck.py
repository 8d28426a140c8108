"""The neck's outline where an old collar hid it: each side runs on from the real one, and eases onto the fitted one."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_opening, gaussian_filter1d

from sartor.arrays import Array, connected_to, grow, matte, pick, row_ends, smoothstep
from sartor.drape.changing import Changing

# In torso lengths.
LEVELS = (-0.5, -0.06)
HALF_WIDTH = 0.3
BESIDE = 0.02  # an edge of the skin with cloth this near is the collar's
LAST_SEEN = 0.03  # the height over which a real side is measured
MOST_MISS, EASES_OVER = 0.07, 0.16
ON_SHOULDERS = (0.12, 0.16)  # across, where the fitted outline takes over
SMOOTHING = 0.015


class Neck(NamedTuple):
    outline: Array  # a matte
    beside: Array  # where neither painted skin nor scraps of the real may be


def neck_of(wearer: Changing) -> Neck:
    torso, trunk, (rows, columns) = wearer.torso, wearer.trunk.covered, np.ogrid[: wearer.shape[0], : wearer.shape[1]]
    zone = (wearer.down > LEVELS[0]) & (wearer.down < LEVELS[1]) & (np.abs(wearer.across) < HALF_WIDTH)
    real = (
        wearer.person.regions["skin"]
        & zone
        & ~np.any([limb.skin & (limb.along > 0.3) for limb in wearer.limbs.values()], 0)
    )
    real = connected_to(real, trunk)
    if not (wearer.change.top and real.any()):
        return Neck(np.zeros(wearer.shape, np.float32), np.zeros(wearer.shape, bool))

    y, cloth, sides, hidden = rows[:, 0], grow(wearer.old_top, BESIDE * torso), [], np.zeros(wearer.shape, bool)
    middle = wearer.person.skeleton.at(0, LEVELS[0] / 2)[0]
    for way, fitted, seen in zip((-1, 1), row_ends(trunk), row_ends(real), strict=True):
        miss, edge = seen - fitted, np.column_stack([seen, y])
        free = real.any(1) & ~pick(cloth, edge) & (np.abs(miss) < MOST_MISS * torso)
        free = np.flatnonzero(binary_opening(free, np.ones(int(LAST_SEEN * torso / 2) + 1)))
        if not len(free):  # under a polo neck, it runs on from the last of it that shows
            free = np.flatnonzero(
                real.any(1) & ~pick(grow(wearer.old_top, 2), edge) & (np.abs(miss) < MOST_MISS * torso)
            )
        last = free[-1] if len(free) else int(y[real.any(1)][0])
        shift = np.median(miss[free[free >= last - LAST_SEEN * torso]]) if len(free) else 0.0
        if pick(wearer.face, edge[last]):  # a jaw that is fitted too wide says nothing of the neck
            shift = way * max(way * shift, 0)
        side = fitted + shift * smoothstep(last + EASES_OVER * torso, last, y)
        sides.append(gaussian_filter1d(side, SMOOTHING * torso / 2)[:, None])
        hidden |= (rows > last - LAST_SEEN * torso / 2) & (way * (columns - middle) > 0)
    hidden &= ~grow(wearer.face, 1)
    outline = matte((columns >= sides[0]) & (columns <= sides[1]), SMOOTHING * torso) * zone
    outline *= np.maximum(matte(trunk), smoothstep(*ON_SHOULDERS[::-1], np.abs(wearer.across)))
    arms = wearer.whole.depth < wearer.trunk.depth
    return Neck(outline, hidden & zone & grow(wearer.old_top, 2 * BESIDE * torso) & (outline < 0.98) & ~arms)
