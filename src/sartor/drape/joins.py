"""The outline of a painted arm. The old sleeve's edge left its shadow and scraps, so it joins the real one past it."""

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
    matte,
    mix,
    pick,
    pixel_grid,
    shrink,
    smoothstep,
    unit,
)
from sartor.body.lost_joints import has_bare_elbows, is_covered, leaves_the_picture
from sartor.drape.changing import Changing
from sartor.drape.hands import Hand, painted_hand
from sartor.drape.limbs import Limb
from sartor.drape.pockets import is_in_jacket, pocket_mouths
from sartor.drape.scraps import cloth_on_arm
from sartor.drape.stance import Stance
from sartor.skeleton import other_side

# In torso lengths: how far past the old edge the real skin starts to show, and where it shows alone.
ON_ARM, ON_HAND = (0.04, 0.14), (0.008, 0.055)
SLANT = 0.1  # of an old cuff. Past it, cloth on the fitted arm is the torso's
EDGE = 0.025
NOTCH, PAST_HIP = 0.09, 0.06
ROUNDING = 0.025  # of the step between a fitted arm's outline and the real one's
SMOOTHING, STRAY = 0.02, 0.04  # of a real arm's outline, and how far it may be from the fitted one
BY_CUFF = (0.06, 0.008)  # how far real skin may be from the fitted arm, where a join ends and where it starts
TAPER = 0.14  # of a wrist
FINGER = 0.026  # anything thinner on the fitted hand is left out
FULLER = ((-0.7, -0.45, -0.1, 0.02, 0.06), (0, 0.005, 0.007, 0.009, 0))  # past the wrist: a real arm, than the body's
ARM_STARTS = 0.15  # along the arm
MOST_OF_HAND = (0.08, 0.22)  # past the wrist, that is painted toward a hidden hand and toward one that shows


@dataclass(frozen=True)
class ArmJoin:
    painted: Array  # matte of the part that the old sleeve covered, and of the join
    over: Array  # how much of that is laid over real skin
    outline: Array  # of the whole arm, real and painted
    scraps: Array  # what was taken for skin but lies outside the arm
    smooth: Array  # a matte that trims the arm's outline where it lay on the old top, whose shadow passes for skin
    hand: Hand | None  # one that is painted


def arm_join(wearer: Changing, side: str) -> ArmJoin:
    torso, wrist, cloth = wearer.torso, wearer.body.arm(side).wrist, cloth_on_arm(wearer, side)
    limb = replace(wearer.limbs[side], skin=wearer.limbs[side].skin & ~cloth)
    away, over = distance_to(limb.fitted) / torso, _past_sleeve(wearer, side, wrist)
    near = grow((over > 0.3) & limb.skin, 2 * ROUNDING * torso) & (limb.along > ARM_STARTS)
    # The inside of an old cuff passes for skin, so there the arm keeps to the fitted one.
    astray = (away > np.interp(over, [0, 1], BY_CUFF)) & (over > 0) & (limb.along < wrist - TAPER)
    outline, end = _outline(wearer, side, limb, away, limb.skin & ~astray, near), _painted_end(wearer, side)

    zone = grow(wearer.old, 0.02 * torso) | ((near | limb.skin) & (over > 0))
    painted = (outline * smoothstep(end + 0.02, end, limb.along) * blur(zone, 1) * wearer.paintable).astype(np.float32)
    scraps = cloth | (limb.skin & ((over > 0.5) | astray) & near & ~grow(outline > 0.5, 1))
    over = over * grow(limb.skin, 2) * np.where(near & (limb.along < end), 1, painted > 0.99)
    hand = painted_hand(wearer, side, outline > 0.5) if _lacks_hand(wearer, side) else None
    if hand:
        # The little that showed of the real one would not meet its fingers.
        scraps |= limb.skin & (hand.share > 0.5) & (hand.outline < 0.5)
        over = np.maximum(over, smoothstep(0, 0.5, hand.share) * grow(limb.skin, 2)).astype(np.float32)
        painted = mix(np.maximum(painted, outline * grow(over > 0, 1)), hand.outline, hand.share)
    whole = np.maximum(painted, limb.skin & ~scraps)
    return ArmJoin(painted, over, whole, scraps, _smooth_outline(wearer, limb, whole, wrist), hand)


def _outline(wearer: Changing, side: str, limb: Limb, away: Array, real: Array, near: Array) -> Array:
    """A matte of the fitted arm and the `real` one, without a step `near` their join.

    It is rounded with the part that the trunk hides, or a far arm would end in lumps where it passes behind.
    """
    torso, wrist = wearer.torso, wearer.body.arm(side).wrist
    fitted, behind = _fitted(wearer, side, limb, away)
    arm = real | (fitted & grow(wearer.old_top, ON_ARM[0] * torso))
    # The old top bulged over a real arm, and would leave a notch in it.
    arm |= bridged(limb.skin, NOTCH * torso) & wearer.old_top & (limb.along < wrist - 0.05)
    rounded = (blur(arm | behind, ROUNDING * torso) > 0.47) | (arm & shrink(fitted, 0.01 * torso))
    outline = np.where(near & (limb.along < wrist + 0.04), rounded, arm | fitted) | behind
    smooth = mix(
        matte(outline, SMOOTHING * torso), matte(outline, 2.5), smoothstep(wrist - 0.05, wrist + 0.05, limb.along)
    )
    hidden = wearer.trunk.covered & (limb.depth > wearer.trunk.depth + 1) & grow(behind, ROUNDING * torso)
    return smooth * (1 - matte(shrink(hidden, 1) & ~real, 2.5))


def _fitted(wearer: Changing, side: str, limb: Limb, away: Array) -> tuple[Array, Array]:
    """The part of the fitted arm that is to be painted, and the part behind the trunk. `away` is from all of it."""
    torso, wrist, stance = wearer.torso, wearer.body.arm(side).wrist, wearer.stances[side]
    full, in_view = away <= np.interp(limb.along - wrist, *FULLER), limb.depth <= wearer.trunk.depth + 1
    fitted = full & in_view
    if stance is not Stance.NEAR and not (limb.skin & (limb.along < wrist - SLANT)).any():
        # A sleeve that showed past the hip had an arm in it, whatever the fitted hip hides.
        past_hip = (wearer.down > wearer.waist) & grow(wearer.person.regions["background"], PAST_HIP * torso)
        fitted |= past_hip & wearer.old_top & (away <= ROUNDING)
    palm = grow(shrink(fitted, FINGER * torso), FINGER * torso) & (stance is not Stance.FOLDED_OVER)
    fitted &= (limb.along < wrist) | palm
    if not wearer.arms_are_folded or has_bare_elbows(wearer.person):  # a bare wrist needs none
        behind_top = wearer.old_top & (stance in (Stance.BEHIND, Stance.FAR))
        fitted &= (limb.along < max(wrist - SLANT, limb.cuff + 3 * SLANT)) | behind_top
    # Beside a bare arm, only what the old top hid of it is painted.
    bare = (limb.along > limb.cuff + SLANT) & grow(limb.skin, STRAY * torso)
    fitted &= ~bare | connected_to(fitted & (wearer.old_top | limb.skin), limb.skin)
    return fitted | _tapered_to_hand(wearer, side, fitted), full & ~in_view & ~fitted & (wearer.down < wearer.waist)


def _painted_end(wearer: Changing, side: str) -> float:
    """Along the arm: painting stops where the real hand starts."""
    wrist, real = wearer.body.arm(side).wrist, pick(wearer.limbs[side].along, wearer.real_hands[side])
    if wearer.stances[side] is Stance.FOLDED_UNDER and not _ends_in_view(wearer, side):
        return wrist
    if leaves_the_picture(wearer.person, side):
        return wrist + MOST_OF_HAND[1]
    return wrist + float(np.clip(np.quantile(real, 0.1) + 0.06 - wrist if real.size > 50 else 0, *MOST_OF_HAND))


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
