"""What the old top hid: background, trousers and skin. Only what the new garment leaves open is ever shown."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    distance_to,
    extended,
    grow,
    lightness,
    local_mean,
    matte,
    mix,
    nearest_in,
    pixel_grid,
    remap,
    shrink,
    smoothstep,
    spread,
    unit,
)
from sartor.body.model import body_model
from sartor.drape.light import Light
from sartor.drape.wearer import WAISTBAND, Wearer

PLAIN_TROUSERS = np.array([0.13, 0.15, 0.2], np.float32)  # for when the photo shows none
PLAIN_SKIN = np.array([0.72, 0.55, 0.45], np.float32)
SKIN_SHADOW = np.array([0.72, 1.08, 1.28], np.float32)  # skin reddens as it darkens: an exponent for each channel
ROUGH_SHADING = 0.93
# In torso lengths.
HAIR_BEHIND = 0.06  # how far hair that hangs behind the neck is run on
TONE_REACH = 0.45
BAND_HEIGHT = 0.07


def continued(picture: Array, known: Array, grain: float) -> Array:
    """`picture` run on from `known`: smoothly in the large, and mirrored in details finer than `grain` pixels."""
    nearest = nearest_in(known)
    detail = (picture - local_mean(picture, known, grain)) * known[..., None]
    return (
        spread(picture, known)
        + remap(detail, 2 * nearest - pixel_grid(picture.shape), cv2.INTER_NEAREST) * ~known[..., None]
    )


def background(wearer: Wearer) -> Array:
    person = wearer.person
    known = shrink(person.regions["background"], 0.012 * wearer.torso + 1)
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


def skin(wearer: Wearer, light: Light) -> Array:
    """The whole fitted body in the person's own skin, matching what shows of it at the joins."""
    person, torso, whole = wearer.person, wearer.torso, wearer.whole
    normals = blur(extended(whole.spread(wearer.body.normals), whole.covered), 0.003 * torso)
    # Collarbones, elbows and muscles show by how the normals differ from those around them.
    relief = normals - local_mean(normals, whole.covered, 0.03 * torso)
    depth = extended(whole.depth, whole.covered) / torso
    hollow = 2.5 * np.clip(depth - blur(depth, 0.03 * torso), 0, 0.06)
    under_chin = light.shadow(wearer.face, 0.035 * torso) * ~wearer.face
    toward_light = unit(np.array([*(1.5 * light.slope), -1], np.float32))
    sheen = 0.06 * np.clip(normals @ toward_light, 0, 1) ** 14
    form = (
        1
        + normals[..., :2] @ (1.15 * light.slope)
        - 0.22 * relief[..., 1]
        - 0.4 * (1 + normals[..., 2])
        + sheen
        - hollow
        - 0.25 * under_chin
    )
    shading = np.clip(form, 0.3, 1.3).astype(np.float32)[..., None] ** SKIN_SHADOW

    seen = shrink(person.regions["skin"], 0.012 * torso) & grow(whole.covered, 0.02 * torso)
    if seen.sum() < 30:
        return PLAIN_SKIN * shading
    # The fitted hands and face are too rough for their shading to be divided out.
    rough = grow(
        wearer.face | (whole.spread(body_model().share("left_wrist", "right_wrist")[:, None])[..., 0] > 0.3), 3
    )
    tones = person.picture / mix(
        shading, np.float32(ROUGH_SHADING) ** SKIN_SHADOW, blur(rough | ~whole.covered, 0.01 * torso)
    )
    on_body = seen & ~wearer.face & ~grow(wearer.old_top, 0.025 * torso)
    usual = np.mean(
        [_usual_tone(tones[part]) for part in (seen, on_body, on_body) if part.sum() > 30] or [PLAIN_SKIN], 0
    )
    # Jewellery and the old garment's shadow are no guide to the tone.
    alike = on_body & (np.abs(np.log((tones + 0.02) / (usual + 0.02))).max(-1) < 0.5)
    tone = np.broadcast_to(usual, tones.shape)
    if alike.any():
        far = distance_to(alike) / torso
        beside, around = (extended(local_mean(tones, alike, reach * torso), alike) for reach in (0.015, 0.05))
        tone = mix(blur(beside, 0.012 * torso), blur(around, 0.05 * torso), smoothstep(0, 0.1, far))
        tone = mix(tone, usual, 0.6 * smoothstep(0.02, TONE_REACH, far)).astype(np.float32)
    noise = np.random.default_rng(0).standard_normal((2, *wearer.shape), np.float32)
    mottle = 0.012 * blur(noise[0], 0.7) / 0.4 * 0.6 + blur(noise[1], 0.012 * torso) * 0.012 * torso * 0.035
    return tone * shading * (1 + mottle[..., None] * SKIN_SHADOW)


def _usual_tone(tones: Array) -> Array:
    """Neither shadow nor shine."""
    brightness = lightness(tones)
    low, high = np.quantile(brightness, [0.4, 0.85])
    return np.median(tones[(brightness >= low) & (brightness <= high)], 0)


def never_bare(wearer: Wearer) -> Array:
    """The chest and the pelvis, where no skin is ever painted."""
    across, down = np.abs(wearer.across), wearer.down
    return wearer.trunk.covered & (
        ((down > 0.28) & (down < 0.45) & (across > 0.07) & (across < 0.2)) | ((down > 0.85) & (down < 1.4))
    )
