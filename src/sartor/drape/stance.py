"""Whether an arm passes before the torso or behind it. The fitted depths are too rough to say alone."""

from enum import Enum, auto

import numpy as np

from sartor.arrays import Array, pick, shrink
from sartor.body.lost_joints import PROBE, arm_probes, folded_under, has_bare_elbows, is_covered
from sartor.body.posed import Body
from sartor.measure.scene import disc
from sartor.perception.person import Person
from sartor.skeleton import other_side

FAR_SIDE = 0.09  # torso lengths: on a turned body, how much one shoulder is behind the other
WELL_BEHIND = 0.2  # the same, for an upper arm that the chest hides even as it reaches across
SIDE_ON = 0.22  # the same, on a body that is turned by about 20°
BEHIND_HIP, GRASP = 0.13, 0.13  # torso lengths
MOSTLY_HIDDEN = 0.55  # of a far arm, by the trunk


class Stance(Enum):
    NEAR = auto()
    FAR = auto()  # hanging on the far side of a turned body
    FAR_ACROSS = auto()  # from the far side, reaching across the front
    FOLDED_OVER = auto()
    FOLDED_UNDER = auto()  # across the front, behind the other arm
    BEHIND = auto()  # behind the back
    POCKETED = auto()  # on the near side of a turned body, which cannot hide it, with its hand out of sight

    def order(self, body: Body, side: str, along: Array) -> Array:
        """What to add to the depth of a point on this arm, in pixels, so that arm and cloth never cut each other."""
        elbow = body.arm(side).elbow
        return body.scale * np.interp(along, [0.04, elbow - 0.1, elbow + 0.12], [0, *DEPTHS[self]])


# How far the upper arm and the forearm are moved in depth, in torso lengths.
DEPTHS = {
    Stance.NEAR: (-0.27, -0.45),
    Stance.FAR: (0.14, 0.2),
    Stance.FAR_ACROSS: (0.14, -0.45),
    Stance.FOLDED_OVER: (-0.4, -0.85),
    Stance.FOLDED_UNDER: (-0.4, -0.55),
    Stance.BEHIND: (0.14, 0.4),
    Stance.POCKETED: (-0.5, -1.0),
}


def arm_stance(person: Person, body: Body, side: str, trunk: Array, lower_body: Array) -> Stance:
    if under := folded_under(person):
        return Stance.FOLDED_UNDER if side == under else Stance.FOLDED_OVER
    if is_covered(person, side):
        return Stance.NEAR
    skeleton, skin = person.skeleton, person.regions["skin"]
    forearm = arm_probes(person, side, 0.7, 0.95)
    hand = disc(np.linspace(skeleton[f"{side}_wrist"], skeleton[f"{side}_hand"], 3), PROBE * skeleton.torso)
    lower = np.concatenate([forearm, hand.reshape(-1, 2)])
    over_trunk = pick(shrink(trunk, PROBE * skeleton.torso), lower)
    at_side = _behind_other(body, side) < -SIDE_ON and pick(trunk, arm_probes(person, side, 0.2, 0.55)).mean() > 0.5
    hidden = Stance.POCKETED if at_side else Stance.BEHIND
    # In short sleeves, a forearm that shows cloth is out of sight.
    if has_bare_elbows(person) and pick(person.mask("top", "dress", "bottom"), forearm).mean() > 0.55:
        return hidden
    across = (pick(skin, lower) & over_trunk).mean() > 0.08
    if not across and pick(skin, hand).mean() < 0.6:
        set_back = pick(skin, hand).mean() < 0.08 and (person.depths[f"{side}_wrist"] > 0.2 or has_bare_elbows(person))
        if set_back or pick(lower_body, forearm).mean() > 0.35:
            return hidden
    if not _on_far_side(body, side):
        return Stance.NEAR
    # A hand that comes out from under the hem is not behind the hip, or it would not show.
    from_under = pick(skin, hand).mean() > 0.15 and pick(person.regions["top"], forearm).mean() > 0.85
    # What a hand holds would float if the hand were hidden.
    holds = pick(person.regions["other"], disc(skeleton[f"{side}_hand"], GRASP * skeleton.torso)).mean() > 0.05
    holds &= pick(skin, hand).mean() > 0.3
    if across or holds or over_trunk.mean() > 0.6 or (from_under and over_trunk.mean() > 0.25):
        return Stance.FAR_ACROSS if _behind_other(body, side) > WELL_BEHIND else Stance.NEAR
    return Stance.BEHIND if pick(trunk, arm_probes(person, side, 0.4, 0.8)).mean() > MOSTLY_HIDDEN else Stance.FAR


def _behind_other(body: Body, side: str) -> float:
    return float((body.marks[f"{side}_shoulder"] - body.marks[f"{other_side(side)}_shoulder"])[2]) / body.scale


def _on_far_side(body: Body, side: str) -> bool:
    return _behind_other(body, side) > FAR_SIDE


def stance_by_depth(body: Body, side: str) -> Stance:
    """A guess for when the picture may not be looked at."""
    if (body.marks[f"{side}_wrist"] - body.marks["pelvis"])[2] > BEHIND_HIP * body.scale:
        return Stance.BEHIND
    return Stance.FAR_ACROSS if _on_far_side(body, side) else Stance.NEAR
