"""A rendered figure from head to foot, whose body is known, and plain green garments to put on it."""

import numpy as np
from PIL import Image, ImageDraw

from sartor.arrays import Array, resize
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.yoke import Neckline
from sartor.figures.head import hair_part, random_looks, skin_part
from sartor.figures.poses import posed
from sartor.figures.scene import Lamp, lit
from sartor.figures.trousers import Trousers, covered, trousers_part
from sartor.skeleton import SIDE_SIGN, SIDES
from tools.figures.clothes import Top, top_parts

GREEN, WALL = (20, 150, 60), 0.9
SHIRT, DENIM = (0.62, 0.62, 0.66), (0.2, 0.27, 0.45)
FINER = 1.5
# The wearer's left half, in centimetres from the middle of the top edge.
OUTLINES = {
    "trousers": [(0, 1), (19, 0), (24, 20), (25, 60), (25, 100), (8, 100), (5, 60), (0, 27)],
    "skirt": [(0, 1), (18, 0), (24, 18), (31, 54), (16, 57), (0, 58)],
    "dress": [(0, 10), (7, 7), (9, 0), (17, 2), (17, 14), (23, 23), (20, 39), (25, 60), (30, 98), (0, 101)],
}


def standing_figure(rng: np.random.Generator, rows: int, variety: float = 1.0) -> tuple[Image.Image, Body]:
    """In a grey T-shirt and jeans. The body is in the picture's pixels. `variety` scales its shape and pose."""
    shape = variety * rng.normal(0, 1, len(body_model().vertex_shapes))
    turns = {"pelvis": (0.0, variety * rng.normal(0, 0.15), 0.0)}
    turns |= {f"{side}_hip": (0.0, 0.0, -SIDE_SIGN[side] * (0.03 + variety * rng.normal(0, 0.02))) for side in SIDES}
    arms = {side: np.array([(0.36, 1, 0), (0.32, 1, -0.2)]) + variety * rng.normal(0, 0.04, (2, 3)) for side in SIDES}
    size, scale, shift = (rows, rows * 5 // 8), rows / 3.8, rows * np.array([5 / 16, 0.22])
    body, looks = posed(shape, turns, arms, FINER * scale, FINER * (shift + 0.5) - 0.5), random_looks(rng, -0.3)
    shirt = Top(_cloth(rng, SHIRT), 0.8, Neckline(-0.04, 0.16, 2), sleeve=0.27, shaping=0.15)
    jeans = Trousers(_cloth(rng, DENIM), 0.72, body.rest_marks["left_ankle"][1] - 0.03, 0.01)
    parts = [
        skin_part(body, looks, covered(body, shirt.hem, shirt.sleeve, jeans, True)),
        hair_part(body, looks, 400, rng),
        *top_parts(body, shirt),
        trousers_part(body, jeans),
    ]
    lamp, fine = Lamp(np.array([-0.4, -0.4, -1]), 0.5, 0.5), (round(FINER * size[0]), round(FINER * size[1]))
    colour, regions = lit(parts, lamp, fine, 2, rng)
    picture = resize(np.where(regions[..., None] > 0, colour, WALL).astype(np.float32), size)
    return Image.fromarray((255 * picture).astype(np.uint8)), posed(shape, turns, arms, scale, shift)


def _cloth(rng: np.random.Generator, colour: tuple[float, float, float]) -> Array:
    return np.array(colour) * rng.normal(1, 0.04, (300, 300, 1))


def green_garment(kind: str) -> Image.Image:
    """Lying on a grey floor."""
    floor = np.random.default_rng(0).normal(200, 6, (400, 320, 1)).repeat(3, 2)
    picture, half = Image.fromarray(floor.astype(np.uint8)), np.array(OUTLINES[kind], float)
    outline = np.concatenate([half, half[::-1] * [-1, 1]]) - [0, half[:, 1].max() / 2]
    ImageDraw.Draw(picture).polygon((3.6 * outline + [160, 200]).ravel().tolist(), GREEN)
    return picture


def is_green(image: Image.Image) -> Array:
    red, green, blue = np.moveaxis(np.asarray(image).astype(int), -1, 0)
    return green > 1.4 * np.maximum(red, blue)
