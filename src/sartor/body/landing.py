"""Make each fitted leg end, in place and width, on what shows of it below the old clothes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, connected_to, grow, in_frame, large_pieces, pick, row_ends, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.body.raster import rasterise
from sartor.perception.legwear import shin_x, tights
from sartor.perception.person import CLOTHES, Person
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDE_SIGN, SIDES, other_side

THIGH = 1.12  # the level below which a leg is moved
# In torso lengths.
FOOT_REACH, BELOW_ANKLE = 0.2, 0.1  # round the ankle, and how far below it a leg may first show
LEAST_PIECE = 0.002  # square
CLEAR = 0.02  # between an edge that is trusted and any cloth beside it
BAND = 0.05  # the height over which a leg is measured
NARROWEST, FARTHEST = 0.06, 0.26  # of a leg that shows, and its distance from the fitted one
WIDTH_FADES = 0.6  # up and down the leg
WIDENING = (0.7, 1.3)  # the least and the most


class Opening(NamedTuple):
    """Where a leg comes out of the clothes."""

    rows: Array
    edges: Array  # its left and right x
    is_free: Array  # for each edge, that the other leg does not lie against it
    is_shod: bool


def with_legs_landed(body: Body, person: Person) -> Body:
    model, torso, snap = body_model(), person.skeleton.torso, body.snap.copy()
    shown = person.mask("skin", "shoes") | tights(person)
    cloth = person.mask(*CLOTHES) & ~shown
    for side in SIDES:
        if (opening := _opening(person, shown, cloth, side)) is None:
            continue
        leg = (SIDE_SIGN[side] * body.rest[:, 0] > 0) & (body.rest[:, 1] > THIGH) & (model.either_arm < 0.1)
        shin = leg & (body.rest[:, 1] < body.rest_marks["left_ankle"][1] + 0.02)
        covered = rasterise(body.vertices, model.faces[shin[model.faces].all(1)], shown.shape).covered
        if not covered.any():
            continue
        ends = np.array(row_ends(covered))
        rows = np.minimum(opening.rows, np.flatnonzero(covered.any(1))[-1] - int(BAND * torso))
        fitted = np.median(ends[:, rows], 1)
        shift, widening = _move(fitted, opening)
        if abs(shift) > FARTHEST * torso:
            continue
        (x, y), level = body.vertices[leg, :2].T, float(opening.rows.mean())
        off_middle = x - np.interp(y, np.arange(len(covered)), ends.mean(0))
        share = np.clip((y - y.min()) / max(level - y.min(), WIDTH_FADES * torso), 0, 1)
        # Far below the opening, the leg already lies on the real one.
        snap[leg, 0] += shift * share * smoothstep(WIDTH_FADES * torso, BAND * torso, y - level)
        snap[leg, 0] += (widening - 1) * off_middle * smoothstep(WIDTH_FADES * torso, 0, np.abs(y - level))
    return replace(body, snap=snap)


def _opening(person: Person, shown: Array, cloth: Array, side: str) -> Opening | None:
    skeleton, torso, ankle = person.skeleton, person.skeleton.torso, person.skeleton[f"{side}_ankle"]
    if not in_frame(shown.shape, ankle):
        return None
    rows, columns = np.ogrid[: shown.shape[0], : shown.shape[1]]
    own, other = (np.abs(columns - shin_x(person, each)) for each in (side, other_side(side)))
    # Where one shin is behind the other, both end on the same piece.
    nearer = (own <= other) | (np.abs(own - other).max(1, keepdims=True) < NARROWEST * torso)
    near = shown & (own < FARTHEST * torso) & (rows > skeleton.at(0, THIGH + 0.2)[1])
    foot, hem = near_joints(skeleton, (f"{side}_ankle",), FOOT_REACH, shown.shape), grow(cloth, CLEAR * torso)
    leg = connected_to(large_pieces(near & nearer, LEAST_PIECE * torso**2), foot)
    # A foot that reaches the hem only by way of the other leg comes out beside that one.
    if shares := not (leg & hem).any():
        leg = connected_to(near, leg)
    if not (leg & hem).any():
        return None
    ends = np.array(row_ends(leg))
    beside = np.stack(np.broadcast_arrays(ends + np.array([[-1], [1]]) * CLEAR * torso, rows.T), -1)
    whole = leg.any(1) & (np.ptp(ends, axis=0) > NARROWEST * torso) & (rows[:, 0] < ankle[1] + BELOW_ANKLE * torso)
    clear = np.flatnonzero(whole & ~pick(cloth, beside).any(0))
    if not len(clear):
        return None
    band = clear[clear <= clear[0] + BAND * torso]
    is_shod = (leg & person.regions["shoes"])[band].sum() > 0.5 * leg[band].sum()
    is_free = pick(shown, beside[:, band]).mean(1) < 0.5
    if shares:
        is_free = (ankle[0] > skeleton.between("ankle")[0]) == np.array([False, True])
    return Opening(band, np.median(ends[:, band], 1), is_free, bool(is_shod))


def _move(fitted: Array, opening: Opening) -> tuple[float, float]:
    """The shift and the widening that bring the `fitted` edges onto a bare leg's, or inside a shoe's."""
    widening = float(np.clip(np.ptp(opening.edges) / max(np.ptp(fitted), 1), *WIDENING))
    if opening.is_shod or not opening.is_free.all():
        widening = min(widening, 1) if opening.is_free.all() else 1
    misses = opening.edges - fitted.mean() - widening * (fitted - fitted.mean())
    if opening.is_shod:
        return float(np.clip(0, misses.min(), misses.max())), widening
    return float(misses[opening.is_free].mean() if opening.is_free.any() else misses.mean()), widening
