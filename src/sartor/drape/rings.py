"""Convex cross-sections of the body, which is how cloth goes round it: over every hollow.

A section is kept as its reach in each of DIRECTIONS. Adding to the reach loosens it, and the greater of two
reaches wraps both sections.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array

ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)
DIRECTIONS = np.column_stack([-np.sin(ANGLES), np.cos(ANGLES)])  # (across, z), from the back round by the front
ACROSS = np.abs(DIRECTIONS[:, 0])
_COSINES = np.maximum(DIRECTIONS @ DIRECTIONS.T, 1e-6)


def sections(
    vertices: Array, edges: Array, origins: Array, across: Array, limits: tuple[ArrayLike, ArrayLike]
) -> Array:
    """(planes, directions). Each plane holds its origin, `across` and z. What is past `limits` is pulled in."""
    starts, ends = vertices[edges[:, 0]], vertices[edges[:, 1]]
    normals = np.column_stack([-across[:, 1], across[:, 0], np.zeros(len(across))])
    levels = (normals * origins).sum(1)[:, None]
    heights, (first, second) = normals @ vertices.T - levels, edges.T.copy()
    low, high = (np.broadcast_to(limit, len(origins)) for limit in limits)
    reaches = np.full((len(origins), len(DIRECTIONS)), np.nan)
    for plane, (height, above) in enumerate(zip(heights, heights > 0, strict=True)):
        crosses = np.flatnonzero(above[first] != above[second])
        share = height[first[crosses]] / (height[first[crosses]] - height[second[crosses]])
        points = starts[crosses] + share[:, None] * (ends[crosses] - starts[crosses]) - origins[plane]
        if len(points) > 2:
            reaches[plane] = (
                np.column_stack([np.clip(points @ across[plane], low[plane], high[plane]), points[:, 2]]) @ DIRECTIONS.T
            ).max(0)
    found = np.flatnonzero(~np.isnan(reaches[:, 0]))
    return reaches[found[np.abs(found - np.arange(len(origins))[:, None]).argmin(1)]]


def half_width(reaches: Array) -> Array:
    quarter = len(DIRECTIONS) // 4
    return (reaches[:, quarter] + reaches[:, 3 * quarter]) / 2


def rings(reaches: Array, columns: int) -> Array:
    """(planes, columns + 1, 2): evenly spaced points round each section, from the back to the back."""
    centres = 2 * reaches @ DIRECTIONS / len(DIRECTIONS)
    radii = ((reaches - centres @ DIRECTIONS.T)[:, None] / _COSINES).min(-1)
    outlines = centres[:, None] + gaussian_filter1d(radii, 1.0, mode="wrap")[..., None] * DIRECTIONS
    outlines = np.concatenate([outlines, outlines[:, :1]], 1)
    arcs = np.pad(np.linalg.norm(np.diff(outlines, axis=1), axis=-1).cumsum(1), ((0, 0), (1, 0)))
    points = np.array(
        [
            [np.interp(np.linspace(0, arc[-1], columns + 1)[:-1], arc, axis) for axis in outline.T]
            for arc, outline in zip(arcs, outlines, strict=True)
        ]
    )
    points = gaussian_filter1d(points, columns / 100, mode="wrap").transpose(0, 2, 1)
    return np.concatenate([points, points[:, :1]], 1)


def unrolled(ring: Array, arc_share: float | Array) -> Array:
    """Each point's place across a flat panel that covers the front, and mirrored, the back.

    At `arc_share` 0 that is how the ring looks from the front, as a product photo shows it. At 1 it is the distance
    round the ring, which still looks right from the side.
    """
    columns = ring.shape[1] - 1
    index = np.arange(columns + 1) - columns // 2
    mirrored = columns // 2 + np.where(np.abs(index) > columns // 4, np.sign(index) * columns // 2 - index, index)
    step = np.linalg.norm(np.diff(ring, axis=1), axis=-1).mean(1, keepdims=True)
    seen = ring[:, mirrored, 0] - ring[:, columns // 2, None, 0]
    return seen + arc_share * (step * (mirrored - columns // 2) - seen)
