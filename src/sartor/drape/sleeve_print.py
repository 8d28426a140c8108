"""Where a sleeve takes its print. The photo shows only its front, and nothing of its sides or of its cap's top."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array, folded, mix, smoothstep, unit
from sartor.drape.cloth import Cloth
from sartor.drape.tubes import ARMPIT_ROW, CAP_ROWS, SLEEVE_HALF_WIDTH

TURNS = 0.75  # of the way toward the camera
BLENDS_OVER = 8  # rows
SEEN_FROM_THE_SIDE = (0.55, 0.8)  # the share of the upper arm's length that shows
OUTLINE_EVENED = 3  # rows


def facing_places(sleeve: Cloth) -> Array:
    """Places on its panel, turned toward the camera."""
    columns = sleeve.places.shape[1] - 1
    upper_arm = sleeve.unfolded[CAP_ROWS : 2 * CAP_ROWS, :-1, 2].mean(0)
    turn = round(TURNS * (upper_arm.argmin() - columns // 2))
    turned = sleeve.places[:, (np.arange(columns + 1) - turn) % columns]
    # The seam keeps to the seam, or the front's cloth would show on the cap; and the cuff keeps to the cuff.
    rows = np.arange(len(turned))[:, None]
    turned[..., 1] = mix(turned[..., 1], sleeve.places[..., 1], smoothstep(0, ARMPIT_ROW, rows))
    return _with_cap_as_seen(sleeve, turned)


def _with_cap_as_seen(sleeve: Cloth, places: Array) -> Array:
    """The cap's rings fan out from the armpit, and would enlarge a print. It is laid on as the camera sees it."""
    points = sleeve.surface[: ARMPIT_ROW + BLENDS_OVER] / sleeve.scale
    middles = points[:, :-1].mean(1)
    axis = unit(middles[-1] - middles[ARMPIT_ROW - 1])
    down, shows = unit(axis[:2]), max(float(np.linalg.norm(axis[:2])), SEEN_FROM_THE_SIDE[0])
    along, outward = np.moveaxis((points - middles[-1])[..., :2] @ np.array([down, [down[1], -down[0]]]).T, -1, 0)
    front = sleeve.unfolded[len(points) - 1, :, 2] < 0
    outward = outward * np.copysign(1, outward[-1, front] @ places[len(points) - 1, front, 0])

    edge = np.arange(len(points)), outward.argmax(1)
    outer = np.interp(along, np.maximum.accumulate(along[edge]), gaussian_filter1d(outward[edge], OUTLINE_EVENED))
    x = SLEEVE_HALF_WIDTH * (1 - 2 * (outer - outward) / max(np.ptp(outward[-1]), SLEEVE_HALF_WIDTH))
    y = along / shows + sleeve.places[len(points) - 1, :, 1].min()
    seen = np.dstack([folded(x, -SLEEVE_HALF_WIDTH, SLEEVE_HALF_WIDTH), y])

    share = smoothstep(len(points) - 1, len(points) - 1 - 2 * BLENDS_OVER, np.arange(len(points)))
    share = share * smoothstep(*SEEN_FROM_THE_SIDE, shows)
    return np.concatenate([mix(places[: len(points)], seen, share[:, None]), places[len(points) :]])
