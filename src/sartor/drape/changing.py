"""A wearer who changes clothes: which of their pixels come off, and which stay."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sartor.arrays import Array, blur, connected_to, distance_to, grow, matte
from sartor.drape.kept_below import Below, worn_below
from sartor.drape.wearer import WAISTBAND, Wearer
from sartor.kinds import SEAT
from sartor.perception.legwear import tights

TUCKED_AWAY = 0.04  # torso lengths of a dress that are kept below a new waistband
DRAWS_IN = 0.55  # inward for each unit down, of a dress above that waistband
SHORTENED = 1.03  # the level at which a top that would hide a new bottom ends
LOW_WAISTBAND, HIDES_WAISTBAND = 0.92, 1.02  # levels: the lowest that covers the pelvis, and a hem surely over it
UNDER_HEM = 0.08  # torso lengths that bare legs are painted up inside a bottom that stays on
OFF_HIPS = 0.025  # torso lengths that trousers stand
ON_LEGS = 0.04  # torso lengths from the fitted ones
STRAYS, ANKLE = 0.15, 0.05  # torso lengths: how far a painted leg may lie outside the old clothes, and where that ends
BORDER, ALIKE = 0.12, 0.07  # torso lengths to each side of one, and colours on a scale of 0 to 1


@dataclass(frozen=True)
class Change:
    """What comes off. The rest says what becomes of a top or a dress that stays on over a new bottom."""

    top: bool = True
    bottom: bool = False
    waist: float = WAISTBAND  # the level of the new waistband
    tucks_in: bool = False  # a new top, too
    shortens: bool = False
    hides_pockets: bool = False  # by a new hem that is too long to ride up over a wrist


class Changing(Wearer):
    def __init__(self, wearer: Wearer, change: Change) -> None:
        vars(self).update(vars(wearer))  # the body is fitted once, for every change
        self.change = change

    @property
    def waist(self) -> float:
        """Low trousers are not drawn on up over their own waistband, unless a tucked top must meet them."""
        is_low = self.bottom_shows_from < HIDES_WAISTBAND and not self.change.tucks_in
        return min(self.bottom_shows_from, LOW_WAISTBAND) if is_low else super().waist

    @cached_property
    def old_top(self) -> Array:
        """What comes off above the waist."""
        return self.upper & self.change.top

    @cached_property
    def lower_body(self) -> Array:
        """What stays on below the waist."""
        return self.lower & (not self.change.bottom)

    @property
    def hips(self) -> Array:
        """The lower body, with the part of it that the old top hid."""
        hidden = self.old_top & (self.stand_off < OFF_HIPS) & (self.down > self.waist) & self.lower_body.any()
        return self.lower_body | hidden

    @cached_property
    def _tucked(self) -> Array:
        """Where a top ends on a dress of its own colour is anybody's guess, so the two are taken for one."""
        picture, top, dress = self.person.picture, self.person.regions["top"], self.person.regions["dress"]
        sides = [one & grow(other, BORDER * self.torso) for one, other in ((top, dress), (dress, top))]
        alike = (
            sides[0].any() and np.ptp([np.quantile(picture[side], [0.2, 0.8], 0) for side in sides], 0).max() < ALIKE
        )
        return (dress | (top & bool(self.change.tucks_in or alike))) & ~self.sleeves

    @cached_property
    def kept_top(self) -> Array:
        """What stays on above a new bottom. A dress ends in the waistband, and draws in toward it."""
        if self.change.top:
            return np.zeros(self.shape, bool)
        cloth, above = self.person.mask("top", "dress"), self.change.waist - self.down
        drawn_in = (above > -TUCKED_AWAY) & (self.stand_off < 0.005 + DRAWS_IN * np.maximum(above, 0))
        kept = cloth & (~self._tucked | drawn_in | (above > 0.3))
        if self.change.shortens:
            kept &= self.sleeves | (self.down + 0.25 * np.square(self.across) < SHORTENED)
        return connected_to(kept, self.down < 0.5)

    @property
    def over_bottom(self) -> Array:
        """The part of the kept top that hangs outside a new bottom."""
        return self.kept_top & ~self._tucked

    @cached_property
    def old_bottom(self) -> Array:
        """What comes off below the waist."""
        cloth = self.lower if self.change.top else self.person.mask("top", "dress", "bottom") & ~self.kept_top
        return cloth & ~self.kept_tights & self.change.bottom

    @cached_property
    def kept_tights(self) -> Array:
        return tights(self.person) & (self.stand_off < ON_LEGS) & self.change.bottom

    @cached_property
    def shown_legs(self) -> Array:
        """What painted legs must join, bare or in tights."""
        return self.legs | self.kept_tights if self.change.bottom else self.legs & self.bare_below

    @cached_property
    def worn_below(self) -> list[Below]:
        return worn_below(self)

    @cached_property
    def bare_below(self) -> Array:
        """Below the hem of the bottom that stays on."""
        hem = max((below.hem for below in self.worn_below), default=0 if self.legs.any() else self.shape[0])
        shows_skin = hem < self.shape[0] - UNDER_HEM * self.torso
        return (np.arange(self.shape[0])[:, None] > hem - UNDER_HEM * self.torso) & (self.down > 1 + SEAT) & shows_skin

    @cached_property
    def hidden_legs(self) -> Array:
        """A matte of the fitted legs where old clothes hid the real ones. The clothes' outline must not notch them."""
        if not (self.change.bottom and self.person.shows_knees):
            return np.zeros(self.shape, np.float32)
        away, rows = distance_to(self.old), np.arange(self.shape[0])[:, None]
        stays = self.shown_legs | self.kept_top | self.person.regions["shoes"]
        hidden = away < np.minimum(distance_to(stays), STRAYS * self.torso)
        hidden &= (self.down > 1 + SEAT) & (rows < self.person.skeleton.between("ankle")[1] - ANKLE * self.torso)
        return blur(hidden, 0.01 * self.torso) * matte(self.trunk.covered, 2.0)

    @cached_property
    def hosed(self) -> Array:
        """Where the tights that stay on would be, if all else came off."""
        if not self.kept_tights.any():
            return self.kept_tights
        return (self.down > 1) & (distance_to(self.trunk.covered) <= distance_to(self.whole.depth < self.trunk.depth))

    @cached_property
    def old(self) -> Array:
        return self.old_top | self.old_bottom
