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


def _road(size):
    """Smooth, and lighter to the right, with the hole that a long skirt leaves."""
    x, y = np.moveaxis(pixel_grid((size, size)) / size, -1, 0)
    grey = 0.3 + 0.1 * x + np.random.default_rng(0).normal(0, 0.004, x.shape)
    return grey, x, y, (np.abs(x - 0.5) < 0.17) & (np.abs(y - 0.5) < 0.4)


def _scenery_error(grey, hole):
    picture = np.dstack([grey.astype(np.float32)] * 3)
    filled = patched(picture * ~hole[..., None], ~hole, hole, len(grey) / 2.5, ACROSS, scenery=True)
    return np.abs(filled - picture)[hole]


def test_a_mark_beside_a_hole_in_a_smooth_road_is_not_mirrored_into_it():
    grey, x, y, hole = _road(300)
    grey[(np.abs(x - 0.27) < 0.04) & (np.abs(y - 0.5) < 0.02)] = 0.95
    assert _scenery_error(grey, hole).max() < 0.08


def test_a_line_on_a_smooth_road_runs_on_through_a_hole():
    grey, _, y, hole = _road(300)
    grey[np.abs(y - 0.5) < 0.02] = 0.95
    assert np.quantile(_scenery_error(grey, hole), 0.99) < 0.08
