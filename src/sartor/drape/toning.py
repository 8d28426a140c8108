"""Carry the tone of real skin over into the painted skin beside it."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, blur, distance_to, extended, local_mean, mix, smoothstep

FLOOR = 0.02  # added to a colour, so that its log is finite
SKIN_SHADOW = np.array([0.78, 1.06, 1.22], np.float32)  # skin reddens as it darkens: an exponent for each channel
WIDENS_OVER = 0.22  # torso lengths


class Toning(NamedTuple):
    spans: tuple[float, float]  # torso lengths over which the real tone is read: beside it, and further off
    reach: float  # torso lengths
    shades: tuple[float, float]  # the least and the most log ratio
    tint: float  # the most for one channel beyond that: a limb is not dyed by a sock or a top


def carried_over(values: Array, known: Array, pixels: float) -> Array:
    """The mean of the `known` values within about `pixels`, run on smoothly over the rest."""
    return blur(extended(local_mean(values, known, pixels), known), pixels)


def toned(painted: Array, picture: Array, real: Array, share: Array | float, toning: Toning, torso: float) -> Array:
    """`painted`, made like the `picture` where that is `real`, and less so further off. `share` is a matte."""
    ratio = np.log((picture + FLOOR) / (painted.clip(0) + FLOOR))
    near, wide = (carried_over(ratio, real, span * torso) for span in toning.spans)
    far = distance_to(real) / torso
    ratio = mix(near, wide, smoothstep(0, min(WIDENS_OVER, toning.reach / 2), far))
    shade = ratio.mean(-1, keepdims=True)
    hues = np.where(shade < 0, SKIN_SHADOW / SKIN_SHADOW.mean(), 1)  # or a shadow would be grey
    ratio = shade.clip(*toning.shades) * hues + (ratio - shade * hues).clip(-toning.tint, toning.tint)
    gain = np.exp(ratio * (share * smoothstep(toning.reach, 0, far))[..., None])
    return ((painted + FLOOR) * gain - FLOOR).astype(np.float32)
