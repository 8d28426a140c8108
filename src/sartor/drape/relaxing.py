"""Let cloth buckle. It is a net of springs, longer than the surface that it is loosely tied to.

The net is a tube of rows and columns, pinned at its first and last rows. Stiffnesses are shares of a thread's.
"""

from dataclasses import dataclass

import numba
import numpy as np

from sartor.arrays import Array

THREADS = ((0, 1), (1, 0), (1, 1), (1, -1))  # rows and columns from a knot to its neighbours
STIFFNESS = np.array([1, 1, 0.5, 0.5], np.float32)  # of each
STIFFEST_THREADS = 9.0  # all of them together, when they lie along one line; with a margin
SLIDE, PINNED = 0.001, 0.2  # ties to the surface: along it, and where the cloth is not free
CLING = 0.01  # torso lengths by which the ties pull inward, which makes folds few and sharp
GIRDLE = np.float32(0.004)  # the tie of a whole ring, without which spare cloth would only swell
STEPS = 400
MOMENTUM, BODY, MOST_PUSH = np.array([0.965, 0.5, 0.4], np.float32)
OVERLAP = 2  # columns that are repeated at each end of a row, and rows that are pinned


@dataclass(frozen=True)
class Net:
    """All but `bending` have a value for each knot. Lengths are torso lengths."""

    threads: Array  # (THREADS, rows, columns): the length of each when it is slack
    free: Array  # 0 where the cloth is held
    tie: Array  # square to the surface. The weaker it is, the wider the folds
    room: Array  # how far it can sink before it meets the body
    nudge: Array  # outward, to start it off
    bending: float


def thread_lengths(knots: Array) -> Array:
    below = np.concatenate([knots[1:], 2 * knots[-1:] - knots[-2:-1]])
    return np.array(
        [np.linalg.norm(np.roll(below if down else knots, -across, 1) - knots, axis=-1) for down, across in THREADS]
    )


def buckled(surface: Array, normals: Array, net: Net) -> Array:
    """How far each knot moves from its place on the `surface`."""
    rows, columns = surface.shape[:2]

    def flat(grid: Array) -> Array:
        grid = np.pad(grid.reshape(rows, columns, -1), ((0, 0), (OVERLAP, OVERLAP), (0, 0)), "wrap")
        return np.ascontiguousarray(grid.reshape(-1, grid.shape[-1]).T, np.float32)

    held = PINNED * (1 - net.free) ** 4
    ties = flat(np.dstack([net.tie + held, SLIDE + held, net.room, CLING * net.tie * net.free]))
    moved, threads = flat(normals * net.nudge[..., None]), flat(np.moveaxis(net.threads, 0, -1))
    # A step longer than the stiffest shape of the net allows would blow it up.
    stiffest = STIFFEST_THREADS + 64 * net.bending + BODY + ties[:2].max() + GIRDLE
    bending, stride = np.array([net.bending, 2 * (1 + MOMENTUM) / stiffest], np.float32)
    _settle(flat(surface), flat(normals), threads, ties, bending, stride, moved, columns + 2 * OVERLAP)
    return moved.T.reshape(rows, -1, 3)[:, OVERLAP:-OVERLAP]


# The loops below run over slices with no offset in the index, which is what lets the compiler vectorise them.
_compiled = numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")


@_compiled
def _curve(values: Array, width: int, scale: np.float32, out: Array) -> None:
    here, left, right, up, down = values[width:], values[width - 1 :], values[width + 1 :], values, values[2 * width :]
    out = out[width:]
    for i in range(len(down)):
        out[i] = scale * (left[i] + right[i] + up[i] + down[i] - np.float32(4) * here[i])


@_compiled
def _stretch(knots: Array, step: int, slack: Array, stiffness: float, pull: Array, force: Array) -> None:
    far_x, far_y, far_z = knots[0, step:], knots[1, step:], knots[2, step:]
    for i in range(len(far_x)):
        x, y, z = far_x[i] - knots[0, i], far_y[i] - knots[1, i], far_z[i] - knots[2, i]
        strain = np.float32(1) - slack[i] / np.sqrt(x * x + y * y + z * z + np.float32(1e-12))
        tension = stiffness * max(strain, -MOST_PUSH)
        pull[0, i], pull[1, i], pull[2, i] = tension * x, tension * y, tension * z
    for axis in range(3):
        total, onward, back = force[axis, step:], pull[axis, step:], pull[axis]
        for i in range(len(total)):
            total[i] += onward[i] - back[i]


@_compiled
def _settle(
    surface: Array,
    normals: Array,
    threads: Array,
    ties: Array,
    bending: np.float32,
    stride: np.float32,
    moved: Array,
    width: int,
) -> None:
    """Damped motion. Each array has its channels first, and then the knots row by row."""
    count, (tie, slide, room, cling) = surface.shape[1], (ties[0], ties[1], ties[2], ties[3])
    speed, force, pull, knots = np.zeros_like(moved), np.zeros_like(moved), np.zeros_like(moved), moved.copy()
    curve, outward, swell = np.zeros_like(tie), np.zeros_like(tie), np.zeros_like(tie)
    for _ in range(STEPS):
        for axis in range(3):
            move = moved[axis]
            for row in range(0, count, width):
                for i in range(row, row + OVERLAP):
                    move[i], move[i + width - OVERLAP] = move[i + width - 2 * OVERLAP], move[i + OVERLAP]
            _curve(move, width, np.float32(1), curve)
            _curve(curve, width, -bending, force[axis])
            for i in range(count):
                knots[axis, i] = surface[axis, i] + move[i]
        for thread, (down, across) in enumerate(THREADS):
            _stretch(knots, down * width + across, threads[thread], STIFFNESS[thread], pull, force)
        for i in range(count):
            outward[i] = moved[0, i] * normals[0, i] + moved[1, i] * normals[1, i] + moved[2, i] * normals[2, i]
        for row in range(0, count, width):
            ring, swelling = outward[row : row + width], swell[row : row + width]
            swelling[:] = GIRDLE * ring.mean()
        for i in range(count):
            sunk = max(-room[i] - outward[i], np.float32(0))
            outward[i] = (slide[i] - tie[i]) * outward[i] + BODY * sunk - cling[i] - swell[i]
        for axis in range(3):
            move, fast, total, normal = moved[axis], speed[axis], force[axis], normals[axis]
            for i in range(count):
                fast[i] = MOMENTUM * fast[i] + stride * (total[i] + outward[i] * normal[i] - slide[i] * move[i])
            move, fast = move[OVERLAP * width : -OVERLAP * width], fast[OVERLAP * width :]
            for i in range(len(move)):
                move[i] += fast[i]
