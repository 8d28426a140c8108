"""Dual-quaternion skinning, which keeps a bent elbow's volume. Quaternions are (x, y, z, w)."""

import numba
import numpy as np
from scipy.spatial.transform import Rotation

from sartor.arrays import Array


def bone_motions(joints: Array, parents: Array, turns: Array) -> Array:
    """(poses, bones, 8) dual quaternions, from resting joints and rotation vectors, both (poses, bones, 3)."""
    local = Rotation.from_rotvec(turns.reshape(-1, 3)).as_quat().reshape(*turns.shape[:2], 4)
    return _chain(np.ascontiguousarray(joints, float), parents, local)


def skin(points: Array, weights: Array, motions: Array) -> Array:
    """Resting (poses, points, 3) moved by (points, bones) weights and `bone_motions`."""
    blended = (weights @ motions).astype(float)
    return _move_all(np.ascontiguousarray(points, float), blended)


@numba.njit(cache=True)
def _product(a: Array, b: Array) -> tuple[float, float, float, float]:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@numba.njit(cache=True)
def _chain(joints: Array, parents: Array, local: Array) -> Array:
    motions = np.zeros((joints.shape[0], joints.shape[1], 8))
    dual = np.zeros(4)
    for pose in range(joints.shape[0]):
        for bone in range(joints.shape[1]):
            turn, joint = local[pose, bone], joints[pose, bone]
            for axis in range(3):  # a turn about a point has the dual part point x turn
                dual[axis] = joint[axis - 2] * turn[(axis + 2) % 3] - joint[axis - 1] * turn[(axis + 1) % 3]
            if parents[bone] < 0:
                for part in range(4):
                    motions[pose, bone, part], motions[pose, bone, 4 + part] = turn[part], dual[part]
                continue
            parent = motions[pose, parents[bone]]
            real, first, second = _product(parent[:4], turn), _product(parent[:4], dual), _product(parent[4:], turn)
            for part in range(4):
                motions[pose, bone, part], motions[pose, bone, 4 + part] = real[part], first[part] + second[part]
    return motions


@numba.njit(cache=True, fastmath=True)
def _move_all(points: Array, motions: Array) -> Array:
    moved = np.empty(points.shape)
    for pose in range(points.shape[0]):
        for index in range(points.shape[1]):
            x, y, z = points[pose, index]
            a, b, c, w, d, e, f, v = motions[pose, index]
            scale = 2 / (a * a + b * b + c * c + w * w)
            i, j, k = b * z - c * y + w * x + d, c * x - a * z + w * y + e, a * y - b * x + w * z + f
            moved[pose, index, 0] = x + scale * (b * k - c * j + w * d - v * a)
            moved[pose, index, 1] = y + scale * (c * i - a * k + w * e - v * b)
            moved[pose, index, 2] = z + scale * (a * j - b * i + w * f - v * c)
    return moved
