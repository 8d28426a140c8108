"""A face painted on the body, and hair grown from its scalp."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, mix, smoothstep, unit
from sartor.body.model import BONES, MARK_WEIGHTS, MARKS, SEEN_OFFSETS, body_model
from sartor.body.posed import Body
from sartor.figures.scene import Part
from sartor.perception.layouts import PERSON
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, SIDES

MOUTH_BELOW_NOSE = 0.067  # torso lengths
STRAND_POINTS = 22
UNDER_CLOTHES = 0.045  # torso lengths
SKIN_TONES = np.array([(0.95, 0.82, 0.74), (0.86, 0.68, 0.56), (0.66, 0.46, 0.34), (0.36, 0.24, 0.18)])
HAIR_TONES = np.array([(0.08, 0.07, 0.07), (0.25, 0.16, 0.11), (0.5, 0.33, 0.2), (0.85, 0.72, 0.52)])


@dataclass(frozen=True)
class Looks:
    skin: Array
    hair: Array
    hair_length: float  # the level, on the resting body, at which it ends


def random_looks(rng: np.random.Generator, longest_hair: float) -> Looks:
    skin, hair = (
        np.array([np.interp(share, np.linspace(0, 1, len(tones)), channel) for channel in tones.T])
        for tones, share in zip((SKIN_TONES, HAIR_TONES), rng.random(2), strict=True)
    )
    return Looks(skin, hair, rng.uniform(-0.5, longest_hair))


def seen_joints(body: Body) -> dict[str, Array]:
    """Where a perfect reader would see each joint: x, y and depth, in pixels."""
    marks = body.place(np.array(list(body.rest_marks.values())) + SEEN_OFFSETS, MARK_WEIGHTS)
    seen = dict(zip(MARKS, marks, strict=True))
    for side in SIDES:
        corner = mouth(body) + np.array([0.04 * SIDE_SIGN[side], 0, 0])
        seen[f"{side}_mouth"] = body.place(corner[None], MARK_WEIGHTS[[MARKS.index("nose")]])[0]
    behind = (seen["left_shoulder"][2] + seen["right_shoulder"][2]) / 2
    return {name: seen[name] - [0, 0, behind] for name in PERSON.points}


def mouth(body: Body) -> Array:
    """Its middle, at rest."""
    return body.rest_marks["nose"] + np.array([0, MOUTH_BELOW_NOSE, 0.03])


def skin_part(body: Body, looks: Looks, hidden: Array) -> Part:
    model, eye, lips = body_model(), body.rest_marks["left_eye"], mouth(body)

    def paint(places: Array) -> tuple[Array, Array, Array]:
        colour = np.tile(looks.skin, (len(places), 1))
        face = (places[:, 2] < eye[2] + 0.05) & (places[:, 1] < lips[1] + 0.05)
        x, y = np.abs(places[face, 0]), places[face, 1]
        out, down = x - eye[0], y - eye[1]
        tone = mix(
            colour[face], looks.skin * [1, 0.86, 0.86], 0.6 * smoothstep(0.06, 0, np.hypot(out - 0.02, down - 0.07))
        )
        bow = 0.003 * np.exp(-np.square(x / 0.007)) * (y < lips[1]) - 3.2 * x**2
        tone = mix(
            tone,
            looks.skin * [0.9, 0.66, 0.7],
            smoothstep(1.1, 0.8, (x / 0.047) ** 1.7 + np.abs((y - lips[1] - bow) / 0.017) ** 1.7),
        )
        arch = down + 0.04 - 5 * np.square(out - 0.004)
        brow = smoothstep(0.007, 0.002, np.abs(arch) + 0.05 * np.maximum(out, 0)) * smoothstep(
            0.05, 0.036, np.abs(out - 0.004)
        )
        tone = mix(tone, looks.hair, 0.7 * brow)
        almond = np.square(out / 0.027) + np.square((down + 0.08 * out) / 0.0095)
        tone = mix(tone, looks.skin * 0.7, 0.6 * smoothstep(4, 1, almond))
        tone = mix(tone, np.full(3, 0.08), smoothstep(1.7, 1.2, almond) * smoothstep(0.008, -0.003, down))
        iris = np.hypot(out + 0.001, down + 0.001)
        ball = mix(
            mix(np.full((len(x), 3), 0.8), np.array([0.27, 0.17, 0.1]), smoothstep(0.0135, 0.012, iris)),
            np.full(3, 0.03),
            smoothstep(0.0055, 0.004, iris),
        )
        colour[face] = mix(tone, ball, smoothstep(1.0, 0.8, almond))
        scalp = _scalp(body, places)
        return (
            mix(colour, 0.7 * looks.hair, scalp),
            np.where(scalp > 0.5, REGION["hair"], REGION["skin"]),
            np.ones(len(places), bool),
        )

    # The skin is set back under the clothes, which it would otherwise break through.
    limbs = sum(model.arm_share[side] * smoothstep(0.25, 0.5, body.arm(side).distance(body.rest)) for side in SIDES)
    back = UNDER_CLOTHES * body.scale * (1 - limbs) * smoothstep(-0.3, -0.1, body.rest[:, 1])
    return Part(
        body.vertices + np.outer(back, [0, 0, 1]),
        body.normals,
        model.faces[~hidden[model.faces].all(1)],
        body.rest,
        paint,
        0.035,
    )


def _scalp(body: Body, points: Array) -> Array:
    eye, ear = body.rest_marks["left_eye"], body.rest_marks["left_ear"]
    line = np.interp(
        points[:, 2], [eye[2] + 0.03, ear[2] - 0.04, ear[2] + 0.08], [eye[1] - 0.125, eye[1] - 0.03, eye[1] + 0.12]
    )
    return smoothstep(0.008, -0.008, points[:, 1] - line)


def hair_part(body: Body, looks: Looks, strands: int, rng: np.random.Generator) -> Part:
    """Strands start at a parting, go round the skull and fall."""
    skull = body.rest[(body_model().share("head") > 0.9) & (body.rest[:, 1] < body.rest_marks["left_eye"][1] - 0.04)]
    low, high = skull.min(0), skull.max(0)
    centre = np.array([0, body.rest_marks["left_eye"][1] - 0.02, (low[2] + high[2]) / 2])
    radii = np.array([high[0], centre[1] - low[1], (high[2] - low[2]) / 2]) * 1.04
    side, layer = rng.choice([-1, 1], strands), rng.random(strands)
    back = rng.random(strands) ** 1.3  # 0 at the forehead, 1 at the crown
    start = unit(
        np.column_stack([np.full(strands, 0.22) * (1 - back), -np.cos(1.6 * back - 0.95), np.sin(1.6 * back - 0.95)])
    )
    bearing = 1.02 + (np.pi - 1.02) * back**1.2
    end = np.column_stack([side * np.sin(bearing), np.zeros(strands), -np.cos(bearing)])
    share = np.linspace(0, 1, STRAND_POINTS // 2)[:, None, None]
    volume = 1.02 + 0.17 * layer[:, None] * share**0.6
    crown = centre + unit(start + share * (end - start)) * radii * volume
    drop = np.maximum(looks.hair_length - centre[1], 0.02) * (1 - 0.1 * rng.random(strands) ** 3)
    fall = np.linspace(0, 1, STRAND_POINTS // 2 + 1)[1:, None, None]
    swell = 1 + 0.22 * np.sin(np.pi * fall**1.3) * np.minimum(drop, 0.3)[:, None] - 0.14 * fall**4
    locks = centre + (crown[-1] - centre) * swell + fall * drop[:, None] * [0, 1, 0]
    locks[..., 2] -= 0.3 * smoothstep(-0.3, 0.3, locks[..., 1]) * (back < 0.4)  # long front locks lie on the chest
    path = np.concatenate([crown, locks])
    lock = np.round(back * 40) + 50 * side
    path += 0.0025 * np.sin(path[..., 1:2] * 22 + lock[:, None] * [1.3, 2.1, 3.7]) + rng.normal(0, 0.0012, (strands, 3))

    outward = unit((path - centre) * np.where(path[..., 1:2] > centre[1], [1, 0, 1], 1))
    weights = np.zeros((path[..., 0].size, len(BONES)))
    on_head = smoothstep(0.0, -0.35, path[..., 1]).ravel()
    weights[:, BONES.index("head")], weights[:, BONES.index("chest")] = on_head, 1 - on_head
    placed = body.place(path.reshape(-1, 3), weights).reshape(path.shape)
    normals = unit(body.place((path + outward).reshape(-1, 3), weights) - placed.reshape(-1, 3))
    width = unit(np.cross(np.gradient(placed, axis=0), [0, 0, 1])) * body.scale * 0.09 / np.sqrt(strands)
    index = np.arange(path[..., 0].size).reshape(path.shape[:2])[:-1].reshape(-1, 1, 1)
    faces = (index + np.array([[0, strands, len(weights)], [strands, len(weights) + strands, len(weights)]])).reshape(
        -1, 3
    )
    tint = np.tile(np.exp(rng.normal(0, 0.1, strands) + 0.1 * np.sin(2.3 * lock)), 2 * len(path))[:, None]

    def paint(places: Array) -> tuple[Array, Array, Array]:
        return looks.hair * places, np.array(REGION["hair"]), np.ones(len(places), bool)

    return Part(
        np.concatenate([placed - width, placed + width]).reshape(-1, 3),
        np.tile(normals, (2, 1)),
        faces,
        tint,
        paint,
        0.03,
    )
