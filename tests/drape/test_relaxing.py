import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.drape.relaxing import CLING, Net, buckled, thread_lengths

ROWS, COLUMNS, RADIUS = 70, 96, 0.2


def settled(girth=0.0, length=0.0, free=1.0, seed=0):
    """How far each knot of a cylinder moves outward, with these shares of spare cloth."""
    angles, levels = np.meshgrid(np.linspace(0, 2 * np.pi, COLUMNS, endpoint=False), 0.0125 * np.arange(ROWS))
    normals = np.dstack([np.sin(angles), 0 * angles, np.cos(angles)])
    surface = RADIUS * normals + levels[..., None] * [0, 1, 0]
    spare = free * np.array([girth, length, (girth + length) / 2, (girth + length) / 2])[:, None, None]
    ones, nudge = np.ones((ROWS, COLUMNS)), np.random.default_rng(seed).normal(0, 0.001, (ROWS, COLUMNS))
    net = Net(thread_lengths(surface) * (1 + spare), free * ones, 0.001 * ones, 0.02 * ones, nudge, 0.004)
    return (buckled(surface, normals, net) * normals).sum(-1)[10:-10]


def slopes(height):
    return [np.diff(height, axis=axis).std() for axis in (0, 1)]


def test_cloth_with_none_to_spare_lies_flat():
    assert np.abs(settled()).max() < CLING / 2 < np.abs(settled(girth=0.08)).max() / 2


@pytest.mark.parametrize("seed", range(3))
def test_spare_girth_falls_in_upright_folds_and_spare_length_in_level_ones(seed):
    down, across = slopes(settled(girth=0.08, length=-0.01, seed=seed))
    assert across > 3 * down and across > 0.001
    down, across = slopes(settled(length=0.05, seed=seed))
    assert down > 1.5 * across and down > 0.001


def test_held_cloth_stays_where_it_is():
    assert np.abs(settled(girth=0.1, free=0.0)).max() < 1e-4


def test_folds_stay_outside_the_body_and_near_it_whatever_is_spare():
    height = settled(girth=0.6, length=0.6)
    assert height.min() > -0.03 and height.max() < 0.15


@given(st.floats(0, 0.3), st.floats(0, 0.5), st.floats(0, 1), st.integers(0, 99))
def test_no_stiffness_or_crumpled_surface_blows_the_net_up(bending, tie, squeeze, seed):
    rng, ones = np.random.default_rng(seed), np.ones((20, 16))
    surface = rng.normal(0, 0.02, (20, 16, 3)) * [1, squeeze, squeeze]
    normals = np.broadcast_to([0, 0, -1.0], surface.shape)
    net = Net(thread_lengths(surface) * rng.uniform(0.5, 1.5), ones, tie * ones, 0 * ones, 0.01 * ones, bending)
    assert np.abs(buckled(surface, normals, net)).max() < 0.5
