"""Where painted skin meets the real, each takes on the other's colour, and the real loses that of the old top."""

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    distance_to,
    grow,
    local_mean,
    shrink,
    smoothstep,
    strongest,
    unit,
)
from sartor.drape.changing import Changing
from sartor.drape.joins import ARM_STARTS, EDGE, ON_HAND, TAPER, ArmJoin
from sartor.drape.toning import Toning, toned
from sartor.perception.dye import off_hue
from sartor.view import View

# In torso lengths.
ON_NECK = (0.006, 0.04)  # how far past the old edge the real skin starts to show, and where it shows alone
BOUNCE_REACH, CUFF_SHADOW = 0.16, 0.13
LEAST_ARM = 0.01  # square
ARM_TONING = Toning((0.02, 0.02), 0.34, (-0.8, 0.04), 0.05)
HAND_TONING = Toning((0.025, 0.04), 0.3, (-0.16, 0.05), 0.09)
NECK_TONING = Toning((0.008, 0.025), 0.12, (-0.15, 0.12), 0.08)
VIVID = (0.2, 0.35)  # between a top's strongest channel and its weakest
ODD_HUE, ODD_DARK = 0.3, -0.55  # log ratios to the painted skin: between two channels, and of the brightest


def toned_to_arms(wearer: Changing, painted: Array, joins: dict[str, ArmJoin]) -> Array:
    """Where the old top hid one side of an arm, the painted side takes on whatever shade the real one is in."""
    torso = wearer.torso
    for side, join in joins.items():
        limb = wearer.limbs[side]
        inside, wrist = shrink(limb.skin, 2), wearer.body.arm(side).wrist
        real, toning = inside & (limb.along > limb.cuff + CUFF_SHADOW) & (limb.along < wrist), ARM_TONING
        if real.sum() < LEAST_ARM * torso**2:  # then the back of its hand is all that there is to go by
            real, toning = inside & (np.abs(limb.along - limb.cuff - ON_HAND[1]) < EDGE), HAND_TONING
            real &= limb.cuff > wrist - TAPER and not (join.hand or wearer.arms_are_folded)
        if real.sum() < LEAST_ARM / 5 * torso**2:
            continue
        box = View.of_mask(join.outline > 0).box
        on_arm = blur(grow(join.outline[box] > 0.5, 2), 1)
        painted[box] = toned(painted[box], wearer.person.picture[box], real[box], on_arm, toning, torso)
    return painted


def toned_to_neck(wearer: Changing, painted: Array) -> Array:
    torso, throat = wearer.torso, (np.abs(wearer.across) < 0.2) & (wearer.down > -0.45) & (wearer.down < 0.2)
    real = shrink(wearer.person.regions["skin"] & ~wearer.face, 0.01 * torso) & throat
    real &= ~grow(wearer.old_top, ON_NECK[1] * torso / 2) & (wearer.whole.depth == wearer.trunk.depth)
    real &= ~grow(_unlike_skin(wearer.person.picture, painted), 0.015 * torso)
    if not real.any():
        return painted
    box = View.of_mask(real, NECK_TONING.reach * torso).box
    painted[box] = toned(painted[box], wearer.person.picture[box], real[box], 1.0, NECK_TONING, torso)
    return painted


def _unlike_skin(picture: Array, painted: Array) -> Array:
    ratio = blur(np.log((picture + 0.05) / (painted + 0.05)), 1.0)
    return (strongest(ratio) + strongest(-ratio) > ODD_HUE) | (strongest(ratio) < ODD_DARK)


def neck_join(wearer: Changing, painted: Array) -> Array:
    """How much of the `painted` body is laid over the real skin of the neck, chest and waist."""
    skin, torso = wearer.person.regions["skin"], wearer.torso
    arms = np.any([limb.skin & (limb.along > ARM_STARTS) for limb in wearer.limbs.values()], 0)
    away = distance_to(wearer.old & wearer.whole.covered) / torso
    inside = shrink(wearer.whole.covered, 2) & ~arms
    # A collar that was taken for skin gives itself away by its colour.
    odd = (
        _unlike_skin(wearer.person.picture, painted)
        & (away < 0.1)
        & shrink(skin | wearer.old_top, 3)
        & skin
        & wearer.whole.covered
        & ~arms
    )
    collar = connected_to(odd, grow(wearer.old_top, 3))
    away = np.minimum(away, distance_to(collar) / torso)
    over = blur(np.maximum(smoothstep(ON_NECK[1], ON_NECK[0], away) * inside, grow(collar, 2)), 1.0)
    return over * (grow(skin, 1) & ~arms & ~grow(wearer.shown_legs, 1))


def bounce(wearer: Changing) -> Array:
    """The colour that a bright old top threw on the arms beside it."""
    picture, torso, tint = wearer.person.picture, wearer.torso, np.zeros_like(wearer.person.picture)
    away, skin = distance_to(wearer.old_top) / torso, wearer.person.regions["skin"]
    arms = [limb.skin & (limb.along < wearer.body.arm(side).wrist) for side, limb in wearer.limbs.items()]
    near = grow(np.any(arms, 0), 1) & (away < BOUNCE_REACH)
    if not near.any():
        return tint
    clear = picture[shrink(skin, 3) & (away > BOUNCE_REACH / 2)]
    top = np.median(picture[wearer.old_top][::17], 0)
    off, usual = off_hue(np.vstack([top, local_mean(picture, skin, 0.005 * torso)[near]]), clear)
    lent = smoothstep(0.5, 2, off[1:] @ unit(off[0]) / np.linalg.norm(usual)) * smoothstep(*VIVID, np.ptp(top))
    tint[near] = off[1:] * (lent * smoothstep(BOUNCE_REACH, BOUNCE_REACH / 2, away[near]))[:, None]
    return tint
