"""Hang a skirt round both legs, and a trouser leg on one."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array, mix, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.cloth import Cloth, from_above, on_body, on_trunk, smoothed, with_folds
from sartor.drape.folds import leg_spare, skirt_spare
from sartor.drape.form import Form
from sartor.drape.tubes import (
    GIRTH_LEVELS,
    ROW,
    SHIN,
    THICKNESS,
    THIGH,
    Tube,
    hollow,
    trunk_vertices,
)
from sartor.skeleton import SIDE_SIGN, other_side

LEG_LEAD = 0.1  # torso lengths by which one trouser leg is drawn before the hips, and the other behind
INSIDE_LEG, LEG_ROUNDNESS = 0.3, 0.12  # the light that is lost between the legs, and at the sides of each
SKIRT_ROUNDNESS = 0.2
SWAY = 0.6  # of the lean of the legs, that a skirt follows
SETTLES = 0.7  # of the tilt of the hips, that its hem does not
DRAWS_IN = 0.12  # inward for each unit down


def hang_skirt(form: Form, tube: Tube) -> Cloth:
    body = form.body
    points = round_legs(on_trunk(body, tube), tube, body)
    return in_own_shade(with_folds(points, tube, skirt_spare(tube), body))


def in_own_shade(skirt: Cloth) -> Cloth:
    """The arms and the trunk keep the sky from its sides, and less light comes from the floor."""
    low = smoothstep(0.2, 1.5, skirt.places[..., 1])
    return replace(
        skirt, open_to_light=1.06 - 0.06 * low - SKIRT_ROUNDNESS * (0.5 + 0.5 * low) * skirt.unfolded[..., 0] ** 2
    )


def hang_leg(form: Form, side: str, tube: Tube) -> Cloth:
    body, sign = form.body, SIDE_SIGN[side]
    own_side = (sign * body.rest[:, 0] > 0) | (body.rest[:, 1] < THIGH - 0.08)
    weights, snap = body.bind(tube.close, trunk_vertices(body) & own_side)
    free = smoothstep(THIGH - 0.1, THIGH + 0.2, tube.levels)[:, None, None]
    weights, snap = (mix(smoothed(grid, 2, 0.5), smoothed(grid, 6, 6), free) for grid in (weights, snap))
    points = from_above(on_body(body, tube.points, weights, snap), tube, free[..., 0])
    # Fitted depths are rough. Of two legs that cross, the one whose foot is lower in the picture is in front.
    lower = form.skeleton[f"{side}_ankle"][1] > form.skeleton[f"{other_side(side)}_ankle"][1]
    middles = points[..., 2].mean(1, keepdims=True)
    apart = smoothstep(THIGH, THIGH + 0.5, tube.levels)[:, None]
    points[..., 2] += apart * (body.marks["pelvis"][2] - middles + (1 - 2 * lower) * LEG_LEAD * body.scale)
    spare = leg_spare(points[:, :-1] / body.scale, tube, float(body.rest_marks[f"{side}_ankle"][1]))
    cloth = with_folds(points, tube, spare, body, side)
    inward = np.clip(-sign * cloth.unfolded[..., 0], 0, 1) * smoothstep(THIGH - 0.15, THIGH, tube.levels)[:, None]
    return replace(cloth, open_to_light=1 - INSIDE_LEG * inward**2 - LEG_ROUNDNESS * cloth.unfolded[..., 0] ** 2)


def round_legs(points: Array, tube: Tube, body: Body) -> Array:
    """A skirt hangs straight from the hips, and a leg that reaches its side takes it along."""
    hip = int(np.searchsorted(tube.levels, GIRTH_LEVELS["hip"]))
    below = smoothstep(GIRTH_LEVELS["hip"] - 0.1, THIGH + 0.1, tube.levels)
    legs = body.vertices[(body_model().either_arm < 0.1) & (body.rest[:, 1] > 0.9) & (body.rest[:, 1] < SHIN + 0.2)]
    middles = points[:, :-1].mean(1)
    near = np.abs(legs[:, 1] - middles[:, 1, None]) < 0.04 * body.scale
    rows, ends = np.arange(len(points)), []
    between = np.where(near.any(1), near @ legs[:, 0] / np.maximum(near.sum(1), 1), np.nan)[hip:]
    seen = ~np.isnan(between)
    lean = np.polyfit(rows[hip:][seen], between[seen], 1)[0] if seen.sum() > 5 else 0.0
    shift = below * (middles[min(hip, len(points) - 1), 0] + SWAY * lean * (rows - hip) - middles[:, 0])
    for sign in (-1, 1):
        edge = (sign * points[..., 0]).max(1) + sign * shift
        needed = np.where(near, sign * legs[:, 0], -np.inf).max(1) + 2 * THICKNESS * body.scale
        reach = np.maximum(edge, np.where(rows > hip, needed, -np.inf))
        # From the hip to a knee the cloth is taut, and below a knee it draws in only slowly.
        slope = DRAWS_IN * ROW * body.scale * rows[hip:]
        reach[hip:] = np.maximum.accumulate(reach[hip:] + slope) - slope
        if len(reach) - hip > 3:
            reach[hip:] += hollow(reach[hip:] - edge[hip:])
        ends.append(sign * (edge + gaussian_filter1d(reach - edge, 3, mode="nearest")))
    sides = [points[rows, pick_side(points[..., 0], axis=1)] for pick_side in (np.argmin, np.argmax)]
    across, down = gaussian_filter1d(sides[1] - sides[0], 4, axis=0, mode="nearest").T[:2]
    points[..., 1] -= (SETTLES * below * down / across)[:, None] * (points[..., 0] - middles[:, :1])
    low, high = points[..., 0].min(1, keepdims=True), points[..., 0].max(1, keepdims=True)
    points[..., 0] = ends[0][:, None] + (points[..., 0] - low) / (high - low) * (ends[1] - ends[0])[:, None]
    return points
