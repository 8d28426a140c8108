"""What the old top hid: background and trousers. Only what the new garment leaves open is ever shown."""

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    bridged,
    distance_to,
    grow,
    large_pieces,
    local_mean,
    matte,
    mix,
    shrink,
    strongest,
)
from sartor.drape.changing import Changing
from sartor.drape.completing import in_old_shadow
from sartor.drape.light import Light
from sartor.drape.patches import ACROSS, DOWN, patched
from sartor.drape.shoes import hidden_shoes, shod
from sartor.kinds import SEAT
from sartor.mirroring import continued

# In torso lengths.
SHOE_TOP = 0.045  # below the ankle
ON_FLOOR = 0.11  # how far the shadow of a hem that sweeps the floor reaches
RIM = 0.014  # erased round the old top, so that no trace of it stays
PALE_RIM = 0.03  # erased where the background is, against which the edge of a pale top is hard to find
PLAIN_RIM = 0.07  # the same, in a studio
SLIT, GAP = 0.04, 0.07  # half the width of each
FRINGE, THINLY = 0.12, 0.25  # how far threads stray, and the most of the background that they cover
HALO = 3  # pixels, that a camera's sharpening leaves round an edge
LIKE_BACKGROUND, PLAIN_BACKDROP = 0.2, 0.012  # on a scale of 0 to 1
HAIR_BEHIND = 0.06  # how far hair that hangs behind the neck is run on
LOWEST_BAND = 0.94


def traces(wearer: Changing) -> Array:
    """The old clothes, and a rim round them."""
    picture, behind, reach = wearer.person.picture, wearer.person.regions["background"], PALE_RIM * wearer.torso
    cloth, backdrop = local_mean(picture, wearer.old, 2 * reach), local_mean(picture, behind, reach)
    alike = strongest(np.abs(cloth - backdrop)) < LIKE_BACKGROUND
    away = distance_to(wearer.old)
    # Fringes, fur and loose threads are too thin for the regions to have.
    odd, like_cloth = (strongest(np.abs(picture - each)) for each in (backdrop, cloth))
    threads = shrink(behind | wearer.old, HALO) & behind & (odd > LIKE_BACKGROUND) & (like_cloth < odd)
    threads &= (local_mean(threads, behind, reach) < THINLY) & (away < FRINGE * wearer.torso)
    halo = (away < np.maximum(RIM * wearer.torso + HALO, reach * alike)) | grow(threads, 2)
    if _is_plain(picture, behind, backdrop):
        # Nothing is lost with it. A pale top or cuff hides against it, and a retoucher whitens the gap under an arm.
        gaps = bridged(~behind, GAP * wearer.torso) & behind
        marked = strongest(np.abs(picture - local_mean(picture, behind, PLAIN_RIM * wearer.torso))) > PLAIN_BACKDROP
        cuffs = shrink(marked & behind & (away < PLAIN_RIM * wearer.torso) & (wearer.down > 0), 2)
        halo |= (alike & (away < PLAIN_RIM * wearer.torso)) | grow(cuffs, RIM * wearer.torso + HALO)
        halo |= gaps & (away < 2 * GAP * wearer.torso) & (wearer.down > 0.15)
    # What shows through a slit is as often a shadow, or cloth of the background's colour.
    halo |= distance_to(away > SLIT * wearer.torso) > SLIT * wearer.torso
    if wearer.change.bottom:
        low = np.arange(len(away))[:, None] > wearer.person.skeleton.between("ankle")[1] + SHOE_TOP * wearer.torso
        halo |= (
            low
            & grow(wearer.old & low, ON_FLOOR * wearer.torso)
            & ~grow(wearer.person.regions["shoes"], 0.02 * wearer.torso)
        )
        shoes = hidden_shoes(wearer)
        halo |= grow(shoes.outline, 2) | (shoes.shadow > 0.02)
    shaded_cloth = (in_old_shadow(wearer) > 0) & grow(wearer.lower_body, RIM * wearer.torso + HALO)
    return (away <= RIM * wearer.torso + 1) | (halo & behind) | shaded_cloth


def _is_plain(picture: Array, behind: Array, backdrop: Array) -> bool:
    marks = strongest(np.abs(picture - backdrop)[::4, ::4][behind[::4, ::4]])
    return bool(marks.size and np.quantile(marks, 0.9) < PLAIN_BACKDROP)


def background(wearer: Changing, erased: Array) -> Array:
    person = wearer.person
    known = shrink(person.regions["background"], 0.012 * wearer.torso + 1) & ~grow(erased, 1)
    if not known.any():
        return np.full_like(person.picture, 0.9)
    hole = grow(wearer.old | wearer.shown_legs, 0.12 * wearer.torso) & ~shrink(
        wearer.trunk.covered, 0.15 * wearer.torso
    )
    fill = patched(person.picture, known, hole, wearer.torso, ACROSS, scenery=True)
    hair = shrink(person.regions["hair"], 2) & ~grow(wearer.trunk.covered, 2) & (wearer.down > -0.45)
    if hair.sum() < 50:
        return fill
    behind_neck = distance_to(hair) < np.minimum(
        distance_to(grow(shrink(person.regions["background"], 2), 2)), HAIR_BEHIND * wearer.torso
    )
    return mix(fill, continued(person.picture, hair, 0.02 * wearer.torso), blur(behind_neck, 1.5))


def bare_body(wearer: Changing, light: Light, behind: Array, skin: Array, below: tuple[Array, Array] | None) -> Array:
    """The painted `skin` before what is `behind` it, in the trousers `below` if those stay on."""
    if below is None:
        body = np.maximum(matte(wearer.trunk.covered, 2.0) * wearer.paintable, wearer.hidden_legs)
        fill = shod(wearer, mix(behind, skin, body), skin, light)
        return fill if wearer.change.top else mix(fill, *top_run_on(wearer))
    colour, cover = below
    bare = wearer.trunk.covered & (wearer.bare_below | (wearer.down < wearer.waist + 0.02))
    clothed = np.maximum(cover * wearer.paintable, blur(chest(wearer), 0.7))
    return mix(mix(behind, skin, matte(bare, 2.0) * wearer.paintable), colour, clothed)


def top_run_on(wearer: Changing) -> tuple[Array, Array]:
    """The top that stays on, and where it must reach to meet a new waistband that is lower than the old one."""
    picture, torso, waist = wearer.person.picture, wearer.torso, wearer.change.waist
    known = shrink(wearer.kept_top & ~wearer.sleeves, 0.012 * torso)
    midriff = wearer.person.regions["skin"] & ~wearer.limbs["left"].skin & ~wearer.limbs["right"].skin
    gap = wearer.trunk.covered & (wearer.down > 0.4) & (wearer.down < waist + 0.15)
    gap &= distance_to(wearer.kept_top) <= distance_to(large_pieces(midriff & gap, 0.01 * torso**2))
    return patched(picture, known, grow(gap, 3) & grow(wearer.old, 0.05 * torso), torso, DOWN), matte(gap)


def seat(wearer: Changing) -> Array:
    """Nor here, on a wearer whose trousers or skirt came off."""
    return wearer.trunk.covered & (wearer.down > LOWEST_BAND) & (wearer.down < 1 + SEAT - 0.08)


def chest(wearer: Changing) -> Array:
    """No skin is ever painted here, nor below the waistband."""
    across, down = np.abs(wearer.across), wearer.down
    return wearer.trunk.covered & (down > 0.28) & (down < 0.45) & (across > 0.07) & (across < 0.2)
