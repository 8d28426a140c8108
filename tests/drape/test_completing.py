"""What a long top or a long hem hid is drawn to match what shows."""

import numpy as np
import pytest

from sartor.arrays import grow, pick, pixel_grid, smoothstep
from sartor.body.fitting import JOINT_ERROR
from sartor.body.model import body_model
from sartor.body.raster import rasterise
from sartor.drape.changing import Change, Changing
from sartor.drape.completing import completed
from sartor.drape.light import USUAL_SLOPE, Light
from sartor.drape.shoes import hidden_shoes
from sartor.drape.wearer import Wearer
from sartor.perception.legwear import tights
from sartor.perception.person import REGION, Person
from sartor.perception.settling import settled
from sartor.skeleton import SIDES, Skeleton
from sartor.view import View
from tools.figures.standing import standing_figure

LIGHT, COAT_HEM = Light(USUAL_SLOPE, 1.0, 0.0), 1.7
DENIM, PINK, BLACK, CAMEL = np.float32([[0.35, 0.5, 0.7], [0.9, 0.4, 0.6], [0.08, 0.08, 0.08], [0.7, 0.55, 0.3]])


class Figure:
    """A flat person of just a body's outline, to be dressed from the inside out."""

    def __init__(self):
        picture, body = standing_figure(np.random.default_rng(1), 400, variety=0)
        self.skeleton = Skeleton({n: mark[:2] for n, mark in body.marks.items() if n.split("_")[-1] in JOINT_ERROR})
        shape, faces = picture.size[::-1], body_model().faces
        self.across, self.down = np.moveaxis(self.skeleton.locate(pixel_grid(shape)), -1, 0)
        self.trunk = rasterise(body.vertices, faces[(body_model().either_arm < 0.5)[faces].all(1)], shape).covered
        self.labels, self.colours = np.zeros(shape, int), np.full((*shape, 3), 0.9, np.float32)
        self.wear("skin", rasterise(body.vertices, faces, shape).covered, np.float32([0.4, 0.28, 0.22]))

    def wear(self, region, where, colour):
        self.labels[where], self.colours[where] = REGION[region], colour
        return self

    def block(self, top, hem, half=0.42):
        return (self.down > top) & (self.down < hem) & (np.abs(self.across) < half)

    def in_legwear(self, colour, hem=2.6):
        return self.wear("bottom", self.trunk & self.block(0.8, hem, 1), colour)

    @property
    def person(self):
        chances, sure = np.eye(len(REGION), dtype=np.float32)[self.labels], dict.fromkeys(self.skeleton.joints, 1.0)
        return Person(View.whole(self.labels.shape), self.colours, chances, self.skeleton, dict.fromkeys(sure, 0), sure)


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
