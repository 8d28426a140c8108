"""Refuse a photo that would give a bad picture, and say how to retake it."""

import numpy as np

from sartor.arrays import grow, in_frame, large_pieces, pick
from sartor.drape.bottom_pattern import BottomPattern
from sartor.drape.pattern import Pattern
from sartor.drape.stance import Stance
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.measure.scene import disc
from sartor.perception.person import Person
from sartor.skeleton import SIDES

MOST_LEAN = 50  # degrees from upright
LEAST_SHOWN = 0.55  # torso lengths below the shoulders
LEAST_LEG = 1.15  # the same, for a bottom
TORSO_PER_SHOULDERS = 1.45
SIDE_ON = 0.14  # torso lengths from the middle to a shoulder, within which a person is seen from the side
MOST_MISS, OFF_ARM = 0.3, 0.07  # torso lengths: from a joint to the fitted one, and from skin to the fitted body
LEAST_HAND, HAND_LEVELS = 0.02, (-0.6, 0.5)  # square torso lengths, and where a raised one is looked for
# Ordinary garment photos score 0.6 to 1; trees and animals about 0.3.
LEAST_CONFIDENCE = 0.45


def check_person(name: str, person: Person) -> None:
    skeleton = person.skeleton
    if skeleton.spine[1] < np.cos(np.radians(MOST_LEAN)) * skeleton.torso:
        raise SartorError(f"The person in {name} is not upright; turn the photo, or use one in which they stand.")
    # Hips that are out of the picture are guessed too high, so the shoulders give the scale too.
    waist = LEAST_SHOWN * max(1, TORSO_PER_SHOULDERS * skeleton.shoulder_width / skeleton.torso)
    if not in_frame(person.picture.shape, skeleton.at(0, waist)):
        raise SartorError(f"{name} ends above the waist; use a photo that shows the person down to the hips.")
    face = disc(skeleton["nose"], 0.08 * skeleton.torso)
    back_of_head = in_frame(person.picture.shape, face).all() and pick(person.regions["hair"], face).mean() > 0.9
    if back_of_head or skeleton.locate(skeleton["left_shoulder"])[0] < SIDE_ON:
        raise SartorError(f"{name} shows the person from behind or edge on; use a photo in which they face the camera.")


def check_arms(name: str, wearer: Wearer) -> None:
    """New sleeves follow the fitted arms, and would leave a real one in pieces if it lay elsewhere."""
    skeleton, torso = wearer.person.skeleton, wearer.torso
    joints = [
        f"{side}_{joint}" for side in SIDES if wearer.stances[side] is not Stance.BEHIND for joint in ("elbow", "wrist")
    ]
    misses = [np.linalg.norm(wearer.body.marks[joint][:2] - skeleton[joint]) for joint in joints]
    loose = wearer.person.regions["skin"] & ~grow(wearer.whole.covered, OFF_ARM * torso)
    loose &= (wearer.down > HAND_LEVELS[0]) & (wearer.down < HAND_LEVELS[1])
    if max(misses, default=0) > MOST_MISS * torso or large_pieces(loose, LEAST_HAND * torso**2).any():
        raise SartorError(f"Could not follow an arm in {name}; use a photo with the hands below the shoulders.")


def check_legs(name: str, person: Person) -> None:
    if not in_frame(person.picture.shape, person.skeleton.at(0, LEAST_LEG)):
        raise SartorError(f"{name} ends above the thighs; for trousers or a skirt, use a photo that shows the legs.")


def check_garment(name: str, pattern: Pattern | BottomPattern, named_by_user: bool) -> None:
    if not pattern.is_whole or not (named_by_user or isinstance(pattern, BottomPattern) or _is_sure(pattern)):
        raise SartorError(
            f"Could not make out a {pattern.kind.category} in {name}; photograph it spread out, from the front."
        )


def _is_sure(pattern: Pattern) -> bool:
    """A hood hides the shoulders, but two long sleeves are as good a sign."""
    long_sleeves = sum(sleeve.length > 0.6 for sleeve in pattern.sleeves.values())
    return pattern.garment.confidence >= LEAST_CONFIDENCE or long_sleeves == 2
