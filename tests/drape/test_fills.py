import numpy as np
import pytest

from sartor.arrays import pixel_grid
from sartor.drape.patches import ACROSS, DOWN, patched


@pytest.mark.parametrize("torso", [120, 380])
@pytest.mark.parametrize(("axis", "along"), [(0, DOWN), (1, ACROSS)])
def test_stripes_run_on_through_a_hole(torso, axis, along):
    grid = pixel_grid((torso, torso)) / torso
    stripes = np.dstack([(0.5 + 0.3 * np.sin(grid[..., axis] * 50)).astype(np.float32)] * 3)
    hole = (np.abs(grid[..., axis] - 0.5) < 0.3) & (np.abs(grid[..., 1 - axis] - 0.5) < 0.09)
    filled = patched(np.where(hole[..., None], np.float32([1, 0, 0]), stripes), ~hole, hole, torso, along)
    assert np.abs(filled - stripes)[~hole].max() < 1e-5
    assert np.abs(filled - stripes)[hole].mean() < 0.06


def test_the_same_hole_is_filled_the_same_way_each_time():
    picture, hole = np.random.default_rng(0).random((80, 80, 3), np.float32), np.zeros((80, 80), bool)
    hole[30:50, :50] = True
    assert (patched(picture, ~hole, hole, 100, DOWN) == patched(picture, ~hole, hole, 100, DOWN)).all()
