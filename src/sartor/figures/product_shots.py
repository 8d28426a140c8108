"""Draw a cut as a product photo would show it, with a label for every pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, blur, distance_to, mix, pixel_grid, remap, smoothstep
from sartor.figures.cuts import MIRROR, Cut, curve, whole
from sartor.figures.fabric import dye, fabric, printed
from sartor.figures.noise import smooth_noise
from sartor.perception.layouts import GARMENT

SIDE = 588  # pixels
FRONT, LEFT_SLEEVE, RIGHT_SLEEVE, INSIDE = range(1, 5)


@dataclass
class Shot:
    colour: Array
    cover: Array  # 0 to 1
    regions: Array
    points: Array  # (points, 4): x, y, 0, and 1 if the garment has such a point


class _Canvas:
    def __init__(self, rng: np.random.Generator, cut: Cut) -> None:
        outline = np.concatenate([cut.front, cut.back, *(sleeve.outline for sleeve in cut.sleeves)])
        low, high = outline.min(0) - [0, 0.5 * (cut.collar == "hood")], outline.max(0)
        self.scale = 0.86 * SIDE / (high - low).max()
        self.origin = SIDE / 2 - self.scale * (low + high) / 2
        self.rng, self.shape = rng, (SIDE, SIDE)
        self.colour: Array = np.zeros((SIDE, SIDE, 3), np.float32)
        self.cover = np.zeros(self.shape, np.float32)
        self.regions = np.zeros(self.shape, np.uint8)

    def pixels(self, points: Array) -> Array:
        return self.origin + self.scale * points

    def area(self, outline: Array) -> Array:
        mask = np.zeros(self.shape, np.uint8)
        cv2.fillPoly(mask, [(16 * self.pixels(outline)).astype(np.int32)], (255,), cv2.LINE_AA, 4)
        return mask.astype(np.float32) / 255

    def stroke(self, line: Array, width: float) -> Array:
        mask, path = np.zeros(self.shape, np.uint8), (16 * self.pixels(line)).astype(np.int32)
        cv2.polylines(mask, [path], False, (255,), max(round(width * self.scale), 1), cv2.LINE_AA, 4)
        return mask.astype(np.float32) / 255

    def lay(self, mask: Array, colour: Array, region: int, shadow: float = 0.0) -> None:
        """Put a piece on top of what is there, which it shades."""
        if shadow:
            self.darken(blur(mask, self.rng.uniform(1, 6)), shadow)
        self.colour = mix(self.colour, colour, mask / np.maximum(np.maximum(self.cover, mask), 1e-3))
        self.cover = np.maximum(self.cover, mask)
        self.regions[mask > 0.5] = region

    def darken(self, where: Array, amount: float) -> None:
        self.colour = self.colour * (1 - amount * where)[..., None]

    def lit(self, cloth: Array, mask: Array, flat: bool) -> Array:
        rng = self.rng
        rim = 1 - smoothstep(0, rng.uniform(0.03, 0.2) * self.scale, distance_to(mask < 0.5))
        ridges = np.abs(
            smooth_noise(rng, self.shape, rng.uniform(0.08, 0.25) * self.scale, rng.uniform(1, 3 if flat else 7))
        )
        folds = np.gradient(blur(ridges, rng.uniform(1.5, 5)), axis=1)
        folds *= (
            rng.uniform(0.005, 0.1 if flat else 0.05)
            / folds.std()
            * np.clip(1 + smooth_noise(rng, self.shape, 150), 0, 2)
        )
        light = folds - rim * rng.uniform(0, 0.08 if flat else 0.2) + 0.025 * smooth_noise(rng, self.shape, 120)
        return np.asarray(cloth + (0.85 * cloth + 0.08) * light[..., None], np.float32)


def product_shot(rng: np.random.Generator, cut: Cut, flat: bool, picture: Array, cloth: Array | None = None) -> Shot:
    """`picture` may be printed on the chest. `cloth` is a square of SIDE pixels; without it, one is made up."""
    canvas = _Canvas(rng, cut)
    cloth = fabric(rng, canvas.shape, canvas.scale) if cloth is None else cloth
    if rng.random() < 0.15:  # plain white and plain black hide their edges best
        cloth = np.full_like(cloth, rng.uniform(0.92, 0.98) if rng.random() < 0.5 else rng.uniform(0.06, 0.13))
    trim = np.roll(cloth, 5, 0) * rng.uniform(0.9, 1.06)
    band = rng.uniform(0.02, 0.085) if rng.random() < 0.8 else 0.008
    if rng.random() < (0.5 if cut.collar == "crew" else 0.25):
        trim, band = np.full_like(cloth, dye(rng)), rng.uniform(0.04, 0.12)
    front = canvas.area(cut.front)
    if cut.collar == "hood":
        _hood(canvas, cut, cloth, trim, flat)
    _back(canvas, cut, cloth, trim, band, flat)

    sleeves_behind = rng.random() < 0.6 and all(sleeve.forearm is None for sleeve in cut.sleeves)
    sleeve_cloth = trim if rng.random() < 0.3 else np.roll(cloth, rng.integers(40), 0)
    if sleeves_behind:
        _sleeves(canvas, cut, sleeve_cloth, trim, flat)
    face = cloth
    if rng.random() < 0.4:
        face = printed(
            rng,
            cloth,
            canvas.pixels(np.array([0, rng.uniform(0.25, 0.4)])),
            rng.uniform(0.15, 0.5) * canvas.scale,
            picture,
        )
    binding = canvas.stroke(cut.neckline, band) if cut.collar != "high" else np.zeros_like(front)
    face = mix(face, trim, binding)
    canvas.lay(front, canvas.lit(face, front, flat), FRONT, rng.uniform(0.1, 0.7))
    canvas.darken(4 * binding * (1 - binding) * front, rng.uniform(0, 0.3))
    canvas.colour += (canvas.stroke(cut.neckline, 0.006) * front * rng.uniform(0, 0.07))[..., None]
    canvas.darken(canvas.stroke(cut.hemline - [0, rng.uniform(0.03, 0.1)], 0.004) * front, rng.uniform(0, 0.2))
    _details(canvas, cut, cloth, trim, front)
    if not sleeves_behind:
        _sleeves(canvas, cut, sleeve_cloth, trim, flat)
    if flat and rng.random() < 0.35:
        _hanger(canvas, cut)
    return _rumpled(canvas, cut, flat)


def _hood(canvas: _Canvas, cut: Cut, cloth: Array, trim: Array, flat: bool) -> None:
    """All of it counts as the inside, since none of it is worn as it lies."""
    rng, neck = canvas.rng, cut.wearer["neck"]
    top, width = neck[1] - (rng.uniform(0.2, 0.48) if flat else rng.uniform(0.1, 0.3)), rng.uniform(0.17, 0.32)
    half = curve((0, top), (rng.uniform(0.3, 1.2) * width, top), (1.4 * width, neck[1] - 0.08), neck + 0.02, (0, 0))
    hood = whole(half)
    hood[:, 0] += rng.normal(0, 0.15 * flat) * np.minimum(hood[:, 1] - neck[1], 0)
    mask = canvas.area(hood)
    canvas.lay(mask, canvas.lit(np.roll(cloth, 60, 0), mask, flat), INSIDE)
    opening = canvas.area((hood - [0, -0.08]) * [rng.uniform(0.2, 0.8), rng.uniform(0.6, 0.92)] + [0, -0.08])
    canvas.lay(opening, canvas.lit(trim, opening, flat), INSIDE)
    canvas.darken(opening * (1.3 - blur(opening, 8)), rng.uniform(0.1, 0.7))


def _back(canvas: _Canvas, cut: Cut, cloth: Array, trim: Array, band: float, flat: bool) -> None:
    rng, back = canvas.rng, canvas.area(cut.back)
    if cut.collar == "shirt":
        band = rng.uniform(0.08, 0.22)
    lining = np.roll(cloth, 17, 1)
    lining = mix(lining, dye(rng) if rng.random() < 0.15 else lining.mean((0, 1)) + 0.08, np.array(rng.random() ** 3))
    if rng.random() < 0.15:  # a printed yoke lining, or lace
        lining = mix(lining, dye(rng), smoothstep(-0.2, 0.3, smooth_noise(rng, canvas.shape, rng.uniform(3, 9))))
    tape = canvas.stroke(cut.back_neckline, band * rng.choice([1, 1.5, 4], p=[0.6, 0.2, 0.2]))
    lining = mix(lining * rng.uniform(0.5 if flat else 0.78, 1.05), trim * rng.uniform(0.85, 1.02), tape)
    canvas.lay(back, lining, INSIDE)
    if cut.collar == "hood":
        return
    canvas.darken(4 * tape * (1 - tape), rng.uniform(0, 0.3))
    if rng.random() < 0.6:
        top = cut.back_neckline[len(cut.back_neckline) // 2, 1] + band / 2
        label = np.array([[-1, 0], [1, 0], [1, 1], [-1, 1]]) * rng.uniform(0.02, 0.06, 2) + [0, top]
        canvas.lay(canvas.area(label) * back, dye(rng), INSIDE)
        canvas.lay(canvas.stroke(label[:2] * [0.6, 1] + [0, 0.015], 0.007) * back, dye(rng), INSIDE)


def _sleeves(canvas: _Canvas, cut: Cut, cloth: Array, trim: Array, flat: bool) -> None:
    cuff, shadow = canvas.rng.uniform(0.01, 0.12), canvas.rng.uniform(0.03, 0.4)
    for sleeve, region in zip(cut.sleeves, (LEFT_SLEEVE, RIGHT_SLEEVE), strict=False):
        mask = canvas.area(sleeve.outline)
        canvas.lay(mask, canvas.lit(mix(cloth, trim, canvas.stroke(sleeve.cuff, cuff)), mask, flat), region, shadow / 2)
        if sleeve.forearm is not None:
            forearm = canvas.area(sleeve.forearm)
            fallen = np.roll(blur(forearm, canvas.rng.uniform(1.5, 5)), canvas.rng.integers(-4, 7), 0)
            canvas.darken(fallen * (1 - mask), canvas.rng.uniform(0.3, 0.8))


def _details(canvas: _Canvas, cut: Cut, cloth: Array, trim: Array, front: Array) -> None:
    """Collars, plackets, yokes and lace: things on the front that must not be taken for its edge."""
    rng = canvas.rng
    throat = cut.neckline[len(cut.neckline) // 2]
    if rng.random() < 0.12:
        depth = rng.uniform(0.1, 0.3)
        yoke = whole(curve((0, throat[1] + depth), (0.4, throat[1] + rng.uniform(-0.4, depth)), (0.5, -0.4)))
        holes = smoothstep(0.3, 0.8, smooth_noise(rng, canvas.shape, rng.uniform(2, 6)))
        canvas.lay(canvas.area(yoke) * front * holes * rng.uniform(0.2, 0.6), dye(rng), FRONT)
    if cut.collar == "shirt" or rng.random() < 0.15:
        end = throat[1] + 0.3 if rng.random() < 0.35 else cut.hemline[:, 1].max()
        for x in (-0.025, 0.025):
            canvas.darken(canvas.stroke(np.array([[x, throat[1]], [x, end]]), 0.004) * front, rng.uniform(0, 0.35))
        button = dye(rng)
        for y in np.arange(throat[1] + 0.04, end, rng.uniform(0.1, 0.18)):
            canvas.lay(canvas.stroke(np.array([[0, y], [0, y]]), 0.024) * front, button, FRONT)
    if cut.collar == "shirt":
        _wings(canvas, cut, trim if rng.random() < 0.8 else cloth)
    if cut.collar == "high":
        seam = whole(curve((0, -0.09), (0.1, -0.09), cut.wearer["neck"]))
        canvas.darken(blur(canvas.stroke(seam, 0.006), 1) * front, rng.uniform(0.05, 0.4))


def _wings(canvas: _Canvas, cut: Cut, cloth: Array) -> None:
    """A turned-down collar, from a shirt's to a coat's."""
    rng, edge = canvas.rng, cut.neckline[len(cut.neckline) // 2 :]
    breadth, shadow = rng.exponential(0.025), rng.uniform(0.2, 0.7)
    edge = edge[rng.integers(5) :]
    for mirror in (1, MIRROR):
        point = np.array([rng.uniform(0.1, 0.16) + breadth, 0.6 * edge[0, 1] + rng.uniform(0.04, 0.08) + breadth])
        fall = curve(edge[-1], edge[-1] + [0.03, 0], cut.wearer["neck"] + [0.04 + breadth, 0.02])
        wing = canvas.area(np.concatenate([edge, fall, [point]]) * mirror)
        canvas.lay(wing, np.rot90(cloth) * rng.uniform(0.92, 1.08), FRONT, shadow)


def _hanger(canvas: _Canvas, cut: Cut) -> None:
    colour, width = dye(canvas.rng), canvas.rng.uniform(0.01, 0.05)
    bar = canvas.stroke(whole(np.array([[0, -0.17], cut.wearer["tip"] + [-0.02, 0.03]])), width)
    hook = canvas.stroke(curve((0, -0.17), (0, -0.3), (0.1, -0.36), (-0.04, -0.42), (-0.04, -0.31)), 0.01)
    hanger = np.maximum(bar, hook) * np.isin(canvas.regions, (0, INSIDE))
    regions = canvas.regions.copy()
    canvas.lay(hanger, colour, INSIDE)
    canvas.regions = regions


def _rumpled(canvas: _Canvas, cut: Cut, flat: bool) -> Shot:
    rng, roughness = canvas.rng, canvas.scale * (0.016 if flat else 0.005)
    shift = np.stack(
        [
            roughness
            * (smooth_noise(rng, canvas.shape, 170) + rng.uniform(0.05, 0.4) * smooth_noise(rng, canvas.shape, 28))
            for _ in "xy"
        ],
        -1,
    )
    source = pixel_grid(canvas.shape) + shift
    points = np.zeros((len(GARMENT.points), 4))
    for index, name in enumerate(GARMENT.points):
        side, part = name.split("_")
        if part != "cuff":
            point = cut.wearer[part] * (1 if side == "left" else MIRROR)
        elif cut.sleeves:
            point = cut.sleeves[side == "right"].cuff.mean(0)
        else:
            continue
        pixel = canvas.pixels(point)
        points[index] = *(pixel - remap(shift, pixel[None, None])[0, 0]), 0, 1
    regions = remap(canvas.regions, source, cv2.INTER_NEAREST)
    return Shot(remap(canvas.colour.astype(np.float32), source), remap(canvas.cover, source), regions, points)
