from dataclasses import replace

import numpy as np
import pytest

from sartor.arrays import as_bytes, mix
from sartor.figures.cuts import random_cut
from sartor.figures.fabric import fabric
from sartor.figures.product_shots import product_shot
from sartor.images import Photo
from sartor.perception.garment import read_closely
from sartor.perception.kinds import collar_of, kind_of

UNSEEN = 900_000  # the first seed, far past those that were trained on


def read(tailor, collar, dress=False):
    rngs = map(np.random.default_rng, range(UNSEEN, UNSEEN + 500))
    cuts = ((rng, random_cut(rng, True, dress)) for rng in rngs)
    rng, cut = next((rng, cut) for rng, cut in cuts if cut.collar == collar and cut.sleeves)
    shot = product_shot(rng, cut, True, fabric(rng, (96, 96), 300))
    pixels = as_bytes(mix(np.full(3, 0.85, np.float32), shot.colour, shot.cover))
    return read_closely(tailor._network, Photo("top.png", pixels))[0]


@pytest.mark.parametrize(("drawn", "collar"), [("crew", "none"), ("shirt", "collar"), ("hood", "hood")])
def test_a_top_and_its_collar_are_told(tailor, drawn, collar):
    reading = read(tailor, drawn)
    assert (kind_of(reading), collar_of(reading)) == ("top", collar)


def test_a_dress_with_sleeves_is_a_dress_unless_it_is_named_otherwise(tailor):
    reading = read(tailor, "crew", dress=True)
    assert kind_of(reading) == "dress"
    assert kind_of(replace(reading, kinds=dict.fromkeys(reading.kinds, 0.2))) == "dress"
    assert kind_of(reading, "top") in ("top", "coat")
