"""An arm whose hand the photo does not show is put behind the back, where it needs none."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from sartor.arrays import in_frame, pick
from sartor.measure.scene import disc
from sartor.perception.person import Person
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton

LOST, DOUBTFUL = 0.22, 0.4  # confidence in a joint
FACING = 0.5  # torso lengths across the shoulders of someone who faces the camera
HAND_RADIUS = 0.05  # torso lengths
# The left arm, in shoulder widths across and torso lengths down, and its depth as the head would give it.
BEHIND_THE_BACK = {"elbow": (0.62, 0.55, 0.5), "wrist": (0.25, 1.0, 0.9), "hand": (0.12, 1.1, 0.9)}


def _hand_shows(person: Person, side: str, *regions: str) -> float:
    """The share of where the hand should be that lies in `regions`."""
    skeleton = person.skeleton
    palm = np.linspace(skeleton[f"{side}_wrist"], skeleton[f"{side}_hand"], 4)[1:]
    return float(pick(person.mask(*regions), disc(palm, HAND_RADIUS * skeleton.torso)).mean())


def _is_hidden(person: Person, side: str, other: str) -> bool:
    skeleton, wrist = person.skeleton, f"{side}_wrist"
    if not in_frame(person.picture.shape, skeleton[f"{side}_hand"]):
        return False
    confidence = max(person.confidence[wrist], person.confidence[f"{side}_hand"])
    ours, theirs = ([skeleton[f"{each}_{joint}"] for joint in ("wrist", "hand")] for each in (side, other))
    borrowed = cdist(ours, theirs).min() < 0.2 * skeleton.torso and confidence < person.confidence[f"{other}_wrist"]
    unseen = _hand_shows(person, side, "skin", "other") < 0.12
    in_a_coat = (
        unseen and skeleton.locate(skeleton[wrist])[1] > 0.72 and _hand_shows(person, side, "top", "dress") > 0.5
    )
    return bool(confidence <= LOST or (confidence < DOUBTFUL and (unseen or borrowed)) or in_a_coat)


def _uncrossed(person: Person) -> Person:
    """With folded arms the head may find one elbow twice. The arm that cannot be right mirrors the other."""
    skeleton, joints = person.skeleton, dict(person.skeleton.joints)
    for side, other in zip(SIDES, SIDES[::-1], strict=True):
        across = SIDE_SIGN[side] * skeleton.locate(skeleton[f"{side}_elbow"])[0]
        less_sure = person.confidence[f"{side}_elbow"] < person.confidence[f"{other}_elbow"]
        if across < 0 and less_sure and skeleton.shoulder_width > FACING * skeleton.torso:
            for joint in BEHIND_THE_BACK:
                joints[f"{side}_{joint}"] = skeleton.at(*skeleton.locate(skeleton[f"{other}_{joint}"]) * [-1, 1])
    return replace(person, skeleton=Skeleton(joints))


def with_hidden_arms_placed(person: Person) -> tuple[Person, set[str]]:
    """The person with likely joints for such arms, and their sides."""
    person = _uncrossed(person)
    skeleton = person.skeleton
    hidden = {side for side, other in zip(SIDES, SIDES[::-1], strict=True) if _is_hidden(person, side, other)}
    joints, depths, confidence = dict(skeleton.joints), dict(person.depths), dict(person.confidence)
    for side in hidden:
        for joint, (across, down, depth) in BEHIND_THE_BACK.items():
            name = f"{side}_{joint}"
            if joint == "elbow" and confidence[name] > 0.7:
                continue
            joints[name] = skeleton.at(SIDE_SIGN[side] * across * skeleton.shoulder_width / skeleton.torso, down)
            depths[name], confidence[name] = depth, 0.5
    return replace(person, skeleton=Skeleton(joints), depths=depths, confidence=confidence), hidden
