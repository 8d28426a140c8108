"""What a long top or a long hem hid is drawn to match what shows."""

import numpy as np
import pytest
from flat_figure import Figure

from sartor.arrays import grow, pick, smoothstep
from sartor.drape.changing import Change, Changing
from sartor.drape.completing import completed
from sartor.drape.light import USUAL_SLOPE, Light, estimate_light
from sartor.drape.shoes import hidden_shoes
from sartor.drape.wearer import Wearer
from sartor.perception.legwear import tights, with_legwear_settled
from sartor.perception.person import REGION
from sartor.perception.settling import settled
from sartor.skeleton import SIDES

LIGHT, COAT_HEM = Light(USUAL_SLOPE, 1.0, 0.0), 1.7
DENIM, PINK, BLACK, CAMEL = np.float32([[0.35, 0.5, 0.7], [0.9, 0.4, 0.6], [0.08, 0.08, 0.08], [0.7, 0.55, 0.3]])


def test_trousers_run_on_under_a_coat_without_its_shadow_or_its_width():
    figure = Figure().in_legwear(DENIM)
    figure.colours[figure.trunk] *= 0.4 + 0.6 * smoothstep(COAT_HEM, COAT_HEM + 0.09, figure.down[figure.trunk, None])
    figure.wear("top", figure.block(0, COAT_HEM, 0.5), CAMEL)
    colour, cover = completed(Changing(Wearer(figure.person), Change()), LIGHT)
    thighs = np.concatenate([figure.skeleton.along_leg(side, np.linspace(0.4, 0.85, 10)) for side in SIDES])
    assert pick(cover, thighs).min() > 0.95
    assert np.abs(pick(colour, thighs) - DENIM).max() < 0.12
    assert cover[~grow(figure.trunk, 0.08 * figure.skeleton.torso)].max() < 0.05


def test_a_strip_of_skirt_in_an_open_coat_becomes_a_skirt_over_the_tights():
    figure = Figure().in_legwear(BLACK).wear("bottom", Figure().block(0.8, 1.55), PINK)
    figure.wear("top", figure.block(0, COAT_HEM, 0.5) & ~figure.block(0.8, COAT_HEM, 0.1), CAMEL)
    colour, cover = completed(Changing(Wearer(figure.person), Change()), LIGHT)
    for side in SIDES:
        for point, worn in zip(figure.skeleton.along_leg(side, np.array([0.4, 0.66])), (PINK, BLACK), strict=True):
            assert pick(cover, point) > 0.95
            assert pick(colour, point) == pytest.approx(worn, abs=0.12)


def test_trousers_keep_their_pixels_below_a_tucked_top():
    figure = Figure().in_legwear(DENIM)
    figure.colours *= np.random.default_rng(0).uniform(0.8, 1, figure.colours.shape).astype(np.float32)
    figure.wear("top", figure.trunk & figure.block(0, 0.8), CAMEL)
    colour, _ = completed(Changing(Wearer(figure.person), Change()), LIGHT)
    hips = figure.block(0.88, 1.1, 0.15)
    assert colour[hips] == pytest.approx(figure.colours[hips], abs=0.004)


@pytest.mark.parametrize(("hem", "is_drawn"), [(2.4, False), (4, True)])
def test_shoes_are_drawn_only_on_feet_that_a_hem_hid(hem, is_drawn):
    figure = Figure().in_legwear(DENIM, hem)
    figure.wear("top", figure.trunk & figure.block(0, 0.8), CAMEL)
    assert hidden_shoes(Changing(Wearer(figure.person), Change(bottom=True))).outline.any() == is_drawn


@pytest.mark.parametrize(("creases", "are_tights"), [(0, True), (0.5, False)])
def test_dark_legwear_that_creases_is_not_tights(creases, are_tights):
    figure = Figure().in_legwear(BLACK)
    figure.colours *= (1 + creases * np.sin(60 * figure.down[..., None])).astype(np.float32)
    assert tights(figure.wear("top", figure.block(0, COAT_HEM), CAMEL).person).any() == are_tights


@pytest.mark.parametrize(("top", "becomes"), [(1.2, "bottom"), (0.5, "top")], ids=["an island", "a shirt's tail"])
def test_only_a_top_that_hangs_from_a_skirt_is_part_of_it(top, becomes):
    figure = Figure()
    figure.wear("bottom", figure.block(0.8, 1.5), PINK).wear("top", figure.block(0, 0.8), CAMEL)
    patch = figure.block(top, 1.5, 0.15)
    chances = settled(figure.wear("top", patch, PINK).person.chances, figure.skeleton)
    assert (chances.argmax(-1)[patch] == REGION[becomes]).all()


@pytest.mark.parametrize(("under", "skirt"), [(PINK, PINK), (CAMEL, CAMEL)], ids=["a dress", "nothing else"])
def test_what_shows_in_an_open_coat_is_what_stays_as_a_skirt(under, skirt):
    figure = Figure()
    figure.wear("top", figure.block(0, COAT_HEM, 0.6), CAMEL).wear("top", figure.block(0, COAT_HEM - 0.1, 0.13), under)
    colour, _ = completed(Changing(Wearer(figure.person), Change()), LIGHT)
    assert pick(colour, figure.skeleton.at(0.24, 1.3)) == pytest.approx(skirt, abs=0.15)


def test_a_foot_behind_a_bag_is_not_put_on_the_other_one():
    figure = Figure().in_legwear(DENIM, 4)
    figure.wear("other", figure.block(1.9, 3.2) & (figure.across < 0), BLACK)
    left = figure.skeleton["left_ankle"]
    figure.skeleton.joints["right_ankle"] = left + np.array([-2, 0])
    assert with_legwear_settled(figure.person).skeleton["right_ankle"][0] == figure.skeleton["right_hip"][0]


def test_dark_legwear_that_is_wide_at_the_ankles_is_not_tights():
    figure = Figure()
    figure.wear("bottom", figure.block(0.8, 3.2, 0.23), BLACK).wear("top", figure.block(0, COAT_HEM), CAMEL)
    assert not tights(figure.person).any()


@pytest.mark.parametrize("cast", [(1, 1, 1), (0.95, 1, 1.05)])
def test_white_cloth_takes_some_of_the_colour_of_the_light(cast):
    figure = Figure().in_legwear(DENIM)
    figure.colours *= np.float32(cast)
    red, _, blue = estimate_light(Wearer(figure.person)).exposed(np.ones(3))
    assert 1 + (cast[2] - cast[0]) / 2 - 1e-4 <= blue / red <= cast[2] / cast[0] + 1e-4
