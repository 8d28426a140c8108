"""How light falls on the fitted body's skin. Lengths are torso lengths, and shades are shares of the light."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, blur, bump, extended, grow, lightness, local_mean, mix, shrink, smoothstep, unit
from sartor.body.model import body_model
from sartor.body.raster import FAR
from sartor.drape.arm_shading import FROM_SHOULDER, arm_surface, rounded
from sartor.drape.changing import Changing
from sartor.drape.light import Light
from sartor.drape.stance import DEPTHS, Stance
from sartor.drape.tubes import GIRTH_LEVELS
from sartor.skeleton import other_side
from sartor.view import View

FACETS, HOLLOWS = 0.004, 0.03  # the sizes of what is smoothed away, and of what is darker for being sunk
RELIEF, SUNK, DEEPEST = 0.25, 2.0, 0.06  # shade for each unit of a normal's y, and of depth up to the third
NECK = (-0.12, -0.22)  # the levels over which it takes over from the trunk
KEY_SAY: Array = np.array([0.7, 0.6], np.float32)  # of the light's slope across and down
TURNS_AWAY = 0.38  # at the outline
ARM_SHADE, WRAP = 0.045, 0.15  # an arm gets less light than the chest, but for its outer edge, which sees the open
ARM_MARGIN = 0.12  # round an arm, that its shading reaches
# Shadows: a softness and a shade.
BY_TRUNK, FROM_HAIR = (0.06, 0.26), (0.02, 0.3)
FROM_FOREARM = ((0.007, 0.65), (0.025, 0.36))
FROM_HEAD = ((0.025, 0.2), (0.11, 0.3))
ABOVE_TONE = 0.45  # of what is brighter than the skin's tone is kept; the rest is its shine
BRIGHTNESS = (0.3, 1.2)  # the least and the most
BONINESS = ((0.36, 0.5), (0.8, 0.3))  # two depths of a waist, and how much the bones show at each
COLLARBONE = ((0, 0.1, 0.45, 0.95), (-0.035, -0.045, -0.068, -0.085))  # shares of the way to the shoulder, and levels
NAVEL = 0.7  # a level
GLOSS, GLOSS_SAY = (0.13, 0.22), 0.6  # the least and the most, and the share of the real skin's that it gets
HIGHLIGHTS = ((9, 0.45), (45, 0.7))  # a wide one and a narrow: the exponent and the strength
TO_HIGHLIGHT = (1.5, 1.3, 1)  # from the light's slope to the normal that shines most
RELIEF_SHINES = 0.8


class SkinForm(NamedTuple):
    brightness: Array
    shine: Array
    flush: Array  # from -1 to 1


class _Surface(NamedTuple):
    normals: Array
    heights: Array
    shade: Array
    flush: Array


def skin_form(wearer: Changing, light: Light, arms: dict[str, Array], neck: Array) -> SkinForm:
    """`arms` and `neck` are mattes of their outlines."""
    torso, surface = wearer.torso, _trunk(wearer, neck)
    _lay_arms_on(surface, wearer, light, arms)
    normals, heights = surface.normals, blur(surface.heights, FACETS * torso)

    shade = surface.shade + FROM_HAIR[1] * light.shadow(wearer.person.regions["hair"], FROM_HAIR[0] * torso)
    under_chin = sum(depth * light.shadow(wearer.face, soft * torso) for soft, depth in FROM_HEAD)
    shade += light.hardness * under_chin * ~shrink(wearer.face & ~wearer.old_top, 3)
    form = 1 + normals[..., :2] @ (light.slope * KEY_SAY)
    form -= TURNS_AWAY * light.hardness**0.5 * (1 + normals[..., 2])
    form += light.on_relief(heights, torso) - shade
    form = np.minimum(form, 1) + ABOVE_TONE * np.maximum(form - 1, 0)

    down, across = np.gradient(heights * torso)
    halfway = unit(np.array([*light.slope, -1]) * TO_HIGHLIGHT).astype(np.float32)
    facing = np.clip(unit(normals - RELIEF_SHINES * np.dstack([across, down, np.zeros_like(down)])) @ halfway, 0, 1)
    shine = sum(strength * facing**power for power, strength in HIGHLIGHTS) * np.clip(form, 0, 1) ** 4
    return SkinForm(
        np.clip(form, *BRIGHTNESS).astype(np.float32),
        (_gloss(wearer) * shine).astype(np.float32),
        blur(surface.flush, HOLLOWS / 2 * torso),
    )


def _trunk(wearer: Changing, neck: Array) -> _Surface:
    torso, whole = wearer.torso, wearer.whole
    bare, armless = (
        np.dstack([each.spread(wearer.body.normals), each.depth / torso]) for each in (whole, wearer.trunk)
    )
    # A fitted forearm is not quite where the real one is, and must leave no mark on the trunk.
    forearms = np.any([limb.fitted & (limb.along > FROM_SHOULDER[1]) for limb in wearer.limbs.values()], 0)
    maps = extended(np.where((forearms & wearer.trunk.covered)[..., None], armless, bare), whole.covered)
    normals = blur(maps[..., :3], FACETS * torso)
    # Muscles show by how the normals differ from those around them.
    relief = normals[..., 1] - local_mean(normals[..., 1], whole.covered, HOLLOWS * torso)
    shade = RELIEF * relief + _in_hollows(maps[..., 3], torso)
    on_neck = 0.8 * blur(grow(neck > 0.5, 2), 1) * smoothstep(*NECK, wearer.down)
    normals = mix(normals, rounded(np.maximum(neck, whole.covered), torso), on_neck)
    return _Surface(normals, _bones(wearer), shade, np.zeros(wearer.shape, np.float32))


def _lay_arms_on(surface: _Surface, wearer: Changing, light: Light, arms: dict[str, Array]) -> None:
    torso = wearer.torso
    by_trunk = BY_TRUNK[1] * blur(wearer.trunk.covered & (wearer.down > 0.25), BY_TRUNK[0] * torso)
    for side in sorted(arms, key=lambda side: DEPTHS[wearer.stances[side]][1], reverse=True):
        if not (inside := arms[side] > 0.5).any():
            continue
        limb, box = wearer.limbs[side], View.of_mask(inside, ARM_MARGIN * torso).box
        arm = blur(grow(arms[side][box] > 0.5, 2), 1) * smoothstep(*FROM_SHOULDER, limb.along[box])
        if wearer.arms_are_folded:
            if wearer.stances[side] is Stance.FOLDED_UNDER:  # its fitted hand must leave no mark on the other arm
                arm *= 1 - blur(arms[other_side(side)][box] > 0.5, 2)
            forearm = arm * (limb.along[box] > wearer.body.arm(side).elbow)
            surface.shade[box] += sum(depth * light.shadow(forearm, soft * torso) for soft, depth in FROM_FOREARM)
        normals, muscles, flush = arm_surface(wearer, side, arms[side], box)
        outward = smoothstep(0, 1, normals[..., 0] * np.sign(wearer.across[box])) ** 1.5
        shade = ARM_SHADE - WRAP * outward + by_trunk[box] * np.abs(normals[..., 0])
        depth = extended(limb.depth[box], limb.depth[box] > -FAR)  # a folded hand's only puts it in front
        shade += _in_hollows(depth.clip(-torso, torso) / torso, torso)
        for body, own in zip(surface, _Surface(normals, muscles, shade, flush), strict=True):
            body[box] = mix(body[box], own, arm)


def _bones(wearer: Changing) -> Array:
    """The height of what shows through the skin, and the body's mesh is too smooth to have."""
    body, whole = wearer.body, wearer.whole
    x, y, z = np.moveaxis(whole.spread(body.rest)[whole.covered], -1, 0)
    out, joint = np.abs(x), float(body.rest_marks["left_shoulder"][0])
    over_bone = np.interp(out / joint, *COLLARBONE) - y
    across_chest = smoothstep(0.012, 0.04, out) * smoothstep(0.95 * joint, 0.55 * joint, out) * (z < 0.02)

    collarbone = 0.006 * across_chest * (bump(over_bone, 0.021) - bump(over_bone - 0.037, 0.024))
    pit_of_throat = -0.007 * bump(np.hypot(x, y + 0.065), 0.024)
    breastbone = -0.004 * bump(x, 0.04) * smoothstep(0.05, 0.28, y) * (y < 0.4)
    by_shoulder = -0.005 * bump(out - joint + 0.09 - 0.25 * y, 0.025) * bump(y - 0.1, 0.1)
    neck_muscle = 0.006 * bump(out - 0.03 + 0.38 * (y + 0.07), 0.022) * smoothstep(-0.05, -0.1, y) * (z < 0.03)
    chest_muscle = 0.011 * bump(out - 0.14, 0.1) * bump(y - 0.17, 0.12)
    height = collarbone + pit_of_throat + breastbone + by_shoulder + neck_muscle + chest_muscle
    navel = -0.016 * bump(np.hypot(1.5 * x, y - NAVEL), 0.016)
    belly = 0.012 * bump(out - 0.07, 0.07) * bump(y - NAVEL + 0.02, 0.22)
    height += (navel + belly) * (z < 0)

    waist = (np.abs(body.rest[:, 1] - GIRTH_LEVELS["waist"]) < 0.03) & (body_model().either_arm < 0.1)
    boniness = np.interp(np.ptp(body.rest[waist, 2]), *BONINESS)
    heights = np.zeros(wearer.shape, np.float32)
    heights[whole.covered] = boniness * height * smoothstep(joint + 0.03, joint - 0.05, out)
    return heights


def _in_hollows(depth: Array, torso: float) -> Array:
    return SUNK * np.clip(depth - blur(depth, HOLLOWS * torso), 0, DEEPEST)


def _gloss(wearer: Changing) -> float:
    """How far the real skin's highlights go toward white. It is they that give dark skin its form."""
    brightness = lightness(wearer.person.picture[shrink(wearer.person.regions["skin"], 3 * FACETS * wearer.torso)])
    if len(brightness) < 100:
        return GLOSS[0]
    usual, highlight = np.quantile(brightness, [0.55, 0.97])
    return float(np.clip(GLOSS_SAY * (highlight - usual) / (1.01 - usual), *GLOSS))
