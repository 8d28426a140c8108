import numpy as np
import pytest

from sartor.arrays import blur, grow, mix
from sartor.figures.noise import smooth_noise
from sartor.perception.dye import off_hue
from sartor.perception.hair import matted_hair
from tools.hair.locks import drawn_hair


@pytest.mark.parametrize(("seed", "dye"), [(901, (0.85, 0.7, 0.5)), (902, (0.3, 0.2, 0.15)), (903, (0.1, 0.09, 0.09))])
def test_hair_is_matted_from_a_print_and_keeps_none_of_its_colour(seed, dye):
    rng = np.random.default_rng(seed)
    shade, _, matte = np.moveaxis(drawn_hair(rng)[:250, :241] / np.float32(255), -1, 0)
    hair = (2.6 * shade / (matte + 0.004))[..., None] * np.float32(dye)
    cloth = mix(
        np.float32([0.1, 0.3, 0.8]),
        np.float32([0.9, 0.9, 0.95]),
        blur(smooth_noise(rng, matte.shape, 12) > 0, 1)[..., None],
    )
    picture, rough = mix(cloth, hair.clip(0, 1), matte), grow(blur(matte, 4) > 0.4, 4)

    found, colour = matted_hair(picture, rough, 380)

    assert np.abs(found - matte).mean() < 0.5 * np.abs(rough - matte).mean()
    thin = (matte > 0.3) & (matte < 0.7)
    assert (picture[thin] @ [-1, 0, 1]).mean() > 0 and (colour[thin] @ [-1, 0, 1]).mean() < 0.02


def test_a_tint_is_off_hue_and_a_shadow_is_not():
    skin = np.linspace(0.3, 1, 300)[:, None] * [0.9, 0.7, 0.6]
    off, usual = off_hue(np.array([[0.45, 0.35, 0.3], [0.7, 0.65, 0.2]]), skin)
    assert np.abs(off[0]).max() < usual.max() and off[1, 2] < -0.2
