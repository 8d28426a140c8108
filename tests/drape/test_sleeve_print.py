import numpy as np
import pytest

from sartor.drape.hanging import hang_sleeve
from sartor.drape.sleeve_print import facing_places
from sartor.drape.tubes import ARMPIT_ROW, UNDERLAP_ROWS, sleeve_tube
from sartor.figures.poses import random_body
from sartor.skeleton import SIDES


def enlargement(cloth, places, rows):
    """Of a print, where the cloth faces the camera."""

    def areas(grid):
        down, across = np.gradient(grid[..., :2], axis=(0, 1))
        return np.abs(down[..., 0] * across[..., 1] - down[..., 1] * across[..., 0])[rows]

    facing = cloth.unfolded[rows, :, 2] < -0.5
    return np.sqrt(areas(cloth.surface / cloth.scale)[facing].sum() / areas(places)[facing].sum())


@pytest.mark.parametrize("side", SIDES)
def test_a_print_is_as_large_on_the_cap_as_on_the_upper_arm(side):
    body = random_body(np.random.default_rng(0), 200, np.array([200.0, 200.0]), False, paired=0)
    cloth = hang_sleeve(body, side, sleeve_tube(body, side, 1.0, None))
    cap, arm = np.s_[UNDERLAP_ROWS + 2 : ARMPIT_ROW - 6], np.s_[ARMPIT_ROW + 8 : ARMPIT_ROW + 14]
    places = facing_places(cloth)
    assert enlargement(cloth, places, cap) == pytest.approx(enlargement(cloth, places, arm), rel=0.15)
