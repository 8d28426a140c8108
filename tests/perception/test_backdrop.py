import numpy as np
import pytest

from sartor.perception.backdrop import keyed

BACKDROP = 0.965


@pytest.mark.parametrize(
    ("top", "colour", "is_hole"),
    [(102, BACKDROP, True), (102, 1.0, False), (200, BACKDROP, False)],
    ids=["a cut-out", "a white stripe", "a print"],
)
def test_only_the_backdrops_own_colour_by_the_outline_is_a_hole(top, colour, is_hole):
    picture, labels = np.full((500, 400, 3), BACKDROP, np.float32), np.zeros((500, 400), int)
    picture[100:400, 100:300], labels[100:400, 100:300] = 0.05, 1
    picture[top : top + 40, 180:200] = colour
    assert (keyed(picture, np.eye(5, dtype=np.float32)[labels])[top + 30, 190, 0] > 0.5) == is_hole
