import numpy as np
import pytest

from sartor.arrays import pixel_grid
from sartor.mirroring import continued


@pytest.mark.parametrize("grain", [5, 13, 40])
def test_fine_stripes_run_on_at_any_size_and_what_is_known_stays(grain):
    x, y = np.moveaxis(pixel_grid((203, 301)), -1, 0)
    stripes = np.dstack([0.3 + 0.4 * (y % 6 < 3)] * 3).astype(np.float32)
    known = x < 200
    result = continued(stripes * known[..., None], known, grain)
    assert (result[known] == stripes[known]).all()
    assert np.abs(result - stripes)[20:-20, 205:].mean() < 0.03


def test_a_strip_too_thin_to_reduce_is_still_run_on():
    picture, known = np.zeros((90, 90, 3), np.float32), np.zeros((90, 90), bool)
    picture[:, 40], known[:, 40] = 0.6, True
    assert continued(picture, known, 30) == pytest.approx(0.6, abs=0.02)
