"""What the old top hid: background and trousers. Only what the new garment leaves open is ever shown."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    continued,
    distance_to,
    grow,
    matte,
    mix,
    shrink,
    smoothstep,
)
from sartor.drape.light import Light
from sartor.drape.wearer import WAISTBAND, Wearer

PLAIN_TROUSERS = np.array([0.13, 0.15, 0.2], np.float32)  # for when the photo shows none
# In torso lengths.
HAIR_BEHIND = 0.06  # how far hair that hangs behind the neck is run on
BAND_HEIGHT = 0.07


def background(wearer: Wearer) -> Array:
    person = wearer.person
    known = shrink(person.regions["background"], 0.012 * wearer.torso + 1) & ~grow(wearer.old_top, 0.03 * wearer.torso)
    if not known.any():
        return np.full_like(person.picture, 0.9)
    fill = continued(person.picture, known, 0.03 * wearer.torso)
    hair = shrink(person.regions["hair"], 2) & ~grow(wearer.trunk.covered, 2) & (wearer.down > -0.45)
    if hair.sum() < 50:
        return fill
    behind_neck = distance_to(hair) < np.minimum(distance_to(person.regions["background"]), HAIR_BEHIND * wearer.torso)
    return mix(fill, continued(person.picture, hair, 0.02 * wearer.torso), blur(behind_neck, 1.5))


def trousers(wearer: Wearer, light: Light) -> tuple[Array, Array]:
    """Their colour, and where they would be up to the waist."""
    picture, torso = wearer.person.picture, wearer.torso
    known = shrink(wearer.lower_body, 0.012 * torso) & ~grow(wearer.old_top, 0.03 * torso)
    waist = WAISTBAND
    if known.sum() > 0.005 * torso**2:
        colour = continued(picture, known, 0.04 * torso)
        tops = np.where(wearer.lower_body & (np.abs(wearer.across) < 0.2), wearer.down, np.inf).min(0)
        waist = min(float(np.median(tops[np.isfinite(tops)])) if np.isfinite(tops).any() else waist, waist)
        usual = np.median(picture[known], 0) * light.on(wearer.trunk.spread(wearer.body.normals))[..., None]
        colour = (
            colour + (usual - blur(colour, 0.04 * torso)) * smoothstep(0, 0.3 * torso, distance_to(known))[..., None]
        )
    else:
        colour = PLAIN_TROUSERS * light.on(wearer.trunk.spread(wearer.body.normals))[..., None]
    down = wearer.down + 0.25 * np.square(wearer.across) - 0.01
    if waist == WAISTBAND:
        colour = colour * (1 - 0.3 * np.exp(-np.square((down - waist - BAND_HEIGHT) / 0.005)))[..., None]
    # They cover the body, and fill out to whatever of them shows below: a skirt has no gap between the legs.
    hull = np.zeros(wearer.shape, np.uint8)
    near = wearer.lower_body & grow(wearer.old_top, 0.1 * torso)
    hips = wearer.trunk.covered & (down > waist) & (down < waist + 0.15)
    if (near | hips).any():
        cv2.fillConvexPoly(hull, cv2.convexHull(np.argwhere(near | hips)[:, ::-1].astype(np.int32)), (1,))
    nearer = distance_to(wearer.lower_body) < distance_to(wearer.person.regions["background"]) + 0.03 * torso
    outline = matte(
        (wearer.trunk.covered & wearer.old_top) | ((hull > 0) & (nearer | wearer.trunk.covered)), 0.008 * torso
    )
    return colour.astype(np.float32), (outline * smoothstep(-0.004, 0.004, down - waist)).astype(np.float32)


def never_bare(wearer: Wearer) -> Array:
    """The chest and the pelvis, where no skin is ever painted."""
    across, down = np.abs(wearer.across), wearer.down
    return wearer.trunk.covered & (
        ((down > 0.28) & (down < 0.45) & (across > 0.07) & (across < 0.2)) | ((down > 0.85) & (down < 1.4))
    )
