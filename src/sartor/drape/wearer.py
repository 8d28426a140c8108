"""The person as the drape needs them: the fitted body in the picture, and which pixels are whose."""

from functools import cached_property

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, matte, pixel_grid, smoothstep
from sartor.body.fitting import fit_body
from sartor.body.lost_joints import with_lost_joints_guessed
from sartor.body.model import body_model
from sartor.body.raster import Raster, rasterise
from sartor.drape.limbs import Limb, find_limbs
from sartor.drape.stance import Stance, arm_stance
from sartor.perception.person import Person
from sartor.skeleton import SIDES

WAISTBAND = 0.8  # torso lengths below the shoulders, where the old top hides it
SKIRT_FLARE = 0.6  # outward for each unit down: the most that what is left of a dress stands off the body
LEAST_TROUSERS = 0.03  # square torso lengths
HANDS_BACK = 0.5  # torso lengths
OLD_SLEEVE = 0.04  # torso lengths round the fitted arm


class Wearer:
    def __init__(self, person: Person) -> None:
        self.person = with_lost_joints_guessed(person)
        self.body = fit_body(self.person)
        self.shape, self.torso = person.picture.shape[:2], person.skeleton.torso
        self.across, self.down = np.moveaxis(person.skeleton.locate(pixel_grid(self.shape)).astype(np.float32), -1, 0)

    @cached_property
    def stances(self) -> dict[str, Stance]:
        trunk = self._outline(body_model().either_arm < 0.5)
        return {side: arm_stance(self.person, self.body, side, trunk, self.lower_body) for side in SIDES}

    @property
    def arms_are_folded(self) -> bool:
        return Stance.FOLDED_UNDER in self.stances.values()

    def _outline(self, part: Array) -> Array:
        faces = body_model().faces
        return rasterise(self.body.vertices, faces[part[faces].all(1)], self.shape).covered

    @cached_property
    def _ordered(self) -> Array:
        vertices = self.body.vertices.copy()
        for side, share in body_model().arm_share.items():
            along = self.body.arm(side).distance(self.body.rest)
            vertices[:, 2] += self.stances[side].order(self.body, side, along) * smoothstep(0.2, 0.8, share)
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
    def painted(self) -> Raster:
        """The whole body, with each hand behind the other arm: fitted fingers are never where the real ones are."""
        if not self.arms_are_folded:
            return self.whole
        vertices = self._ordered.copy()
        vertices[:, 2] += HANDS_BACK * self.body.scale * body_model().share("left_wrist", "right_wrist") ** 4
        return rasterise(vertices, body_model().faces, self.shape)

    @cached_property
    def face(self) -> Array:
        head = self.whole.spread(body_model().share("head")[:, None])[..., 0] > 0.8
        return blur(head, 0.008 * self.torso) > 0.5

    @cached_property
    def limbs(self) -> dict[str, Limb]:
        arms = {side: self._raster(share > 0.5) for side, share in body_model().arm_share.items()}
        return find_limbs(self.person, self.body, arms, self.whole, self.trunk.covered, self.face)

    @cached_property
    def lower_body(self) -> Array:
        """What stays below the waist: trousers, a skirt, or the lower part of a dress."""
        top, bottom, skirt, skin = (self.person.regions[name] for name in ("top", "bottom", "dress", "skin"))
        pelvis = (np.abs(self.across) < 0.2) & (self.down > 0.95) & (self.down < 1.35)
        # A long top with nothing showing under it is worn as a dress.
        if (bottom | skirt).sum() < LEAST_TROUSERS * self.torso**2 and (top & pelvis).sum() > 0.8 * pelvis.sum() > 0:
            skirt = skirt | top
        if not skirt.any():
            return bottom
        arms = self._outline(body_model().either_arm > 0.5)
        sleeves = grow(arms, OLD_SLEEVE * self.torso) & ((skin & arms).sum() < 0.45 * arms.sum())
        stand_off = distance_to(self._outline(body_model().either_arm < 0.5)) / self.torso
        below_waist = self.down - WAISTBAND
        return bottom | (skirt & ~sleeves & (below_waist > 0) & (stand_off < 0.015 + SKIRT_FLARE * below_waist))

    @cached_property
    def waist(self) -> float:
        """The level of the waistband: where it shows, if that is above the usual place."""
        tops = np.where(self.lower_body & (np.abs(self.across) < 0.2), self.down, np.inf).min(0)
        return min(float(np.median(tops[np.isfinite(tops)])), WAISTBAND) if np.isfinite(tops).any() else WAISTBAND

    @cached_property
    def old_top(self) -> Array:
        return self.person.mask("top", "dress") & ~self.lower_body

    @cached_property
    def paintable(self) -> Array:
        """A matte of where skin may be painted: the real body was inside its clothes, whatever the fitted one does."""
        return matte(grow(~self.person.regions["background"], 1), 0.012 * self.torso)
