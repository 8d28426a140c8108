"""Hang a torso tube or a sleeve on the posed body, and let it fold."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from sartor.arrays import Array, mix, pick, smoothstep, unit
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.cloth import Cloth, grid_normals, hand_over, on_body, on_trunk, smoothed, with_folds
from sartor.drape.folds import sleeve_spare, torso_spare
from sartor.drape.leg_hanging import in_own_shade, round_legs
from sartor.drape.tubes import (
    ROW,
    THICKNESS,
    UNDERLAP_ROWS,
    WAIST,
    Tube,
    hollow,
)

FLARE = 0.3  # outward for each unit down
WAIST_KEPT = 0.75  # of the curve that a garment's side has in its photo
SEEN_FROM_THE_SIDE = (0.35, 0.65)  # the share of an arm's length that shows
BRIDGES = (0.1, 0.1, 0.05, 0.05)  # torso lengths of hollow that each pull on a sleeve spans
MOST_OVER_TROUSERS = 0.16  # torso lengths


def hang_torso(
    body: Body,
    tube: Tube,
    lower_body: Array,
    skirted: bool = False,
    softness: float = 1.0,
    waistband: float | None = None,
) -> Cloth:
    """`lower_body` is the trousers or skirt in the picture, which the cloth must hang outside of."""
    points = on_trunk(body, tube)
    points = _outside(round_legs(points, tube, body) if skirted else points, tube, lower_body, body.scale)
    spare = torso_spare(points[:, :-1] / body.scale, tube, skirted, waistband)
    cloth = with_folds(points, tube, spare.times(softness), body)
    return in_own_shade(cloth) if skirted else cloth


def _outside(points: Array, tube: Tube, obstacle: Array, scale: float) -> Array:
    """Widen each ring, side by side, until it clears `obstacle` and bridges the waist as the garment's cut does."""
    rows = np.arange(len(points))
    ends = [points[rows, points[..., 0].argmin(1), :2], points[rows, points[..., 0].argmax(1), :2]]
    middle, steps = (ends[0] + ends[1]) / 2, np.arange(-0.03, MOST_OVER_TROUSERS, 0.004)
    sides, points = (tube.levels > WAIST[0]) & (tube.levels < WAIST[1]), points.copy()
    for end in ends:
        outward = unit(gaussian_filter1d(end - middle, 6, axis=0))
        blocked = pick(obstacle, end[:, None] + scale * steps[:, None] * outward[:, None])
        needed = np.maximum(np.where(blocked, steps + THICKNESS, 0).max(1), 0)
        # Cloth flares toward what it must clear, and hangs straight below it.
        flare = np.maximum.accumulate((needed - FLARE * ROW * rows)[::-1])[::-1] + FLARE * ROW * rows
        needed = np.maximum.accumulate(flare)
        gap = np.zeros(len(rows))
        gap[sides] = hollow((end @ outward[sides].mean(0) / scale + needed)[sides])
        needed = gaussian_filter1d(
            maximum_filter1d(needed + np.maximum(gap - WAIST_KEPT * tube.waist, 0), 3), 3, mode="nearest"
        )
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
    points = mix(
        points,
        smoothed(points, 2.5, 0),
        smoothstep(0.3, 0.45, tube.levels)[:, None] * smoothstep(len(rows) - 4, len(rows) - 12, rows),
    )
    hanging = float(smoothstep(0.2, 0.7, unit(body.marks[f"{side}_elbow"] - body.marks[f"{side}_shoulder"])[1]))
    points = _squared(_taut(points, tube, hanging), tube)
    return with_folds(
        points, tube, sleeve_spare(points[:, :-1] / body.scale, tube, pushed_to).times(softness), body, side
    )


def _squared(points: Array, tube: Tube) -> Array:
    """Lay each ring square to the arm as it is seen. Only the front is drawn, so a tilted cuff would have horns."""
    middles = points[:, :-1].mean(1)
    axes = unit(gaussian_filter1d(np.gradient(middles, axis=0), 2, axis=0, mode="nearest"))
    seen = unit(axes[:, :2])
    share = smoothstep(*SEEN_FROM_THE_SIDE, np.linalg.norm(axes[:, :2], axis=1)) * smoothstep(0.12, 0.3, tube.levels)
    lean = (share * axes[:, 2] / np.maximum(np.linalg.norm(axes[:, :2], axis=1), 0.3))[:, None] * seen
    # Rings that leaned very differently would cross.
    lean = np.pad(gaussian_filter1d(lean, 7, axis=0, mode="nearest"), ((0, 0), (0, 1)))
    return points + (points[..., 2:] - middles[:, None, 2:]) * lean[:, None]


def _taut(points: Array, tube: Tube, hanging: float) -> Array:
    """A sleeve's threads are pulled straight by its weight, so they bridge the hollows between the muscles."""
    free = smoothstep(0.05, 0.2, tube.levels) * smoothstep(0.6, 0.4, tube.levels) * (0.5 + 0.5 * tube.slack) * hanging
    for span in BRIDGES:
        outward, rows = grid_normals(points), int(3 * span / ROW)
        longer = np.pad(points, ((rows, rows), (0, 0), (0, 0)), "reflect", reflect_type="odd")
        sunk = ((gaussian_filter1d(longer, span / ROW, axis=0)[rows:-rows] - points) * outward).sum(-1)
        points = points + (smoothed(np.maximum(sunk, 0), 1, 1) * free[:, None])[..., None] * outward
    return points
