"""One even line over bare shoulders. Real skin, painted skin and straps each end a little off it."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, matte, shrink, smoothstep
from sartor.drape.changing import Changing

# In torso lengths.
EVENED_OVER, REACH = 0.028, (0.07, 0.03)  # and how far from old or new cloth that fades in
BY_NECK, CLEAR_OF_HAIR = (0.14, 0.19), (0.005, 0.035)
LOWEST_BUMP, LOWEST_DENT, HIGHEST = (0.45, 0.35), (0.2, 0.12), (-0.34, -0.28)  # levels over which each fades in
STRAP, RIM = 0.003, 0.008  # how far cloth stands off the skin, and half the width of a rim
CONVEX = 0.47  # of the blurred figure. At a half, a round shoulder would shrink


class ShoulderLine(NamedTuple):
    """Mattes."""

    bumps: Array  # which give way to the background
    dents: Array  # which skin fills


def shoulder_line(wearer: Changing, skin: Array, cloth: Array) -> ShoulderLine:
    """`skin` is all that would show without the new `cloth`, real or painted."""
    torso, stays = wearer.torso, wearer.person.mask("hair", "other")
    # A strap must not lift the line that it lies on, and no rim of skin may show past wider cloth.
    wide = grow(shrink(cloth, EVENED_OVER * torso), EVENED_OVER * torso + 1) & cloth
    even = blur(skin | wide, EVENED_OVER * torso) > CONVEX
    bare = grow(shrink(even & ~wide, RIM * torso), 2 * RIM * torso)
    even &= bare | wide | ~grow(wide, 2 * RIM * torso) | (wearer.down > LOWEST_DENT[1])
    zone = smoothstep(*REACH, distance_to(wearer.old_top | cloth) / torso) * smoothstep(*HIGHEST, wearer.down)
    zone *= smoothstep(*BY_NECK, np.abs(wearer.across)) * smoothstep(*CLEAR_OF_HAIR, distance_to(stays) / torso)
    line = matte(even | (cloth & grow(even, STRAP * torso)), 2.5)
    bumps = (1 - line) * grow(skin | cloth, 3) * smoothstep(*LOWEST_BUMP, wearer.down)
    dents = line * blur(grow(~skin, 2) & bare, 1) * smoothstep(*LOWEST_DENT, wearer.down)
    return ShoulderLine((bumps * zone).astype(np.float32), (dents * zone).astype(np.float32))
