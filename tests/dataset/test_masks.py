import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapes import figure

from sartor.arrays import pick
from sartor.dataset.masks import Flags, dynamic_mask
from sartor.dataset.store import Worn
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, SIDES, Pose, Skeleton

MORE_JOINTS = {"eye": (0.05, -0.5), "ear": (0.08, -0.48), "hand": (0.82, 1.12)}
seeds, any_flags = st.integers(0, 2**32), st.builds(Flags, st.booleans(), st.booleans(), st.booleans())


def drawn(**fit):
    scene = figure(torso=150, **fit)
    joints = {
        f"{side}_{name}": scene.skeleton.at(SIDE_SIGN[side] * x, y)
        for side in SIDES
        for name, (x, y) in MORE_JOINTS.items()
    }
    regions = sum(REGION[name] * mask for name, mask in scene.regions.items()).astype(np.uint8)
    return regions, Skeleton(scene.skeleton.joints | joints | {"nose": scene.skeleton.at(0, -0.45)})


def masked(seed=0, flags=None, asked=None, **fit):
    regions, joints = drawn(**fit)
    return dynamic_mask(regions, joints, flags or Flags(), np.random.default_rng(seed), asked), regions, joints


@given(seeds, any_flags, st.floats(-0.5, 0.9), st.floats(0, 1), st.floats(-20, 20))
def test_the_garment_is_hidden_and_the_face_and_hands_stay(seed, flags, hem, sleeve, degrees):
    mask, regions, joints = masked(seed, flags, hem=(hem, hem), sleeve=sleeve, degrees=degrees)
    assert mask[regions == REGION["top"]].all()
    assert not pick(mask, np.array([joints[name] for name in ("nose", "left_hand", "right_hand")])).any()


@given(seeds)
def test_the_mask_is_the_same_for_unlike_garments(seed):
    cropped = masked(seed, hem=(-0.5, -0.4), sleeve=0, depth=0.25, width=0.9, bare=["left"])[0]
    assert (cropped == masked(seed, hem=(-0.22, -0.22), sleeve=0.9, depth=-0.1)[0]).all()


def test_a_seed_gives_one_mask_and_another_seed_another():
    assert (masked(1)[0] == masked(1)[0]).all()
    assert (masked(1)[0] != masked(2)[0]).mean() > 0.005


@pytest.mark.parametrize(("flag", "past_edge"), [("waist", (0.1, 0.9)), ("neck", (0, 0.0)), ("sleeves", (0.65, 0.72))])
def test_a_flag_says_whether_the_mask_runs_past_its_edge(flag, past_edge):
    for on in (True, False):
        mask, _, joints = masked(flags=Flags(**{flag: on}), hem=(-0.2, -0.2), depth=0.15)
        assert pick(mask, joints.at(*past_edge)) == on


@given(any_flags)
def test_the_fit_that_is_asked_for_is_covered_too(flags):
    asked = {"hem_left": 0.9, "hem_right": 0.9, "sleeve": 0.95, "neck_depth": -0.1}
    mask = masked(0, flags, asked, hem=(-0.4, -0.4), sleeve=0.1, depth=0.25)[0]
    assert mask[drawn(hem=(0.9, 0.9), sleeve=0.9, depth=-0.1)[0] == REGION["top"]].all()


def test_a_flip_swaps_left_and_right():
    regions, joints = drawn(hem=(0.2, -0.3), bare=["left"])
    zeros = dict.fromkeys(joints.joints, 0.0)
    worn = Worn(
        regions[..., None], regions, Pose(joints, zeros, zeros), {"hem_left": 0.2, "hem_right": -0.3, "sleeve": 0.5}
    )
    flipped = worn.mirrored()
    assert flipped.measurements == {"hem_left": -0.3, "hem_right": 0.2, "sleeve": 0.5}
    assert pick(flipped.regions, flipped.pose.skeleton["right_shoulder"]) == REGION["skin"]
    assert pick(flipped.regions, flipped.pose.skeleton["left_shoulder"]) == REGION["top"]
