import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapes import skeleton

from sartor.arrays import distance_to, folded, grow, shrink, spread
from sartor.view import View

coordinate = st.floats(-2, 2)


@given(coordinate, coordinate, st.floats(-180, 180))
def test_torso_coordinates_go_there_and_back(across, down, degrees):
    joints = skeleton(degrees=degrees)
    assert joints.locate(joints.at(across, down)) == pytest.approx([across, down], abs=1e-9)


def test_across_runs_to_the_wearers_left():
    assert skeleton().locate(skeleton()["left_hip"]) == pytest.approx([0.18, 1])


@given(st.lists(st.integers(-500, 1500), min_size=4, max_size=4), st.floats(0.05, 3), st.sampled_from([1, 14]))
def test_a_view_stays_in_the_photo_and_maps_back(corners, scale, step):
    points = np.reshape(corners, (2, 2))
    view = View.around(points, (600, 800), scale, step)
    assert view.of(np.zeros((600, 800), np.uint8)).shape == view.shape
    assert view.shape[0] % step == view.shape[1] % step == 0
    assert view.to_photo(view.from_photo(points)) == pytest.approx(points, abs=1e-6)


def test_folding_reflects():
    assert folded(np.array([-1, 0, 2, 3, 4, 7]), 0, 3) == pytest.approx([1, 0, 2, 3, 2, 1])


def test_spreading_keeps_what_is_known_and_adds_no_new_colour():
    picture, known = np.zeros((50, 70, 3), np.float32), np.zeros((50, 70), bool)
    picture[:, :10], picture[:, 60:] = 0.2, 0.8
    known[:, :10] = known[:, 60:] = True
    filled = spread(picture, known)
    assert filled[known] == pytest.approx(picture[known], abs=1e-5)
    assert 0.199 < filled.min() < filled[25, 35, 0] < filled.max() < 0.801


@given(st.integers(0, 1000), st.floats(0.5, 20))
def test_growing_and_shrinking_agree_with_distances_wherever_the_mask_lies(seed, pixels):
    rng, mask = np.random.default_rng(seed), np.zeros((60, 50), bool)
    top, left = rng.integers(-20, 55, 2)
    mask[max(top, 0) : max(top + 40, 0), max(left, 0) : max(left + 30, 0)] = True
    for made, away in ((grow(mask, pixels), distance_to(mask)), (~shrink(mask, pixels), distance_to(~mask))):
        clear = np.abs(away - pixels) > 0.5
        assert (made == (away <= pixels))[clear].all()
