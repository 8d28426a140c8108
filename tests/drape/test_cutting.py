from dataclasses import replace

import cv2
import numpy as np
import pytest

from sartor.drape.cutting import front_panel
from sartor.drape.ironing import evenly_lit
from sartor.drape.lace import has_lace, over_skin, with_keyholes
from sartor.drape.mending import even_hem, even_neckline, scooped, whole_binding
from sartor.drape.panel import Panel, Sheet
from sartor.drape.pattern import Pattern
from sartor.drape.tubes import NECK_BASE, ridge_level, seam, sleeve_tube, torso_tube
from sartor.figures.cuts import MIRROR, whole
from sartor.figures.poses import random_body
from sartor.perception.garment import Garment
from sartor.perception.layouts import GARMENT

PHOTO, PANEL = Sheet.covering((-0.9, -0.6), (0.9, 1.3), 200), Sheet.covering((-0.4, -0.4), (0.4, 1.2), 200)
WEARER = {"neck": (0.15, -0.16), "tip": (0.372, -0.055), "armpit": (0.36, 0.3), "hip": (0.19, 1.0)}
SIDE = [(0.37, -0.055), (0.36, 0.3), (0.36, 1.0), (0, 1.0)]
TEE = whole(np.array([(0, -0.04), (0.11, -0.17), *SIDE]))
STRAIGHT = np.array([(0.37, -0.055), (0.8, 0.9), (0.65, 0.95), (0.36, 0.3)])
FOLDED = np.array([(0.37, -0.055), (0.6, 0.5), (0.05, 0.75), (0.0, 0.62), (0.4, 0.42), (0.36, 0.3)])
GREY, RED = (128, 128, 128), (220, 30, 30)


def garment(front, sleeves=(), flat=True, collar="none"):
    """A grey front with red sleeves."""
    regions = np.zeros(PHOTO.shape, np.uint8)
    for region, outline in enumerate((front, *sleeves), 1):
        cv2.fillPoly(regions, [np.rint(PHOTO.pixels(outline)).astype(np.int32)], region)
    wearer = {
        f"{side}_{name}": PHOTO.pixels(np.array(point) * mirror)
        for name, point in WEARER.items()
        for side, mirror in (("left", 1), ("right", MIRROR))
    }
    picture = np.array([(250, 250, 250), GREY, RED, RED], np.uint8)[regions]
    chances = np.eye(len(GARMENT.regions), dtype=np.float32)[regions]
    return Garment("top", flat, picture, chances, wearer, 1.0, collar=collar)


@pytest.fixture(scope="module")
def body():
    return random_body(np.random.default_rng(0), 200, np.array([200.0, 200.0]), False, paired=0)


def cut(body, pattern):
    tube, size = torso_tube(body, 1.4, pattern.tips, pattern.widths, True)
    return front_panel(pattern, tube, size, size, seam(body), 200), tube


def top_at(panel, x):
    return float(np.interp(x, panel.sheet.x, panel.top_edge))


@pytest.mark.parametrize("collar", ["collar", "hood"])
def test_a_collar_or_a_hood_goes_round_the_neck_and_leaves_the_throat_bare(body, collar):
    (plain, tube), (front, _) = (cut(body, Pattern(garment(TEE, collar=each))) for each in ("none", collar))
    neck = float(tube.edge(NECK_BASE))
    for x in (neck, -neck):
        assert top_at(front, x) < NECK_BASE - 0.03 < top_at(plain, x)
    assert top_at(front, 0) > -0.16


@pytest.mark.parametrize("other", [STRAIGHT, FOLDED])
def test_a_folded_sleeve_is_long_and_leaves_no_mark_on_the_front(body, other):
    pattern = Pattern(garment(TEE, (FOLDED, other * MIRROR)))
    assert pattern.own["sleeve"] == 1
    front, _ = cut(body, pattern)
    trunk = (np.abs(front.sheet.x) < 0.28) & (np.abs(front.sheet.y[:, None] - 0.6) < 0.2)
    assert front.cover[trunk].min() > 0.5
    assert np.abs(front.colour[trunk] - np.divide(GREY, 255)).max() < 0.05


def test_straight_sleeves_are_not_folded():
    assert not Pattern(garment(TEE, (STRAIGHT, STRAIGHT * MIRROR))).folded


def test_long_straps_are_shortened_and_the_neckline_keeps_its_point():
    camisole = whole(np.array([(0, 0.32), (0.2, 0.16), (0.2, -0.13), (0.22, -0.13), (0.22, 0.16), *SIDE[1:]]))
    pattern = Pattern(garment(camisole, flat=False))
    assert pattern.own["neck_depth"] == pytest.approx(0.21, abs=0.02)
    assert pattern.own["hem_left"] == pytest.approx(-0.08, abs=0.04)


def test_a_round_neckline_keeps_its_notch(body):
    tube = cut(body, Pattern(garment(TEE)))[1]
    x = np.abs(PANEL.x)
    edge = np.maximum(-0.04 - 3.5 * x**2 + np.maximum(0.07 - 1.2 * x, 0), ridge_level(tube, PANEL.x) - 0.01)
    mended = even_neckline(PANEL.y[:, None] > edge, PANEL, tube)
    assert PANEL.y[mended.argmax(0)] == pytest.approx(edge, abs=0.015)


def test_a_binding_that_was_half_lost_is_drawn_whole():
    x, y = np.moveaxis(PANEL.points, -1, 0)
    from_neck = np.hypot(x, y + 0.18) - 0.14
    colour = np.where(((from_neck < 0.025) & (x > 0))[..., None], RED, GREY).astype(np.float32) / 255
    mended = whole_binding(Panel(PANEL, colour, ((from_neck > 0) & (y > -0.17)).astype(np.float32)))
    band = (np.abs(from_neck - 0.01) < 0.006) & (y > -0.15)
    assert np.abs(mended.colour[band] - np.divide(RED, 255)).max() < 0.05
    assert mended.colour[y > 0.05] == pytest.approx(GREY[0] / 255)


def test_nothing_hangs_below_the_hem_at_the_sides():
    cloth = PANEL.y[:, None] < np.where(np.abs(PANEL.x) > 0.27, 1.15, 1.0)
    assert PANEL.y[even_hem(cloth, PANEL).any(1)].max() == pytest.approx(1.0, abs=0.02)


def test_a_flat_top_loses_its_creases_and_keeps_its_stripes():
    waves = np.sin(2 * np.pi * PANEL.points[..., 1] / 0.12)

    def kept(shade):
        colour = np.float32(0.5 + shade)[..., None].repeat(3, -1)
        lit = evenly_lit(Panel(PANEL, colour, np.ones(PANEL.shape, np.float32)), np.full(3, 0.5), garment(TEE))
        return lit.colour.std() / colour.std()

    assert kept(0.06 * waves) < 0.6
    assert kept(0.25 * np.sign(waves)) > 0.9


def test_a_top_with_level_shoulders_is_worn_below_them(body):
    bardot = whole(np.array([(0, 0.0), (0.37, 0.0), *SIDE[1:]]))
    pattern = Pattern(garment(bardot, flat=False))
    assert pattern.own["shoulder_left"] < 0.2 < Pattern(garment(TEE, flat=False)).own["shoulder_left"]
    assert top_at(cut(body, pattern)[0], 0.25) > 0


@pytest.mark.parametrize("length", [0.25, 0.4, 1.0])
def test_a_sleeve_widens_from_the_shoulder_without_a_step(body, length):
    tube, arm = sleeve_tube(body, "left", length, (np.array([0, 1]), np.array([0.22, 0.2]))), body.arm("left")
    spare = ((tube.points - arm.shoulder) @ arm.outward).max(1) - ((tube.close - arm.shoulder) @ arm.outward).max(1)
    assert spare.max() > 0.02 and np.diff(spare).max() < 0.006


def black_top(zone, grey):
    """With a fine check of this grey where the `zone` of x and y is true."""
    top, (x, y) = garment(TEE, flat=False), np.moveaxis(PHOTO.points, -1, 0)
    check = zone(x, y) & (np.indices(PHOTO.shape).sum(0) % 4 < 2)
    greys = np.where(top.chances[..., 0] > 0, 245, np.where(check, grey, 20)).astype(np.uint8)
    return Pattern(replace(top, picture=np.dstack([greys] * 3)))


def test_lace_shows_skin_but_not_where_it_is_lined(body):
    pattern, skin = black_top(lambda x, y: (y < 0.4) & (np.abs(x) < 0.25), 140), np.array([0.8, 0.5, 0.3], np.float32)
    assert has_lace(pattern)
    front = over_skin(cut(body, pattern)[0], pattern.fabric.colour, skin, lined_from=0.2)
    redness = (front.colour[..., 0] - front.colour[..., 2])[:, np.abs(front.sheet.x) < 0.15]
    assert redness[front.sheet.row(0.1)].mean() > 0.08
    assert np.abs(redness[front.sheet.row(0.22) :]).max() < 0.01


@pytest.mark.parametrize(
    ("zone", "grey"),
    [(lambda x, y: np.hypot(x, y - 0.3) < 0.2, 140), (lambda x, y: y > -1, 140), (lambda x, y: y < 0.1, 30)],
    ids=["a print on the chest", "a check all over", "a sheen"],
)
def test_other_marks_on_a_dark_top_are_no_lace(zone, grey):
    assert not has_lace(black_top(zone, grey))


def test_a_white_band_on_a_black_top_is_not_taken_for_light():
    band = np.abs(PANEL.points[..., 1] - 0.3) < 0.12
    colour = np.where(band, 0.95, 0.1).astype(np.float32)[..., None].repeat(3, -1)
    lit = evenly_lit(Panel(PANEL, colour, np.ones(PANEL.shape, np.float32)), np.full(3, 0.1), garment(TEE))
    assert np.median(lit.colour[band]) == pytest.approx(0.95, abs=0.02)


def printed(zone, front=TEE, ink=RED):
    top, (x, y) = garment(front, flat=False), np.moveaxis(PHOTO.points, -1, 0)
    inked = zone(x, y) & (top.chances[..., 0] == 0)
    return Pattern(replace(top, picture=np.where(inked[..., None], ink, top.picture).astype(np.uint8)))


NARROW = whole(np.array([(0, -0.04), (0.11, -0.17), (0.37, -0.055), (0.26, 0.3), (0.26, 1.0), (0, 1.0)]))


def test_a_print_is_neither_stretched_nor_repeated_round_the_sides(body):
    pattern = printed(lambda x, y: (np.abs(x - 0.1) < 0.1) & (np.abs(y - 0.6) < 0.06), NARROW)
    front, tube = cut(body, pattern)
    red = (front.colour[..., 0] - front.colour[..., 1] > 0.3) & (np.abs(front.sheet.x) < tube.edge(0.6))
    assert pattern.fabric.has_placed_print
    assert np.ptp(front.sheet.x[red.any(0)]) / np.ptp(front.sheet.y[red.any(1)]) == pytest.approx(0.2 / 0.12, rel=0.15)


def test_stripes_run_on_unbroken_round_the_sides(body):
    pattern = printed(lambda x, y: x % 0.06 < 0.03, NARROW)
    front, tube = cut(body, pattern)
    sides = front.colour[front.sheet.row(0.5) : front.sheet.row(0.9), np.abs(front.sheet.x) > tube.edge(0.7) - 0.08, 1]
    assert pattern.fabric.is_striped and not pattern.fabric.has_plain_sides
    assert np.abs(np.diff(sides, axis=0)).mean() < np.abs(np.diff(sides, axis=1)).mean() / 3


def test_a_shallow_neckline_is_round_though_it_was_read_as_a_v(body):
    tube = cut(body, Pattern(garment(TEE)))[1]
    edge = np.maximum(-0.08 - 0.7 * np.abs(PANEL.x), ridge_level(tube, PANEL.x) - 0.01)
    mended = PANEL.y[even_neckline(PANEL.y[:, None] > edge, PANEL, tube).argmax(0)]
    assert np.ptp(mended[np.abs(PANEL.x) < 0.03]) < 0.011


def test_a_keyhole_shows_skin_and_a_white_print_does_not(body):
    skin = np.array([0.8, 0.5, 0.3], np.float32)

    def shows_skin(half_width):
        top = printed(lambda x, y: y > -1, ink=(20, 20, 20)).garment
        hole = (np.abs(PHOTO.points - [0, 0.06]) < [half_width, 0.06]).all(-1)
        pattern = Pattern(replace(top, picture=np.where(hole[..., None], 245, top.picture).astype(np.uint8)))
        front = with_keyholes(cut(body, pattern)[0], pattern, skin)
        return (front.colour[..., 0] - front.colour[..., 2]).max() > 0.3

    assert shows_skin(0.02) and not shows_skin(0.15)


def test_a_sleeveless_armhole_curves_down_to_the_side_without_a_step(body):
    tube, _ = torso_tube(body, 1.2, 0.7, (np.array([0, 1]), np.array([0.6, 0.6])), False)
    x, y = np.moveaxis(PANEL.points, -1, 0)
    cloth = scooped((np.abs(x) < 0.25) | (y > 0.15), PANEL, tube, 0.15)
    outside = (PANEL.x > 0.26) & (PANEL.x < tube.edge(0.2))
    edge = PANEL.y[cloth[:, outside].argmax(0)]
    assert (np.diff(edge) >= 0).all() and edge[-1] > 0.22
    assert cloth[:, np.abs(PANEL.x) < 0.24].all()
