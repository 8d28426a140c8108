"""The fitted body in the person's own skin, for where the old top covered it and the new one does not."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    bump,
    distance_to,
    extended,
    grow,
    lightness,
    local_mean,
    mix,
    shrink,
    smoothstep,
    strongest,
    unit,
)
from sartor.body.model import body_model
from sartor.drape.arm_shading import FROM_SHOULDER, arm_surface, rounded
from sartor.drape.changing import Changing
from sartor.drape.leg_skin import leg_shading
from sartor.drape.light import Light
from sartor.drape.stance import DEPTHS
from sartor.view import View

PLAIN_SKIN = np.array([0.72, 0.55, 0.45], np.float32)  # for when the photo shows none
SKIN_SHADOW = np.array([0.78, 1.06, 1.22], np.float32)  # skin reddens as it darkens: an exponent for each channel
ROUGH_SHADING = 0.94  # taken for the hands and the face, which are fitted too roughly for theirs to be divided out
TONE_REACH = 0.45  # torso lengths from the real skin at which its local tone has faded to the usual one
HEM_SHADOW = 0.13  # torso lengths
THROAT_REACH = 0.14  # the same, from the throat
# Log ratios of the chest and arms to the face and hands: under soft light, and for each unit of hardness more.
LIGHTER, LIGHTER_OUTDOORS = np.array([0.015, 0.025, 0.005]), np.array([0.08, 0.11, 0.11])
USUAL_REDNESS = ((0.25, 0.75), (0.32, 0.16))  # two lightnesses of skin, and the log of red over green at each
PALER = 0.02  # toward grey, as skin that clothes cover sees less sun
RUDDY_SAY = 0.5  # of any more redness is taken out
LEG_SHADE, REAR_SHADE = 0.125, 0.22  # legs see less of the sky than a face does, and one behind the other still less
DEEPER_SHADE = ((0.35, 0.65), (1.4, 1.0))  # two lightnesses of skin, and an exponent of the shading at each
ARM_MARGIN = 0.12  # torso lengths round an arm, that its shading reaches
ARM_SHADOW = 0.35  # of a folded forearm on what is under it
ARM_SHADE, WRAP = 0.06, 0.2  # an arm gets less light than the chest, but for its outer edge, which sees the open
KEY_SAY: Array = np.array([0.7, 0.6], np.float32)  # of the light's slope across and down
TURNS_AWAY, ON_LEGS = 0.38, 0.2  # how much darker skin is at its outline; less on legs, which the ground lights
BONINESS = ((0.36, 0.5), (0.8, 0.3))  # two depths of a waist in torso lengths, and how much the bones show at each
GLOSS = (0.13, 0.22)  # the least and the most
SHINE_IN_TONE = 0.62  # of the shine round a place: the real tone has that already, and more would grey it
MATT = np.float32(0.6)  # the share of that which tights take away
PALEST, KNEE, BRIGHTEST = 0.935, 0.92, 0.99
FLUSHED = np.array([-0.015, -0.06, -0.06], np.float32)  # the change in each channel at an elbow
# Blotches: (size in torso lengths, change in brightness, change in redness).
MOTTLE = ((0.002, 0.012, 0.0), (0.006, 0.007, 0.004), (0.016, 0.005, 0.003), (0.04, 0.008, 0.006))


def painted_skin(wearer: Changing, light: Light, arms: dict[str, Array], neck: Array) -> Array:
    """`arms` and `neck` are mattes of their outlines."""
    form, shine, flush = _form(wearer, light, arms, neck)
    real = lightness(wearer.person.picture[wearer.person.regions["skin"]])
    form **= np.interp(np.median(real) if real.size else 1, *DEEPER_SHADE)
    shading = form[..., None] ** SKIN_SHADOW * (1 + flush[..., None] * FLUSHED)
    tone = _tone(wearer, light, shading)
    colour = tone * np.minimum(PALEST / strongest(tone), 1)[..., None] * shading * _mottle(wearer, light.hardness)
    if wearer.change.bottom:
        on_arms = np.maximum(*arms.values())
        colour = mix(_hosed(wearer, colour, form) * leg_shading(wearer), colour, blur(grow(on_arms > 0.1, 1), 0.6))
        shine = shine * (1 - MATT * wearer.hosed)
    colour += (shine - SHINE_IN_TONE * local_mean(shine, wearer.whole.covered, 0.08 * wearer.torso))[..., None] * (
        1 - colour
    )
    # As in a camera, each channel levels off by itself, so pale skin keeps its form in the other two.
    return np.minimum(colour, KNEE) + (BRIGHTEST - KNEE) * np.tanh(np.maximum(colour - KNEE, 0) / (BRIGHTEST - KNEE))


def _hosed(wearer: Changing, skin: Array, form: Array) -> Array:
    """Tights that stay on go all the way up."""
    tights = shrink(wearer.kept_tights, 0.012 * wearer.torso)
    if not tights.any():
        return skin
    colour = np.median(wearer.person.picture[tights], 0) * (form / np.median(form[tights]))[..., None]
    return mix(skin, colour, blur(wearer.hosed, 1))


def _bones(wearer: Changing) -> Array:
    """The height of what shows through the skin, and the body's mesh is too smooth to have, in torso lengths."""
    body, whole = wearer.body, wearer.whole
    x, y, z = np.moveaxis(whole.spread(body.rest)[whole.covered], -1, 0)
    out, joint = np.abs(x), float(body.rest_marks["left_shoulder"][0])
    over_collarbone = np.interp(out / joint, [0, 0.1, 0.45, 0.95], [-0.035, -0.045, -0.068, -0.085]) - y
    across_chest = smoothstep(0.012, 0.04, out) * smoothstep(0.95 * joint, 0.55 * joint, out) * (z < 0.02)
    height = across_chest * (0.006 * bump(over_collarbone, 0.021) - 0.006 * bump(over_collarbone - 0.037, 0.024))
    height -= 0.007 * bump(np.hypot(x, y + 0.065), 0.024) + 0.004 * bump(x, 0.04) * smoothstep(0.05, 0.28, y) * (
        y < 0.4
    )
    height -= (
        0.005 * bump(out - joint + 0.09 - 0.25 * y, 0.025) * bump(y - 0.1, 0.1)
    )  # between the chest and the shoulder
    # The muscles from behind the ears to the breastbone, and the swell below each collarbone.
    height += 0.006 * bump(out - 0.03 + 0.38 * (y + 0.07), 0.022) * smoothstep(-0.05, -0.1, y) * (z < 0.03)
    height += 0.011 * bump(out - 0.14, 0.1) * bump(y - 0.17, 0.12)
    heights = np.zeros(wearer.shape, np.float32)
    waist = np.ptp(body.rest[(np.abs(body.rest[:, 1] - 0.58) < 0.03) & (body_model().either_arm < 0.1), 2])
    heights[whole.covered] = np.interp(waist, *BONINESS) * height * smoothstep(joint + 0.03, joint - 0.05, out)
    return heights


def _form(wearer: Changing, light: Light, arms: dict[str, Array], neck: Array) -> tuple[Array, Array, Array]:
    """Brightness, the highlights, and how flushed the skin is."""
    torso, whole = wearer.torso, wearer.whole
    bare, armless = (
        np.dstack([each.spread(wearer.body.normals), each.depth / torso]) for each in (whole, wearer.trunk)
    )
    # A fitted forearm is not quite where the real one is, and must leave no mark on the trunk.
    forearms = np.any([limb.fitted & (limb.along > FROM_SHOULDER[1]) for limb in wearer.limbs.values()], 0)
    maps = extended(np.where((forearms & wearer.trunk.covered)[..., None], armless, bare), whole.covered)
    normals, depth, heights = blur(maps[..., :3], 0.004 * torso), maps[..., 3], _bones(wearer)
    # Knees and muscles show by how the normals differ from those around them.
    relief = normals[..., 1] - local_mean(normals[..., 1], whole.covered, 0.03 * torso)
    legs = smoothstep(1.0, 1.4, wearer.down) * (whole.depth == wearer.trunk.depth)
    lost = (0.25 * relief + _in_hollows(depth, torso)) * (1 - legs / 2)
    on_neck = 0.8 * blur(grow(neck > 0.5, 2), 1) * smoothstep(-0.12, -0.22, wearer.down)
    normals = mix(normals, rounded(np.maximum(neck, whole.covered), torso), on_neck)
    flush = np.zeros(wearer.shape, np.float32)
    by_trunk = 0.26 * blur(wearer.trunk.covered & (wearer.down > 0.25), 0.06 * torso)
    for side in sorted(arms, key=lambda side: DEPTHS[wearer.stances[side]][1], reverse=True):
        if not len(points := np.argwhere(arms[side] > 0.5)[:, ::-1]):
            continue
        limb, margin = wearer.limbs[side], ARM_MARGIN * torso
        box = View.around(np.array([points.min(0) - margin, points.max(0) + margin]), wearer.shape).box
        arm = blur(grow(arms[side][box] > 0.5, 2), 1) * smoothstep(*FROM_SHOULDER, limb.along[box])
        if wearer.arms_are_folded:
            lost[box] += ARM_SHADOW * light.shadow(arm * (limb.along[box] > wearer.body.arm(side).elbow), 0.025 * torso)
        own_normals, muscles, flushed = arm_surface(wearer, side, arms[side], box)
        shade = by_trunk[box] * np.abs(own_normals[..., 0])
        shade += ARM_SHADE - WRAP * smoothstep(0, 1, own_normals[..., 0] * np.sign(wearer.across[box])) ** 1.5
        shade += _in_hollows(limb.depth[box].clip(-torso, torso) / torso, torso)
        for body, own in ((normals, own_normals), (heights, muscles), (flush, flushed), (lost, shade)):
            body[box] = mix(body[box], own, arm)
    heights = blur(heights, 0.004 * torso)

    under_head = 0.2 * light.shadow(wearer.face, 0.025 * torso) + 0.3 * light.shadow(wearer.face, 0.11 * torso)
    lost += under_head * ~wearer.face + 0.3 * light.shadow(wearer.person.regions["hair"], 0.02 * torso)
    form = 1 + normals[..., :2] @ (light.slope * KEY_SAY)
    form -= (TURNS_AWAY - ON_LEGS * legs) * light.hardness**0.5 * (1 + normals[..., 2])
    if wearer.change.bottom:
        form *= 1 - LEG_SHADE * legs
        form *= 1 - REAR_SHADE * whole.spread(wearer.rear_leg[:, None])[..., 0]
    form += light.on_relief(heights, torso) - lost
    form = np.minimum(form, 1) + 0.45 * np.maximum(form - 1, 0)  # what is brighter than skin is its shine
    down, across = np.gradient(heights * torso)
    halfway = unit(np.array([*light.slope, -1], np.float32) * [1.5, 1.3, 1]).astype(np.float32)
    facing = np.clip(unit(normals - 0.9 * np.dstack([across, down, np.zeros_like(down)])) @ halfway, 0, 1)
    shine = _gloss(wearer) * (0.45 * facing**9 + 0.7 * facing**45) * np.clip(form, 0, 1) ** 4 * (1 - legs / 2)
    return np.clip(form, 0.3, 1.2).astype(np.float32), shine.astype(np.float32), blur(flush, 0.015 * torso)


def _in_hollows(depth: Array, torso: float) -> Array:
    return 2.0 * np.clip(depth - blur(depth, 0.03 * torso), 0, 0.06)


def _gloss(wearer: Changing) -> float:
    """How far the real skin's highlights go toward white. It is they that give dark skin its form."""
    brightness = lightness(wearer.person.picture[shrink(wearer.person.regions["skin"], 0.012 * wearer.torso)])
    if len(brightness) < 100:
        return GLOSS[0]
    usual, highlight = np.quantile(brightness, [0.55, 0.97])
    return float(np.clip(0.6 * (highlight - usual) / (1.01 - usual), *GLOSS))


def _tone(wearer: Changing, light: Light, shading: Array) -> Array:
    """The skin's colour without its shading: that of the nearest real skin, fading to the person's usual one."""
    person, torso, whole = wearer.person, wearer.torso, wearer.whole
    seen = shrink(person.regions["skin"], 0.012 * torso) & grow(whole.covered, 0.02 * torso) & (wearer.down < 1.5)
    seen |= shrink(wearer.legs, 0.012 * torso) & wearer.change.bottom
    if seen.sum() < 30:
        return PLAIN_SKIN
    hands = whole.spread(body_model().share("left_wrist", "right_wrist")[:, None])[..., 0] > 0.3
    rough = blur(grow(wearer.face | hands, 3) | ~whole.covered, 0.01 * torso)
    tones = person.picture / mix(np.maximum(shading, 0.8), np.float32(ROUGH_SHADING) ** SKIN_SHADOW, rough)
    on_body = seen & ~wearer.face & ~grow(wearer.old, 0.02 * torso)
    on_body &= ~(wearer.legs & grow(wearer.old_bottom, HEM_SHADOW * torso) & (wearer.down < 2.4))
    # The throat lies in the head's shadow, and is the worst guide to the rest.
    throat = (np.abs(wearer.across) < 0.2) & (wearer.down < -0.08)
    guides = [part for part in (seen & wearer.face, on_body & ~throat) if part.sum() >= 30] or [seen]
    usual = np.mean([_usual_tone(tones[part]) for part in guides], 0)
    usual *= np.exp(LIGHTER + max(light.hardness - 1.35, 0) * LIGHTER_OUTDOORS)
    if outdoors := wearer.change.bottom or person.shows_knees:
        usual = _less_ruddy(usual)
    # Jewellery and the old garment's shadow are no guide to the tone.
    ratio = np.log((tones[on_body] + 0.02) / (usual + 0.02))
    on_body[on_body] = (ratio.min(-1) > -0.33) & (ratio.max(-1) < 0.45) & (np.ptp(ratio, axis=-1) < 0.3)
    on_body = shrink(on_body, 2)
    if not on_body.any():
        return usual
    far = distance_to(on_body) / torso
    near = extended(np.dstack([local_mean(tones, on_body, reach * torso) for reach in (0.015, 0.05)]), on_body)
    tone = mix(blur(near[..., :3], 0.012 * torso), blur(near[..., 3:], 0.05 * torso), smoothstep(0, 0.1, far))
    if outdoors:
        tone = mix(tone, _less_ruddy(tone), smoothstep(0, HEM_SHADOW, far))
    off_throat = distance_to(on_body & ~throat) / torso
    fading = np.maximum(
        0.6 * smoothstep(0.02, TONE_REACH, far),
        0.85 * smoothstep(0, THROAT_REACH, far) * smoothstep(0, 0.1, off_throat - far),
    )
    return mix(tone, usual, blur(fading, 0.02 * torso)).astype(np.float32)


def _less_ruddy(tone: Array) -> Array:
    """Faces and hands are redder than arms and legs, and more so in the cold."""
    redness = np.log((tone[..., 0] + 0.02) / (tone[..., 1] + 0.02))
    excess = RUDDY_SAY * np.maximum(redness - np.interp(lightness(tone), *USUAL_REDNESS), 0)
    tone = tone * np.exp(np.multiply.outer(excess, [-0.5, 0.5, 0.4])).astype(np.float32)
    return tone + PALER * (lightness(tone)[..., None] - tone)


def _usual_tone(tones: Array) -> Array:
    """Neither shadow nor shine."""
    brightness = lightness(tones)
    low, high = np.quantile(brightness, [0.35, 0.8])
    return np.median(tones[(brightness >= low) & (brightness <= high)], 0)


def _mottle(wearer: Changing, strength: float) -> Array:
    rng, mottle = np.random.default_rng(0), np.ones((*wearer.shape, 3), np.float32)
    for size, brightness, redness in MOTTLE:
        cells = [max(int(side / max(2.5 * size * wearer.torso, 1.3)), 2) for side in wearer.shape]
        noise = rng.standard_normal((*cells, 2), np.float32) @ np.array(
            [[brightness] * 3, [0, -redness, -redness]], np.float32
        )
        mottle += cv2.resize(
            noise * (strength if size > 0.01 else 1), wearer.shape[::-1], interpolation=cv2.INTER_CUBIC
        )
    return mottle
