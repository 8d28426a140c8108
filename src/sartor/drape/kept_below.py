"""What a wearer has on below the waist, as far as a long top lets it show: legwear, a skirt, or one over the other."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, large_pieces, lightness
from sartor.drape.wearer import Wearer
from sartor.kinds import KINDS, SEAT
from sartor.perception.legwear import DARKEST_TROUSERS, STEP, WIDEST_TIGHTS, skirt_end

LEAST_CLOTH, BODICE_END = 0.012, 0.2  # square torso lengths: no more of a dress than that, on trousers, is a jumpsuit
OTHER_COLOUR = 0.14  # on a scale of 0 to 1, between a skirt and the tights under it
SAMPLE = 0.3  # torso lengths of the highest cloth that shows, which give its colour
CUT_OFF = 0.03  # torso lengths from the picture's lower edge


class Below(NamedTuple):
    cloth: Array  # the part that shows
    hem: int  # a row
    is_skirt: bool


def worn_below(wearer: Wearer) -> list[Below]:
    """From the inside out."""
    least, rows = LEAST_CLOTH * wearer.torso**2, np.arange(wearer.shape[0])[:, None]
    cloth = large_pieces(wearer.lower, least)
    if not cloth.any():
        return []
    skirt = cloth & ~wearer.person.regions["bottom"]
    if skirt.sum() < min(BODICE_END * wearer.torso**2, cloth.sum() / 4):
        skirt = cloth & (rows < (_skirt_over_tights(wearer, cloth) or 0))
    if not skirt.any():
        hem = _hem(wearer, cloth)
        return [Below(cloth, hem, _is_skirt(wearer, cloth, hem))]
    hem = _hem(wearer, skirt)
    under = cloth & ~skirt & (rows > hem - STEP * wearer.torso)
    if under.sum() < 3 * least:
        return [Below(cloth, hem, True)]
    return [Below(under, _hem(wearer, under), False), Below(cloth & ~under, hem, True)]


def _hem(wearer: Wearer, cloth: Array) -> int:
    """Cloth that hangs beside bare legs is the lining of a coat."""
    widths, bare = cloth.sum(1), (wearer.legs & wearer.trunk.covered).sum(1)
    clothed = (widths > np.median(widths[widths > 0]) / 4) & ((cloth & wearer.trunk.covered).sum(1) >= bare)
    return int(np.flatnonzero(clothed if clothed.any() else widths)[-1])


def _skirt_over_tights(wearer: Wearer, cloth: Array) -> int | None:
    """The row at which the cloth on dark legs changes its colour, or suddenly narrows."""
    person, picture = wearer.person, wearer.person.picture
    rows, seat = np.arange(len(cloth))[:, None], cloth & wearer.trunk.covered & (wearer.down > 1)
    seat &= rows < seat.any(1).argmax() + SAMPLE * wearer.torso
    shins = cloth & ~seat & (rows > person.skeleton.between("knee")[1])
    if not person.shows_knees or min(seat.sum(), shins.sum()) < LEAST_CLOTH * wearer.torso**2:
        return None
    above, below = (np.median(picture[part], 0) for part in (seat, shins))
    widths = shins.sum(1)[shins.any(1)] / wearer.torso
    if lightness(below) > DARKEST_TROUSERS or np.median(widths) > WIDEST_TIGHTS or len(widths) < SEAT * wearer.torso:
        return None
    if np.abs(above - below).max() < OTHER_COLOUR:
        return skirt_end(cloth | (person.regions["other"] & wearer.trunk.covered), person.skeleton)
    like_seat = (picture - (above + below) / 2) @ (above - below) > 0
    return int((cloth * (2 * like_seat - 1)).sum(1).cumsum().argmax())


def _is_skirt(wearer: Wearer, cloth: Array, hem: int) -> bool:
    """Thighs that touch look like a skirt, so what runs out of the picture is taken for trousers."""
    skeleton = wearer.person.skeleton
    if hem > len(cloth) - CUT_OFF * wearer.torso and not wearer.person.shows_knees:
        return False
    length = (hem - skeleton.between("hip")[1]) / wearer.torso
    if length > KINDS["trousers"].shortest:
        return wearer.kind_below == "skirt"
    return not wearer.legs_part(max(length, SEAT) - np.linspace(0.04, 0.16, 4)).all()
