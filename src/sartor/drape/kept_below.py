"""What a wearer has on below the waist, as far as a long top lets it show: legwear, a skirt, or one over the other."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, grow, large_pieces, lightness, pick
from sartor.drape.wearer import Wearer
from sartor.kinds import KINDS, SEAT
from sartor.perception.legwear import DARKEST_TROUSERS, WIDEST_TIGHTS, skirt_end
from sartor.skeleton import SIDES

LEAST_CLOTH, BODICE_END = 0.012, 0.2  # square torso lengths: no more of a dress than that, on trousers, is a jumpsuit
OTHER_COLOUR = 0.14  # on a scale of 0 to 1, between a skirt and the tights under it
CUT_OFF = 0.03  # torso lengths from the picture's lower edge


class Below(NamedTuple):
    cloth: Array  # the part that shows
    is_skirt: bool

    @property
    def hem(self) -> float:
        """A row."""
        widths = self.cloth.sum(1)
        return float(np.flatnonzero(widths > 0.25 * np.median(widths[widths > 0]))[-1])


def worn_below(wearer: Wearer) -> list[Below]:
    """From the inside out."""
    least = LEAST_CLOTH * wearer.torso**2
    legwear = large_pieces(wearer.lower & wearer.person.regions["bottom"], least)
    skirt = large_pieces(wearer.lower & ~wearer.person.regions["bottom"], least)
    if skirt.sum() < min(BODICE_END * wearer.torso**2, legwear.sum() / 3):
        legwear, skirt = legwear | skirt, np.zeros_like(skirt)
    if legwear.any() and not skirt.any() and (end := _skirt_over_tights(wearer, legwear)):
        skirt = legwear & (np.arange(len(legwear))[:, None] < end)
    if not skirt.any():
        return [Below(legwear, _is_skirt(wearer, legwear))] if legwear.any() else []
    rows = np.arange(len(legwear))[:, None]
    under = legwear & ~skirt & (rows > Below(skirt, True).hem - 0.2 * wearer.torso)
    if under.sum() < 3 * least:
        return [Below(skirt | legwear, True)]
    return [Below(under, False), Below(skirt | (legwear & ~under), True)]


def _skirt_over_tights(wearer: Wearer, cloth: Array) -> int | None:
    """The row at which the cloth on dark legs changes its colour, or suddenly narrows."""
    person, picture = wearer.person, wearer.person.picture
    seat = cloth & (np.abs(wearer.down - 1.2) < 0.2) & wearer.trunk.covered
    shins = cloth & (np.arange(len(cloth))[:, None] > person.skeleton.between("knee")[1])
    if not person.shows_knees or min(seat.sum(), shins.sum()) < LEAST_CLOTH * wearer.torso**2:
        return None
    above, below = (np.median(picture[part], 0) for part in (seat, shins))
    widths = shins.sum(1)[shins.any(1)] / wearer.torso
    if lightness(below) > DARKEST_TROUSERS or np.median(widths) > WIDEST_TIGHTS or len(widths) < SEAT * wearer.torso:
        return None
    if np.abs(above - below).max() < OTHER_COLOUR:
        return skirt_end(cloth | (person.mask("top", "other") & wearer.trunk.covered), person.skeleton)
    like_seat = (picture - (above + below) / 2) @ (above - below) > 0
    return int((cloth * (2 * like_seat - 1)).sum(1).cumsum().argmax())


def _is_skirt(wearer: Wearer, cloth: Array) -> bool:
    """Thighs that touch look like a skirt, so what runs out of the picture is taken for trousers."""
    skeleton, hem = wearer.person.skeleton, Below(cloth, False).hem
    if hem > len(cloth) - CUT_OFF * wearer.torso and not wearer.person.shows_knees:
        return False
    length = (hem - skeleton.between("hip")[1]) / wearer.torso
    if length > KINDS["trousers"].shortest:
        return wearer.kind_below == "skirt"
    left, right = (skeleton.along_leg(side, max(length, SEAT) - np.linspace(0.04, 0.16, 4)) for side in SIDES)
    return not pick(grow(wearer.person.regions["background"], 1), np.linspace(left, right, 40)).any(0).all()
