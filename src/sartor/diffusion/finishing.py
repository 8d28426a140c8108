"""From a generated crop to pixels that may be pasted: true colours, and nothing bare that must be clothed."""

import cv2
import numpy as np

from sartor.arrays import Array, blur, grow, lightness, local_mean, mix, smoothstep
from sartor.skeleton import Skeleton

# In torso lengths: the levels of each zone that stays clothed, and half its width.
ZONES = (((0.26, 0.47), 0.22), ((0.85, 1.3), 0.25))
TRUNK = 0.5  # half the width of the band that takes a bare zone's place
MOST_BARE = 0.01  # of a zone, before the whole band is replaced
LIKE_SKIN = 12.0  # CIELAB units, of which lightness counts a third
SHADING = 0.03  # torso lengths: the finest light and shade that is taken from a refinement
MOST_SHADING = (0.7, 1.25)


def _lab(pixels: Array) -> Array:
    return cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def colour_corrected(generated: Array, cloth: Array, drape: Array, drape_cloth: Array) -> Array:
    """Move the mean colour of `cloth` to that of the drape, which is the product photo's in this photo's light."""
    if not (cloth.any() and drape_cloth.any()):
        return generated
    colours = _lab(generated)
    drift = colours[cloth].mean(0) - _lab(drape)[drape_cloth].mean(0)
    corrected = cv2.cvtColor(colours - drift, cv2.COLOR_Lab2RGB) * 255
    return np.clip(mix(generated.astype(np.float32), corrected, blur(cloth, 1.0)) + 0.5, 0, 255).astype(np.uint8)


def left_to_the_drape(generated: Array, clothed: Array, skin: Array, drape: Array, skeleton: Skeleton) -> Array:
    """Where the chest or the pelvis may have come out bare: not seen as `clothed`, or newly the colour of `skin`."""
    across, down = skeleton.grid(generated.shape)
    bare = ~clothed
    if skin.any():
        tone = np.median(_lab(drape)[skin], 0)
        now, before = (
            np.linalg.norm((_lab(each) - tone) * [1 / 3, 1, 1], axis=-1) < LIKE_SKIN for each in (generated, drape)
        )
        bare |= now & ~before
    unsafe = np.zeros_like(bare)
    for (top, bottom), half_width in ZONES:
        levels = (down > top) & (down < bottom)
        zone = levels & (np.abs(across) < half_width) & ~skin
        unsafe |= levels & (np.abs(across) < TRUNK) if (bare & zone).sum() > MOST_BARE * zone.sum() else bare & zone
    return grow(unsafe, 0.02 * skeleton.torso + 2)


def shading(generated: Array, drape: Array, cloth: Array, torso: float) -> Array:
    """What to multiply the drape's cloth by, to give it the refinement's broad light and none of its detail."""
    if not cloth.any():
        return np.ones(cloth.shape, np.float32)
    new, old = (
        local_mean(lightness(each.astype(np.float32)), cloth, SHADING * torso) + 20 for each in (generated, drape)
    )
    ratio = np.clip(new / old / np.median((new / old)[cloth]), *MOST_SHADING)
    return (1 + (ratio - 1) * smoothstep(0.5, 1, blur(cloth, 1.5))).astype(np.float32)
