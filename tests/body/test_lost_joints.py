import numpy as np
import pytest

from sartor.body.lost_joints import is_covered, with_lost_joints_guessed
from sartor.perception.person import REGION, Person
from sartor.skeleton import SIDE_SIGN, Skeleton
from sartor.view import View

SHAPE, COAT = (300, 200), np.s_[60:240, 30:170]
JOINTS = {"shoulder": (35, 70), "hip": (18, 170), "elbow": (45, 125), "wrist": (48, 175), "hand": (48, 188)}


def guessed(*skin, sure=0.9):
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
    depths, confidence = dict.fromkeys(joints, 0.0), dict.fromkeys(joints, 0.9) | {"left_wrist": sure}
    return with_lost_joints_guessed(Person(View.whole(SHAPE), picture, chances, Skeleton(joints), depths, confidence))


def test_an_arm_that_is_seen_to_hang_stays_there_without_its_hand():
    person = guessed()
    assert is_covered(person, "left") and person.skeleton["left_hand"] == pytest.approx([148, 188])


def test_a_doubtful_arm_with_no_hand_goes_behind_the_back():
    person = guessed(sure=0.5)
    assert person.depths["left_hand"] > 0.5 and abs(person.skeleton["left_hand"][0] - 100) < 20


def test_fingers_that_peep_out_keep_their_own_arm_in_front():
    person = guessed(np.s_[203:213, 140:148])
    assert person.skeleton["left_hand"] == pytest.approx([143.5, 207.5])
    assert person.depths["left_hand"] == 0 and not is_covered(person, "left") and is_covered(person, "right")


def test_skin_on_one_forearm_is_not_the_other_arms_hand():
    person = guessed(np.s_[135:150, 48:62], np.s_[180:200, 44:60], sure=0.2)
    assert person.skeleton["left_hand"][0] > 100
