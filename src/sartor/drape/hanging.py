"""Hang a torso tube or a sleeve on the posed body, and let it fold."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d
from scipy.spatial.transform import Rotation

from sartor.arrays import Array, bump, mix, pick, smoothstep, unit
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.cloth import Cloth, faired, grid_normals, hand_over, on_body, on_trunk, smoothed, with_folds
from sartor.drape.folds import SHORT_SLEEVE, sagging, seed_of, sleeve_spare, torso_spare
from sartor.drape.leg_hanging import in_own_shade, round_legs
from sartor.drape.pressing import pressed
from sartor.drape.tubes import (
    CAP_ROWS,
    ROW,
    SLEEVE_HALF_WIDTH,
    THICKNESS,
    UNDERLAP_ROWS,
    WAIST,
    Tube,
    hollow,
)
from sartor.skeleton import SIDE_SIGN

FLARE = 0.3  # outward for each unit down
WAIST_KEPT = (0.6, 2.6)  # of the curve that a garment's side has in its photo: if it hangs, and if it clings
SEEN_FROM_THE_SIDE = (0.2, 0.5)  # the share of an arm's length that shows
TAUT = (-0.03, 0.28, 0.46)  # torso lengths along the arm: where a sleeve starts to be, eases off and ends
CUFF_SLANT, MOST_SLANT = 2.5, 0.22  # radians: for a unit of that lean, and at the most
ARMPIT_EASED = (4, 1.5)  # rows and columns
MOST_BRIDGED, DEEPEST_WAIST = 0.025, 0.065  # torso lengths
MOST_OVER_TROUSERS = 0.16  # torso lengths


def hang_torso(
    body: Body,
    tube: Tube,
    lower_body: Array,
    skirted: bool = False,
    softness: float = 1.0,
    waistband: float | None = None,
    presses: Sequence[Array] = (),
) -> Cloth:
    """`lower_body` is the trousers or skirt in the picture, which the cloth must hang outside of.

    It is held in to the pixels where a hand `presses` it.
    """
    points = on_trunk(body, tube)
    points = _outside(round_legs(points, tube, body) if skirted else points, tube, lower_body, body.scale)
    points[..., 1] += body.scale * sagging(tube, seed_of(body)) * (waistband is None)
    for pixel in presses:
        points = pressed(points, tube, pixel, lower_body, body.scale)
    spare = torso_spare(points[:, :-1] / body.scale, tube, skirted, waistband)
    cloth = with_folds(points, tube, spare.times(softness), body)
    return in_own_shade(cloth) if skirted else cloth


def _outside(points: Array, tube: Tube, obstacle: Array, scale: float) -> Array:
    """Widen each ring, side by side, until it clears `obstacle` and bridges the waist as the garment's cut does."""
    rows = np.arange(len(points))
    ends = [points[rows, points[..., 0].argmin(1), :2], points[rows, points[..., 0].argmax(1), :2]]
    middle, steps = (ends[0] + ends[1]) / 2, np.arange(-0.03, MOST_OVER_TROUSERS, 0.004)
    sides, points = (tube.levels > WAIST[0]) & (tube.levels < WAIST[1]), points.copy()
    waist = np.minimum(tube.waist * np.interp(tube.cling, [0, 1], WAIST_KEPT), DEEPEST_WAIST)
    for end in ends:
        outward = unit(gaussian_filter1d(end - middle, 6, axis=0))
        blocked = pick(obstacle, end[:, None] + scale * steps[:, None] * outward[:, None])
        needed = np.maximum(np.where(blocked, steps + THICKNESS, 0).max(1), 0)
        # Cloth flares toward what it must clear, and hangs straight below it.
        flare = np.maximum.accumulate((needed - FLARE * ROW * rows)[::-1])[::-1] + FLARE * ROW * rows
        needed = np.maximum.accumulate(flare)
        gap = np.zeros(len(rows))
        gap[sides] = hollow((end @ outward[sides].mean(0) / scale + needed)[sides])
        needed = gaussian_filter1d(maximum_filter1d(needed + np.maximum(gap - waist, 0), 3), 3, mode="nearest")
        share = ((points[..., :2] - middle[:, None]) * outward[:, None]).sum(-1) / np.linalg.norm(end - middle, axis=1)[
            :, None
        ]
        points[..., :2] += (scale * needed[:, None] * np.clip(share, 0, 1) ** 2)[..., None] * outward[:, None]
    return points


def hang_sleeve(body: Body, side: str, tube: Tube, pushed_to: float | None = None, softness: float = 1.0) -> Cloth:
    near_shoulder = np.linalg.norm(body.rest - body.arm(side).shoulder, axis=1) < 0.25
    weights, snap = body.bind(tube.close, (body_model().arm_share[side] > 0.5) | near_shoulder)
    # The seam stays with the torso and the cuff with the forearm, whatever the arm and the hand do.
    rows = np.arange(len(weights))[:, None]
    hand_over(
        weights,
        f"{side}_shoulder",
        "chest",
        smoothstep(UNDERLAP_ROWS + 8, UNDERLAP_ROWS, rows) * smoothstep(0.05, 0.25, tube.close[..., 1]),
    )
    hand_over(weights, f"{side}_wrist", f"{side}_elbow", 1)
    hand_over(
        weights, f"{side}_elbow", f"{side}_shoulder", smoothstep(0.08, -0.02, tube.levels[-1] - body.arm(side).elbow)
    )
    points = on_body(body, tube.points, smoothed(weights, 2.5, 1.5), smoothed(snap, 2, 1.5))
    points = mix(points, faired(points, 3), smoothstep(0.15, 0.3, tube.levels)[:, None, None])
    upper_arm = unit(body.marks[f"{side}_elbow"] - body.marks[f"{side}_shoulder"])
    points = _squared(_taut(_eased_under_arm(points, tube), tube, upper_arm, body.scale), tube, SIDE_SIGN[side])
    return with_folds(
        points, tube, sleeve_spare(points[:, :-1] / body.scale, tube, pushed_to).times(softness), body, side
    )


def _eased_under_arm(points: Array, tube: Tube) -> Array:
    """The cap's rings meet in the armpit, where they would cross and leave a ragged edge."""
    rows, inward = np.arange(len(points))[:, None], -tube.places[..., 0] / SLEEVE_HALF_WIDTH
    share = smoothstep(0, 0.7, inward) * bump(rows - CAP_ROWS - UNDERLAP_ROWS / 2, CAP_ROWS / 1.5)
    return mix(points, smoothed(points, *ARMPIT_EASED), share)


def _squared(points: Array, tube: Tube, sign: int) -> Array:
    """Lay each ring square to the arm as it is seen. Only the front is drawn, so a tilted cuff would have horns."""
    middles = points[:, :-1].mean(1)
    offsets = points - middles[:, None]
    # The ring's own plane, and not the arm's line, which is kinked where the fitted depths are rough.
    axes = unit(np.cross(offsets[:, :-1], offsets[:, 1:]).sum(1))
    steps = np.gradient(middles, axis=0)
    axes *= np.sign((axes * steps).sum())
    seen = unit(gaussian_filter1d(steps, 2, axis=0, mode="nearest"))
    share = smoothstep(*SEEN_FROM_THE_SIDE, np.linalg.norm(seen[:, :2], axis=1))
    share = gaussian_filter1d(share, 4, mode="nearest") * smoothstep(0.1, 0.32, tube.levels)
    turns = Rotation.from_rotvec(np.cross(axes, unit(axes * [1, 1, 0])) * share[:, None]).as_matrix()
    # The cuff of a short sleeve is square to the cone that it makes, whose axis leans out from the arm's.
    lean = (
        sign
        * (tube.points - tube.close)[-1, :-1, 0].mean()
        / tube.levels[-1]
        * smoothstep(*SHORT_SLEEVE, tube.levels[-1])
    )
    slant = -sign * np.clip(CUFF_SLANT * lean, 0, MOST_SLANT) * share
    turns = Rotation.from_rotvec(np.outer(slant, [0, 0, 1])).as_matrix() @ turns
    middles[:, 2] = mix(middles[:, 2], gaussian_filter1d(middles[:, 2], 8, mode="nearest"), share)
    return middles[:, None] + offsets @ turns.transpose(0, 2, 1)


def _taut(points: Array, tube: Tube, upper_arm: Array, scale: float) -> Array:
    """A sleeve's weight pulls its threads straight from the shoulder, over the hollows between the muscles."""
    rows = (tube.levels > TAUT[0]) & (tube.levels < TAUT[2])
    if rows.sum() < 3:
        return points
    outward = grid_normals(points)[rows].mean(0)
    outward = unit(outward - np.outer(outward @ upper_arm, upper_arm))
    places = np.maximum.accumulate(points[rows] @ upper_arm) + 1e-3 * np.arange(rows.sum())[:, None]
    sunk = np.zeros(points.shape[:2])
    sunk[rows] = np.transpose([*map(hollow, (points[rows] * outward).sum(-1).T, places.T)])
    under_arm = smoothstep(-0.2, -0.7, tube.places[..., 0] / SLEEVE_HALF_WIDTH)
    hanging = smoothstep(0.2, 0.7, unit(upper_arm[:2])[1])
    sunk = sunk.clip(max=MOST_BRIDGED * scale) * (1 - under_arm) * smoothstep(*TAUT[:0:-1], tube.levels)[:, None]
    return points + (smoothed(sunk, 2, 1) * hanging)[..., None] * outward
