import numpy as np
import pytest

from sartor.arrays import blur
from sartor.perception.edges import sharpened


@pytest.mark.parametrize("off", [-4, 4])
def test_a_border_that_is_a_little_off_moves_to_the_colour_edge(off):
    picture = np.full((60, 80, 3), 0.8, np.float32)
    picture[:, 40:] = 0.2, 0.3, 0.6
    right = blur(np.tile(np.arange(80) >= 40 + off, (60, 1)), 4)
    chances = sharpened(picture, np.dstack([1 - right, right]), 8)
    assert (chances.argmax(-1) == (np.arange(80) >= 40)).all()
