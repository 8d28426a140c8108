"""Bits of the old top that peep past a bare arm, and pass for its skin."""

import numpy as np

from sartor.arrays import Array, grow, shrink, strongest
from sartor.drape.changing import Changing
from sartor.drape.limbs import Limb
from sartor.perception.dye import off_hue
from sartor.perception.edges import coloured_like

# In torso lengths.
RIM, PAST_ARM = 0.025, 0.32  # of an arm, where they lie; and how far that may be from the rest of the top
KNOB, ABOVE_WRIST = 0.016, 0.1  # the radius of one at the most, and where they are looked for
UNLIKE_SKIN = 0.05  # on a scale of 0 to 1
LIKE_TOP = 3  # how many times commoner a colour is on the top than on the arm


def cloth_on_arm(wearer: Changing, side: str) -> Array:
    limb, wrist = wearer.limbs[side], wearer.body.arm(side).wrist
    cloth = _by_colour(wearer, limb, wrist) | _by_shape(wearer, limb, wrist)
    blurred_rim = limb.skin & grow(cloth, 4) & ~grow(shrink(limb.skin & ~cloth, 2), 3)
    return cloth | blurred_rim


def _by_colour(wearer: Changing, limb: Limb, wrist: float) -> Array:
    """Nails and rings are of other colours too, so a hand is searched only if it lies on a sleeve."""
    picture, torso = wearer.person.picture, wearer.torso
    inside = shrink(limb.skin, RIM * torso) & limb.fitted
    skin = wearer.person.regions["skin"] & grow(limb.skin, RIM * torso)
    odd = skin & ~inside & ((limb.along < wrist) | wearer.arms_are_folded) & grow(wearer.old_top, PAST_ARM * torso)
    off, usual = off_hue(picture[odd], picture[inside])
    odd[odd] = strongest(np.abs(off) - 3 * usual) > UNLIKE_SKIN
    return grow(coloured_like(picture, shrink(odd, 1), wearer.old_top, inside, LIKE_TOP), 3) & skin


def _by_shape(wearer: Changing, limb: Limb, wrist: float) -> Array:
    """Whatever its colour, a knob on an arm where it lay on the old top is the top's."""
    radius = KNOB * wearer.torso
    knobs = limb.skin & (limb.along > 0) & (limb.along < wrist - ABOVE_WRIST) & grow(wearer.old_top, radius)
    knobs &= grow(shrink(limb.skin, 2 * radius), 4 * radius)  # a strip of a far arm is no knob
    smooth = grow(shrink(limb.skin, radius), radius + 1.5)
    return grow(knobs & ~smooth, 1.5) & limb.skin & (not wearer.arms_are_folded)
