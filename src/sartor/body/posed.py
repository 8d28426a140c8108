"""One body, shaped and posed in a picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from sartor.arrays import Array, unit
from sartor.body.model import BONES, MARK_WEIGHTS, MARKS, PARENTS, body_model
from sartor.body.raster import vertex_normals
from sartor.body.skinning import bone_motions, skin


@dataclass(frozen=True)
class Arm:
    """A resting arm, which is straight."""

    shoulder: Array
    along: Array  # unit vector toward the wrist
    outward: Array  # unit vector away from the torso
    elbow: float  # distances from the shoulder
    wrist: float

    def distance(self, points: Array) -> Array:
        return (points - self.shoulder) @ self.along


@dataclass(frozen=True)
class Body:
    shape: Array  # standard deviations along the model's shapes
    turns: Array  # (bones, 3) rotation vectors
    scale: float  # pixels for one resting unit
    shift: Array  # (x, y) in pixels
    snap: Array  # (vertices, 2) pixels: the last small move onto the photo's outline

    @cached_property
    def rest(self) -> Array:
        return body_model().vertices + np.tensordot(self.shape, body_model().vertex_shapes, 1)

    @cached_property
    def rest_marks(self) -> dict[str, Array]:
        return dict(zip(MARKS, body_model().marks + np.tensordot(self.shape, body_model().mark_shapes, 1), strict=True))

    @cached_property
    def marks(self) -> dict[str, Array]:
        return dict(zip(MARKS, self.place(np.array(list(self.rest_marks.values())), MARK_WEIGHTS), strict=True))

    @cached_property
    def vertices(self) -> Array:
        return self.place(self.rest, body_model().weights, self.snap)

    @cached_property
    def normals(self) -> Array:
        return vertex_normals(self.vertices, body_model().faces)

    def arm(self, side: str) -> Arm:
        shoulder, elbow, wrist = (self.rest_marks[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist"))
        along = unit(wrist - shoulder)
        outward = np.array([along[1], -along[0], 0]) * np.sign(shoulder[0])
        return Arm(shoulder, along, outward, float((elbow - shoulder) @ along), float((wrist - shoulder) @ along))

    def place(self, points: Array, weights: Array, snap: Array | float = 0.0) -> Array:
        """Resting points (n, 3) that follow the bones by `weights`, in pixels."""
        joints = np.array([self.rest_marks[bone] for bone in BONES])
        placed = self.scale * skin(points[None], weights, bone_motions(joints[None], PARENTS, self.turns[None]))[0]
        placed[:, :2] += self.shift + snap
        return placed

    def bind(self, points: Array, part: Array) -> tuple[Array, Array]:
        """The bone weights and snap for resting points that lie near the vertices in `part`."""
        distances, nearest = KDTree(self.rest[part]).query(points, 4)
        shares = 1 / (distances + 0.01)
        shares /= shares.sum(-1, keepdims=True)
        weights, snap = (
            np.einsum("...k,...kc->...c", shares, values[part][nearest]) for values in (body_model().weights, self.snap)
        )
        return weights, snap
