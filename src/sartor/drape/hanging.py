"""Carry a tube onto the posed body, and let it fold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, maximum_filter1d

from sartor.arrays import Array, mix, pick, smoothstep, unit
from sartor.body.model import BONES, body_model
from sartor.body.posed import Body
from sartor.drape.folds import Folds, bunch, flute, leg_folds, skirt_folds, sleeve_folds, torso_folds
from sartor.drape.form import Form
from sartor.drape.tubes import (
    GIRTH_LEVELS,
    ROW,
    SHIN,
    THICKNESS,
    THIGH,
    UNDERLAP_ROWS,
    WAIST,
    Tube,
    hollow,
    trunk_vertices,
)
from sartor.skeleton import SIDE_SIGN, SIDES, other_side

LEG_PULL = 0.35  # of what the skin there follows the thighs
CAMERA_LEVEL, CAMERA_TILT = 0.35, 0.22  # seen from chest height, a hem lower down dips toward the camera
FLARE = 0.3  # outward for each unit down
WAIST_KEPT = 0.75  # of the curve that a garment's side has in its photo
FOLD_SLIDE = 0.9  # of a fold's height
SEEN_FROM_THE_SIDE = (0.35, 0.65)  # the share of an arm's length that shows
BRIDGES = (0.1, 0.1, 0.05, 0.05)  # torso lengths of hollow that each pull on a sleeve spans
MOST_OVER_TROUSERS = 0.16  # torso lengths
LEG_LEAD = 0.1  # torso lengths by which one trouser leg is drawn before the hips, and the other behind
INSIDE_LEG, LEG_ROUNDNESS = 0.3, 0.12  # the light that is lost between the legs, and at the sides of each
SWAY = 0.6  # of the lean of the legs, that a skirt follows
DRAWS_IN = 0.12  # inward for each unit down


@dataclass(frozen=True)
class Cloth:
    """A tube in the picture's pixels."""

    points: Array  # (rows, columns, 3)
    places: Array  # (rows, columns, 2), on the panel
    folds: Folds
    unfolded: Array  # the normals without the folds
    open_to_light: Array | float = 1.0  # less where other cloth is near

    @cached_property
    def normals(self) -> Array:
        return grid_normals(self.points)

    @cached_property
    def faces(self) -> Array:
        return facing_faces(self.points)

    def place_at(self, pixel: Array) -> Array:
        """The place on the panel that shows at `pixel`, or nearest to it."""
        points, places = self.points[..., :2], self.places
        facing = self.normals[..., 2] < -0.05
        facing[[0, -1]] = facing[:, [0, -1]] = False
        row, column = np.unravel_index(
            np.where(facing, np.linalg.norm(points - pixel, axis=-1), np.inf).argmin(), facing.shape
        )

        def slopes(grid: Array) -> Array:
            return (
                np.array([grid[row + 1, column] - grid[row - 1, column], grid[row, column + 1] - grid[row, column - 1]])
                / 2
            )

        steps = np.linalg.lstsq(slopes(points).T, pixel - points[row, column], rcond=None)[0]
        return places[row, column] + np.clip(steps, -1, 1) @ slopes(places)


def facing_faces(points: Array) -> Array:
    """The triangles of a grid that face the camera."""
    rows, columns = points.shape[:2]
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    faces = (corner + np.array([[0, 1, columns], [1, columns + 1, columns]])).reshape(-1, 3)
    first, second, third = points.reshape(-1, 3)[faces.T]
    return faces[np.cross(second - first, third - first)[:, 2] > 0]


def grid_normals(points: Array) -> Array:
    across = np.roll(points[:, :-1], -1, 1) - np.roll(points[:, :-1], 1, 1)
    return unit(np.cross(np.gradient(points, axis=0), np.concatenate([across, across[:, :1]], 1)))


def _smoothed(grid: Array, rows: float, columns: float) -> Array:
    sigmas = (rows, columns, 0)[: grid.ndim]
    ring = gaussian_filter(grid[:, :-1], sigmas, mode=("nearest", "wrap", "nearest")[: grid.ndim])
    return np.concatenate([ring, ring[:, :1]], 1)


def _posed(body: Body, points: Array, weights: Array, snap: Array) -> Array:
    flat = (grid.reshape(-1, grid.shape[-1]) for grid in (points, weights, snap))
    return body.place(*flat).reshape(points.shape)


def _hand_over(weights: Array, bone: str, heir: str, share: float | Array) -> None:
    freed = weights[..., BONES.index(bone)] * share
    weights[..., BONES.index(bone)] -= freed
    weights[..., BONES.index(heir)] += freed


def _folded(points: Array, places: Array, folds: Folds, scale: float) -> Cloth:
    # Seen straight on, a fold would leave stripes and print unbent; real cloth slides a little as it rises.
    rise = grid_normals(points) + FOLD_SLIDE * unit(np.gradient(points, axis=0))
    return Cloth(points + scale * folds.in_mesh(places)[..., None] * rise, places, folds, grid_normals(points))


def hang_torso(body: Body, tube: Tube, lower_body: Array, skirted: bool = False) -> Cloth:
    """`lower_body` is the trousers or skirt in the picture, which the cloth must hang outside of."""
    points, folds = on_trunk(body, tube), torso_folds(body, tube)
    if skirted:
        points = _round_legs(points, tube, body)
        flute(folds, tube)
    return _folded(_outside(points, tube, lower_body, body.scale), tube.places, folds, body.scale)


def hang_skirt(form: Form, tube: Tube) -> Cloth:
    body = form.body
    return _folded(_round_legs(on_trunk(body, tube), tube, body), tube.places, skirt_folds(body, tube), body.scale)


def hang_leg(form: Form, side: str, tube: Tube) -> Cloth:
    body, sign = form.body, SIDE_SIGN[side]
    own_side = (sign * body.rest[:, 0] > 0) | (body.rest[:, 1] < THIGH - 0.08)
    weights, snap = body.bind(tube.close, trunk_vertices(body) & own_side)
    free = smoothstep(THIGH - 0.1, THIGH + 0.2, tube.levels)[:, None, None]
    weights, snap = (mix(_smoothed(grid, 2, 0.5), _smoothed(grid, 6, 6), free) for grid in (weights, snap))
    points = _from_above(_posed(body, tube.points, weights, snap), tube, free[..., 0])
    # Fitted depths are rough. Of two legs that cross, the one whose foot is lower in the picture is in front.
    lower = form.skeleton[f"{side}_ankle"][1] > form.skeleton[f"{other_side(side)}_ankle"][1]
    middles = points[..., 2].mean(1, keepdims=True)
    apart = smoothstep(THIGH, THIGH + 0.5, tube.levels)[:, None]
    points[..., 2] += apart * (body.marks["pelvis"][2] - middles + (1 - 2 * lower) * LEG_LEAD * body.scale)
    cloth = _folded(points, tube.places, leg_folds(body, side, tube), body.scale)
    inward = np.clip(-sign * cloth.unfolded[..., 0], 0, 1) * smoothstep(THIGH - 0.15, THIGH, tube.levels)[:, None]
    return replace(cloth, open_to_light=1 - INSIDE_LEG * inward**2 - LEG_ROUNDNESS * cloth.unfolded[..., 0] ** 2)


def _from_above(points: Array, tube: Tube, share: float | Array = 1.0) -> Array:
    toward_camera = points[..., 2].mean(1, keepdims=True) - points[..., 2]
    points[..., 1] += share * CAMERA_TILT * np.clip(tube.levels[:, None] - CAMERA_LEVEL, 0, 1) * toward_camera
    return points


def _round_legs(points: Array, tube: Tube, body: Body) -> Array:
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
    low, high = points[..., 0].min(1, keepdims=True), points[..., 0].max(1, keepdims=True)
    points[..., 0] = ends[0][:, None] + (points[..., 0] - low) / (high - low) * (ends[1] - ends[0])[:, None]
    return points


def on_trunk(body: Body, tube: Tube) -> Array:
    y = tube.levels[:, None]
    weights, snap = body.bind(tube.close, trunk_vertices(body))
    for side in SIDES:
        _hand_over(weights, f"{side}_knee", f"{side}_hip", 1)
        _hand_over(weights, f"{side}_hip", "pelvis", 1 - LEG_PULL)
        _hand_over(weights, f"{side}_shoulder", "chest", smoothstep(0.05, 0.3, y))
    loose = smoothstep(0.0, 0.35, y)[..., None]
    weights, snap = (_smoothed(grid, 1, 1) * (1 - loose) + _smoothed(grid, 6, 5) * loose for grid in (weights, snap))
    # Below the thighs the cloth no longer touches the legs.
    last = min(int(np.searchsorted(tube.levels, THIGH)), len(y) - 1)
    weights[last:], snap[last:] = weights[last], snap[last]
    return _from_above(_posed(body, tube.points, weights, snap), tube)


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


def hang_sleeve(body: Body, side: str, tube: Tube, pushed_to: float | None = None) -> Cloth:
    near_shoulder = np.linalg.norm(body.rest - body.arm(side).shoulder, axis=1) < 0.25
    weights, snap = body.bind(tube.close, (body_model().arm_share[side] > 0.5) | near_shoulder)
    # The seam stays with the torso and the cuff with the forearm, whatever the arm and the hand do.
    rows = np.arange(len(weights))[:, None]
    _hand_over(
        weights,
        f"{side}_shoulder",
        "chest",
        smoothstep(UNDERLAP_ROWS + 8, UNDERLAP_ROWS, rows) * smoothstep(0.05, 0.25, tube.close[..., 1]),
    )
    _hand_over(weights, f"{side}_wrist", f"{side}_elbow", 1)
    points = _posed(body, tube.points, _smoothed(weights, 1.5, 1.5), _smoothed(snap, 2, 1.5))
    hanging = float(smoothstep(0.2, 0.7, unit(body.marks[f"{side}_elbow"] - body.marks[f"{side}_shoulder"])[1]))
    folds = sleeve_folds(body, side, tube)
    if pushed_to:
        bunch(folds, pushed_to)
    return _folded(_squared(_taut(points, tube, hanging), tube), tube.places, folds, body.scale)


def _squared(points: Array, tube: Tube) -> Array:
    """Lay each ring square to the arm as it is seen. Only the front is drawn, so a tilted cuff would have horns."""
    middles = points[:, :-1].mean(1)
    axes = unit(gaussian_filter1d(np.gradient(middles, axis=0), 2, axis=0, mode="nearest"))
    seen = unit(axes[:, :2])
    share = smoothstep(*SEEN_FROM_THE_SIDE, np.linalg.norm(axes[:, :2], axis=1)) * smoothstep(0.12, 0.3, tube.levels)
    toward_camera = points[..., 2] - middles[:, None, 2]
    lean = -toward_camera * (share * axes[:, 2] / np.maximum(np.linalg.norm(axes[:, :2], axis=1), 0.3))[:, None]
    return points - np.dstack([lean[..., None] * seen[:, None], np.zeros_like(lean)])


def _taut(points: Array, tube: Tube, hanging: float) -> Array:
    """A sleeve's threads are pulled straight by its weight, so they bridge the hollows between the muscles."""
    free = smoothstep(0.0, 0.1, tube.levels) * smoothstep(0.6, 0.4, tube.levels) * (0.5 + 0.5 * tube.slack) * hanging
    for span in BRIDGES:
        outward, rows = grid_normals(points), int(3 * span / ROW)
        longer = np.pad(points, ((rows, rows), (0, 0), (0, 0)), "reflect", reflect_type="odd")
        sunk = ((gaussian_filter1d(longer, span / ROW, axis=0)[rows:-rows] - points) * outward).sum(-1)
        points = points + (_smoothed(np.maximum(sunk, 0), 1, 1) * free[:, None])[..., None] * outward
    return points
