"""Complete the trousers or skirt that stay on, where the old top hid them or cast its shadow on them."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    distance_to,
    extended,
    grow,
    lightness,
    local_mean,
    matte,
    mix,
    shrink,
    smoothstep,
    strongest,
)
from sartor.drape.changing import Changing
from sartor.drape.kept_below import Below, worn_below
from sartor.drape.light import Light, shaded
from sartor.drape.patches import DOWN, patched
from sartor.drape.stand_in import stand_in
from sartor.kinds import SEAT

PLAIN_TROUSERS = np.array([0.13, 0.15, 0.2], np.float32)  # for when the photo shows none
DARK = 0.06  # added to each channel before colours are divided
PRINTED = (0.16, 1.2)  # the least that a print varies: as a share of its mean nearby, and as a log ratio all over
MOST_GRAIN, GRAIN_RUNS = 0.04, 1.5  # a log ratio, and the length of a fleck over its width
SHADED = 0.8  # of the usual lightness: darker cloth near the old top is still in its shadow
UNDER_HEM = 0.35  # the light that legs lose right under a skirt
# In torso lengths.
SHADOW, DEEP_SHADOW = 0.15, 0.025  # how far the old hem's reaches, and how far nothing can be seen in it
SLIT = 0.008  # half the width of a gap that would be a speck
BELOW_BAND = 0.1  # a top that ends higher is tucked in, and casts none
GRAINS, CREASE, PLEAT = (0.002, 0.005), 0.02, 0.04  # the sizes of what is the cloth's own, and not its light
TONE_SPANS, TONE_FADES = (0.025, 0.08), 0.45  # of the real tone, beside it and further off, and how far it is carried


def in_old_shadow(wearer: Changing) -> Array:
    """From 1 at the old hem to 0, on and beside what stays on below it."""
    hem = wearer.old_top & grow(wearer.lower_body, 3) & (wearer.down > wearer.waist + BELOW_BAND)
    return smoothstep(SHADOW, SHADOW / 2, distance_to(hem) / wearer.torso).astype(np.float32)


def completed(wearer: Changing, light: Light) -> tuple[Array, Array]:
    """Their colour, and where they would be up to the waist."""
    picture, shadow, worn = wearer.person.picture, in_old_shadow(wearer), worn_below(wearer)
    if not worn:
        brightness, cover = stand_in(wearer, _plain(wearer), light, has_seams=True)
        return shaded(PLAIN_TROUSERS, brightness), cover * _below_waist(wearer)
    colour, cover = _completed(wearer, worn[0], light, shadow, is_outermost=len(worn) == 1)
    for below in worn[1:]:
        outer, over = _completed(wearer, below, light, shadow, is_outermost=True)
        colour = colour * (1 - UNDER_HEM * light.shadow(over, 0.04 * wearer.torso) * ~wearer.lower_body)[..., None]
        colour, cover = (
            mix(colour, outer, over),
            np.maximum(cover * (np.arange(len(cover)) > below.hem - 0.1 * wearer.torso)[:, None], over),
        )
    # Away from the old top, the real outline is the right one.
    away = distance_to(wearer.old_top) / wearer.torso
    hidden = np.maximum(shadow, smoothstep(2 * DEEP_SHADOW, DEEP_SHADOW, away))
    real = blur(wearer.lower_body, 0.7)
    cover = mix(real, cover * _below_waist(wearer), hidden)
    tucked = wearer.lower_body & wearer.trunk.covered & (shadow < 0.5)
    cover = np.maximum(cover, blur(tucked, 0.7))
    return mix(colour, picture, blur(shrink(wearer.lower_body, 0.008 * wearer.torso), 1) * (1 - shadow)), cover


def _plain(wearer: Changing) -> Below:
    """Shorts if bare legs show, and otherwise trousers."""
    hem = wearer.person.skeleton.at(0, 1 + SEAT + 0.05)[1] if wearer.legs.any() else wearer.shape[0]
    return Below(np.zeros(wearer.shape, bool), int(hem), is_skirt=False)


def _below_waist(wearer: Changing) -> Array:
    return smoothstep(-0.004, 0.004, wearer.down + 0.25 * np.square(wearer.across) - 0.01 - wearer.waist)


def _completed(wearer: Changing, below: Below, light: Light, shadow: Array, is_outermost: bool) -> tuple[Array, Array]:
    picture, torso = wearer.person.picture + DARK, wearer.torso
    away = distance_to(wearer.old_top) / torso
    inner = shrink(below.cloth, 0.012 * torso)
    inner = inner if inner.any() else below.cloth
    # However little of it shows, its best lit part gives the colour.
    farthest = float(np.quantile(away[inner], 0.7))
    known, lit = (
        inner & (away >= min(reach, share * farthest)) for reach, share in ((DEEP_SHADOW, 0.5), (0.7 * SHADOW, 1))
    )
    is_printed = _is_printed(picture, known, lit, torso)
    brightness, cover = stand_in(wearer, below, light, is_outermost and not is_printed)
    rounded = blur(brightness, 0.03 * torso)
    hole = grow(cover > 0.1, 3) & (away < 2 * SHADOW)
    if is_printed:
        colour = patched(wearer.person.picture, known, hole, torso, DOWN)
    else:
        tone = local_mean(lightness(picture), lit, CREASE * torso)
        lit &= (tone >= SHADED * np.median(tone[lit])) | (away > 2 * SHADOW)
        texture = picture / np.maximum(local_mean(picture, known, (PLEAT if below.is_skirt else CREASE) * torso), DARK)
        if below.is_skirt:
            texture = patched(texture.clip(0, 2) / 2, known, hole, torso, DOWN) * 2
        else:
            texture = mix(_grain(picture, lit, torso), texture, smoothstep(0, DEEP_SHADOW, distance_to(~known) / torso))
        colour = _carried(picture, lit, torso) * texture - DARK
    # The real cloth has creases and seams of its own.
    form = mix(rounded, brightness, smoothstep(0, DEEP_SHADOW, distance_to(known) / torso))
    form = form / _carried(rounded[..., None].repeat(3, 2), known if is_printed else lit, torso)[..., 0]
    return shaded(colour.clip(0, 1), form.clip(0.3, 1.3)), matte(
        np.maximum(cover, shrink(grow(cover > 0.5, SLIT * torso), SLIT * torso + 1)), 1.3
    )


def _is_printed(picture: Array, known: Array, lit: Array, torso: float) -> bool:
    """With small motifs, or in large blocks of colour."""
    around, colours = local_mean(picture, known, 2 * CREASE * torso)[known], picture[lit]
    motifs = np.median(strongest(np.abs(picture[known] - around)) / strongest(around))
    blocks = np.ptp(np.quantile(np.log(strongest(colours)), [0.2, 0.8]))
    return bool(motifs > PRINTED[0] or blocks > PRINTED[1])


def _carried(colours: Array, lit: Array, torso: float) -> Array:
    """That of the nearest `lit` cloth, fading to its usual one."""
    far = distance_to(lit) / torso
    near, wide = (blur(extended(local_mean(colours, lit, span * torso), lit), span * torso) for span in TONE_SPANS)
    usual = np.median(wide[lit], 0)
    return mix(mix(near, wide, smoothstep(0, TONE_FADES / 2, far)), usual, 0.8 * smoothstep(0.1, TONE_FADES, far))


def _grain(picture: Array, lit: Array, torso: float) -> Array:
    """Noise that is as strong as the cloth's weave, at each size."""
    rng, grain = np.random.default_rng(0), np.ones(lit.shape, np.float32)
    finer = np.log(lightness(picture))
    for size in np.maximum(np.array(GRAINS) * torso, [0.7, 1.4]):
        coarser = local_mean(finer, lit, size)
        cells = [max(int(side / (1.3 * size)), 2) for side in (lit.shape[0] / GRAIN_RUNS, lit.shape[1])]
        noise = cv2.resize(rng.standard_normal(cells, np.float32), lit.shape[::-1], interpolation=cv2.INTER_CUBIC)
        # The median leaves seams and creases out.
        grain, finer = grain + min(1.5 * np.median(np.abs(finer - coarser)[lit]), MOST_GRAIN) * noise, coarser
    return grain[..., None]
