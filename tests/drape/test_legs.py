"""Painted legs end on the real ones, in place, width and tone."""

from dataclasses import replace

import numpy as np
import pytest

from sartor.arrays import pick, row_ends
from sartor.body.fitting import JOINT_ERROR
from sartor.body.landing import with_legs_landed
from sartor.body.model import body_model
from sartor.body.raster import rasterise
from sartor.drape.changing import Change, Changing
from sartor.drape.leg_join import leg_join
from sartor.drape.wearer import Wearer
from sartor.perception.person import REGION, Person
from sartor.skeleton import SIDES, Skeleton
from sartor.view import View
from tools.figures.standing import standing_figure

ROWS, HEM, SKIN = 400, 1.45, np.float32([0.4, 0.28, 0.22])


@pytest.fixture(scope="module")
def cropped():
    """A body, and a person of just its outline, in trousers that end on the shins."""
    picture, body = standing_figure(np.random.default_rng(1), ROWS, variety=0)
    joints = {name: mark[:2] for name, mark in body.marks.items() if name.split("_")[-1] in JOINT_ERROR}
    shape, skeleton = picture.size[::-1], Skeleton(joints)
    hem, rows = int(skeleton.along_leg("left", HEM)[1]), np.arange(ROWS)[:, None]
    worn = np.select([rows < skeleton.at(0, 0.9)[1], rows < hem], [REGION["top"], REGION["bottom"]], REGION["skin"])
    labels = np.where(outline(body, shape), worn, REGION["background"])
    colours = np.where((labels == REGION["skin"])[..., None], SKIN, np.float32(0.8))
    chances, sure = np.eye(len(REGION), dtype=np.float32)[labels], dict.fromkeys(skeleton.joints, 1.0)
    return body, Person(View.whole(shape), colours, chances, skeleton, dict.fromkeys(sure, 0.0), sure), hem


def outline(body, shape):
    return rasterise(body.vertices, body_model().faces, shape).covered


@pytest.mark.parametrize(("shift", "widening"), [(0.08, 1), (-0.06, 1.1)])
def test_misplaced_legs_are_brought_onto_those_that_show(cropped, shift, widening):
    body, person, hem = cropped
    x, shape = body.vertices[:, 0], person.labels.shape
    astray = replace(body, snap=body.snap + np.outer(shift * body.scale + (widening - 1) * (x - x.mean()), [1, 0]))
    real, before, after = (
        np.array(row_ends(outline(each, shape)))[:, hem + 2]
        for each in (body, astray, with_legs_landed(astray, person))
    )
    assert np.abs(before - real).max() > 5
    assert np.abs(after - real).max() <= 1


def test_a_painted_leg_takes_the_real_ones_tone_as_it_nears_it(cropped):
    wearer = Changing(Wearer(cropped[1]), Change(bottom=True))
    pale = np.broadcast_to(1.6 * SKIN, cropped[1].picture.shape)
    toned, over = leg_join(wearer, pale)
    for side in SIDES:
        thigh, hem, ankle = wearer.person.skeleton.along_leg(side, np.array([0.5, HEM + 0.02, HEM + 0.3]))
        assert pick(toned, hem) == pytest.approx(SKIN, abs=0.03)
        assert pick(toned, thigh) == pytest.approx(1.6 * SKIN, abs=0.03)
        assert pick(over, hem) > 0.9 > 0.1 > pick(over, ankle)
