"""A wearer who changes clothes: which of their pixels come off, and which stay."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sartor.arrays import Array, connected_to, distance_to, grow
from sartor.drape.wearer import WAISTBAND, Wearer
from sartor.perception.legwear import tights

TUCKED_AWAY = 0.04  # torso lengths of a dress that are kept below a new waistband
DRAWS_IN = 0.55  # inward for each unit down, of a dress above that waistband
SHORTENED = 1.03  # the level at which a top that would hide a new bottom ends
ON_LEGS = 0.04  # torso lengths from the fitted ones
BORDER, ALIKE = 0.12, 0.07  # torso lengths to each side of one, and colours on a scale of 0 to 1


@dataclass(frozen=True)
class Change:
    """What comes off. The rest says what becomes of a top or a dress that stays on over a new bottom."""

    top: bool = True
    bottom: bool = False
    waist: float = WAISTBAND  # the level of the new waistband
    tucks_in: bool = False
    shortens: bool = False


class Changing(Wearer):
    def __init__(self, wearer: Wearer, change: Change) -> None:
        vars(self).update(vars(wearer))  # the body is fitted once, for every change
        self.change = change

    @cached_property
    def old_top(self) -> Array:
        """What comes off above the waist."""
        return self.upper & self.change.top

    @cached_property
    def lower_body(self) -> Array:
        """What stays on below the waist."""
        return self.lower & (not self.change.bottom)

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
    def hosed(self) -> Array:
        """Where the tights that stay on would be, if all else came off."""
        if not self.kept_tights.any():
            return self.kept_tights
        return (self.down > 1) & (distance_to(self.trunk.covered) <= distance_to(self.whole.depth < self.trunk.depth))

    @cached_property
    def old(self) -> Array:
        return self.old_top | self.old_bottom
