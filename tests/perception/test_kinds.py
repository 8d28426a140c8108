import numpy as np
import pytest

from sartor.kinds import KINDS
from sartor.perception.backbone import CHANNELS
from sartor.perception.kinds import kind_of
from sartor.perception.layouts import GARMENT
from sartor.perception.network import Reading


@pytest.mark.parametrize(
    ("sides", "bottom", "category"),
    [("left_sleeve", 0.6, "top"), ("front", 0.6, "bottom"), ("left_sleeve", 0.99, "bottom")],
)
def test_sleeves_outweigh_only_a_doubtful_bottom(sides, bottom, category):
    labels = np.full((40, 40), GARMENT.regions.index("front"))
    labels[:, :8] = GARMENT.regions.index(sides)
    kinds = dict.fromkeys(GARMENT.kinds, 0.0) | {"bottom": bottom, "top": 1 - bottom}
    reading = Reading(np.eye(len(GARMENT.regions))[labels], {}, np.empty(0), kinds, np.zeros(CHANNELS))
    assert KINDS[kind_of(reading)].category == category
