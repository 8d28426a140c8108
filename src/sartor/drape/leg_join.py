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
    lightness,
    numbered_pieces,
    shrink,
    smoothstep,
)
from sartor.drape.changing import Changing
from sartor.drape.toning import Toning, toned
from sartor.perception.settling import near_joints
from sartor.skeleton import both_sides

# In torso lengths.
FADE, OPAQUE = 0.22, 0.25  # how far below the old hem its shadow is painted over, and the share that is wholly so
TOUCH, FOOT = 0.03, 0.3
TONING = Toning((0.015, 0.06), 0.6, (-0.9, 0.4), 0.15)


def leg_join(wearer: Changing, painted: Array) -> tuple[Array, Array]:
    """The `painted` body with its legs toned to the real ones, and how much of it is laid over those."""
    torso, nothing = wearer.torso, np.zeros(wearer.shape, np.float32)
    painted = _run_on_to_feet(wearer, painted) if wearer.change.bottom else painted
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
    # The real feet keep their own outline.
    below_ankle = (np.arange(len(real))[:, None] - wearer.person.skeleton.between("ankle")[1]) / torso
    over *= blur(grow(wearer.trunk.covered, TOUCH * torso) & (below_ankle < 0) | shrink(wearer.trunk.covered, 2), 1.5)
    over *= np.maximum(smoothstep(TOUCH, 0, below_ankle), smoothstep(2 * TOUCH, TOUCH / 2, away))
    sample = shrink(real, 2) & (past > 0.5) & grow(wearer.trunk.covered, 2)
    if not sample.any():
        return painted, over
    # An ankle lies in the old hem's shadow, and the foot is a better guide.
    if not (real & (below_ankle < -FADE / 2)).any():
        grey = lightness(wearer.person.picture)
        feet = shrink(wearer.shown_legs, 2) & (below_ankle > -FADE)
        sample = feet & (grey >= np.median(grey[feet])) if feet.any() else sample
    off_arms = blur(wearer.whole.depth >= wearer.trunk.depth, 1)
    return toned(painted, wearer.person.picture, sample, off_arms, TONING, torso), over.astype(np.float32)


def _run_on_to_feet(wearer: Changing, painted: Array) -> Array:
    """The open end of each shin has no shading of its own."""
    shins = shrink(wearer.trunk.covered, 2) & (wearer.trunk.spread(wearer.below_instep[:, None])[..., 0] < -TOUCH)
    ends = near_joints(wearer.person.skeleton, both_sides("ankle"), FOOT, wearer.shape) & ~shins
    return np.where(ends[..., None], blur(extended(painted, shins), 1.5), painted) if ends.any() else painted
