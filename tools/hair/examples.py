"""Drawn hair on real and woven cloth, with a rough mask that errs as the person head's does."""

from pathlib import Path

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, blur, mix, pixel_grid, remap, resize, smoothstep
from sartor.figures.fabric import dye, fabric, printed
from sartor.figures.noise import photographed, plain_backdrop, smooth_noise
from sartor.perception.hair import clues
from sartor.perception.person import WORKING_TORSO
from tools.hair.locks import SIDE, drawn_hair
from tools.heads.example import placement, read_picture, warped
from tools.heads.street import training_photos

SHAPE = (112, 112)
DRAWN, CLOTHS = 700, 2400
# From black to fair and grey, with how often each is drawn.
DYES = np.array(
    [(0.07, 0.065, 0.07), (0.16, 0.12, 0.1), (0.33, 0.22, 0.16), (0.5, 0.3, 0.18),
     (0.62, 0.47, 0.33), (0.85, 0.7, 0.5), (0.7, 0.68, 0.66)],
    np.float32,
)  # fmt: skip
DYE_SHARES = (0.17, 0.23, 0.2, 0.08, 0.15, 0.15, 0.02)
SKINS = np.array([(0.93, 0.78, 0.7), (0.35, 0.2, 0.13)], np.float32)


class HairExamples:
    def __init__(self, street: Path, phone: Path, rng: np.random.Generator) -> None:
        self.rng, self.people, self.garments = rng, training_photos(street), sorted(phone.glob("*/*.jpg"))
        self.hair = [drawn_hair(rng) for _ in range(DRAWN)]
        self.cloths = [as_bytes(self._cloth()) for _ in range(CLOTHS)]

    def _cloth(self) -> Array:
        rng, shape, choice = self.rng, (SIDE, SIDE), self.rng.random()
        if choice < 0.3:
            photo = self.people[rng.integers(len(self.people))]
            middle = photo.skeleton.at(rng.normal(0, 0.1), rng.uniform(0.55, 1.1))
            matrix = placement(middle, np.full(2, SIDE / 2), rng.uniform(200, 330) / photo.skeleton.torso)
            return warped(read_picture(photo.path), matrix, shape)
        picture = read_picture(self.garments[rng.integers(len(self.garments))])
        middle = np.array(picture.shape[1::-1]) * rng.uniform(0.4, 0.6, 2)
        real = warped(picture, placement(middle, np.full(2, SIDE / 2), rng.uniform(0.9, 1.6)), shape)
        if choice < 0.6:
            return real
        if choice < 0.72:  # lace, or a busy print
            threads = np.abs(smooth_noise(rng, shape, rng.uniform(2, 6))) < 0.5 + 0.6 * smooth_noise(rng, shape, 14)
            under = mix(SKINS[0], SKINS[1], np.array(rng.random())) if rng.random() < 0.5 else dye(rng)
            cloth = mix(under, dye(rng) * rng.choice([0.1, 1]), blur(threads, 0.6)[..., None])
        else:
            cloth = fabric(rng, shape, WORKING_TORSO)
            if rng.random() < 0.4:
                cloth = printed(rng, cloth, np.full(2, SIDE / 2), rng.uniform(100, 200), real)
        return cloth * (1 + 0.05 * smooth_noise(rng, shape, 14, 5))[..., None]

    def _placed(self, bank: list[Array], middle: Array, scale: float, degrees: float) -> Array:
        rng, zoom = self.rng, max(scale, 0.7)
        matrix = placement(middle, np.full(2, SHAPE[0] * zoom / scale / 2), zoom, degrees, rng.random() < 0.5)
        shape = (round(SHAPE[0] * zoom / scale),) * 2
        layer = cv2.warpAffine(bank[rng.integers(len(bank))], matrix, shape, borderMode=cv2.BORDER_REFLECT)
        return resize(layer, SHAPE).astype(np.float32) / 255

    def _behind(self, scale: float, hair: Array) -> Array:
        """Cloth, often beside the neck's skin or a backdrop. Dark cloth and the hair's own colour are hardest."""
        rng = self.rng
        cloth = self._placed(self.cloths, SIDE * rng.uniform(0.3, 0.7, 2), scale, rng.normal(0, 15))
        if (choice := rng.random()) < 0.3:
            wanted = (
                hair * np.exp(rng.normal(0, 0.1, 3)) if choice < 0.08 else rng.uniform(0.03, 0.13) + 0.04 * dye(rng)
            )
            cloth = cloth * (wanted / (cloth.mean((0, 1)) + 0.02)).astype(np.float32)
        for chance, colour in (
            (0.35, mix(SKINS[0], SKINS[1], np.array(rng.random() ** 2))),
            (0.35, plain_backdrop(rng, SHAPE)),
        ):
            if rng.random() < chance:
                beside = smooth_noise(rng, SHAPE, 130) > rng.normal(0.1, 0.3)
                cloth = mix(cloth, colour * (1 + 0.05 * smooth_noise(rng, SHAPE, 30))[..., None], blur(beside, 0.7))
        return cloth

    def _rough(self, matte: Array, unseen: Array, scale: float) -> Array:
        """Its outline is off by a few pixels, and by whole patches, most of all where the cloth looks like the hair."""
        rng = self.rng
        slip = np.dstack([smooth_noise(rng, SHAPE, 35 * scale) for _ in range(2)]) * rng.uniform(1, 4) * scale
        patches = smoothstep(0.3, 1.3, smooth_noise(rng, SHAPE, 45 * scale)) * (0.3 + unseen) * rng.exponential(1.7)
        soft = remap(blur(matte, rng.uniform(2, 6) * scale), pixel_grid(SHAPE) + slip)
        return soft + patches * np.sqrt(blur(matte, 16 * scale).clip(0)) > rng.uniform(0.25, 0.7)

    def example(self) -> Array:
        """(height, width, 14): the network's clues, the matte, and the hair's colour."""
        rng = self.rng
        scale = rng.uniform(0.8, 1.2) if rng.random() < 0.7 else rng.uniform(0.4, 0.8)
        for _ in range(6):
            layers = self._placed(self.hair, SIDE * rng.uniform((0.25, 0.3), 0.78), scale, rng.normal(0, 22))
            if 0.15 < layers[..., 2].mean() < 0.8:
                break
        matte = layers[..., 2]
        shade, dyed = np.moveaxis(layers[..., :2] / (matte[..., None] + 0.004), -1, 0)
        first = DYES[rng.choice(len(DYES), p=DYE_SHARES)] * np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.03, 3))
        own = mix(first, first ** rng.uniform(0.65, 1.1), dyed[..., None]).astype(np.float32)
        shade = blur(2.6 * shade, rng.uniform(0.1, 0.7)) * np.exp(0.18 * smooth_noise(rng, SHAPE, 25, 2))
        shade *= 1 - rng.uniform(0, 0.85) * smoothstep(0.2, 1.2, smooth_noise(rng, SHAPE, 40, 2))  # as behind a neck
        powers = np.array([0.9, 1.05, 1.15], np.float32) * rng.uniform(0.6, 1.2)
        own = (own * shade[..., None] ** powers).clip(0, 1)

        behind = self._behind(scale, first)
        for softness, most in ((2, 0.4), (7, 0.55)):
            shadow = np.roll(blur(matte, softness * scale), tuple(rng.integers(-1, softness, 2)), (0, 1))
            behind = behind * (1 - rng.uniform(0, most) * shadow)[..., None]
        near = blur(behind, 8) + 0.1
        lit = (
            own * (near / near.mean(-1, keepdims=True)) ** (rng.uniform(0, 0.6) * blur(1 - matte, 9 * scale))[..., None]
        )
        picture = photographed(rng, mix(behind, lit, matte), 0) / np.float32(255)
        unseen = np.exp(-np.abs(blur(behind, 5) - first).sum(-1) / 0.3)
        rough = self._rough(matte, unseen, scale)
        return np.dstack([clues(picture, rough, WORKING_TORSO * scale), matte, own]).astype(np.float32)
