"""Examples for the person head: close crops, full-length views, scenes with several people or with nobody."""

from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree

from sartor.arrays import Array, blur, lightness, local_mean, mix, pick, shrink, spread, tiled
from sartor.figures.fabric import fabric, printed
from sartor.figures.noise import photographed, plain_backdrop, random_crop
from sartor.mirroring import continued
from sartor.perception.layouts import PERSON
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, both_sides
from tools.heads.example import UNKNOWN, Example, moved_points, placement, read_picture, warped
from tools.heads.puppets import with_arm_moved
from tools.heads.street import StreetPhoto, training_photos

SHAPE = (448, 336)
TALL_SHAPE, TALL_TORSO = (602, 252), (125, 175)  # a dress is told from a skirt only by seeing all of it
CLOSE_TORSO = (135, 235)  # pixels, around the length at which Sartor looks at a person
LIKE_POSES, RAREST = 20, 0.7  # a pose is as rare as its 20th nearest is far, in torso lengths


class People:
    def __init__(self, street: Path, garments: Path) -> None:
        self.photos = training_photos(street)
        self.labelled = [photo for photo in self.photos if photo.labelled]
        self.unlabelled = [photo for photo in self.photos if not photo.labelled]
        self.folded = [photo for photo in self.photos if self._reaches_across(photo)]
        self.garments = sorted(garments.glob("*/*.jpg"))
        # Most street photos show coats. Bare arms and shoulders are drawn more often, as shops show them.
        skin = np.array([self._bareness(photo) for photo in self.labelled])
        self.chances = (skin + skin.mean()) / (2 * skin.sum())
        arms = np.array([self._arms(photo) for photo in self.photos])
        self.rarity = np.minimum(KDTree(arms).query(arms, [LIKE_POSES])[0][:, 0], RAREST) ** 4
        self.hanging = [(photo, side) for photo in self.labelled for side in SIDE_SIGN if self._hangs(photo, side)]

    def example(self, rng: np.random.Generator) -> Example:
        choice = rng.random()
        if choice < 0.06:
            return self._close(rng, self.folded[rng.integers(len(self.folded))])
        if choice < 0.62:
            return self._close(rng, self._any_labelled(rng))
        if choice < 0.86:
            return self._close(rng, self.unlabelled[rng.integers(len(self.unlabelled))])
        return self._scene(rng) if choice < 0.96 else self._nobody(rng)

    def full_length(self, rng: np.random.Generator) -> Example:
        photo, torso = self.labelled[rng.integers(len(self.labelled))], rng.uniform(*TALL_TORSO)
        centre = photo.skeleton.at(rng.normal(0, 0.08), TALL_SHAPE[0] / torso / 2 - rng.uniform(0.6, 1.0))
        return self._framed(rng, photo, centre, torso, TALL_SHAPE, rng.normal(0, 3))

    def rare_pose(self, rng: np.random.Generator) -> Example:
        return self._with_arms(rng, self.photos[rng.choice(len(self.photos), p=self.rarity / self.rarity.sum())])

    def puppet(self, rng: np.random.Generator) -> Example:
        return self._with_arms(rng, *self.hanging[rng.integers(len(self.hanging))])

    def _with_arms(self, rng: np.random.Generator, photo: StreetPhoto, moved_arm: str | None = None) -> Example:
        centre = photo.skeleton.at(rng.normal(0, 0.08), rng.normal(0.35, 0.15))
        return self._framed(rng, photo, centre, rng.uniform(*CLOSE_TORSO), SHAPE, rng.normal(0, 7), moved_arm)

    @staticmethod
    def _arms(photo: StreetPhoto) -> Array:
        joints = [photo.skeleton[name] for name in both_sides("shoulder", "elbow", "wrist")]
        return photo.skeleton.locate(np.array(joints)).ravel()

    @staticmethod
    def _hangs(photo: StreetPhoto, side: str) -> bool:
        """Whether this arm hangs in full view, with its hand."""
        skeleton = photo.skeleton
        across, down = skeleton.locate(skeleton[f"{side}_wrist"])
        hangs = SIDE_SIGN[side] * across > 0.25 and down > 0.85
        return bool(hangs and pick(photo.regions(), skeleton[f"{side}_hand"]) == REGION["skin"])

    def _any_labelled(self, rng: np.random.Generator) -> StreetPhoto:
        return self.labelled[rng.choice(len(self.labelled), p=self.chances)]

    @staticmethod
    def _bareness(photo: StreetPhoto) -> float:
        top, bottom = photo.skeleton.at(0, np.array([-0.1, 0.9]))[:, 1].astype(int)
        return float((photo.regions()[max(top, 0) : bottom] == REGION["skin"]).sum() / photo.skeleton.torso**2)

    @staticmethod
    def _reaches_across(photo: StreetPhoto) -> bool:
        skeleton = photo.skeleton
        return any(sign * skeleton.locate(skeleton[f"{side}_wrist"])[0] < -0.03 for side, sign in SIDE_SIGN.items())

    def _close(self, rng: np.random.Generator, photo: StreetPhoto) -> Example:
        torso = rng.uniform(*CLOSE_TORSO) if rng.random() < 0.85 else rng.uniform(90, 360)
        legs = rng.random() < 0.25
        centre = photo.skeleton.at(rng.normal(0, 0.08), rng.uniform(0.9, 2.0) if legs else rng.normal(0.42, 0.17))
        return self._framed(rng, photo, centre, torso, SHAPE, rng.normal(0, 7))

    def _framed(
        self,
        rng: np.random.Generator,
        photo: StreetPhoto,
        centre: Array,
        torso: float,
        shape: tuple[int, int],
        degrees: float,
        moved_arm: str | None = None,
    ) -> Example:
        matrix = placement(centre, np.array(shape[::-1]) / 2, torso / photo.skeleton.torso, degrees, rng.random() < 0.5)
        points = photo.points
        if photo.labelled:
            picture, regions = self._restyled(rng, photo)
            if moved_arm:
                picture, regions, points = with_arm_moved(rng, picture, regions, points, moved_arm)
            picture, regions = warped(picture, matrix, shape, cv2.BORDER_REPLICATE), warped(regions, matrix, shape, 0)
            if rng.random() < (0.5 if shape == SHAPE else 0.2):
                picture = mix(plain_backdrop(rng, shape), picture, blur(regions > 0, 0.7))
            if shape == SHAPE and rng.random() < 0.08:
                beside = np.array([SHAPE[1] / 2 + rng.choice([-1, 1]) * rng.uniform(0.8, 1.2) * torso, 0.3 * SHAPE[0]])
                picture = mix(self._with_person(rng, picture, beside, torso), picture, blur(regions > 0, 0.7))
        else:
            picture = warped(read_picture(photo.path), matrix, shape, cv2.BORDER_REPLICATE)
            regions = np.full(shape, UNKNOWN, np.uint8)
        x, y = matrix @ [*photo.skeleton.at(0, 0.25), 1]
        return Example(
            photographed(rng, picture), regions, moved_points(points, matrix, PERSON.points), 1, [(x, y, torso)]
        )

    def _real_cloth(self, rng: np.random.Generator, shape: tuple[int, ...], torso: float) -> Array | None:
        """Another person's trousers or top, run on over `shape`: denim says nothing of where it is worn."""
        photo, (name, level) = self._any_labelled(rng), (("bottom", 1.2), ("top", 0.45))[rng.integers(2)]
        matrix = placement(photo.skeleton.at(0, level), np.full(2, 0.35 * torso), torso / photo.skeleton.torso)
        side = (int(0.7 * torso),) * 2
        known = shrink(warped(photo.regions(), matrix, side) == REGION[name], 3)
        if known.mean() < 0.5:
            return None
        return tiled(continued(warped(read_picture(photo.path), matrix, side), known, 0.1 * torso), shape)

    def _restyled(self, rng: np.random.Generator, photo: StreetPhoto) -> tuple[Array, Array]:
        """The photo with other fabrics and another skin tone, each under the light that was there."""
        picture, regions, torso = read_picture(photo.path), photo.regions(), photo.skeleton.torso
        if rng.random() < 0.4:
            clothes = np.isin(regions, [REGION[name] for name in ("top", "bottom", "dress", "other")])
            recoloured = picture[..., rng.permutation(3)] ** float(np.exp(rng.normal(0, 0.3)))
            picture = mix(picture, recoloured, blur(clothes, 0.8))
        for name, chance in (("top", 0.35), ("dress", 0.2), ("bottom", 0.15)):
            where = regions == REGION[name]
            if where.any() and rng.random() < chance:
                light = blur(lightness(picture), 1.0) + 0.1
                folds = np.clip(light / (local_mean(light, where, 0.15 * torso) + 1e-3), 0.5, 1.3) ** rng.uniform(
                    0.2, 0.7
                )
                real = self._real_cloth(rng, picture.shape, torso) if rng.random() < 0.5 else None
                cloth = fabric(rng, picture.shape, torso) if real is None else real
                if name == "top" and rng.random() < 0.4:
                    cloth = printed(rng, cloth, photo.skeleton.at(0, 0.3), 0.4 * torso, self.portrait(rng))
                picture = mix(picture, cloth * folds[..., None], blur(where, 0.8))
        if rng.random() < 0.3:
            darker = np.clip(picture, 0, 1) ** 1.25 * (rng.uniform(0.42, 0.9) ** np.array([0.85, 1.0, 1.1], np.float32))
            picture = mix(picture, darker, blur(regions == REGION["skin"], 1.0))
        return picture.astype(np.float32), regions

    def portrait(self, rng: np.random.Generator) -> Array:
        photo = self.photos[rng.integers(len(self.photos))]
        matrix = placement(photo.skeleton["nose"], np.array([48, 44]), 130 / photo.skeleton.torso)
        return warped(read_picture(photo.path), matrix, (96, 96))

    def _with_person(self, rng: np.random.Generator, scene: Array, chest: Array, torso: float) -> Array:
        photo = self._any_labelled(rng)
        picture, regions = self._restyled(rng, photo)
        matrix = placement(photo.skeleton.at(0, 0.25), chest, torso / photo.skeleton.torso, 0, rng.random() < 0.5)
        cover = warped((regions > 0).astype(np.float32), matrix, SHAPE, cv2.BORDER_CONSTANT)
        return mix(scene, warped(picture, matrix, SHAPE), cover)

    def empty_street(self, rng: np.random.Generator) -> Array:
        photo = self._any_labelled(rng)
        empty = spread(read_picture(photo.path), blur(photo.regions() > 0, 4) < 0.01)
        return random_crop(rng, empty, SHAPE, rng.uniform(0.5, 1))

    def _scene(self, rng: np.random.Generator) -> Example:
        scene = plain_backdrop(rng, SHAPE) if rng.random() < 0.4 else self.empty_street(rng)
        count = int(rng.integers(1, 4))
        chests = []
        for place in rng.permutation(count):
            torso = float(np.exp(rng.uniform(np.log(18), np.log(190 / count))))
            chest = np.array([(place + rng.uniform(0.3, 0.7)) * SHAPE[1] / count, rng.uniform(0.15, 0.75) * SHAPE[0]])
            scene = self._with_person(rng, scene, chest, torso)
            chests.append((chest[0], chest[1], torso))
        unknown = np.full(SHAPE, UNKNOWN, np.uint8)
        return Example(photographed(rng, scene), unknown, np.zeros((len(PERSON.points), 4)), 1, chests)

    def _nobody(self, rng: np.random.Generator) -> Example:
        choice = rng.random()
        if choice < 0.45:
            scene = random_crop(rng, read_picture(self.garments[rng.integers(len(self.garments))]), SHAPE, 0.95)
        elif choice < 0.8:
            photo = self._any_labelled(rng)
            picture, regions = self._restyled(rng, photo)
            matrix = placement(photo.skeleton.at(0, 0.5), np.array(SHAPE[::-1]) / 2, 250 / photo.skeleton.torso)
            clothes = np.isin(regions, [REGION["top"], REGION["dress"]]).astype(np.float32)
            scene = mix(plain_backdrop(rng, SHAPE), warped(picture, matrix, SHAPE), warped(clothes, matrix, SHAPE, 0))
        else:
            scene = plain_backdrop(rng, SHAPE) if choice < 0.87 else self.empty_street(rng)
        return Example(
            photographed(rng, scene), np.full(SHAPE, UNKNOWN, np.uint8), np.zeros((len(PERSON.points), 4)), 0
        )
