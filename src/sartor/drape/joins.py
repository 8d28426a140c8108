"""Where painted skin meets the real. The old top's edge left its shadow and scraps there, so the join lies past it."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    distance_to,
    extended,
    grow,
    in_frame,
    matte,
    shrink,
    smoothstep,
    strongest,
)
from sartor.drape.changing import Changing
from sartor.drape.limbs import Limb

# In torso lengths: how far past the old edge the real skin starts to show, and where it shows alone.
ON_ARM, ON_HAND, ON_NECK = (0.03, 0.09), (0.008, 0.04), (0.006, 0.04)
ROUNDING = 0.025  # of the step between a fitted arm's outline and the real one's
SMOOTHING, STRAY = 0.02, 0.04  # of a real arm's outline, and how far it may be from the fitted one
FINGER = 0.026  # anything thinner on the fitted hand is left out
ARM_STARTS = 0.15  # along the arm
MOST_OF_HAND = (0.08, 0.22)  # past the wrist, that is painted toward a hidden hand and toward one that shows
ODD_HUE, ODD_DARK = 0.3, -0.55  # log ratios to the painted skin: between two channels, and of the brightest


@dataclass(frozen=True)
class ArmJoin:
    painted: Array  # matte of the part that the old sleeve covered, and of the join
    over: Array  # how much of that is laid over real skin
    scraps: Array  # what was taken for skin but lies outside the arm
    smooth: Array  # a matte that trims the arm's outline where it lay on the old top, whose shadow passes for skin


def arm_join(wearer: Changing, side: str) -> ArmJoin:
    limb, torso, wrist = wearer.limbs[side], wearer.torso, wearer.body.arm(side).wrist
    fitted = limb.fitted & (limb.depth <= wearer.trunk.depth + 1)
    fitted &= (limb.along < wrist) | grow(shrink(fitted, FINGER * torso), FINGER * torso)
    over = _past_sleeve(wearer, side, wrist)
    near = grow((over > 0.3) & limb.skin, 2 * ROUNDING * torso) & (limb.along > ARM_STARTS)
    arm = limb.skin | (fitted & grow(wearer.old_top, ON_ARM[0] * torso))
    rounded = (blur(arm, ROUNDING * torso) > 0.47) | (arm & shrink(fitted, 0.01 * torso))
    outline = np.where(near & (limb.along < wrist + 0.04), rounded, arm | fitted)
    # A painted hand would not pass, so painting stops where the real one starts.
    hand = limb.along[limb.skin & (limb.along > wrist - 0.1)]
    end = wrist + np.clip(np.quantile(hand, 0.1) + 0.06 - wrist if hand.size > 50 else 0, *MOST_OF_HAND)
    if not in_frame(wearer.shape, wearer.person.skeleton[f"{side}_hand"]):
        end = wrist + MOST_OF_HAND[1]
    painted = (
        matte(outline, 2.5)
        * smoothstep(end + 0.02, end, limb.along)
        * blur(grow(wearer.old_top, 0.02 * torso) | (near & (over > 0)), 1)
    )
    painted = (painted * wearer.paintable).astype(np.float32)
    scraps = limb.skin & (over > 0.5) & near & ~grow(outline, 1)
    smooth = _smooth_outline(wearer, limb, np.maximum(painted, limb.skin & ~scraps), wrist)
    return ArmJoin(painted, over * grow(limb.skin, 2) * np.where(near & (limb.along < end), 1, painted), scraps, smooth)


def _smooth_outline(wearer: Changing, limb: Limb, arm: Array, wrist: float) -> Array:
    torso = wearer.torso
    if wearer.arms_are_folded:
        return np.ones(wearer.shape, np.float32)
    arm = arm * smoothstep(2 * STRAY * torso, STRAY * torso, distance_to(limb.fitted))
    by_clothes = blur(grow(wearer.old_top | wearer.lower, 2 * SMOOTHING * torso), SMOOTHING * torso)
    trimmed = by_clothes * smoothstep(0.2, 0.3, limb.along) * smoothstep(wrist, wrist - 0.1, limb.along)
    return 1 - trimmed * (1 - matte(arm, SMOOTHING * torso))


def _past_sleeve(wearer: Changing, side: str, wrist: float) -> Array:
    """An arm joins only its own old sleeve, not the torso that it lies beside."""
    limb = wearer.limbs[side]
    sleeve = wearer.old_top & shrink(limb.fitted, 0.028 * wearer.torso) & (limb.along > 0.05)
    if wearer.arms_are_folded:
        # These are fitted roughly, and cloth beside real skin there is the torso's.
        bare = limb.along[limb.skin]
        sleeve &= limb.along < (np.quantile(bare, 0.03) + 0.03 if bare.size else np.inf)
    if not sleeve.any():
        return np.zeros(wearer.shape, np.float32)
    past = np.maximum(np.abs(limb.along - extended(limb.along, sleeve)), distance_to(sleeve) / wearer.torso - 0.07)
    start, end = (
        np.interp(limb.along, [wrist - 0.05, wrist + 0.03], pair) for pair in zip(ON_ARM, ON_HAND, strict=True)
    )
    return blur(smoothstep(end, start, past), 0.005 * wearer.torso)


def neck_join(wearer: Changing, painted: Array) -> Array:
    """How much of the `painted` body is laid over the real skin of the neck, chest and waist."""
    skin, torso = wearer.person.regions["skin"], wearer.torso
    arms = np.any([limb.skin & (limb.along > ARM_STARTS) for limb in wearer.limbs.values()], 0)
    away = distance_to(wearer.old & wearer.whole.covered) / torso
    inside = shrink(wearer.whole.covered, 2) & ~arms
    # A collar that was taken for skin gives itself away by its colour.
    ratio = blur(np.log((wearer.person.picture + 0.05) / (painted + 0.05)), 1.0)
    odd = (
        ((strongest(ratio) + strongest(-ratio) > ODD_HUE) | (strongest(ratio) < ODD_DARK))
        & (away < 0.07)
        & skin
        & wearer.whole.covered
        & ~arms
    )
    collar = connected_to(odd, grow(wearer.old_top, 3))
    away = np.minimum(away, distance_to(collar) / torso)
    over = blur(np.maximum(smoothstep(ON_NECK[1], ON_NECK[0], away) * inside, grow(collar, 2)), 1.0)
    return over * (grow(skin, 1) & ~arms & ~grow(wearer.shown_legs, 1))
