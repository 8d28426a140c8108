import numpy as np
import pytest

from sartor.drape.strays import with_strays_joined
from sartor.perception.person import REGION, Person
from sartor.skeleton import SIDE_SIGN, Skeleton
from sartor.view import View

SHAPE, BODY, COAT = (300, 200), np.s_[20:290, 75:125], np.s_[60:220, 50:150]
JOINTS = {"shoulder": (25, 70), "hip": (15, 170), "elbow": (35, 120), "wrist": (40, 170), "hand": (40, 180)}


def settled(*patches):
    """A person in a coat, with these regions laid over it."""
    labels, body = np.zeros(SHAPE, int), np.zeros(SHAPE, bool)
    labels[COAT], body[BODY] = REGION["top"], True
    for region, box in patches:
        labels[box] = REGION[region]
    joints = {
        f"{side}_{name}": np.array([100.0 + sign * x, y])
        for name, (x, y) in JOINTS.items()
        for side, sign in SIDE_SIGN.items()
    }
    chances = np.eye(len(REGION), dtype=np.float32)[labels]
    person = Person(
        View.whole(SHAPE), np.zeros((*SHAPE, 3), np.float32), chances, Skeleton(joints), {}, dict.fromkeys(joints, 1.0)
    )
    return with_strays_joined(person, body)


@pytest.mark.parametrize(
    ("region", "box", "becomes"),
    [
        ("hair", np.s_[110:125, 90:105], "top"),
        ("hair", np.s_[20:125, 90:105], "hair"),
        ("other", np.s_[110:120, 90:100], "top"),
        ("other", np.s_[175:190, 135:150], "other"),
        ("other", np.s_[100:140, 110:160], "other"),
        ("other", np.s_[100:130, 55:80], "top"),
        ("bottom", np.s_[220:235, 50:62], "top"),
    ],
    ids=[
        "a dark lapel",
        "a long lock",
        "a brooch",
        "a phone in the hand",
        "a bag",
        "a dark gap in the coat",
        "a coat's lining",
    ],
)
def test_only_what_nothing_holds_comes_off_with_the_coat(region, box, becomes):
    assert settled((region, box)).regions[becomes][box].all()


def test_a_cuff_of_the_trousers_colour_is_the_tops_if_a_hand_comes_out_of_it():
    trousers, cuff, hand = (
        ("bottom", np.s_[150:290, 70:150]),
        np.s_[155:168, 136:144],
        ("skin", np.s_[170:190, 132:148]),
    )
    assert settled(trousers, hand).regions["top"][cuff].all()
    assert settled(trousers).regions["bottom"][cuff].all()
