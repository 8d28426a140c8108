"""Trousers for a rendered figure: the body's own surface, smoothed and let out."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, mix, pick, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.body.raster import vertex_normals
from sartor.figures.scene import CLOTH_GLOSS, Part
from sartor.perception.person import REGION
from sartor.skeleton import SIDES

FABRIC_SPAN = 2.4  # torso lengths across a picture of fabric, whose middle is on the chest


@dataclass(frozen=True)
class Trousers:
    fabric: Array
    waist: float
    hem: float
    ease: float = 0.0


def cloth_at(fabric: Array, places: Array) -> Array:
    return pick(fabric, len(fabric) * (0.5 + (places - [0, 0.35]) / FABRIC_SPAN))


def stitch(distance: Array, width: float = 0.003) -> Array:
    return 1 - 0.22 * np.exp(-np.square(distance / width))[:, None]


def _smoothed(vertices: Array, faces: Array, rounds: int) -> Array:
    corners, others = faces.ravel(), np.roll(faces, 1, 1).ravel()
    counts = np.maximum(np.bincount(corners, minlength=len(vertices)), 1)[:, None]
    for _ in range(rounds):
        vertices = (
            vertices
            + np.column_stack([np.bincount(corners, axis[others], len(vertices)) for axis in vertices.T]) / counts
        ) / 2
    return vertices


def trousers_part(body: Body, trousers: Trousers) -> Part:
    model, level = body_model(), body.rest[:, 1]
    gap = 0.012 + (0.012 + trousers.ease) * smoothstep(1.0, 1.8, level)
    vertices = mix(body.vertices, _smoothed(body.vertices, model.faces, 12), smoothstep(0.85, 1.0, level))
    vertices = vertices + body.scale * gap[:, None] * vertex_normals(vertices, model.faces)
    vertices[:, 2] += 0.025 * body.scale * smoothstep(1.4, 1.2, level)  # under the top
    legs = (model.either_arm < 0.1) & (level > trousers.waist - 0.1)

    def paint(places: Array) -> tuple[Array, Array, Array]:
        x, y = np.abs(places[:, 0]), places[:, 1] - trousers.waist + 0.2 * places[:, 0] ** 2
        pocket = np.hypot(x - 0.36, 1.1 * (y - 0.07)) - 0.17
        seams = (
            stitch(y - 0.07)
            * stitch(x + (y > 0.45))
            * stitch(pocket + (y < 0.07))
            * stitch(places[:, 0] - 0.05 + (y < 0.07) + (y > 0.33), 0.002)
        )
        return (
            cloth_at(trousers.fabric, places - [0, 1.0]) * seams,
            np.array(REGION["bottom"]),
            (y > 0) & (places[:, 1] < trousers.hem),
        )

    return Part(
        vertices,
        vertex_normals(vertices, model.faces),
        model.faces[legs[model.faces].all(1)],
        body.rest[:, :2],
        paint,
        CLOTH_GLOSS,
    )


def covered(body: Body, hem: float, sleeve: float, trousers: Trousers | None, shoulders: bool) -> Array:
    """The body's vertices that are well inside the clothes, and so are not drawn. Lengths are the resting body's."""
    model, level = body_model(), body.rest[:, 1]
    trunk = model.either_arm < 0.3
    hidden = trunk & (level > 0.29) & (level < hem - 0.06)
    if sleeve > 0.25:
        hidden |= (np.abs(np.abs(body.rest[:, 0]) - 0.34) < 0.1) & (np.abs(level - 0.2) < 0.04) & shoulders
    if trousers:
        hidden |= trunk & (level > trousers.waist + 0.04) & (level < trousers.hem - 0.06)
    for side in SIDES:
        along = body.arm(side).distance(body.rest)
        hidden |= (model.arm_share[side] > 0.3) & (along > 0.25) & (along < sleeve - 0.14)
    return hidden
