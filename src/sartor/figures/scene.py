"""Meshes lit by soft studio lights, with real shadows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from sartor.arrays import Array, blur, pick, smoothstep, unit
from sartor.body.raster import rasterise

GAMMA = 2.2
CLOTH_GLOSS = 0.004
# From places on a part to its colour, its region's index, and whether there is anything there.
Paint = Callable[[Array], tuple[Array, Array, Array]]


@dataclass(frozen=True)
class Part:
    vertices: Array  # pixels
    normals: Array
    faces: Array
    places: Array  # (vertices, n): what `paint` is told of each point
    paint: Paint
    gloss: float = 0.0


@dataclass(frozen=True)
class Lamp:
    toward: Array  # from the scene to the lamp
    size: float  # radians
    ambient: float  # the share of the light that comes from everywhere


def lit(
    parts: list[Part], lamp: Lamp, shape: tuple[int, int], rays: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Colour, and regions (0 where nothing is)."""
    depth, regions = np.full(shape, np.inf, np.float32), np.zeros(shape, np.uint8)
    surface = np.zeros((*shape, 7), np.float32)  # colour, normal and gloss
    solids = []
    for part in parts:
        raster = rasterise(part.vertices, part.faces, shape)
        nearer = raster.covered & (raster.depth < depth)
        values = raster.spread(np.column_stack([part.normals, part.places]))[nearer]
        colour, region, solid = part.paint(values[:, 3:])
        nearer[nearer] = solid
        depth[nearer], regions[nearer] = raster.depth[nearer], np.broadcast_to(region, solid.shape)[solid]
        surface[nearer] = np.column_stack([colour, unit(values[:, :3]), np.full(len(values), part.gloss)])[solid]
        solids.append((part.vertices, part.faces[part.paint(part.places)[2][part.faces].all(1)]))

    drawn = np.isfinite(depth)
    points, normals = np.column_stack([np.argwhere(drawn)[:, ::-1], depth[drawn]]), surface[drawn, 3:6]
    key = unit(lamp.toward + lamp.size * rng.normal(0, 0.5, (rays, 3)))
    sky = unit(unit(rng.normal(0, 1, (rays, 3))) + np.array([0, -0.15, -0.6]))
    light, shine = np.zeros((2, len(points)))
    for directions, share in ((key, 1 - lamp.ambient), (sky, lamp.ambient)):
        facing_camera = np.maximum(-directions[:, 2], 0.05).sum()
        for toward in directions:
            reached = (
                _reached(solids, points + 0.004 * max(shape) * normals, toward, max(shape)) * share / facing_camera
            )
            light += reached * np.maximum(normals @ toward, 0)
            shine += reached * np.maximum(normals @ unit(toward - [0, 0, 1]), 0) ** 30
    maps: Array = np.zeros((*shape, 2), np.float32)
    maps[drawn] = np.column_stack([light, shine])
    soften = 0.02 * max(shape) / rays
    maps = blur(maps, soften) / (blur(drawn, soften)[..., None] + 1e-4)
    albedo = np.clip(surface[..., :3], 0, 1) ** GAMMA
    # Light that bounces between surfaces fills the shadows with their own colour.
    bounce = 0.5 * np.sqrt(albedo) * np.maximum(1 - maps[..., :1], 0)
    colour = albedo * (0.95 * maps[..., :1] + bounce * 0.45 + 0.015) + surface[..., 6:] * maps[..., 1:]
    return np.clip(colour, 0, 1) ** (1 / GAMMA), regions


def _reached(solids: list[tuple[Array, Array]], points: Array, toward: Array, extent: float) -> Array:
    side = int(min(extent / 1.5, 700))
    turn = Rotation.align_vectors([0, 0, -1], toward)[0].as_matrix().T * side / (1.3 * extent)
    centre = points.mean(0)
    nearest = np.min(
        [rasterise((vertices - centre) @ turn + side / 2, faces, (side, side)).depth for vertices, faces in solids], 0
    )
    seen = (points - centre) @ turn + side / 2
    return smoothstep(2.5, 0.8, seen[:, 2] - pick(nearest, seen))
