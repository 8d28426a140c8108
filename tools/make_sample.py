"""Render the demo's figure and its three tops: `python -m tools.make_sample FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sartor.arrays import Array, as_bytes, blur, mix, pixel_grid, resize, smoothstep
from sartor.body.model import body_model
from sartor.drape.yoke import Neckline
from sartor.figures.head import Looks, hair_part, skin_part
from sartor.figures.noise import smooth_noise
from sartor.figures.poses import posed
from sartor.figures.scene import Lamp, Part, lit
from sartor.figures.trousers import FABRIC_SPAN, Trousers, covered, trousers_part
from tools.figures.clothes import Top, top_parts

SHAPE = (1024, 768)
FINER = 2
RAYS = 24
FABRIC = (2000, 2000)  # pixels
# Each pixel of a fabric, in torso lengths from the middle of the chest.
X, Y = np.moveaxis(pixel_grid(FABRIC) / FABRIC[0] - 0.5, -1, 0) * FABRIC_SPAN
BUILD = {
    0: 0.8,
    1: -1.2,
    2: -0.4,
    3: -0.4,
    5: 0.4,
    7: 0.3,
    11: 0.5,
    12: 0.2,
    16: -0.6,
    17: -0.4,
    18: 0.2,
    19: -0.4,
}  # standard deviations along the body's shapes
NAVY, CREAM, RUST, PINE = np.array([(0.11, 0.17, 0.33), (0.96, 0.94, 0.88), (0.8, 0.36, 0.22), (0.16, 0.4, 0.34)])
RNG = np.random.default_rng(0)


def woven(colour: Array, roughness: float = 0.012) -> Array:
    return colour * (1 + roughness * smooth_noise(RNG, FABRIC, 2, 3))[..., None]


def breton() -> Top:
    stripes = smoothstep(0.15, 0.35, np.sin(2 * np.pi * Y / 0.075)) * (Y > -0.3)
    return Top(
        woven(mix(CREAM, NAVY, stripes[..., None])),
        1.03,
        Neckline(-0.05, 0.19, 2.2),
        sleeve=1.0,
        ease=0.06,
        shaping=0.1,
        trim=NAVY,
    )


def lettered_tee() -> Top:
    ink = Image.new("L", FABRIC)
    pen, unit = ImageDraw.Draw(ink), FABRIC[0] / FABRIC_SPAN
    middle = FABRIC[0] / 2
    pen.text((middle, middle - 0.15 * unit), "SARTOR", 255, ImageFont.load_default(0.115 * unit), "mm", stroke_width=2)
    pen.text(
        (middle, middle - 0.055 * unit),
        "MADE TO MEASURE",
        255,
        ImageFont.load_default(0.046 * unit),
        "mm",
        stroke_width=1,
    )
    for tick in range(-10, 11):
        x, top = middle + 0.02 * unit * tick, middle - 0.01 * unit
        pen.line([(x, top), (x, top + unit * (0.02 if tick % 5 else 0.04))], 255, 4)
    return Top(
        woven(mix(RUST, CREAM, np.asarray(ink)[..., None] / 255)),
        1.0,
        Neckline(-0.06, 0.155, 2),
        sleeve=0.33,
        ease=0.07,
        shaping=0.08,
        trim=CREAM,
    )


def knit() -> Top:
    ribs = 1 + 0.05 * np.sin(2 * np.pi * X / 0.022)
    bands = (np.abs(np.abs(Y + 0.06) - 0.035) < 0.02).astype(float)
    return Top(
        woven(mix(PINE, CREAM, bands[..., None]) * ribs[..., None], 0.03),
        0.92,
        Neckline(-0.08, 0.155, 2),
        sleeve=1.0,
        ease=0.04,
        shaping=0.13,
        trim=PINE,
    )


def photograph(parts: list[Part], lamp: Lamp, backdrop: Array, shadow: float = 0.0) -> Image.Image:
    colour, regions = lit(parts, lamp, (FINER * SHAPE[0], FINER * SHAPE[1]), RAYS, RNG)
    drawn = (regions > 0).astype(np.float32)
    cover = resize(drawn, SHAPE)
    wall = backdrop * (1 - shadow * np.roll(blur(cover, 45), 50, 1))[..., None]
    picture = wall * (1 - cover[..., None]) + resize(colour * drawn[..., None], SHAPE)
    return Image.fromarray(as_bytes(picture))


def main(folder: Path) -> None:
    shape = np.array([BUILD.get(index, 0.0) for index in range(len(body_model().vertex_shapes))])
    arms = {"left": np.array([(0.26, 1, 0.06), (0.14, 1, -0.22)]), "right": np.array([(0.2, 1, 0.04), (0.2, 1, -0.25)])}
    turns = {
        "pelvis": (0, 0.1, 0.045), "waist": (0, -0.03, -0.06), "chest": (0, 0, -0.015), "head": (0.06, -0.2, 0.07),
        "left_collar": (0, 0, 0.07), "right_collar": (0, 0, -0.07),
        "left_hip": (-0.06, 0, 0.0), "right_hip": (0, 0, -0.09),
        "left_wrist": (0, 0, 0.15), "right_wrist": (0, 0, -0.15),
    }  # fmt: skip
    body = posed(shape, turns, arms, FINER * 440, FINER * np.array([384, 385]))
    looks = Looks(np.array([0.84, 0.65, 0.53]), np.array([0.27, 0.17, 0.11]), -0.25)
    vest = Top(
        woven(np.array([0.56, 0.58, 0.62]), 0.03), 0.78, Neckline(0.03, 0.18, 2.2), sleeve=0.27, ease=0.0, shaping=0.2
    )
    denim = woven(np.array([0.22, 0.31, 0.45]), 0.06) * (1 + 0.04 * smooth_noise(RNG, FABRIC, 60, 5))[..., None]
    jeans = Trousers(denim, 0.7, 2.6, 0.01)
    parts = [
        skin_part(body, looks, covered(body, vest.hem, vest.sleeve, jeans, True)),
        hair_part(body, looks, 9000, RNG),
        *top_parts(body, vest),
        trousers_part(body, jeans),
    ]
    wall = (
        np.array([0.93, 0.915, 0.89])
        * (1.02 - 0.05 * np.linalg.norm(pixel_grid(SHAPE) / 700 - [0.4, 0.45], axis=-1))[..., None]
    )
    photograph(parts, Lamp(np.array([-0.7, -0.5, -1]), 0.55, 0.4), wall, 0.08).save(folder / "person.jpg", quality=93)

    hanging = dict.fromkeys(arms, np.array([(0.27, 1, 0), (0.14, 1, -0.1)]))
    mannequin = posed(shape, {}, hanging, FINER * 520, FINER * np.array([384, 290]))
    for name, top in (("breton", breton()), ("tee", lettered_tee()), ("knit", knit())):
        shot = photograph(
            top_parts(mannequin, top, inside=True), Lamp(np.array([-0.15, -0.35, -1]), 0.8, 0.55), np.full(3, 0.965)
        )
        shot.save(folder / f"{name}.jpg", quality=93)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
