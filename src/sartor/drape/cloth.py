"""A tube in the picture, and the steps that carry any tube there."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter

from sartor.arrays import Array, mix, smoothstep, unit
from sartor.body.model import BONES
from sartor.body.posed import Body
from sartor.drape.folds import Spare, seed_of, woven
from sartor.drape.relaxing import Net, buckled
from sartor.drape.tubes import (
    THIGH,
    Tube,
    trunk_vertices,
)
from sartor.skeleton import SIDES

LEG_PULL = 0.35  # of what the skin there follows the thighs
CAMERA_LEVEL, CAMERA_TILT = 0.35, 0.22  # seen from chest height, a hem lower down dips toward the camera
FOLD_DIP = 0.5  # of a fold's height. Seen straight on, it would leave stripes and hems unbent
OUTLINE, OUTLINE_FAIRING = (0.55, 0.1), 3.5  # a normal's z, and rows: ripples in an outline look like faults
CREASES = ((1.0, 22.0), (4.0, 4.0))  # widths in knots, and the light that is lost for each torso length sunk


@dataclass(frozen=True)
class Cloth:
    """A tube in the picture's pixels."""

    surface: Array  # (rows, columns, 3), before it folds
    places: Array  # (rows, columns, 2), on the panel
    net: Net
    scale: float  # pixels to a torso length
    open_to_light: Array | float = 1.0  # less where other cloth is near

    @cached_property
    def unfolded(self) -> Array:
        """The normals without the folds."""
        return grid_normals(self.surface)

    @cached_property
    def points(self) -> Array:
        moves = buckled(self.surface[:, :-1] / self.scale, self.unfolded[:, :-1], self.net)
        at_outline = smoothstep(*OUTLINE, np.abs(self.unfolded[:, :-1, 2:]))
        moves = mix(moves, faired(moves, OUTLINE_FAIRING), at_outline)
        moves[..., 1] -= FOLD_DIP * moves[..., 2]
        return self.surface + self.scale * np.concatenate([moves, moves[:, :1]], 1)

    @cached_property
    def heights(self) -> Array:
        """Of the folds, in torso lengths."""
        return np.asarray(((self.points - self.surface) * self.unfolded).sum(-1) / self.scale)

    @property
    def in_creases(self) -> Array:
        """The share of the light that the folds keep from each point. It is negative on a ridge."""
        height = self.heights
        sunk = sum(darkening * (smoothed(height, knots, knots) - height) for knots, darkening in CREASES)
        return np.asarray(sunk)

    def with_more(self, girth: Array | float = 0.0, length: Array | float = 0.0) -> "Cloth":
        """Shares of spare cloth, for each point."""
        girth, length = (np.broadcast_to(share, self.places.shape[:2])[:, :-1] for share in (girth, length))
        growth = 1 + np.array([girth, length, *[(girth + length) / 2] * 2])
        return replace(self, net=replace(self.net, threads=self.net.threads * growth))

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


def smoothed(grid: Array, rows: float, columns: float) -> Array:
    sigmas = (rows, columns, 0)[: grid.ndim]
    ring = gaussian_filter(grid[:, :-1], sigmas, mode=("nearest", "wrap", "nearest")[: grid.ndim])
    return np.concatenate([ring, ring[:, :1]], 1)


def faired(grid: Array, rows: float) -> Array:
    """Smoothed down its columns, with its ends where they were."""
    margin = min(int(3 * rows), len(grid) - 1)
    longer = np.pad(grid, ((margin, margin), (0, 0), (0, 0)), "reflect", reflect_type="odd")
    return gaussian_filter(longer, (rows, 0, 0))[margin:-margin]


def on_body(body: Body, points: Array, weights: Array, snap: Array) -> Array:
    flat = (grid.reshape(-1, grid.shape[-1]) for grid in (points, weights, snap))
    return body.place(*flat).reshape(points.shape)


def hand_over(weights: Array, bone: str, heir: str, share: float | Array) -> None:
    freed = weights[..., BONES.index(bone)] * share
    weights[..., BONES.index(bone)] -= freed
    weights[..., BONES.index(heir)] += freed


def with_folds(points: Array, tube: Tube, spare: Spare, body: Body, side: str = "") -> Cloth:
    return Cloth(points, tube.places, woven(points[:, :-1] / body.scale, tube, spare, seed_of(body, side)), body.scale)


def from_above(points: Array, tube: Tube, share: float | Array = 1.0) -> Array:
    toward_camera = points[..., 2].mean(1, keepdims=True) - points[..., 2]
    points[..., 1] += share * CAMERA_TILT * np.clip(tube.levels[:, None] - CAMERA_LEVEL, 0, 1) * toward_camera
    return points


def on_trunk(body: Body, tube: Tube) -> Array:
    y = tube.levels[:, None]
    weights, snap = body.bind(tube.close, trunk_vertices(body))
    for side in SIDES:
        hand_over(weights, f"{side}_knee", f"{side}_hip", 1)
        hand_over(weights, f"{side}_hip", "pelvis", 1 - LEG_PULL)
        hand_over(weights, f"{side}_shoulder", "chest", smoothstep(0.05, 0.3, y))
    loose = smoothstep(0.0, 0.35, y)[..., None]
    weights, snap = (smoothed(grid, 2, 1.5) * (1 - loose) + smoothed(grid, 6, 5) * loose for grid in (weights, snap))
    # Below the thighs the cloth no longer touches the legs.
    last = min(int(np.searchsorted(tube.levels, THIGH)), len(y) - 1)
    weights[last:], snap[last:] = weights[last], snap[last]
    return from_above(on_body(body, tube.points, weights, snap), tube)
