"""Contact shadows, as shares of the light that is lost."""

import numpy as np

from sartor.arrays import Array, blur, extended, mix, smoothstep
from sartor.drape.changing import Changing
from sartor.drape.foreground import Arms
from sartor.drape.light import Light
from sartor.drape.render import TORSO_PIECE, Layout

# Each shadow is a narrow dark part and a wide faint one: (softness in torso lengths, strength).
FROM_BODY = ((0.007, 0.4), (0.03, 0.2))
BETWEEN_PIECES = ((0.007, 0.55), (0.028, 0.3))
FROM_CLOTH = ((0.005, 0.4), (0.02, 0.2))
ON_ARMS = ((0.006, 0.42), (0.026, 0.32))
ON_HIPS = ((0.006, 0.42), (0.028, 0.4))
ON_LEGS = ((0.015, 0.22), (0.08, 0.42))
AT_SEAM, CREASE, CREASE_OPENS = 0.12, 0.45, (0.1, 0.28)  # two shares of that, and two levels
DARKEST = 0.55
FAINTEST = 0.008  # anything fainter leaves the photo's pixel alone


def _cast(caster: Array, parts: tuple[tuple[float, float], ...], light: Light, torso: float) -> Array:
    return np.sum(
        [strength * light.hardness**0.5 * light.shadow(caster, softness * torso) for softness, strength in parts], 0
    )


def on_cloth(wearer: Changing, light: Light, layout: Layout, front: Array) -> Array:
    """From what is in `front`, and between the sleeves and the torso."""
    torso, shadow = wearer.torso, _cast(front, FROM_BODY, light, wearer.torso)
    sleeves, trunk = (layout.covered & ((layout.piece == TORSO_PIECE) == which) for which in (False, True))
    if sleeves.any():
        lead = (extended(layout.depth, trunk) - extended(layout.depth, sleeves)) / torso
        # At the top of the seam the two are one cloth. A crease opens from there down to the armpit.
        parted = np.maximum(smoothstep(0.06, 0.22, np.abs(lead)), CREASE * smoothstep(*CREASE_OPENS, wearer.down))
        apart = blur(AT_SEAM + (1 - AT_SEAM) * parted, 0.01 * torso)
        for caster, onto in ((sleeves & (lead > 0), ~sleeves), (trunk & (lead <= 0), sleeves)):
            shadow += _cast(caster, BETWEEN_PIECES, light, torso) * blur(onto, 0.6) * apart
    # Each garment shades those under it, and the nearer trouser leg the other.
    for sheet in np.unique(layout.sheet[trunk]):
        caster = trunk & (layout.sheet == sheet)
        if (rest := trunk & ~caster).any():
            lead = (extended(layout.depth, rest) - extended(layout.depth, caster)) / torso
            shadow += _cast(caster, BETWEEN_PIECES, light, torso) * blur(rest * smoothstep(0.03, 0.15, lead), 0.6)
    return np.minimum(shadow, DARKEST)


def by_cloth(wearer: Changing, light: Light, layout: Layout, cloth: Array, front: Array, arms: Arms) -> Array:
    """On the skin, the painted `arms` and the trousers next to the `cloth` that shows."""
    figure = np.maximum(
        np.maximum(wearer.person.chance("skin"), arms.shown),
        blur(wearer.lower_body | wearer.kept_top | (wearer.old & wearer.trunk.covered), 1),
    )
    hands = [limb.skin & (limb.along > wearer.body.arm(side).wrist + 0.06) for side, limb in wearer.limbs.items()]
    shadow = _cast(cloth, FROM_CLOTH, light, wearer.torso)
    if not wearer.change.bottom:  # a hem stands off the trousers, and farther off the legs
        shadow = mix(shadow, _cast(cloth, ON_HIPS, light, wearer.torso), smoothstep(0.6, 0.8, wearer.down))
    else:
        shadow = mix(shadow, _cast(cloth, ON_LEGS, light, wearer.torso), smoothstep(1.1, 1.3, wearer.down))
    shadow = np.minimum(shadow, DARKEST) * figure * (1 - front) * (1 - blur(np.any(hands, 0), 2))
    # An arm that is before the torso is still under its own sleeve.
    from_sleeves = _cast(cloth * (layout.piece != TORSO_PIECE), ON_ARMS, light, wearer.torso)
    shadow = np.maximum(shadow, from_sleeves * np.minimum(arms.below_cuffs, wearer.person.chance("hair") < 0.5))
    return np.where(shadow > FAINTEST, shadow, 0)
