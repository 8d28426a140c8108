"""The fitted body in the person's own skin, for where the old clothes covered it and the new ones do not."""

import cv2
import numpy as np

from sartor.arrays import Array, blur, grow, lightness, local_mean, mix, shrink, smoothstep, strongest
from sartor.drape.changing import Changing
from sartor.drape.leg_skin import leg_shading
from sartor.drape.light import Light
from sartor.drape.skin_form import skin_form
from sartor.drape.skin_tone import EDGE, local_tone
from sartor.drape.toning import SKIN_SHADOW

DEEPER_SHADE = ((0.35, 0.65), (1.4, 1.0))  # two lightnesses of skin, and an exponent of the shading at each
STRONGER_SHINE = ((0.25, 0.5), (1.7, 1.0))  # and a factor of the shine at each
PALE, PALE_SHADOW = (0.55, 0.8), np.array([0.58, 1.1, 1.4], np.float32)  # lightnesses; and pale skin's SKIN_SHADOW
LEGS = (0.95, 1.1)  # the levels over which their shading takes over from the trunk's
LEG_LIGHT, REAR_SHADE = 0.83, 0.15  # legs see less of the sky than a face does, and one behind the other still less
# The real tone has this share of the shine within these torso lengths already, and more would grey it.
SHINE_IN_TONE, AROUND = 0.62, 0.08
PALEST, SHINE = 0.935, np.array([[0.92], [0.99]])  # where a highlight starts to level off, and its most
SHINES_FROM, HEADROOM = (0.9, 0.995), 0.02  # the same as quantiles of the real skin, and what is added to them
FLUSHED = np.array([-0.015, -0.06, -0.06], np.float32)  # the change in each channel at an elbow
# A size in torso lengths, and the changes in brightness and in redness. Hard light deepens the blotches.
PORES, BLOTCHES = ((0.002, 0.012, 0.0), (0.006, 0.006, 0.002)), ((0.016, 0.004, 0.002), (0.05, 0.011, 0.004))


def painted_skin(wearer: Changing, light: Light, arms: dict[str, Array], neck: Array) -> Array:
    """`arms` and `neck` are mattes of their outlines."""
    form, shine, flush = skin_form(wearer, light, arms, neck)
    real = lightness(wearer.person.picture[wearer.person.regions["skin"]])
    usual = float(np.median(real)) if real.size else 1.0
    form **= np.interp(usual, *DEEPER_SHADE)
    hues = mix(SKIN_SHADOW, PALE_SHADOW, smoothstep(*PALE, usual)[None]).astype(np.float32)
    shading = form[..., None] ** hues * (1 + flush[..., None] * FLUSHED)
    on_legs = smoothstep(*LEGS, wearer.down) * (1 - blur(grow(np.maximum(*arms.values()) > 0.1, 1), 0.6))
    if wearer.change.bottom or wearer.bare_below.any():
        behind = wearer.whole.spread(wearer.rear_leg[:, None])
        shading = mix(
            shading, leg_shading(wearer, light, usual) * (LEG_LIGHT - REAR_SHADE * behind) ** SKIN_SHADOW, on_legs
        )
    tone = local_tone(wearer, light, shading)
    colour = tone * np.minimum(PALEST / strongest(tone), 1)[..., None] * shading * _mottle(wearer, light)
    colour = _hosed(wearer, colour, lightness(shading), on_legs)
    shine = shine * np.interp(usual, *STRONGER_SHINE)
    shine = shine - SHINE_IN_TONE * local_mean(shine, wearer.whole.covered, AROUND * wearer.torso)
    colour += (shine * (1 - on_legs))[..., None] * (1 - colour)
    return _levelled_off(colour, wearer)


def _levelled_off(colour: Array, wearer: Changing) -> Array:
    """As in a camera, each channel by itself, and no higher than on the real skin. Past that it looks bleached."""
    real = wearer.person.picture[shrink(wearer.person.regions["skin"], EDGE * wearer.torso)][::3]
    knee, brightest = np.minimum(np.quantile(real, SHINES_FROM, 0) + HEADROOM, SHINE) if len(real) else SHINE
    knee, span = knee.astype(np.float32), np.maximum(brightest - knee, 0.02).astype(np.float32)
    return np.minimum(colour, knee) + span * np.tanh(np.maximum(colour - knee, 0) / span)


def _hosed(wearer: Changing, skin: Array, form: Array, on_legs: Array) -> Array:
    """Tights that stay on go all the way up."""
    tights = shrink(wearer.kept_tights, EDGE * wearer.torso)
    if not tights.any():
        return skin
    colour = np.median(wearer.person.picture[tights], 0) * (form / np.median(form[tights]))[..., None]
    return mix(skin, colour, blur(wearer.hosed, 1) * on_legs)


def _mottle(wearer: Changing, light: Light) -> Array:
    rng, mottle = np.random.default_rng(0), np.ones((*wearer.shape, 3), np.float32)
    for size, brightness, redness in (*PORES, *np.multiply(BLOTCHES, [1, light.hardness, light.hardness])):
        cells = [max(int(side / max(2.5 * size * wearer.torso, 1.3)), 2) for side in wearer.shape]
        changes = np.array([[brightness] * 3, [0, -redness, -redness]], np.float32)
        noise = rng.standard_normal((*cells, 2), np.float32) @ changes
        mottle += cv2.resize(noise, wearer.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return mottle
