"""Whether an arm passes before the torso or behind it. The fitted depths are too rough to say alone."""

from enum import Enum, auto

import numpy as np

from sartor.arrays import Array, pick, shrink
from sartor.body.posed import Body
from sartor.measure.scene import disc
from sartor.perception.person import Person

FAR_SIDE = 0.13  # torso lengths: on a turned body, how much one shoulder is behind the other
PROBE = 0.04  # torso lengths


class Stance(Enum):
    NEAR = auto()
    FAR = auto()  # hanging on the far side of a turned body
    FAR_ACROSS = auto()  # from the far side, reaching across the front
    BEHIND = auto()  # behind the back

    def order(self, body: Body, side: str, along: Array) -> Array:
        """What to add to the depth of a point on this arm, in pixels, so that arm and cloth never cut each other."""
        elbow = body.arm(side).elbow
        return body.scale * np.interp(along, [0.04, elbow - 0.1, elbow + 0.12], [0, *DEPTHS[self]])


# How far the upper arm and the forearm are moved in depth, in torso lengths.
DEPTHS = {
    Stance.NEAR: (-0.27, -0.45),
    Stance.FAR: (0.14, 0.2),
    Stance.FAR_ACROSS: (0.14, -0.45),
    Stance.BEHIND: (0.14, 0.4),
}


def arm_stance(person: Person, body: Body, side: str, trunk: Array, lower_body: Array) -> Stance:
    skeleton, skin = person.skeleton, person.regions["skin"]

    def probes(first: float, last: float) -> Array:
        return disc(skeleton.along_arm(side, np.linspace(first, last, 5)), PROBE * skeleton.torso).reshape(-1, 2)

    elbow, forearm = probes(0.3, 0.55), probes(0.7, 0.95)
    hand = disc(np.linspace(skeleton[f"{side}_wrist"], skeleton[f"{side}_hand"], 3), PROBE * skeleton.torso).reshape(
        -1, 2
    )
    lower = np.concatenate([forearm, hand])
    over_trunk = pick(shrink(trunk, PROBE * skeleton.torso), lower)
    across = (pick(skin, lower) & over_trunk).mean() > 0.08
    if not across and pick(skin, hand).mean() < 0.6:
        # Below a bare elbow a forearm is bare too, so one that shows no skin is out of sight.
        bare = pick(skin, elbow).mean() > 0.35 and pick(skin, probes(0.85, 1)).mean() < 0.25
        set_back = pick(skin, lower).mean() < 0.08 and person.depths[f"{side}_wrist"] > 0.2
        if bare or set_back or pick(lower_body, forearm).mean() > 0.35:
            return Stance.BEHIND
    shoulders = (body.marks["left_shoulder"] + body.marks["right_shoulder"]) / 2
    if 2 * (body.marks[f"{side}_shoulder"] - shoulders)[2] < FAR_SIDE * body.scale:
        return Stance.NEAR
    return Stance.FAR_ACROSS if across or over_trunk.mean() > 0.6 else Stance.FAR
