"""The colour of a wearer's skin, without its shading."""

import numpy as np

from sartor.arrays import Array, blur, distance_to, extended, grow, lightness, local_mean, mix, shrink, smoothstep
from sartor.body.model import body_model
from sartor.drape.changing import Changing
from sartor.drape.light import Light
from sartor.drape.toning import FLOOR, SKIN_SHADOW

PLAIN_SKIN = np.array([0.72, 0.55, 0.45], np.float32)  # for when the photo shows none
FEWEST_PIXELS = 30  # that give a tone
# Quantiles of brightness. Under the sky, much of a face lies in the shadow of its brows, hair or hat.
MIDDLING, LIT_FACE = (0.35, 0.8), (0.65, 0.95)
ROUGH_SHADING = 0.94  # taken for the hands and the face, which are fitted too roughly for theirs to be divided out
DARKEST_SHADING = 0.8  # that is divided out
# In torso lengths.
EDGE, NEAR = 0.012, 0.02  # of the skin, which is tinted; and to the fitted body or the old clothes
SPANS, WIDENS_OVER = (0.015, 0.05), 0.1  # of the real tone, beside it and further off
UPPER_ARM = 0.1  # along it
HEM_SHADOW = 0.13
THIGHS, SHINS, THROAT = 1.5, 2.4, (0.2, -0.08)  # two levels; and across and down
# How far from real skin, and from the throat, the tone has faded, and what share of the way to the usual one.
FADES, THROAT_FADES = (0.45, 0.6), (0.14, 0.85)
# Log ratios.
LIKE_SKIN, OTHER_HUE = (-0.33, 0.27), 0.3  # to the usual tone
# Of the chest and arms to the face and hands: under soft light, and for each unit of hardness past that.
LIGHTER, LIGHTER_OUTDOORS, SOFT = np.array([0.015, 0.025, 0.005]), np.array([0.08, 0.11, 0.11]), 1.35
USUAL_REDNESS = ((0.25, 0.75), (0.32, 0.16))  # two lightnesses of skin, and red over green at each
LESS_RED = (-0.25, 0.25, 0.2)  # for each unit of any more redness
PALER = 0.02  # toward grey, as skin that clothes cover sees less sun


def usual_tone(wearer: Changing) -> Array:
    real = wearer.person.picture[::2, ::2][wearer.person.regions["skin"][::2, ::2]]
    return _middling(real) if len(real) > FEWEST_PIXELS else PLAIN_SKIN


def local_tone(wearer: Changing, light: Light, shading: Array) -> Array:
    """That of the nearest real skin, fading to the person's usual one. `shading` is the fitted body's."""
    person, torso, whole = wearer.person, wearer.torso, wearer.whole
    seen = shrink(person.regions["skin"], EDGE * torso) & grow(whole.covered, NEAR * torso) & (wearer.down < THIGHS)
    seen |= shrink(wearer.legs, EDGE * torso) & wearer.change.bottom
    if seen.sum() < FEWEST_PIXELS:
        return PLAIN_SKIN
    hands = whole.spread(body_model().share("left_wrist", "right_wrist")[:, None])[..., 0] > 0.3
    rough = blur(grow(wearer.face | hands, 3) | ~whole.covered, NEAR / 2 * torso)
    tones = person.picture / mix(np.maximum(shading, DARKEST_SHADING), np.float32(ROUGH_SHADING) ** SKIN_SHADOW, rough)
    on_body = seen & ~wearer.face & ~grow(wearer.old, NEAR * torso)
    on_body &= ~(wearer.legs & grow(wearer.old_bottom, HEM_SHADOW * torso) & (wearer.down < SHINS))
    # The throat lies in the head's shadow, and is the worst guide to the rest.
    throat = (np.abs(wearer.across) < THROAT[0]) & (wearer.down < THROAT[1])
    outdoors = wearer.change.bottom or person.shows_knees
    parts = (seen & wearer.face, LIT_FACE if outdoors else MIDDLING), (on_body & ~throat, MIDDLING)
    guides = [_middling(tones[part], shares) for part, shares in parts if part.sum() >= FEWEST_PIXELS]
    usual = np.mean(guides or [_middling(tones[seen])], 0)
    usual *= np.exp(LIGHTER + max(light.hardness - SOFT, 0) * LIGHTER_OUTDOORS)
    if outdoors:
        usual = _less_ruddy(usual)
    # Jewellery and the old garment's shadow are no guide to the tone.
    ratio = np.log((tones[on_body] + FLOOR) / (usual + FLOOR))
    least, most = ratio.min(-1), ratio.max(-1)
    on_body[on_body] = (least > LIKE_SKIN[0]) & (most < LIKE_SKIN[1]) & (most - least < OTHER_HUE)
    on_body = shrink(on_body, 2)
    if not on_body.any():
        return usual
    far = distance_to(on_body) / torso
    near = extended(np.dstack([local_mean(tones, on_body, span * torso) for span in SPANS]), on_body)
    tone = mix(
        blur(near[..., :3], EDGE * torso), blur(near[..., 3:], SPANS[1] * torso), smoothstep(0, WIDENS_OVER, far)
    )
    if outdoors:
        tone = mix(tone, _less_ruddy(tone), smoothstep(0, HEM_SHADOW, far))
    by_throat = smoothstep(0, WIDENS_OVER, distance_to(on_body & ~throat) / torso - far)
    # And the chest, which faces the light, is a poor guide to an arm.
    on_arms = np.any([limb.fitted & (limb.along > UPPER_ARM) for limb in wearer.limbs.values()], 0)
    own = distance_to(on_body & (wearer.limbs["left"].skin | wearer.limbs["right"].skin)) / torso
    by_throat = np.maximum(by_throat, grow(on_arms, 2 * NEAR * torso) * smoothstep(0, WIDENS_OVER, own - far))
    fading = np.maximum(
        FADES[1] * smoothstep(NEAR, FADES[0], far), THROAT_FADES[1] * smoothstep(0, THROAT_FADES[0], far) * by_throat
    )
    return mix(tone, usual, blur(fading, NEAR * torso)).astype(np.float32)


def _less_ruddy(tone: Array) -> Array:
    """Faces and hands are redder than arms and legs, and more so in the cold."""
    redness = np.log((tone[..., 0] + FLOOR) / (tone[..., 1] + FLOOR))
    excess = np.maximum(redness - np.interp(lightness(tone), *USUAL_REDNESS), 0)
    tone = tone * np.exp(np.multiply.outer(excess, LESS_RED)).astype(np.float32)
    return tone + PALER * (lightness(tone)[..., None] - tone)


def _middling(tones: Array, shares: tuple[float, float] = MIDDLING) -> Array:
    """Neither shadow nor shine."""
    brightness = lightness(tones)
    low, high = np.quantile(brightness, shares)
    return np.median(tones[(brightness >= low) & (brightness <= high)], 0)
