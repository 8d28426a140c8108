"""Complete the trousers or skirt that stay on, where the old top hid them or cast its shadow on them."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    convex,
    distance_to,
    extended,
    folded,
    grow,
    large_pieces,
    lightness,
    local_mean,
    matte,
    mix,
    pixel_grid,
    remap,
    resize,
    row_ends,
    shrink,
    smoothstep,
    strongest,
)
from sartor.drape.changing import Changing
from sartor.drape.kept_below import Below
from sartor.drape.light import Light, shaded
from sartor.drape.patches import DOWN, patched
from sartor.drape.stand_in import stand_in
from sartor.drape.toning import carried_over
from sartor.kinds import SEAT
from sartor.mirroring import continued
from sartor.perception.person import WORKING_TORSO

PLAIN_TROUSERS = np.array([0.13, 0.15, 0.2], np.float32)  # for when the photo shows none
DARK = 0.06  # added to each channel before colours are divided
MOTIFS = 0.16  # the least by which a print usually differs from its mean nearby, as a share of that
BLOCKS = (1.2, 0.45)  # the least between blocks of colour: a log ratio of brightness, or a share in hue
GRAIN_GAIN = 2.4  # from a median to a deviation, and for what resampling takes from that
MOST_GRAIN, GRAIN_RUNS = 0.05, 1.5  # a log ratio, and the length of a fleck over its width
SHADED = 0.8  # of the usual lightness: darker cloth near the old top is still in its shadow
UNDER_HEM = 0.35  # the light that legs lose right under a skirt
FORM = (0.3, 1.3)  # the least and the most brightness
COARSER = 3  # than the picture, its tone is worked out
# In torso lengths.
LITTLE, SPECK = 0.01, 0.001  # square: where no more is hidden, nothing is sewn; and a hole that is closed
INSET = 0.012  # the regions' edges are this rough
SHADOW, DEEP_SHADOW = 0.15, 0.025  # how far the old hem's reaches, and how far nothing can be seen in it
SLIT = 0.008  # half the width of a gap that would be a speck
BELOW_BAND = 0.1  # a top that ends higher is tucked in, and casts none
GRAINS, CREASE, PLEAT = (0.002, 0.005), 0.02, 0.04  # the sizes of what is the cloth's own, and not its light
TONE_SPANS, TONE_FADES = (0.025, 0.08), 0.45  # of the real tone, beside it and further off, and how far it is carried


def in_old_shadow(wearer: Changing) -> Array:
    """From 1 at the old hem to 0, on and beside what stays on below it."""
    if not _hides_hips(wearer):
        return np.zeros(wearer.shape, np.float32)
    hem = wearer.old_top & grow(wearer.lower_body, 3) & (wearer.down > wearer.waist + BELOW_BAND)
    return smoothstep(SHADOW, SHADOW / 2, distance_to(hem) / wearer.torso).astype(np.float32)


def _hides_hips(wearer: Changing) -> bool:
    hidden = wearer.old_top & wearer.trunk.covered & (wearer.down > wearer.waist + BELOW_BAND)
    return bool(hidden.sum() > LITTLE * wearer.torso**2)


def completed(wearer: Changing, light: Light) -> tuple[Array, Array]:
    """Their colour, and where they would be up to the waist."""
    picture, torso, shadow = wearer.person.picture, wearer.torso, in_old_shadow(wearer)
    colour, cover = _drawn(wearer, light)
    # Away from the old top, the real outline is the right one.
    hidden = np.maximum(shadow, smoothstep(2 * DEEP_SHADOW, DEEP_SHADOW, distance_to(wearer.old_top) / torso))
    cover = mix(blur(wearer.lower_body, 0.7), cover * _below_waist(wearer), hidden)
    cover = np.maximum(cover, matte(wearer.lower_body, INSET * torso) * matte(wearer.trunk.covered & (shadow < 0.5)))
    specks = (cover < 0.5) & ~large_pieces(cover < 0.5, SPECK * torso**2)
    cover = np.maximum(cover, hidden * grow(specks, 2))
    return mix(colour, picture, blur(shrink(wearer.lower_body, 0.008 * torso), 1) * (1 - shadow)), cover


def _drawn(wearer: Changing, light: Light) -> tuple[Array, Array]:
    worn, torso, rows = wearer.worn_below, wearer.torso, np.arange(wearer.shape[0])[:, None]
    if not worn:
        brightness, cover = stand_in(wearer, _plain(wearer), light, has_seams=True)
        return shaded(PLAIN_TROUSERS, brightness), cover
    if not _hides_hips(wearer):
        known = shrink(wearer.lower_body, INSET * torso) & ~grow(wearer.old_top, DEEP_SHADOW * torso)
        outline = wearer.lower_body | (wearer.trunk.covered & grow(wearer.lower_body, BELOW_BAND * torso))
        outline |= convex(wearer.lower_body & (wearer.down < 1 + 1.5 * SEAT)) & wearer.old_top  # behind a sleeve
        return continued(wearer.person.picture, known, CREASE * torso), matte(outline)
    colour, cover = _piece(wearer, worn[-1], light, is_outermost=True)
    for legwear in worn[:-1]:
        inner, legs = _piece(wearer, legwear, light, is_outermost=False)
        inner *= (1 - UNDER_HEM * light.shadow(cover, 2 * CREASE * torso) * ~wearer.lower_body)[..., None]
        colour, cover = mix(inner, colour, cover), np.maximum(cover, legs * (rows > worn[-1].hem - BELOW_BAND * torso))
    return colour, cover


def _plain(wearer: Changing) -> Below:
    """Shorts if bare legs show, and otherwise trousers."""
    hem = wearer.person.skeleton.at(0, 1 + SEAT + 0.05)[1] if wearer.legs.any() else wearer.shape[0]
    return Below(np.zeros(wearer.shape, bool), int(hem), is_skirt=False)


def _below_waist(wearer: Changing) -> Array:
    return smoothstep(-0.004, 0.004, wearer.down + 0.25 * np.square(wearer.across) - 0.01 - wearer.waist)


def _piece(wearer: Changing, below: Below, light: Light, is_outermost: bool) -> tuple[Array, Array]:
    picture, torso = wearer.person.picture + DARK, wearer.torso
    away, inner = distance_to(wearer.old_top) / torso, shrink(below.cloth, INSET * torso)
    inner = inner if inner.any() else below.cloth
    # However little of it shows, its best lit part gives the colour.
    farthest = float(np.quantile(away[inner], 0.7))
    known, lit = inner & (away >= min(DEEP_SHADOW, farthest / 2)), inner & (away >= min(0.7 * SHADOW, farthest))
    has_motifs = _has_motifs(picture, known, torso)
    is_printed = has_motifs or _has_blocks(picture[lit])
    brightness, cover = stand_in(wearer, below, light, has_seams=is_outermost and not is_printed)
    rounded, hole = blur(brightness, 1.5 * CREASE * torso), grow(cover > 0.1, 3) & (away < 2 * SHADOW)

    tone = local_mean(lightness(picture), lit, CREASE * torso)
    unshaded, lit = lit, known if is_printed else lit & ((tone >= SHADED * np.median(tone[lit])) | (away > 2 * SHADOW))
    carried = _carried(np.dstack([picture, rounded]), lit, torso)
    if has_motifs:
        colour = patched(wearer.person.picture, known, hole, torso, DOWN)
    elif is_printed:
        colour = _run_upward(wearer.person.picture, unshaded)
    elif below.is_skirt:
        pleats = _relative(picture, known, PLEAT * torso).clip(0, 2) / 2
        colour = carried[..., :3] * 2 * patched(pleats, known, hole, torso, DOWN) - DARK
    else:
        creases, real = _relative(picture, known, CREASE * torso), distance_to(~known) / torso
        colour = carried[..., :3] * mix(_grain(picture, lit, torso), creases, smoothstep(0, DEEP_SHADOW, real)) - DARK
    # The real cloth has creases and seams of its own.
    form = mix(rounded, brightness, smoothstep(0, DEEP_SHADOW, distance_to(below.cloth) / torso)) / carried[..., 3]
    closed = shrink(grow(cover > 0.5, SLIT * torso), SLIT * torso + 1)
    return shaded(colour.clip(0, 1), form.clip(*FORM)), matte(np.maximum(cover, closed), 1.3)


def _run_upward(picture: Array, known: Array) -> Array:
    """Each column mirrored above what is `known` of it, so that panels and pleats run on."""
    grid, (first, last) = pixel_grid(known.shape), row_ends(known.T)
    grid[..., 1] = folded(grid[..., 1], first, last)
    return remap(extended(picture, known), grid)


def _relative(picture: Array, known: Array, size: float) -> Array:
    """The details that are finer than `size` pixels, as ratios. They are grey, as the old top tinted them."""
    grey = lightness(picture)
    return np.dstack([grey / np.maximum(local_mean(grey, known, size), DARK)] * 3)


def _has_motifs(picture: Array, known: Array, torso: float) -> bool:
    around = local_mean(picture, known, 2 * CREASE * torso)[known]
    return bool(np.median(strongest(np.abs(picture[known] - around)) / strongest(around)) > MOTIFS)


def _has_blocks(colours: Array) -> bool:
    brightness = strongest(colours)
    hues = np.ptp(np.quantile(colours / brightness[:, None], [0.1, 0.9], 0), axis=0).max()
    return bool(np.ptp(np.quantile(np.log(brightness), [0.2, 0.8])) > BLOCKS[0] or hues > BLOCKS[1])


def _carried(values: Array, lit: Array, torso: float) -> Array:
    """Those of the nearest `lit` cloth, fading to its usual ones."""
    shape, torso = tuple(max(side // COARSER, 1) for side in lit.shape), torso / COARSER
    share = resize(lit.astype(np.float32), shape)
    values, seen = resize(values * lit[..., None], shape) / (share[..., None] + 1e-6), share >= share.max() / 2
    near, wide = (carried_over(values, seen, span * torso) for span in TONE_SPANS)
    far = distance_to(seen) / torso
    nearby = mix(near, wide, smoothstep(0, TONE_FADES / 2, far))
    return resize(mix(nearby, np.median(wide[seen], 0), 0.8 * smoothstep(0.1, TONE_FADES, far)), lit.shape)


def _grain(picture: Array, lit: Array, torso: float) -> Array:
    """Noise that is as strong as the cloth's weave, at each size."""
    rng, grain = np.random.default_rng(0), np.ones(lit.shape, np.float32)
    finer = np.log(lightness(picture))
    most = MOST_GRAIN * torso / WORKING_TORSO  # from afar no weave shows, and what is fine is creases
    for size in np.maximum(np.array(GRAINS) * torso, [0.7, 1.4]):
        coarser = local_mean(finer, lit, size)
        cells = [max(int(side / (1.3 * size)), 2) for side in (lit.shape[0] / GRAIN_RUNS, lit.shape[1])]
        noise = cv2.resize(rng.standard_normal(cells, np.float32), lit.shape[::-1], interpolation=cv2.INTER_CUBIC)
        # The median leaves seams and creases out.
        grain, finer = grain + min(GRAIN_GAIN * np.median(np.abs(finer - coarser)[lit]), most) * noise, coarser
    return grain[..., None]
