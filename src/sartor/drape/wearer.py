"""The person as the drape needs them: the fitted body in the picture, and which pixels are whose."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    distance_to,
    extended,
    grow,
    matte,
    numbered_pieces,
    pixel_grid,
    shrink,
    smoothstep,
)
from sartor.body.fitting import fit_body
from sartor.body.model import body_model
from sartor.body.raster import FAR, Raster, rasterise
from sartor.drape.stance import DEPTHS, Stance, arm_stance
from sartor.perception.person import Person
from sartor.skeleton import SIDES

# In torso lengths.
WAISTBAND = 0.8  # below the shoulders, where the old top hides it
ARM_STRAY = 0.13  # how far a real arm or hand may be from the fitted one


@dataclass(frozen=True)
class Limb:
    """An arm in the picture. The maps run on past its outline."""

    fitted: Array  # where the fitted arm is
    skin: Array  # where the real one shows
    along: Array  # distance along the resting arm
    depth: Array  # in drawing order


class Wearer:
    def __init__(self, person: Person) -> None:
        self.person, self.body = person, fit_body(person)
        self.shape, self.torso = person.picture.shape[:2], person.skeleton.torso
        self.across, self.down = np.moveaxis(person.skeleton.locate(pixel_grid(self.shape)).astype(np.float32), -1, 0)

    def order(self, side: str, along: Array) -> Array:
        """What to add to the depth of a point on this arm, in pixels, so that arm and cloth never cut each other."""
        elbow, (upper, fore) = self.body.arm(side).elbow, DEPTHS[self.stances[side]]
        return self.body.scale * np.interp(along, [0.04, elbow - 0.1, elbow + 0.12], [0, upper, fore])

    @cached_property
    def stances(self) -> dict[str, Stance]:
        return {side: arm_stance(self.person, self.body, side, self._silhouette, self.lower_body) for side in SIDES}

    @cached_property
    def _silhouette(self) -> Array:
        """Of the body without its arms."""
        model = body_model()
        return rasterise(
            self.body.vertices, model.faces[(model.either_arm < 0.5)[model.faces].all(1)], self.shape
        ).covered

    @cached_property
    def _ordered(self) -> Array:
        vertices = self.body.vertices.copy()
        for side in SIDES:
            vertices[:, 2] += self.order(side, self.body.arm(side).distance(self.body.rest)) * smoothstep(
                0.2, 0.8, body_model().arm_share[side]
            )
        return vertices

    def _raster(self, part: Array) -> Raster:
        faces = body_model().faces
        return rasterise(self._ordered, faces[part[faces].any(1)], self.shape)

    @cached_property
    def trunk(self) -> Raster:
        """Everything but the arms."""
        return self._raster(body_model().either_arm < 0.5)

    @cached_property
    def whole(self) -> Raster:
        return self._raster(np.ones(len(self.body.rest), bool))

    @cached_property
    def trunk_level(self) -> Array:
        """Each pixel's height on the resting body."""
        return extended(self.trunk.spread(self.body.rest[:, 1:2])[..., 0], self.trunk.covered)

    @cached_property
    def face(self) -> Array:
        head = self.whole.spread(body_model().share("head")[:, None])[..., 0] > 0.8
        return blur(head, 0.008 * self.torso) > 0.5

    @cached_property
    def lower_body(self) -> Array:
        """What stays below the waist: trousers, a skirt, or the lower part of a dress."""
        person = self.person
        skirt = person.mask("dress")
        pelvis = (np.abs(self.across) < 0.2) & (self.down > 0.95) & (self.down < 1.25)
        # A long top with nothing showing under it is worn as a dress.
        if (
            person.mask("bottom").sum() < 0.03 * self.torso**2
            and (person.mask("top") & pelvis).sum() > 0.8 * pelvis.sum() > 0
        ):
            skirt = skirt | person.mask("top")
        if skirt.any():
            arms = np.zeros(self.shape, np.uint8)
            for side in SIDES:
                cv2.polylines(
                    arms,
                    [person.skeleton.along_arm(side, np.array([0, 0.5, 1])).astype(np.int32)],
                    False,
                    (1,),
                    int(0.2 * self.torso),
                )
            sleeves = (arms > 0) & (person.mask("skin")[arms > 0].mean() < 0.4)
            flare = distance_to(self._silhouette) < self.torso * (0.015 + 0.6 * np.maximum(self.down - WAISTBAND, 0))
            skirt = skirt & (self.down > WAISTBAND) & ~sleeves & flare
        return person.mask("bottom") | skirt

    @cached_property
    def old_top(self) -> Array:
        return self.person.mask("top", "dress") & ~self.lower_body

    @cached_property
    def paintable(self) -> Array:
        """A matte of where skin may be painted: the real body was inside its clothes, whatever the fitted one does."""
        return matte(grow(~self.person.regions["background"], 1), 0.012 * self.torso)

    @cached_property
    def limbs(self) -> dict[str, Limb]:
        rasters = {side: self._raster(body_model().arm_share[side] > 0.5) for side in SIDES}
        along = {
            side: extended(raster.spread(self.body.arm(side).distance(self.body.rest)[:, None])[..., 0], raster.covered)
            for side, raster in rasters.items()
        }
        owners = self._skin_owners(rasters, along)
        return {
            side: Limb(
                raster.covered,
                owners == number,
                along[side],
                extended(raster.depth, raster.covered)
                if raster.covered.any()
                else np.full(self.shape, FAR, np.float32),
            )
            for number, (side, raster) in enumerate(rasters.items(), 1)
        }

    def _skin_owners(self, rasters: dict[str, Raster], along: dict[str, Array]) -> Array:
        """1 and 2 on the skin of the two arms. It is flooded from the fitted arms, and stops at the picture's edges."""
        skin = self.person.regions["skin"]
        hands = {side: along[side] > self.body.arm(side).wrist - 0.1 for side in SIDES}
        far = {side: distance_to(raster.covered) for side, raster in rasters.items()}
        seeds = np.zeros(self.shape, np.int32)
        nearest = np.minimum(*far.values())
        by_shoulder = np.where(far["left"] < far["right"], along["left"], along["right"]) < 0.3
        seeds[
            skin
            & (
                (nearest > ARM_STRAY * self.torso)
                | (by_shoulder & (nearest > 0) & grow(self.trunk.covered, 3))
                | shrink(self.face, 0.03 * self.torso)
            )
        ] = 3
        by_hand = np.where(far["left"] < far["right"], hands["left"], hands["right"])
        seeds[skin & ~by_hand & shrink(self.trunk.covered, 2) & (nearest > ARM_STRAY / 3 * self.torso)] = 3
        for number, (side, raster) in enumerate(rasters.items(), 1):
            nearest_arm = raster.covered & (raster.depth <= self.whole.depth + 1)
            seeds[skin & nearest_arm & (shrink(raster.covered, 0.02 * self.torso) | (along[side] < 0.3))] = number
        picture = np.where(skin[..., None], 255 * self.person.picture, (0, 255, 0)).astype(np.uint8)
        flooded = cv2.watershed(cv2.copyMakeBorder(picture, 1, 1, 1, 1, cv2.BORDER_REPLICATE), np.pad(seeds, 1))[
            1:-1, 1:-1
        ]
        flooded = extended(flooded.astype(np.float32), (flooded > 0) & skin).astype(int)
        # A scrap of skin that no seed reached goes to the arm beside it.
        pieces = numbered_pieces(skin)
        stray = ~np.isin(pieces, pieces[seeds > 0])
        return np.where(stray, np.where(by_shoulder, 3, 1 + (far["right"] < far["left"])), flooded) * skin
