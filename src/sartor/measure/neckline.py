"""Neckline depth and width, from the skin that joins the throat (the report's section 4.3.2)."""

import numpy as np

from sartor.arrays import Array, connected_to, grow, row_ends, shrink
from sartor.measure.scene import Measurement, Scene

STEP = 0.004  # torso lengths
ACROSS, DOWN = np.meshgrid(np.arange(-0.44, 0.441, STEP), np.arange(-0.4, 0.7, STEP))
THROAT = 0.12  # torso lengths to either side of the middle
CHIN = -0.2  # torso lengths: skin above this is face or upper neck, and says nothing of the width
NARROWEST = 0.12  # torso lengths: less is only a rim of skin between a high collar and the chin
EDGE_ON = 0.3  # torso lengths: shoulders that look narrower than this are no unit to measure in
SLIVER = 2  # steps: half the width of a strip of skin too thin to count
LOOK_PAST = 6  # steps beyond the skin's edge, to see what bounds it
LOWEST_STRAP = 0.08  # torso lengths down: cloth that ends lower may be strapless
ON_ARM = 0.04  # torso lengths past the shoulder joint


def neckline(scene: Scene) -> tuple[Measurement, Measurement]:
    """Depth, then width."""
    points = scene.skeleton.at(ACROSS, DOWN)
    hand = scene.on_forearm(points)
    middle = np.abs(ACROSS) < THROAT
    skin = connected_to(scene.on(points, "skin") & ~hand, middle & (DOWN < -0.1))
    garment, hidden = scene.on_garment(points), scene.hidden(points) | (hand & scene.on(points, "skin"))
    if not (skin & middle).any():
        return Measurement(), Measurement()

    # Below a bare shoulder the skin runs on down the arm, so the lowest point is sought over the breastbone.
    row = np.flatnonzero((skin & middle).any(1))[-1]
    lowest = (skin & middle)[row]
    below = slice(row + 1, row + 1 + LOOK_PAST)
    depth = Measurement()
    if garment[below, lowest].sum() > hidden[below, lowest].sum():
        value, across = float(DOWN[row, 0] + STEP / 2), ACROSS[row, lowest].mean()
        depth = Measurement(value, [scene.skeleton.at(across, np.array([0, value]))])
    elif DOWN[row, 0] < CHIN:
        return depth, Measurement()
    for way in (-1, 1):
        skin = connected_to(skin & ~_strap(skin, garment, row, way), middle & (DOWN < -0.1))
    level = (min(CHIN, DOWN[row, 0] - 0.08) < DOWN) & (DOWN[row, 0] >= DOWN)
    neck = grow(shrink(skin, SLIVER), SLIVER) & level & ~scene.on_face(points)
    return depth, _width(scene, neck, garment, hidden) if neck.any() else Measurement()


def _strap(skin: Array, garment: Array, lowest_row: int, way: int) -> Array:
    """A thin strap is often taken for skin. It runs on up from a tip of cloth that has the throat's skin outside it."""
    strap = np.zeros_like(skin)
    cloth = connected_to(garment, DOWN[lowest_row, 0] <= DOWN) & (way * ACROSS > THROAT)
    rows = np.flatnonzero(cloth[:lowest_row].any(1))
    if not len(rows) or DOWN[rows[0], 0] > LOWEST_STRAP:
        return strap
    tip = np.flatnonzero(cloth[rows[0]])
    outside = np.clip(row_ends(cloth)[way > 0][rows].astype(int) + way * SLIVER, 0, skin.shape[1] - 1)
    if skin[rows, outside].mean() > 0.5 and np.abs(ACROSS[0, tip]).min() > THROAT + STEP:
        strap[: rows[0], round(tip.mean())] = True
    return strap


def _width(scene: Scene, skin: Array, garment: Array, hidden: Array) -> Measurement:
    ends, rows, arm = [], [], scene.skeleton.shoulder_width / scene.skeleton.torso / 2 + ON_ARM
    for way in (-1, 1):
        column = np.flatnonzero(skin.any(0))[min(-way, 0)]
        beyond = np.clip(column + way * np.arange(1, LOOK_PAST + 1), 0, skin.shape[1] - 1)
        past = np.ix_(skin[:, column], beyond)
        bare_arm = abs(ACROSS[0, column]) > arm and garment[past].mean() < 0.5
        if hidden[past].mean() < 0.5 and not bare_arm:
            ends.append(ACROSS[0, column] + way * STEP / 2)
            rows.append(DOWN[skin[:, column], 0].mean())
    if not ends or scene.skeleton.shoulder_width < EDGE_ON * scene.skeleton.torso:
        return Measurement()
    if len(ends) == 1:  # the other end, under hair or on a bare shoulder, is taken to mirror this one
        ends.append(-ends[0])
    if np.ptp(ends) < NARROWEST:
        return Measurement()
    line = scene.skeleton.at(np.array(ends), np.mean(rows))
    return Measurement(float(np.ptp(ends)) * scene.skeleton.torso / scene.skeleton.shoulder_width, [line])
