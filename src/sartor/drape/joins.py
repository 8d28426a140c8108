"""Where painted skin meets the real. The old top's edge left its shadow and scraps there, so the join lies past it."""

from dataclasses import dataclass, replace

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    bridged,
    connected_to,
    convex,
    distance_to,
    extended,
    grow,
    in_frame,
    local_mean,
    matte,
    mix,
    pick,
    pixel_grid,
    shrink,
    smoothstep,
    strongest,
    unit,
)
from sartor.body.lost_joints import has_bare_elbows, is_covered, leaves_the_picture
from sartor.drape.changing import Changing
from sartor.drape.hands import Hand, painted_hand
from sartor.drape.limbs import Limb
from sartor.drape.pockets import is_in_jacket, pocket_mouths
from sartor.drape.scraps import cloth_on_arm
from sartor.drape.stance import Stance
from sartor.drape.toning import Toning, toned
from sartor.perception.dye import off_hue
from sartor.skeleton import other_side
from sartor.view import View

# In torso lengths: how far past the old edge the real skin starts to show, and where it shows alone.
ON_ARM, ON_HAND, ON_NECK = (0.04, 0.14), (0.008, 0.055), (0.006, 0.04)
BOUNCE_REACH = 0.16
SLANT = 0.1  # of an old cuff. Past it, cloth on the fitted arm is the torso's
LEAST_ARM = 0.01  # square
EDGE = 0.025
CUFF_SHADOW = 0.13
NOTCH, PAST_HIP = 0.09, 0.06
ROUNDING = 0.025  # of the step between a fitted arm's outline and the real one's
SMOOTHING, STRAY = 0.02, 0.04  # of a real arm's outline, and how far it may be from the fitted one
BY_CUFF = (0.06, 0.008)  # how far real skin may be from the fitted arm, where a join ends and where it starts
TAPER = 0.14  # of a wrist
FINGER = 0.026  # anything thinner on the fitted hand is left out
FULLER = ((-0.7, -0.45, -0.1, 0.02, 0.06), (0, 0.005, 0.007, 0.009, 0))  # past the wrist: a real arm, than the body's
ARM_STARTS = 0.15  # along the arm
MOST_OF_HAND = (0.08, 0.22)  # past the wrist, that is painted toward a hidden hand and toward one that shows
ARM_TONING = Toning((0.02, 0.02), 0.34, (-0.8, 0.04), 0.05)
HAND_TONING = Toning((0.025, 0.04), 0.3, (-0.16, 0.05), 0.09)
NECK_TONING = Toning((0.008, 0.025), 0.12, (-0.15, 0.12), 0.08)
VIVID = (0.2, 0.35)  # between a top's strongest channel and its weakest
ODD_HUE, ODD_DARK = 0.3, -0.55  # log ratios to the painted skin: between two channels, and of the brightest


@dataclass(frozen=True)
class ArmJoin:
    painted: Array  # matte of the part that the old sleeve covered, and of the join
    over: Array  # how much of that is laid over real skin
    outline: Array  # of the whole arm, real and painted
    scraps: Array  # what was taken for skin but lies outside the arm
    smooth: Array  # a matte that trims the arm's outline where it lay on the old top, whose shadow passes for skin
    hand: Hand | None  # one that is painted


def arm_join(wearer: Changing, side: str) -> ArmJoin:
    limb, torso, wrist = wearer.limbs[side], wearer.torso, wearer.body.arm(side).wrist
    cloth = cloth_on_arm(wearer, side)
    limb = replace(limb, skin=limb.skin & ~cloth)
    # A sleeve that showed past the hip had an arm in it, whatever the fitted hip hides.
    past_hip = (wearer.down > wearer.waist) & grow(wearer.person.regions["background"], PAST_HIP * torso)
    past_hip &= wearer.stances[side] is not Stance.NEAR and not (limb.skin & (limb.along < wrist - SLANT)).any()
    away = distance_to(limb.fitted) / torso
    fitted = (away <= np.interp(limb.along - wrist, *FULLER)) & (limb.depth <= wearer.trunk.depth + 1)
    fitted |= past_hip & wearer.old_top & (away <= ROUNDING)
    palm = grow(shrink(fitted, FINGER * torso), FINGER * torso) & (wearer.stances[side] is not Stance.FOLDED_OVER)
    fitted &= (limb.along < wrist) | palm
    if not wearer.arms_are_folded or has_bare_elbows(wearer.person):  # a bare wrist needs none
        behind_top = wearer.old_top & (wearer.stances[side] in (Stance.BEHIND, Stance.FAR))
        fitted &= (limb.along < max(wrist - SLANT, limb.cuff + 3 * SLANT)) | behind_top
    # Beside a bare arm, only what the old top hid of it is painted.
    bare = (limb.along > limb.cuff + SLANT) & grow(limb.skin, STRAY * torso)
    fitted &= ~bare | connected_to(fitted & (wearer.old_top | limb.skin), limb.skin)
    fitted |= _tapered_to_hand(wearer, side, fitted)
    over = _past_sleeve(wearer, side, wrist)
    near = grow((over > 0.3) & limb.skin, 2 * ROUNDING * torso) & (limb.along > ARM_STARTS)
    # The inside of an old cuff passes for skin, so there the arm keeps to the fitted one.
    astray = (away > np.interp(over, [0, 1], BY_CUFF)) & (over > 0) & (limb.along < wrist - TAPER)
    arm = (limb.skin & ~astray) | (fitted & grow(wearer.old_top, ON_ARM[0] * torso))
    # The old top bulged over a real arm, and would leave a notch in it.
    arm |= bridged(limb.skin, NOTCH * torso) & wearer.old_top & (limb.along < wrist - 0.05)
    rounded = (blur(arm, ROUNDING * torso) > 0.47) | (arm & shrink(fitted, 0.01 * torso))
    outline = np.where(near & (limb.along < wrist + 0.04), rounded, arm | fitted)
    outline = mix(
        matte(outline, SMOOTHING * torso), matte(outline, 2.5), smoothstep(wrist - 0.05, wrist + 0.05, limb.along)
    )
    # Painting stops where the real hand starts.
    real = pick(limb.along, wearer.real_hands[side])
    end = wrist + np.clip(np.quantile(real, 0.1) + 0.06 - wrist if real.size > 50 else 0, *MOST_OF_HAND)
    if leaves_the_picture(wearer.person, side):
        end = wrist + MOST_OF_HAND[1]
    if wearer.stances[side] is Stance.FOLDED_UNDER and not _ends_in_view(wearer, side):
        end = wrist
    zone = grow(wearer.old, 0.02 * torso) | ((near | limb.skin) & (over > 0))
    painted = (outline * smoothstep(end + 0.02, end, limb.along) * blur(zone, 1) * wearer.paintable).astype(np.float32)
    scraps = limb.skin & ((over > 0.5) | astray) & near & ~grow(outline > 0.5, 1)
    scraps |= cloth
    over = over * grow(limb.skin, 2) * np.where(near & (limb.along < end), 1, painted > 0.99)
    hand = painted_hand(wearer, side, outline > 0.5) if _lacks_hand(wearer, side) else None
    if hand:
        # The little that showed of the real one would not meet its fingers.
        scraps |= limb.skin & (hand.share > 0.5) & (hand.outline < 0.5)
        over = np.maximum(over, smoothstep(0, 0.5, hand.share) * grow(limb.skin, 2)).astype(np.float32)
        painted = mix(np.maximum(painted, outline * grow(over > 0, 1)), hand.outline, hand.share)
    whole = np.maximum(painted, limb.skin & ~scraps)
    return ArmJoin(painted, over, whole, scraps, _smooth_outline(wearer, limb, whole, wrist), hand)


def _tapered_to_hand(wearer: Changing, side: str, arm: Array) -> Array:
    """A hand that comes out of a long cuff is wider than the fitted wrist, and lies to one side of it."""
    limb, hand, resting, marks = wearer.limbs[side], wearer.real_hands[side], wearer.body.arm(side), wearer.body.marks
    is_over = wearer.stances[side] is Stance.FOLDED_OVER  # then it may be further on, too
    if not len(hand) or not (is_over if wearer.arms_are_folded else limb.cuff > resting.wrist - TAPER):
        return arm
    way = unit((marks[f"{side}_wrist"] - marks[f"{side}_elbow"])[:2]) / wearer.torso
    reach, forearm = pixel_grid(arm.shape) @ way, arm & (limb.along > resting.elbow)
    start = np.quantile(hand @ way, 0.05)
    last = min(start - TAPER, reach[forearm].max(initial=-np.inf) - EDGE)
    near = grow(forearm, (2 * TAPER if is_over else STRAY) * wearer.torso)
    ends = (limb.skin & near & (np.abs(reach - start) < EDGE)) | (forearm & (np.abs(reach - last) < EDGE / 2))
    return shrink(convex(ends), 1) & grow(wearer.old_top, 3)


def _ends_in_view(wearer: Changing, side: str) -> bool:
    """Whether a folded arm's hand comes out below the other arm, and so needs its wrist."""
    skeleton = wearer.person.skeleton
    return bool(skeleton[f"{side}_hand"][1] > skeleton[f"{other_side(side)}_elbow"][1])


def _lacks_hand(wearer: Changing, side: str) -> bool:
    in_pocket = wearer.change.hides_pockets and side in pocket_mouths(wearer)
    unseen = is_covered(wearer.person, side) or is_in_jacket(wearer, side) or wearer.stances[side] is Stance.POCKETED
    if leaves_the_picture(wearer.person, side) and not has_bare_elbows(wearer.person):  # a cuff, at the picture's edge
        wrist = wearer.person.skeleton[f"{side}_wrist"] + SLANT * wearer.person.skeleton.spine
        unseen |= bool(in_frame(wearer.shape, wrist)) and not len(wearer.real_hands[side])
    return in_pocket or (wearer.change.top and unseen)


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
    sleeve &= limb.along < limb.cuff + SLANT
    if limb.cuff < SLANT or not sleeve.any():
        return np.zeros(wearer.shape, np.float32)
    past = np.maximum(np.abs(limb.along - extended(limb.along, sleeve)), distance_to(sleeve) / wearer.torso - 0.07)
    start, end = (
        np.interp(limb.along, [wrist - 0.05, wrist + 0.03], pair) for pair in zip(ON_ARM, ON_HAND, strict=True)
    )
    return blur(smoothstep(end, start, past), 0.005 * wearer.torso)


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
