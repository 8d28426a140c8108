"""Carry a tube onto the posed body, and let it fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, maximum_filter1d

from sartor.arrays import Array, pick, smoothstep, unit
from sartor.body.model import BONES, body_model
from sartor.body.posed import Body
from sartor.drape.folds import Folds, bunch, sleeve_folds, torso_folds
from sartor.drape.tubes import ROW, THICKNESS, UNDERLAP_ROWS, WAIST, Tube, hollow, trunk_vertices
from sartor.skeleton import SIDES

LEG_PULL = 0.35  # of what the skin there follows the thighs
CAMERA_LEVEL, CAMERA_TILT = 0.35, 0.22  # seen from chest height, a hem lower down dips toward the camera
FLARE = 0.3  # outward for each unit down
WAIST_KEPT = 0.75  # of the curve that a garment's side has in its photo
FOLD_SLIDE = 0.9  # of a fold's height
SEEN_FROM_THE_SIDE = (0.35, 0.65)  # the share of an arm's length that shows
BRIDGES = (0.1, 0.1, 0.05, 0.05)  # torso lengths of hollow that each pull on a sleeve spans
MOST_OVER_TROUSERS = 0.16  # torso lengths


@dataclass(frozen=True)
class Cloth:
    """A tube in the picture's pixels."""

    points: Array  # (rows, columns, 3)
    places: Array  # (rows, columns, 2), on the panel
    folds: Folds
    unfolded: Array  # the normals without the folds

    @cached_property
    def normals(self) -> Array:
        return grid_normals(self.points)

    @cached_property
    def faces(self) -> Array:
        """The triangles that face the camera."""
        rows, columns = self.points.shape[:2]
        corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
        faces = (corner + np.array([[0, 1, columns], [1, columns + 1, columns]])).reshape(-1, 3)
        first, second, third = self.points.reshape(-1, 3)[faces.T]
        return faces[np.cross(second - first, third - first)[:, 2] > 0]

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


def hang_torso(body: Body, tube: Tube, lower_body: Array) -> Cloth:
    """`lower_body` is the trousers or skirt in the picture, which the cloth must hang outside of."""
    y = tube.levels[:, None]
    weights, snap = body.bind(tube.close, trunk_vertices(body))
    for side in SIDES:
        _hand_over(weights, f"{side}_knee", f"{side}_hip", 1)
        _hand_over(weights, f"{side}_hip", "pelvis", 1 - LEG_PULL)
        _hand_over(weights, f"{side}_shoulder", "chest", smoothstep(0.05, 0.3, y))
    loose = smoothstep(0.0, 0.35, y)[..., None]
    weights, snap = (_smoothed(grid, 1, 1) * (1 - loose) + _smoothed(grid, 6, 5) * loose for grid in (weights, snap))
    points = _posed(body, tube.points, weights, snap)
    toward_camera = points[..., 2].mean(1, keepdims=True) - points[..., 2]
    points[..., 1] += CAMERA_TILT * np.clip(y - CAMERA_LEVEL, 0, 1) * toward_camera
    return _folded(_outside(points, tube, lower_body, body.scale), tube.places, torso_folds(body, tube), body.scale)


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
