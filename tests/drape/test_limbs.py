"""Hands and legs that old clothes hid."""

import numpy as np
import pytest
from flat_figure import SKIN, Figure

from sartor.arrays import grow, lightness, pick
from sartor.drape.changing import Change, Changing
from sartor.drape.fills import fills_for
from sartor.drape.light import USUAL_SLOPE, Light
from sartor.drape.wearer import Wearer
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDES

NAVY = np.float32([0.1, 0.15, 0.3])


def fills(figure, change, slope=USUAL_SLOPE):
    return fills_for(Changing(Wearer(figure.person), change), Light(slope, 1.0, 0.0))


def in_long_sleeves(shown):
    """They cover both hands, but for the one that is `shown`."""
    figure = Figure(700)
    cloth = grow(figure.labels > 0, 2) & (figure.down > -0.1) & ~(figure.trunk & (figure.down > 1))
    hand = near_joints(figure.skeleton, (f"{shown}_hand",), 0.17, cloth.shape)
    return figure.in_legwear(NAVY).wear("top", cloth & ~hand, NAVY)


@pytest.mark.parametrize(("hidden", "shown"), [SIDES, SIDES[::-1]])
def test_only_a_hand_that_a_sleeve_hid_is_painted_and_it_has_the_persons_tone(hidden, shown):
    figure = in_long_sleeves(shown)
    made, skeleton = fills(figure, Change()), figure.skeleton
    assert made.arms[shown].hand is None
    to_knuckles = np.linspace(skeleton.along_arm(hidden, 0.7), skeleton[f"{hidden}_wrist"] + 0.12 * skeleton.spine, 30)
    assert pick(made.arms[hidden].painted, to_knuckles).min() > 0.9
    assert np.median(made.skin[made.arms[hidden].hand.outline > 0.9], 0) == pytest.approx(SKIN, abs=0.08)


def test_no_hand_is_painted_on_a_sleeve_that_stays_on():
    assert not any(arm.hand for arm in fills(in_long_sleeves("left"), Change(False, True)).arms.values())


@pytest.mark.parametrize("way", [-1, 1])
def test_painted_legs_have_the_persons_tone_and_are_lit_from_the_lights_side(way):
    figure = Figure(700).in_legwear(NAVY, 4)
    skin = fills(figure, Change(bottom=True), np.float32([0.3 * way, -0.2])).skin
    middles = np.concatenate([figure.skeleton.along_leg(side, np.linspace(0.5, 1.3, 30)) for side in SIDES])
    step = np.array([0.06 * way * figure.skeleton.torso, 0])
    assert np.median(pick(skin, middles), 0) == pytest.approx(SKIN, abs=0.08)
    assert lightness(pick(skin, middles + step)).mean() > 1.08 * lightness(pick(skin, middles - step)).mean()
