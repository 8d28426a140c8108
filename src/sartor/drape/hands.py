"""A hand for an arm whose own was in a pocket or a long sleeve. `tools/hand_shading.py` averaged it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, blur, mix, pixel_grid, remap, row_ends, smoothstep, unit
from sartor.drape.wearer import Wearer
from sartor.skeleton import SIDE_SIGN
from sartor.weights import shipped_arrays

SHAPE, WRIST = (224, 144), (72, 40)  # of the map, and the joint's (x, y) in it
DENSITY = 480  # its pixels to a torso length
# In torso lengths.
JOIN, SHADED_FROM = (-0.1, 0.0), (-0.03, 0.06)  # past the wrist: where its outline takes over, and its shading
RING = 0.02  # half the length of arm whose middle it is set on
USUAL_WRIST, WIDENING = 0.095, (0.9, 1.15)  # a width, and the least and the most that a hand is scaled by it
DROOP = 0.35  # of the way from the forearm's line to straight down
FOREARM = 0.25  # of it gives the tone
CONTRAST = (0.7, 1.5)  # of the street's hands, whose rims are dark with what was behind them; and of their creases
CREASES = 0.012  # torso lengths
SHINE = 0.45  # toward white, for each unit of a highlight. Dark skin has no form without it
RUDDIER = np.array([0.0, -0.03, -0.02], np.float32)  # than the forearm, in log colours


class Hand(NamedTuple):
    outline: Array  # a matte
    share: Array  # 1 where its outline counts, and not the fitted arm's
    shading: Array  # what the colour of its `forearm` is multiplied by
    shaded: Array  # 1 where that counts, and not the arm's own
    forearm: Array

    def on(self, skin: Array) -> Array:
        tone = np.median(skin[self.forearm], 0)
        shine = SHINE * np.maximum(self.shading[..., 1:2] - 1, 0) * (1 - tone)
        return mix(skin, tone * self.shading + shine, self.shaded)


@cache
def _mean_hand() -> Array:
    return shipped_arrays("hand")["hand"].astype(np.float32)


def painted_hand(wearer: Wearer, side: str, arm: Array) -> Hand | None:
    """On the wrist of the mask `arm`, if that shows."""
    torso, skeleton, hand = wearer.torso, wearer.person.skeleton, _mean_hand()
    grid, wrist = pixel_grid(wearer.shape), skeleton[f"{side}_wrist"]
    forearm = unit(wrist - skeleton[f"{side}_elbow"])
    past = (grid - wrist) @ forearm / torso
    ring = arm & (np.abs(past - JOIN[0] / 2) < RING) & (wearer.limbs[side].along > wearer.body.arm(side).elbow)
    if (real := ring & wearer.limbs[side].skin).sum() > ring.sum() / 2:
        ring = real
    if not ring.any():
        return None
    size = np.clip(np.sqrt(ring.sum() / torso**2 / (2 * RING) / USUAL_WRIST), *WIDENING)
    way = unit(forearm + DROOP * (np.array([0, 1]) - forearm))
    axes = np.array([SIDE_SIGN[side] * np.array([way[1], -way[0]]), way]) * DENSITY / (size * torso)
    row = round(WRIST[1] + DENSITY * JOIN[0] / 2)
    places = (grid - grid[ring].mean(0)) @ axes.T + [np.mean(row_ends(hand[..., 3] > 0.5), 0)[row], row]
    seen = remap(blur(hand, 0.3 * DENSITY / torso), places)
    share = (smoothstep(*JOIN, past) * (wearer.limbs[side].along > wearer.body.arm(side).elbow)).astype(np.float32)
    shaded = smoothstep(*SHADED_FROM, past) * np.minimum(4 * blur(seen[..., 3], 1.5), 1)
    lower = ring | (arm & (past > -FOREARM) & (past < JOIN[0]))
    broad = blur(seen[..., :3], CREASES * torso)
    shading = np.exp(CONTRAST[0] * broad + CONTRAST[1] * (seen[..., :3] - broad) + RUDDIER)
    return Hand(seen[..., 3] * (share > 0), share, shading, shaded.astype(np.float32), lower)
