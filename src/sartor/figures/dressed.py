"""A figure in a garment that the drape has sewn, lit by the figures' own lamps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, distance_to, pick, smoothstep
from sartor.body.fitting import DEPTH_SCALE
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.body.raster import rasterise
from sartor.drape.form import Form, Styling
from sartor.drape.pattern import Pattern
from sartor.drape.sewing import Piece, sew
from sartor.drape.tubes import seam_lead
from sartor.figures.fabric import denim
from sartor.figures.head import hair_part, random_looks, seen_joints, skin_part
from sartor.figures.noise import smooth_noise
from sartor.figures.scene import CLOTH_GLOSS, Lamp, Part, lit
from sartor.figures.trousers import Trousers, covered, trousers_part
from sartor.perception.person import REGION
from sartor.skeleton import SIDES, Pose, Skeleton, both_sides

LEAST_DENSITY = 170  # a panel's pixels to a torso length
RAYS, STRANDS = 3, 400
LONGEST_HAIR = -0.2  # torso lengths: it leaves the shoulders in view
ARM_LEAD = 0.15  # torso lengths
SPARE_CLOTH, SPARE_CELL = 0.02, 20  # the deviation of a thread's length, and the knots over which it varies
DRIFT, DRIFT_CELL = 0.015, 0.6  # torso lengths: how far a print strays, and over what distance that varies
WAIST = (0.62, 0.8)  # levels on the resting body


class Figure(NamedTuple):
    colour: Array
    regions: Array
    pose: Pose
    bare_trunk: Array  # the skin that is on neither the head nor a forearm or hand


def dressed_figure(
    rng: np.random.Generator,
    body: Body,
    pattern: Pattern,
    asked: dict[str, float],
    styling: Styling,
    shape: tuple[int, int],
) -> Figure:
    joints = seen_joints(body)
    skeleton = Skeleton({name: point[:2] for name, point in joints.items()})
    depths = {name: float(point[2] / body.scale / DEPTH_SCALE) for name, point in joints.items()}
    sewn = sew(pattern, Form(body, skeleton), asked, max(body.scale, LEAST_DENSITY), styling)

    hem = float(sewn.torso.cloth.place_at(skeleton.at(0, 1 + min(asked["hem_left"], asked["hem_right"])))[1])
    waist = hem - 0.02 if styling.tucked else rng.uniform(*WAIST)
    trousers = Trousers(denim(rng, (300, 300)), waist, 2.5, rng.exponential(0.02))
    looks, shoulders = random_looks(rng, LONGEST_HAIR), not any(name.startswith("shoulder") for name in asked)
    skin = skin_part(body, looks, covered(body, hem - 0.05, min(sewn.cuffs.values()), trousers, shoulders))
    leads = (_arm_lead(body, side, body.arm(side).distance(body.rest)) * body_model().arm_share[side] for side in SIDES)
    parts = [
        replace(skin, vertices=skin.vertices - np.outer(sum(leads), [0, 0, 1])),
        hair_part(body, looks, STRANDS, rng),
        trousers_part(body, trousers),
        _part(rng, sewn.torso, 0.0),
    ]
    for side, piece in sewn.sleeves.items():
        places = piece.cloth.places
        lead = 0.5 * body.scale * seam_lead(places) + _arm_lead(body, side, places[..., 1])
        parts.append(_part(rng, piece, lead))
    toward = np.array([rng.normal(0, 0.55), rng.uniform(-0.8, -0.2), -1])
    colour, regions = lit(parts, Lamp(toward, rng.uniform(0.3, 0.8), rng.uniform(0.3, 0.55)), shape, RAYS, rng)
    model = body_model()
    apart = rasterise(parts[0].vertices, model.faces, shape).spread(
        model.share("head", *both_sides("elbow", "wrist"))[:, None]
    )
    pose = Pose(skeleton, depths, dict.fromkeys(joints, 1.0))
    return Figure(colour, regions, pose, (regions == REGION["skin"]) & (apart[..., 0] < 0.5))


def _arm_lead(body: Body, side: str, along: Array) -> Array:
    """Cloth would give way to an arm that lies on it. Here the arm moves toward the camera instead, in pixels."""
    in_front = body.marks[f"{side}_wrist"][2] < body.marks[f"{side}_elbow"][2]
    return in_front * ARM_LEAD * body.scale * smoothstep(0.15, 0.6, along)


def _part(rng: np.random.Generator, piece: Piece, lead: Array | float) -> Part:
    """Its folds and the place of its print are its own, or a drape hint would be the answer itself."""
    panel, knots = piece.panel, piece.cloth.places.shape
    cloth = piece.cloth.with_more(*(SPARE_CLOTH * smooth_noise(rng, knots, SPARE_CELL) for _ in range(2)))
    density, shape = panel.sheet.density, panel.cover.shape
    drift = np.dstack([smooth_noise(rng, shape, DRIFT_CELL * density) for _ in "xy"]) * DRIFT * density
    drift *= smoothstep(0, 4 * DRIFT * density, distance_to(panel.cover < 0.5))[..., None]  # edges stay as sewn

    def paint(places: Array) -> tuple[Array, Array, Array]:
        pixels = panel.sheet.pixels(places)
        solid = (pick(panel.cover, pixels) > 0.5) & (pixels[:, 1] < panel.sheet.shape[0])
        return pick(panel.colour, pixels + pick(drift, pixels)), np.array(REGION["top"]), solid

    points = cloth.points.copy()
    points[..., 2] -= lead
    return Part(
        points.reshape(-1, 3),
        cloth.normals.reshape(-1, 3),
        cloth.faces,
        cloth.places.reshape(-1, 2),
        paint,
        CLOTH_GLOSS,
    )
