import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.drape.length import slanted, with_length
from sartor.drape.panel import Panel, Sheet
from sartor.drape.rings import DIRECTIONS, rings, unrolled

SHEET = Sheet.covering((-0.3, 0), (0.3, 1.1), 300)
RED, BLUE = np.eye(3)[[0, 2]]


def panel(paint):
    """One torso length long, with a blue band at its edge."""
    x, y = np.moveaxis(SHEET.points, -1, 0)
    colour = np.where(paint(x, y)[..., None], RED, 1.0)
    colour[y > 0.95] = BLUE
    return Panel(SHEET, colour.astype(np.float32), (y < 1).astype(np.float32))


def rows_of(panel, colour, column=90):
    return (np.abs(panel.colour[:, column] - colour).max(-1) < 0.5) & (panel.cover[:, column] > 0.5)


def length(panel, column=90):
    return (panel.cover[:, column] > 0.5).sum() / SHEET.density


@given(st.floats(-0.4, 0.9))
def test_a_new_length_keeps_the_band_and_a_round_print_round(change):
    before = panel(lambda x, y: np.hypot(x, y - 0.35) < 0.1)
    after = with_length(before, 0.2, (1, 1), change)
    assert length(after) == pytest.approx(1 + change, abs=0.01)
    assert rows_of(after, BLUE).sum() == pytest.approx(rows_of(before, BLUE).sum(), abs=2)
    assert rows_of(after, RED).sum() == pytest.approx(rows_of(before, RED).sum(), rel=0.12)


@pytest.mark.parametrize("change", [-0.43, -0.2, 0.25, 0.8])
def test_stripes_keep_their_spacing(change):
    after = with_length(panel(lambda x, y: y % 0.08 < 0.04), 0.2, (1, 1), change)
    starts = np.flatnonzero(np.diff(rows_of(after, RED).astype(int)) > 0)
    assert np.median(np.diff(starts)) / SHEET.density == pytest.approx(0.08, abs=0.005)
    assert length(after) == pytest.approx(1 + change, abs=0.01)


def test_slanting_stripes_that_run_down_the_cloth_are_lengthened_without_a_jog():
    after = with_length(panel(lambda x, y: (x + 0.1 * y) % 0.08 < 0.04), 0.2, (1, 1), 0.4)
    red = after.colour[after.sheet.row(0.2) : after.sheet.row(1.25), :, 1]
    assert np.abs(red[5:] - red[:-5]).mean(1).max() < 0.1


@pytest.mark.parametrize("rise", [0.05, 0.4])
def test_a_slanted_hem_keeps_its_band(rise):
    after = slanted(panel(lambda x, y: x > 1), 1, np.linspace(0, rise, SHEET.shape[1]))
    assert (length(after, 0), length(after, -1)) == pytest.approx((1, 1 - rise), abs=0.01)
    assert rows_of(after, BLUE, -1).sum() == pytest.approx(15, abs=2)


@given(st.floats(0.15, 0.5), st.floats(0.15, 0.5))
def test_a_ring_goes_round_an_ellipse_in_even_steps(width, depth):
    ring = rings(np.linalg.norm(DIRECTIONS * [width, depth], axis=1)[None], 64)[0]
    assert np.linalg.norm(ring / [width, depth], axis=1) == pytest.approx(1, abs=0.08)
    steps = np.linalg.norm(np.diff(ring, axis=0), axis=1)
    assert steps.std() < 0.05 * steps.mean()
    assert ring[32] == pytest.approx([0, -depth], abs=0.04)


def test_a_ring_unrolls_to_its_width_or_to_half_its_girth():
    ring = rings(np.ones((1, len(DIRECTIONS))), 64)
    assert np.ptp(unrolled(ring, 0)) == pytest.approx(2, abs=0.02)
    assert np.ptp(unrolled(ring, 1)) == pytest.approx(np.pi, abs=0.03)


def test_a_lengthened_print_is_repeated_and_not_mirrored():
    after = with_length(panel(lambda x, y: (x + y) % 0.1 < 0.05), 0.2, (1, 1), 0.8)
    red = after.colour[after.sheet.row(0.3) : after.sheet.row(1.6), :, 1] < 0.5
    assert (red[5:, :-5] == red[:-5, 5:]).mean() > 0.95
