"""Rendered figures for the person head: exact labels, and the poses, bodies and bare tops that street photos lack."""

from dataclasses import replace

import cv2
import numpy as np

from sartor.arrays import Array, blur, grow, mix, resize, shrink
from sartor.body.fitting import DEPTH_SCALE
from sartor.body.posed import Body
from sartor.drape.yoke import Neckline
from sartor.figures.fabric import denim, dye, fabric, printed
from sartor.figures.head import hair_part, mouth, random_looks, seen_joints, skin_part
from sartor.figures.noise import photographed, plain_backdrop, smooth_noise
from sartor.figures.poses import random_body
from sartor.figures.scene import Lamp, lit
from sartor.figures.trousers import FABRIC_SPAN, Trousers, covered, trousers_part
from sartor.perception.layouts import HIP_RISE, PERSON
from sartor.perception.person import REGION
from sartor.skeleton import SIDES, Skeleton
from tools.figures.clothes import Top, top_parts
from tools.heads.example import Example, placement, read_picture, warped
from tools.heads.people import CLOSE_TORSO, SHAPE, People

FINER = 1.5  # drawn this much larger, then reduced
FABRIC_SIDE = 600  # pixels
CLOTHES = [REGION[name] for name in ("top", "bottom", "dress")]


class Figures:
    """Most figures wear a real head from a street photo, so that the head's features stay those of photographs."""

    def __init__(self, people: People) -> None:
        self.people = people

    def example(self, rng: np.random.Generator) -> Example:
        shape = (int(FINER * SHAPE[0]), int(FINER * SHAPE[1]))
        torso = rng.uniform(CLOSE_TORSO[0] + 15, CLOSE_TORSO[1] + 50)
        shift = np.array([SHAPE[1] / 2 + rng.normal(0, 15), torso * rng.uniform(0.55, 0.95)])
        from_behind = rng.random() < 0.12
        body = random_body(rng, FINER * torso, FINER * shift, from_behind)
        backdrop = plain_backdrop(rng, SHAPE) if rng.random() < 0.75 else self.people.empty_street(rng)
        top, trousers = self._outfit(rng, backdrop.mean((0, 1)))
        points = _points(body)
        head = self._real_head(rng, points) if rng.random() < 0.7 and not from_behind else None
        looks = random_looks(rng, 0.35)
        looks = replace(looks, skin=head[2]) if head else looks

        hidden = covered(body, top.hem, top.sleeve, trousers, max(top.dropped) < 0)
        hidden |= bool(head) & (body.rest[:, 1] < mouth(body)[1])
        parts = [skin_part(body, looks, hidden), *top_parts(body, top)]
        parts += [trousers_part(body, trousers)] if trousers else []
        parts += [] if head else [hair_part(body, looks, 500, rng)]
        lamp = Lamp(
            np.array([rng.normal(0, 0.65), rng.uniform(-0.9, -0.2), -1]), rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.55)
        )
        colour, regions = lit(parts, lamp, shape, 3, rng)
        colour *= (1 + 0.015 * smooth_noise(rng, shape, 12) + 0.02 * smooth_noise(rng, shape, 50))[..., None]

        cover = resize((regions > 0).astype(np.float32), SHAPE)
        shadow = (
            np.roll(blur(cover, rng.uniform(5, 25)), int(-40 * lamp.toward[0]), 1)
            * rng.uniform(0, 0.2)
            * (rng.random() < 0.5)
        )
        picture = backdrop * (1 - shadow - cover + shadow * cover)[..., None] + resize(
            colour * (regions > 0)[..., None], SHAPE
        )
        regions = np.asarray(cv2.resize(regions, SHAPE[::-1], interpolation=cv2.INTER_NEAREST_EXACT))
        if head:
            shown = (head[1] == REGION["hair"]) | ((head[1] > 0) & ~np.isin(regions, CLOTHES))
            picture, regions = mix(picture, head[0], blur(shown, 0.8)), np.where(shown, head[1], regions)
            points[: PERSON.points.index("left_shoulder"), 3] = 0
        skeleton = Skeleton(dict(zip(PERSON.points, points[:, :2], strict=True)))
        x, y = skeleton.at(0, 0.25)
        return Example(photographed(rng, picture, 0.6), regions, points, 1, [(x, y, skeleton.torso)])

    def _outfit(self, rng: np.random.Generator, backdrop: Array) -> tuple[Top, Trousers | None]:
        size = FABRIC_SIDE / FABRIC_SPAN
        upper, lower = (fabric(rng, (FABRIC_SIDE, FABRIC_SIDE), size) for _ in range(2))
        if rng.random() < 0.7:
            lower = denim(rng, lower.shape)
        if rng.random() < 0.15:
            upper = np.full_like(upper, np.minimum(backdrop * rng.uniform(0.97, 1.1), 1))
        if rng.random() < 0.3:
            upper = printed(
                rng, upper, np.full(2, FABRIC_SIDE / 2), rng.uniform(0.2, 0.5) * size, self.people.portrait(rng)
            )
        dress = rng.random() < 0.1
        sleeve = rng.choice(
            [0, rng.uniform(0.15, 0.45), rng.uniform(0.45, 0.9), rng.uniform(0.95, 1.05)], p=[0.22, 0.3, 0.15, 0.33]
        )
        high = rng.random() < 0.14
        neckline = (
            Neckline(rng.uniform(-0.24, -0.14), 0.16, 2)
            if high
            else Neckline(rng.uniform(-0.12, 0.2), rng.uniform(0.14, 0.27), rng.uniform(1, 3))
        )
        bare = rng.choice(4, p=[0.85, 0.07, 0.04, 0.04])
        waist = rng.uniform(0.58, 0.82)
        top = Top(
            upper,
            hem=rng.uniform(1.45, 2.2)
            if dress
            else rng.choice([rng.uniform(0.52, 0.75), waist + 0.04, rng.uniform(0.8, 1.25)], p=[0.25, 0.3, 0.45]),
            neckline=neckline,
            sleeve=sleeve,
            strap=neckline.half_width + rng.uniform(0.015, 0.15),
            dropped=((-1, -1), (0.13, 0.13), (0.13, -0.3), (-0.3, 0.13))[bare],
            ease=rng.exponential(0.12),
            flare=rng.exponential(0.4 if dress else 0.1),
            region="dress" if dress else "top",
            trim=dye(rng) if rng.random() < 0.3 else None,
        )
        return top, None if dress else Trousers(
            lower, waist, rng.uniform(1.3, 1.6) if rng.random() < 0.12 else 2.5, rng.exponential(0.025)
        )

    def _real_head(self, rng: np.random.Generator, points: Array) -> tuple[Array, Array, Array] | None:
        """A street photo's head and hair where the figure's would be, their regions, and its skin tone."""
        photo = self.people.labelled[rng.integers(len(self.people.labelled))]
        theirs, ours = photo.skeleton, Skeleton(dict(zip(PERSON.points, points[:, :2], strict=True)))
        picture, regions = read_picture(photo.path), photo.regions()
        face = np.zeros(regions.shape, np.uint8)
        cv2.circle(face, theirs["nose"].astype(int).tolist(), int(0.27 * theirs.torso), (1,), -1)
        skin = (regions == REGION["skin"]) & (face > 0)
        if skin.sum() < 0.04 * theirs.torso**2:
            return None
        regions = np.where(
            skin | shrink(regions == REGION["hair"], 2) | ((regions == REGION["hair"]) & (face > 0)), regions, 0
        ).astype(np.uint8)
        if rng.random() < 0.3:
            picture = mix(picture, picture**1.25 * rng.uniform(0.45, 0.8), blur(grow(skin, 1), 1)).astype(np.float32)
        matrix = placement(theirs.between("ear"), ours.between("ear"), ours.torso / theirs.torso)
        tone = np.quantile(picture[skin], 0.72, axis=0)
        return warped(picture, matrix, SHAPE), warped(regions, matrix, SHAPE, cv2.BORDER_CONSTANT), tone


def _points(body: Body) -> Array:
    seen = seen_joints(body)
    spine = (seen["left_hip"] + seen["right_hip"] - seen["left_shoulder"] - seen["right_shoulder"]) / 2
    for side in SIDES:
        seen[f"{side}_hip"] = seen[f"{side}_hip"] + spine * HIP_RISE / (1 - HIP_RISE)
    points = np.array([[*seen[name], 1] for name in PERSON.points])
    points[:, 2] /= body.scale * DEPTH_SCALE
    points[:, :2] /= FINER
    return points
