"""Where a painted leg meets the real one: it takes on that one's tone, and fades out over it."""

import numpy as np
from scipy.ndimage import maximum

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    distance_to,
    extended,
    grow,
    local_mean,
    mix,
    numbered_pieces,
    shrink,
    smoothstep,
)
from sartor.drape.changing import Changing

# In torso lengths.
FADE, OPAQUE = 0.22, 0.25  # how far below the old hem its shadow is painted over, and the share that is wholly so
TOUCH = 0.03
TONE_SPANS, TONE_FADES = (0.015, 0.06), 0.6  # of the real tone, beside it and further off, and how far up it is carried
MOST_SHADE, MOST_TINT = 0.9, 0.15  # log ratios: a leg is not dyed by a sock


def leg_join(wearer: Changing, painted: Array) -> tuple[Array, Array]:
    """The `painted` body with its legs toned to the real ones, and how much of it is laid over those."""
    torso, nothing = wearer.torso, np.zeros(wearer.shape, np.float32)
    if not wearer.shown_legs.any():
        return painted, nothing
    away = distance_to(wearer.old & grow(wearer.trunk.covered, TOUCH * torso)) / torso
    real = connected_to(wearer.shown_legs, away < TOUCH)
    if not real.any():
        return painted, nothing
    # However little of a leg shows, the fade ends on it.
    pieces = numbered_pieces(real)
    lengths = np.array([FADE, *maximum(away[real], pieces[real], np.arange(1, pieces.max() + 1))], np.float32)
    past = away / extended(np.clip(lengths, TOUCH, FADE)[pieces], real)
    over = smoothstep(1, OPAQUE, past) * blur(grow(real, 3) & ~wearer.person.mask("shoes", "other"), 0.8)
    # Painted feet are never where the real ones are, so those keep their own outline.
    above_feet = np.arange(len(real))[:, None] < wearer.person.skeleton.between("ankle")[1]
    over *= blur(grow(wearer.trunk.covered, TOUCH * torso) & above_feet | shrink(wearer.trunk.covered, 2), 1.5)
    sample = shrink(real, 2) & (past > 0.5) & grow(wearer.trunk.covered, 2)
    if not sample.any():
        return painted, over
    ratio = np.log((wearer.person.picture + 0.02) / (np.maximum(painted, 0) + 0.02))
    near, wide = (blur(extended(local_mean(ratio, sample, s * torso), sample), s * torso) for s in TONE_SPANS)
    far = distance_to(sample) / torso
    ratio = mix(near, wide, smoothstep(0, FADE, far))
    shade = ratio.mean(-1, keepdims=True)
    ratio = shade.clip(-MOST_SHADE, MOST_SHADE) + (ratio - shade).clip(-MOST_TINT, MOST_TINT)
    share = smoothstep(TONE_FADES, 0, far) * blur(wearer.whole.depth >= wearer.trunk.depth, 1)
    return ((painted + 0.02) * np.exp(ratio * share[..., None]) - 0.02).astype(np.float32), over.astype(np.float32)
