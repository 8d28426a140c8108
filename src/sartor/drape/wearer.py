"""The person as the drape needs them: the fitted body in the picture, and which pixels are whose."""

from functools import cached_property

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    distance_to,
    extended,
    grow,
    in_frame,
    matte,
    pick,
    shrink,
    smoothstep,
)
from sartor.body.fitting import fit_body
from sartor.body.landing import THIGH
from sartor.body.legs import with_legs_placed
from sartor.body.lost_joints import hand_shows, with_lost_joints_guessed
from sartor.body.model import body_model
from sartor.body.raster import Raster, rasterise
from sartor.drape.limbs import Limb, find_limbs
from sartor.drape.open_coat import with_coat_parted
from sartor.drape.stance import Stance, arm_stance
from sartor.drape.straps import with_straps
from sartor.drape.strays import with_strays_joined
from sartor.kinds import KINDS
from sartor.perception.hair import with_hair_matted
from sartor.perception.legwear import with_legwear_settled
from sartor.perception.person import Person
from sartor.skeleton import SIDE_SIGN, SIDES

WAISTBAND = 0.8  # torso lengths below the shoulders, where the old top hides it
SURE_WAISTBAND = 0.88  # a lower edge may be the hem of a top
SKIRT_FLARE = 0.6  # outward for each unit down: the most that what is left of a dress stands off the body
LEAST_TROUSERS = 0.03  # square torso lengths
NARROWEST_SKIRT, TAPERS = 0.58, 0.68  # torso lengths; and a share of its width, to which no skirt narrows
LEGS_TOUCH, STRIDE = 0.1, 0.3  # torso lengths between two knees or ankles: across, and then in depth
ABOVE_INSTEP, INTO_SHOE = 0.05, 0.11  # torso lengths: where a shin ends above its ankle, and how far it is drawn out
OF_WRIST, LEAST_HAND = 0.1, 30  # torso lengths, and pixels
OLD_SLEEVE = 0.04  # torso lengths round the fitted arm


class Wearer:
    def __init__(self, person: Person) -> None:
        person, self.untinted = with_hair_matted(person)
        self.person = with_legwear_settled(with_lost_joints_guessed(person))
        self.body = with_legs_placed(fit_body(self.person), self.person)
        self.shape, self.torso = person.picture.shape[:2], person.skeleton.torso
        outline = self._outline(np.ones(len(self.body.rest), bool))
        self.person = with_straps(with_strays_joined(with_coat_parted(self.person), outline), outline)
        self.across, self.down = person.skeleton.grid(self.shape)

    @cached_property
    def stances(self) -> dict[str, Stance]:
        trunk = self._outline(body_model().either_arm < 0.5)
        return {side: arm_stance(self.person, self.body, side, trunk, self.lower) for side in SIDES}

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
        vertices[:, 2] += self.body.scale * self.rear_leg * STRIDE
        vertices[:, 1] += self.torso * INTO_SHOE * smoothstep(-ABOVE_INSTEP, 0, self.below_instep)
        return vertices

    @property
    def below_instep(self) -> Array:
        return self.body.rest[:, 1] - self.body.rest_marks["left_ankle"][1] + ABOVE_INSTEP

    @cached_property
    def rear_leg(self) -> Array:
        """Each vertex's share in a leg that passes behind the other. At one depth, the two would melt together."""
        skeleton, (x, y) = self.person.skeleton, self.body.rest[:, :2].T
        knees, ankles = (skeleton[f"left_{joint}"][0] - skeleton[f"right_{joint}"][0] for joint in ("knee", "ankle"))
        if not self.person.shows_knees or min(knees, ankles) > LEGS_TOUCH * self.torso:
            return np.zeros(len(x))
        rear = max(SIDES, key=lambda side: self.body.marks[f"{side}_ankle"][2] - 2 * skeleton[f"{side}_ankle"][1])
        return (SIDE_SIGN[rear] * x > 0) * (body_model().either_arm < 0.1) * smoothstep(THIGH, 2.2, y)

    def _raster(self, part: Array) -> Raster:
        """Fitted feet are never where the real ones are, so the shins run on into the shoes without any."""
        faces = body_model().faces
        return rasterise(self._ordered, faces[(part & (self.below_instep < 0))[faces].any(1)], self.shape)

    @cached_property
    def trunk(self) -> Raster:
        """Everything but the arms."""
        return self._raster(body_model().either_arm < 0.5)

    @cached_property
    def whole(self) -> Raster:
        return self._raster(np.ones(len(self.body.rest), bool))

    @cached_property
    def face(self) -> Array:
        head = self.whole.spread(body_model().share("head")[:, None])[..., 0] > 0.8
        return blur(head, 0.008 * self.torso) > 0.5

    @cached_property
    def limbs(self) -> dict[str, Limb]:
        arms = {side: self._raster(share > 0.5) for side, share in body_model().arm_share.items()}
        return find_limbs(self.person, self.body, arms, self.whole, self.trunk.covered, self.face)

    @cached_property
    def real_hands(self) -> dict[str, Array]:
        """The (x, y) of each pixel of each and of its wrist, or none if too few show."""
        hands = {
            side: limb.skin & (limb.along > self.body.arm(side).wrist - OF_WRIST) for side, limb in self.limbs.items()
        }
        return {side: np.argwhere(hand & (hand.sum() >= LEAST_HAND))[:, ::-1] for side, hand in hands.items()}

    @cached_property
    def lower(self) -> Array:
        """What is worn below the waist: trousers, a skirt, or the lower part of a dress."""
        top, bottom, skirt = (self.person.regions[name] for name in ("top", "bottom", "dress"))
        pelvis = (np.abs(self.across) < 0.2) & (self.down > 0.95) & (self.down < 1.35)
        # A long top with nothing showing under it is worn as a dress.
        if (bottom | skirt).sum() < LEAST_TROUSERS * self.torso**2 and (top & pelvis).sum() > 0.8 * pelvis.sum() > 0:
            skirt = skirt | top
        if not skirt.any():
            return bottom
        below_waist = self.down - WAISTBAND
        hangs = (below_waist > 0) & (self.stand_off < 0.015 + SKIRT_FLARE * below_waist)
        return bottom | connected_to(
            skirt & ~self.sleeves & hangs, (self.stand_off == 0) & (np.abs(self.across) < 0.25)
        )

    @cached_property
    def kind_below(self) -> str:
        """Only a skirt fills the gap between the legs, just above its hem."""
        if not self.lower.any():
            return "shorts"
        hem = float(np.quantile(self.down[self.lower], 0.98)) - 1
        parted = self.legs_part(hem - np.linspace(0.08, 0.4, 8)).mean() > 0.25
        rows = self.lower[self.lower.any(1)].sum(1)
        tapers = np.median(rows[-len(rows) // 3 :]) < TAPERS * rows.max()
        if not (parted or tapers) and np.quantile(rows, 0.75) > NARROWEST_SKIRT * self.torso:
            return "skirt"
        return "shorts" if hem < KINDS["trousers"].shortest else "trousers"

    def legs_part(self, distances: Array) -> Array:
        """At each distance below the hips, whether the background or the back of a coat shows between the legs."""
        left, right = (self.person.skeleton.along_leg(side, distances) for side in SIDES)
        between = np.linspace(left, right, 40)
        is_open = pick(self.lower, between[[0, -1]]).all(0)
        gap = pick(grow(self.person.regions["background"], 1), between) | (pick(self.upper, between) & is_open)
        return np.asarray(gap.any(0))

    def hidden_share(self, hem: float) -> float:
        """Of the legs down to `hem`, under the top that the person wears."""
        points = np.concatenate([self.person.skeleton.along_leg(side, np.linspace(0, hem, 20)) for side in SIDES])
        return float((pick(self.person.regions["top"], points) & in_frame(self.shape, points)).mean())

    @cached_property
    def upper(self) -> Array:
        return self.person.mask("top", "dress") & ~self.lower

    @cached_property
    def sleeves(self) -> Array:
        """Where the old sleeves are, if they are long."""
        arms = self._outline(body_model().either_arm > 0.5)
        hands = self._outline(body_model().share("left_wrist", "right_wrist") > 0.9)
        long = (self.person.regions["skin"] & arms).sum() < 0.45 * arms.sum()
        for side, share in body_model().arm_share.items():
            if hand_shows(self.person, side, "skin", "other") < 0.1:  # its forearm is as likely behind the back
                arms = arms & ~(self._outline(share > 0.5) & (self.down > 0.6) & (self.stand_off < 0.01))
        core = shrink(arms & ~hands, 0.02 * self.torso)
        bare_beside = extended(blur(self.person.regions["skin"], 0.04 * self.torso), core) > 0.4
        return grow(core, (OLD_SLEEVE + 0.02) * self.torso) & ~bare_beside & long

    @cached_property
    def stand_off(self) -> Array:
        """Torso lengths from the body without its arms."""
        return distance_to(self._outline(body_model().either_arm < 0.5)) / self.torso

    @cached_property
    def bottom_shows_from(self) -> float:
        """A level, below the shoulders."""
        tops = np.where(self.lower & (np.abs(self.across) < 0.2), self.down, np.inf).min(0)
        return float(np.median(tops[np.isfinite(tops)])) if np.isfinite(tops).any() else np.inf

    @property
    def waist(self) -> float:
        """The level of the waistband: where it shows, unless that is too low to be sure of."""
        return self.bottom_shows_from if self.bottom_shows_from < SURE_WAISTBAND else WAISTBAND

    @cached_property
    def legs(self) -> Array:
        """The real skin of the legs and feet."""
        arms = self.limbs["left"].skin | self.limbs["right"].skin
        return self.person.regions["skin"] & ~arms & (self.down > 1.15)

    @cached_property
    def paintable(self) -> Array:
        """A matte of where skin may be painted: the real body was inside its clothes, whatever the fitted one does."""
        return matte(grow(~self.person.regions["background"], 1.5), 0.03 * self.torso)
