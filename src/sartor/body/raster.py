"""Triangles to pixels, seen straight along z. A smaller z is nearer."""

from dataclasses import dataclass
from typing import Any

import numba
import numpy as np

from sartor.arrays import Array, unit

FAR = 1e6
_SOLID = np.full((2, 2), 255, np.uint8)


def vertex_normals(vertices: Array, faces: Array) -> Array:
    first, second, third = vertices[faces.T]
    areas = np.cross(second - first, third - first).repeat(3, 0)
    return unit(np.column_stack([np.bincount(faces.ravel(), part, len(vertices)) for part in areas.T]))


@dataclass(frozen=True)
class Raster:
    """The nearest triangle at each pixel."""

    faces: Array
    depth: Array  # FAR where there is none
    face: Array  # -1 where there is none
    shares: Array  # (height, width, 2): the weights of the triangle's second and third corners

    @property
    def covered(self) -> Array:
        return self.face >= 0

    def spread(self, values: Array) -> Array:
        """(vertices, channels) as (height, width, channels), and 0 where nothing is drawn."""
        return _interpolate(np.ascontiguousarray(values, np.float32), self.faces, self.face, self.shares)


def rasterise(
    vertices: Array, faces: Array, shape: tuple[int, ...], stencil: tuple[Array, Array] | None = None
) -> Raster:
    """`stencil` cuts the surface: a uint8 picture, dark where there is a hole, and each vertex's pixel in it."""
    picture, places = stencil or (_SOLID, np.zeros((len(vertices), 2)))
    faces = np.ascontiguousarray(faces, np.int64)
    buffers = (
        np.full(shape[:2], FAR, np.float32),
        np.full(shape[:2], -1, np.int32),
        np.zeros((*shape[:2], 2), np.float32),
    )
    _draw(
        np.ascontiguousarray(vertices, float),
        faces,
        np.ascontiguousarray(picture),
        np.ascontiguousarray(places, float),
        *buffers,
    )
    return Raster(faces, *buffers)


@numba.njit(inline="always")
def _row(rows: Array, index: int) -> tuple[Any, Any, Any]:
    """Unpacking a row as an array takes several times as long."""
    return rows[index, 0], rows[index, 1], rows[index, 2]


@numba.njit(inline="always")
def _is_solid(stencil: Array, x: float, y: float) -> bool:
    x, y = min(max(x, 0.0), stencil.shape[1] - 1.001), min(max(y, 0.0), stencil.shape[0] - 1.001)
    column, row = int(x), int(y)
    right, low = x - column, y - row
    above = stencil[row, column] * (1 - right) + stencil[row, column + 1] * right
    below = stencil[row + 1, column] * (1 - right) + stencil[row + 1, column + 1] * right
    return bool(above * (1 - low) + below * low > 127.5)


@numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _draw(
    vertices: Array, faces: Array, stencil: Array, places: Array, depth: Array, face: Array, shares: Array
) -> None:
    for index in range(len(faces)):
        i, j, k = _row(faces, index)
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = _row(vertices, i), _row(vertices, j), _row(vertices, k)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < 1e-9:
            continue
        left, right = max(int(np.ceil(min(ax, bx, cx))), 0), min(int(max(ax, bx, cx)) + 1, depth.shape[1])
        for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(max(ay, by, cy)) + 1, depth.shape[0])):
            for x in range(left, right):
                b = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                c = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                a = 1 - b - c
                z = a * az + b * bz + c * cz
                if min(a, b, c) < -1e-6 or z >= depth[y, x]:
                    continue
                u = a * places[i, 0] + b * places[j, 0] + c * places[k, 0]
                v = a * places[i, 1] + b * places[j, 1] + c * places[k, 1]
                if _is_solid(stencil, u, v):
                    depth[y, x], face[y, x], shares[y, x, 0], shares[y, x, 1] = z, index, b, c


@numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _interpolate(values: Array, faces: Array, face: Array, shares: Array) -> Array:
    spread = np.zeros((face.shape[0], face.shape[1], values.shape[1]), np.float32)
    for y in range(face.shape[0]):
        for x in range(face.shape[1]):
            if face[y, x] >= 0:
                i, j, k = _row(faces, face[y, x])
                b, c = shares[y, x, 0], shares[y, x, 1]
                for part in range(values.shape[1]):
                    spread[y, x, part] = (1 - b - c) * values[i, part] + b * values[j, part] + c * values[k, part]
    return spread
