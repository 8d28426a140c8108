"""What the old top hid: background and trousers. Only what the new garment leaves open is ever shown."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from sartor.arrays import (
    Array,
    blur,
    continued,
    distance_to,
    extended,
    grow,
    large_pieces,
    local_mean,
    matte,
    mix,
    pick,
    row_ends,
    shrink,
    smoothstep,
    spread,
    strongest,
)
from sartor.drape.changing import Changing
from sartor.drape.light import Light, shaded
from sartor.drape.patches import ACROSS, DOWN, patched
from sartor.drape.stand_in import stand_in
from sartor.drape.wearer import WAISTBAND
from sartor.kinds import SEAT

PLAIN_TROUSERS = np.array([0.13, 0.15, 0.2], np.float32)  # for when the photo shows none
PLAIN_SHOES = np.array([0.12, 0.11, 0.11], np.float32)
# In torso lengths.
SHOE_TOP = 0.045  # below the ankle
ON_FLOOR = 0.05  # how far the shadow of a hem that sweeps the floor reaches
RIM = 0.014  # erased round the old top, so that no trace of it stays
PALE_RIM = 0.03  # erased where the background is, against which the edge of a pale top is hard to find
FRINGE, THINLY = 0.12, 0.25  # how far threads stray, and the most of the background that they cover
BARE_THIGH = 0.25  # a bare leg runs on this far under a long old top
HALO = 3  # pixels, that a camera's sharpening leaves round an edge
LIKE_BACKGROUND = 0.2  # on a scale of 0 to 1
HAIR_BEHIND = 0.06  # how far hair that hangs behind the neck is run on
HEM_SHADE, SHADE_FADES = 0.2, 0.22  # the deepest, on a scale of 0 to 1, and how far up it is carried
BAND_HEIGHT = 0.07
LONG_TOP, MOSTLY = 0.6, 0.7  # a top that hides this share of so much leg leaves little to continue
LOWEST_BAND = 0.94


def traces(wearer: Changing) -> Array:
    """The old clothes, and a rim round them."""
    picture, behind, reach = wearer.person.picture, wearer.person.regions["background"], PALE_RIM * wearer.torso
    cloth, backdrop = local_mean(picture, wearer.old, 2 * reach), local_mean(picture, behind, reach)
    alike = strongest(np.abs(cloth - backdrop)) < LIKE_BACKGROUND
    away = distance_to(wearer.old)
    # Fringes, fur and loose threads are too thin for the regions to have.
    odd, like_cloth = (strongest(np.abs(picture - each)) for each in (backdrop, cloth))
    threads = behind & (odd > LIKE_BACKGROUND) & (like_cloth < odd)
    threads &= (local_mean(threads, behind, reach) < THINLY) & (away < FRINGE * wearer.torso)
    halo = (away < np.maximum(RIM * wearer.torso + HALO, reach * alike)) | grow(threads, 2)
    if wearer.change.bottom:
        low = np.arange(len(away))[:, None] > wearer.person.skeleton.between("ankle")[1] + SHOE_TOP * wearer.torso
        halo |= low & (away < ON_FLOOR * wearer.torso) & ~grow(wearer.person.regions["shoes"], 0.02 * wearer.torso)
    return (away <= RIM * wearer.torso + 1) | (halo & behind)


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
    behind_neck = distance_to(hair) < np.minimum(distance_to(person.regions["background"]), HAIR_BEHIND * wearer.torso)
    return mix(fill, continued(person.picture, hair, 0.02 * wearer.torso), blur(behind_neck, 1.5))


def trousers(wearer: Changing, light: Light) -> tuple[Array, Array]:
    """Their colour, and where they would be up to the waist."""
    picture, torso = wearer.person.picture, wearer.torso
    known = shrink(wearer.lower_body, 0.012 * torso) & ~grow(wearer.old_top, 0.03 * torso)
    waist = wearer.waist
    if known.sum() > 0.005 * torso**2:
        hole = grow(wearer.old_top, 0.04 * torso) & grow(wearer.trunk.covered | known, 0.15 * torso)
        colour = patched(picture, known, hole & (wearer.down > WAISTBAND - 0.1), torso, DOWN)
    else:
        colour, waist = np.broadcast_to(PLAIN_TROUSERS, picture.shape), WAISTBAND
    # Far from the cloth that shows, it has the body's form.
    form = blur(light.on(extended(wearer.trunk.spread(wearer.body.normals), wearer.trunk.covered)), 0.03 * torso)
    colour = shaded(colour, 1 + (form - 1) * smoothstep(0, 0.2 * torso, distance_to(known)))
    down = wearer.down + 0.25 * np.square(wearer.across) - 0.01
    if waist == WAISTBAND:
        colour = colour * (1 - 0.3 * np.exp(-np.square((down - waist - BAND_HEIGHT) / 0.005)))[..., None]
    outline = matte(_lower_outline(wearer, waist), 0.012 * torso)
    if wearer.hidden_share(LONG_TOP) > MOSTLY:
        brightness, cover = stand_in(wearer, light)
        away = smoothstep(0, 0.12 * torso, distance_to(known))
        colour = shaded(colour, 1 + (brightness / form - 1) * away)
        outline = mix(np.maximum(cover, blur(wearer.lower_body, 0.03 * torso) > 0.45), cover, away)
    colour = colour + _step_to(picture, colour, shrink(wearer.lower_body, 0.008 * torso), wearer)
    return colour.astype(np.float32), (outline * smoothstep(-0.004, 0.004, down - waist)).astype(np.float32)


def _step_to(picture: Array, colour: Array, real: Array, wearer: Changing) -> Array:
    """What makes `colour` meet the `real` cloth, which lay in the old hem's shadow, without a step."""
    reach, away = 0.03 * wearer.torso, distance_to(real)
    inside = real & grow(wearer.old_top, RIM * wearer.torso + reach) & ~grow(wearer.old_top, RIM * wearer.torso)
    outside = (away > 0) & (away < reach) & wearer.old_top
    step = extended(local_mean(picture, inside, reach), inside) - local_mean(colour, outside, reach)
    if not (inside.any() and (outside := outside & grow(inside, 2 * reach)).any()):
        return np.zeros(3, np.float32)
    return spread(step.clip(-HEM_SHADE, 0), outside) * smoothstep(SHADE_FADES * wearer.torso, 0, away)[..., None]


def _lower_outline(wearer: Changing, waist: float) -> Array:
    """Each side runs up from where the real one was last seen, and eases onto the body's own toward the waist."""
    trunk, lower, rows = wearer.trunk.covered, wearer.lower_body, np.arange(wearer.shape[0])
    top = wearer.person.skeleton.at(0, waist)[1]
    if not lower.any() or not trunk.any():
        return trunk
    sides = []
    for way, body, seen in zip((-1, 1), row_ends(trunk), row_ends(lower), strict=True):
        beside = np.column_stack([seen + way * 0.025 * wearer.torso, rows])
        free = (
            lower.any(1) & (rows > top) & ~pick(wearer.old_top, beside) & (way * (seen - body) > -0.12 * wearer.torso)
        )
        free = minimum_filter1d(free, int(0.05 * wearer.torso) + 1)
        if free.any():
            body = body + np.interp(rows, [top - 0.15 * wearer.torso, *rows[free]], [0, *(seen - body)[free]])
        sides.append(gaussian_filter1d(body, 0.015 * wearer.torso)[:, None])
    columns = np.arange(wearer.shape[1])
    # Only a skirt fills the gap between the legs.
    nearer = distance_to(lower) < distance_to(wearer.person.regions["background"]) + 0.03 * wearer.torso
    return lower | ((columns >= sides[0]) & (columns <= sides[1]) & (trunk | nearer | (wearer.down < 1.3)))


def bare_body(wearer: Changing, light: Light, behind: Array, skin: Array, below: tuple[Array, Array] | None) -> Array:
    """The painted `skin` before what is `behind` it, in the trousers `below` if those stay on."""
    if below is None:
        skin = shod(wearer, skin, light)
        body = np.maximum(matte(wearer.trunk.covered, 2.0) * wearer.paintable, wearer.hidden_legs)
        fill = mix(behind, skin, body)
        return fill if wearer.change.top else mix(fill, *top_run_on(wearer))
    trousers, below_waist = below
    thighs = (wearer.down > 1 + SEAT) & grow(wearer.legs, BARE_THIGH * wearer.torso)
    trunk = matte(wearer.trunk.covered & (thighs | (wearer.down < WAISTBAND + 0.02)), 2.0) * wearer.paintable
    clothed = [
        below_waist * wearer.paintable,
        blur(chest(wearer), 0.7),
        blur(wearer.lower_body, 0.7),
    ]
    fill = mix(mix(behind, skin, trunk), trousers, np.maximum.reduce(clothed))
    return mix(fill, wearer.person.picture, blur(shrink(wearer.lower_body, 0.008 * wearer.torso), 1))


def top_run_on(wearer: Changing) -> tuple[Array, Array]:
    """The top that stays on, and where it must reach to meet a new waistband that is lower than the old one."""
    picture, torso, waist = wearer.person.picture, wearer.torso, wearer.change.waist
    known = shrink(wearer.kept_top & ~wearer.sleeves, 0.012 * torso)
    midriff = wearer.person.regions["skin"] & ~wearer.limbs["left"].skin & ~wearer.limbs["right"].skin
    gap = wearer.trunk.covered & (wearer.down > 0.4) & (wearer.down < waist + 0.15)
    gap &= distance_to(wearer.kept_top) <= distance_to(large_pieces(midriff & gap, 0.01 * torso**2))
    return patched(picture, known, grow(gap, 3) & grow(wearer.old, 0.05 * torso), torso, DOWN), matte(gap)


def shod(wearer: Changing, skin: Array, light: Light) -> Array:
    """The painted `skin`, with plain shoes on feet that a long hem hid."""
    body, shoes = wearer.body, wearer.person.regions["shoes"]
    maps = extended(wearer.trunk.spread(np.column_stack([body.rest[:, 1:], body.normals])), wearer.trunk.covered)
    below = maps[..., 0] - body.rest_marks["left_ankle"][1] - SHOE_TOP - 0.3 * np.clip(-maps[..., 1], 0, 0.1)
    colour = np.median(wearer.person.picture[shoes], 0) if shoes.sum() > 30 else PLAIN_SHOES
    leather = shaded(np.broadcast_to(colour, skin.shape), light.on(blur(maps[..., 2:], 0.015 * wearer.torso)) ** 2)
    return mix(skin, leather, smoothstep(-0.005, 0.005, below) * ~grow(wearer.legs, 0.14 * wearer.torso))


def seat(wearer: Changing) -> Array:
    """Nor here, on a wearer whose trousers or skirt came off."""
    return wearer.trunk.covered & (wearer.down > LOWEST_BAND) & (wearer.down < 1 + SEAT - 0.08)


def chest(wearer: Changing) -> Array:
    """No skin is ever painted here, nor below the waistband."""
    across, down = np.abs(wearer.across), wearer.down
    return wearer.trunk.covered & (down > 0.28) & (down < 0.45) & (across > 0.07) & (across < 0.2)
