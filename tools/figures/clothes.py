"""Plain clothes for a rendered figure. Whatever is drawn at random, the chest and the pelvis are covered."""

from dataclasses import dataclass, replace

import numpy as np

from sartor.arrays import Array, distance_to, mix, pick, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.body.raster import vertex_normals
from sartor.drape.cutting import ridge_level
from sartor.drape.hanging import Cloth, hang_sleeve, hang_torso
from sartor.drape.panel import Sheet
from sartor.drape.tubes import seam_lead, sleeve_tube, torso_tube
from sartor.drape.yoke import Neckline
from sartor.perception.person import REGION
from sartor.skeleton import SIDES
from tools.figures.scene import Paint, Part

FABRIC_SPAN = 2.4  # torso lengths across a picture of fabric, whose middle is on the chest
BAND = 0.035  # torso lengths
CLOTH_GLOSS = 0.004
NOTHING_IN_THE_WAY = np.zeros((2, 2), bool)


@dataclass(frozen=True)
class Top:
    """Lengths are the resting body's."""

    fabric: Array
    hem: float
    neckline: Neckline
    sleeve: float = 0.0
    strap: float = 1.0  # how far out the shoulder is covered, without sleeves
    dropped: tuple[float, float] = (-1.0, -1.0)  # the level above which each shoulder is bare
    ease: float = 0.0
    flare: float = 0.0
    shaping: float = 0.05  # how much narrower it is at the waist
    region: str = "top"
    trim: Array | None = None  # the colour of the neckband and cuffs, if they are another cloth


@dataclass(frozen=True)
class Trousers:
    fabric: Array
    waist: float
    hem: float
    ease: float = 0.0


def _cloth_at(fabric: Array, places: Array) -> Array:
    return pick(fabric, len(fabric) * (0.5 + (places - [0, 0.35]) / FABRIC_SPAN))


def _stitch(distance: Array, width: float = 0.003) -> Array:
    return 1 - 0.22 * np.exp(-np.square(distance / width))[:, None]


def _part(cloth: Cloth, rest: Array, paint: Paint) -> Part:
    places = np.dstack([cloth.places, rest[..., :2]]).reshape(-1, 4)
    return Part(cloth.points.reshape(-1, 3), cloth.normals.reshape(-1, 3), cloth.faces, places, paint, CLOTH_GLOSS)


def _trimmed(top: Top, colour: Array, inward: Array, along: Array) -> Array:
    """With a ribbed band where the cloth is less than BAND `inward` from its edge."""
    if top.trim is not None:
        colour = mix(colour, top.trim * (1 + 0.04 * np.sin(along * 600))[:, None], (inward < BAND).astype(float))
    return colour * _stitch(inward - BAND)


def top_parts(body: Body, top: Top, inside: bool = False) -> list[Part]:
    """`inside` adds the back, as it shows through the neck when nobody wears the top."""
    widths = 0.55 + top.ease + np.array([0, -top.shaping, 0.1 + top.flare])
    tube, _ = torso_tube(body, top.hem + 0.05, 0.75, (np.array([0.3, 0.7, 2.3]), widths), top.sleeve > 0)

    def dropped(rest: Array) -> Array:
        levels = np.interp(rest[:, 0], [-0.3, 0, 0.3], [top.dropped[1], min(top.neckline.depth, 0.1), top.dropped[0]])
        return (rest[:, 1] < levels) & (max(top.dropped) > 0)

    def torso(neckline: Neckline) -> Paint:
        opening, sheet = neckline.opening(tube), Sheet.covering((-0.45, -0.45), (0.45, 0.45), 1000)
        from_neck = distance_to(opening(sheet.points) & (np.abs(sheet.x) < neckline.half_width)) / sheet.density

        def paint(places: Array) -> tuple[Array, Array, Array]:
            rest = places[:, 2:]
            x, y = rest.T
            armhole = (
                (np.abs(x) > top.strap + (0.36 - top.strap) * smoothstep(0, 0.3, y) ** 2)
                & (y < 0.27)
                & (top.sleeve == 0)
            )
            colour = _cloth_at(top.fabric, places[:, :2]) * _stitch(y - top.hem + BAND)
            solid = ~(opening(rest) | armhole | dropped(rest)) & (y < top.hem)
            return _trimmed(top, colour, pick(from_neck, sheet.pixels(rest)), x), np.array(REGION[top.region]), solid

        return paint

    def sleeve(places: Array) -> tuple[Array, Array, Array]:
        across, along = places[:, 0], places[:, 1]
        colour = _trimmed(
            top, _cloth_at(top.fabric, np.column_stack([across + 0.8, along])), top.sleeve - along, across
        )
        return colour, np.array(REGION[top.region]), (along < top.sleeve) & ~dropped(places[:, 2:])

    cloth = hang_torso(body, tube, NOTHING_IN_THE_WAY)
    parts = [_part(cloth, tube.points, torso(top.neckline))]
    if inside:
        back = replace(cloth, points=cloth.points[:, ::-1], places=cloth.places[:, ::-1])
        part = _part(
            back,
            tube.points[:, ::-1],
            torso(replace(top.neckline, depth=float(ridge_level(tube, np.array(top.neckline.half_width))) + 0.02)),
        )
        parts.append(replace(part, faces=part.faces[(part.places[part.faces, 3] < 0.4).all(1)]))
    for side in SIDES if top.sleeve else ():
        girths = np.array([0.17 + 0.5 * top.ease, 0.1 + 0.3 * top.ease + 0.2 * top.flare])
        arm = sleeve_tube(body, side, top.sleeve, (np.array([0.2, 1.0]), girths))
        hung = hang_sleeve(body, side, arm)
        hung.points[..., 2] -= 0.5 * body.scale * seam_lead(arm.places)
        parts.append(_part(hung, arm.points, sleeve))
    return parts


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
            _stitch(y - 0.07)
            * _stitch(x + (y > 0.45))
            * _stitch(pocket + (y < 0.07))
            * _stitch(places[:, 0] - 0.05 + (y < 0.07) + (y > 0.33), 0.002)
        )
        return (
            _cloth_at(trousers.fabric, places - [0, 1.0]) * seams,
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


def covered(body: Body, top: Top, trousers: Trousers | None) -> Array:
    """The body's vertices that are well inside the clothes, and so are not drawn."""
    model, level = body_model(), body.rest[:, 1]
    trunk = model.either_arm < 0.3
    hidden = trunk & (level > 0.29) & (level < top.hem - 0.06)
    if top.sleeve > 0.25:
        hidden |= (np.abs(np.abs(body.rest[:, 0]) - 0.34) < 0.1) & (np.abs(level - 0.2) < 0.04) & (max(top.dropped) < 0)
    if trousers:
        hidden |= trunk & (level > trousers.waist + 0.04) & (level < trousers.hem - 0.06)
    for side in SIDES:
        along = body.arm(side).distance(body.rest)
        hidden |= (model.arm_share[side] > 0.3) & (along > 0.25) & (along < top.sleeve - 0.14)
    return hidden
