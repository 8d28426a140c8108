import numpy as np
import pytest

from sartor.body.lost_joints import with_lost_joints_guessed
from sartor.perception.person import REGION, Person
from sartor.skeleton import SIDE_SIGN, Skeleton
from sartor.view import View

SHAPE, COAT = (300, 200), np.s_[60:240, 30:170]
JOINTS = {"shoulder": (35, 70), "hip": (18, 170), "elbow": (45, 125), "wrist": (48, 175), "hand": (48, 188)}


def guessed(*skin):
    """The joints of someone in a coat whose sleeves hide both hands, but for these patches."""
    labels = np.zeros(SHAPE, int)
    labels[COAT] = REGION["top"]
    for box in skin:
        labels[box] = REGION["skin"]
    joints = {
        f"{side}_{name}": np.array([100.0 + sign * x, y])
        for name, (x, y) in JOINTS.items()
        for side, sign in SIDE_SIGN.items()
    }
    chances, picture = np.eye(len(REGION), dtype=np.float32)[labels], np.zeros((*SHAPE, 3), np.float32)
    depths, confidence = dict.fromkeys(joints, 0.0), dict.fromkeys(joints, 0.9)
    return with_lost_joints_guessed(Person(View.whole(SHAPE), picture, chances, Skeleton(joints), depths, confidence))


def test_an_arm_with_no_hand_goes_behind_the_back():
    person = guessed()
    assert person.depths["left_hand"] > 0.5 and abs(person.skeleton["left_hand"][0] - 100) < 20


def test_fingers_that_peep_out_keep_their_own_arm_in_front():
    person = guessed(np.s_[203:213, 140:148])
    assert person.skeleton["left_hand"] == pytest.approx([143.5, 207.5])
    assert person.depths["left_hand"] == 0 < person.depths["right_hand"]
