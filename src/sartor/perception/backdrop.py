"""A backdrop of one flat colour says more than the head does: of thin straps, and of white on white."""

import numpy as np

from sartor.arrays import Array, blur, connected_to, extended, grow, large_pieces, numbered_pieces, shrink, strongest
from sartor.perception.layouts import GARMENT

# Differences in colour, on a scale of 0 to 1.
FLAT = 2.5 / 255  # how far the backdrop's may vary
CLEAR, PALE, DARK = 0.1, 0.12, 0.3  # from it: of a strap, of cloth that nearly matches, and of cloth that is far off
BEHIND_STRAP, IN_SLIT = 0.4, 0.6  # shares of the cloth's difference, under which the backdrop shows there
# Shares of the picture's longer side.
FAR, ROUGH = 0.03, 0.012  # from the head's outline: what is surely backdrop, and how far that outline errs
BODY, STRAPS = (0.022, 0.035), (0.008, 0.01)  # half the width of each, and how far it is grown back
STRAP_GAP = 0.012  # half of a stretch of strap that has the backdrop's colour
FRONT, SLEEVES = (
    GARMENT.regions.index("front"),
    [GARMENT.regions.index(name) for name in ("left_sleeve", "right_sleeve")],
)


def is_plain(picture: Array, chances: Array) -> bool:
    """Whether the backdrop is a studio's, where most garments are on a mannequin."""
    backdrop = picture[::3, ::3][chances[::3, ::3, 0] > 0.9]
    return not len(backdrop) or bool(np.quantile(strongest(np.abs(backdrop - np.median(backdrop, 0))), 0.8) < FLAT)


def keyed(picture: Array, chances: Array) -> Array:
    """`chances` with the outline that the backdrop gives, if it is flat."""
    found, side = chances[..., 0] < 0.5, max(picture.shape)
    far = ~grow(found, FAR * side)
    if not far[::3, ::3].any():
        return chances
    difference = picture - np.median(picture[::3, ::3][far[::3, ::3]], 0)
    apart = strongest(np.abs(difference))
    if np.quantile(apart[far][::7], 0.9) > FLAT:
        return chances
    # A shadow is darker than the backdrop too, so only what is clearly another colour, or lighter, is sure to be cloth.
    thin = (apart > CLEAR) & ~_thicker_than(apart > CLEAR, STRAPS)
    cloth = (found | thin | (strongest(difference) > 2 * FLAT)) & ~_outside(apart, chances, far)
    cloth &= connected_to(grow(cloth, STRAP_GAP * side), found)
    parts = extended(chances[..., 1:], chances[..., 0] < 0.2) + np.array([1e-3, 0, 0, 0], np.float32)
    cover = blur(cloth, 0.7)[..., None]
    return np.dstack([1 - cover, cover * parts / parts.sum(-1, keepdims=True)])


def _outside(apart: Array, chances: Array, far: Array) -> Array:
    """What is surely backdrop, by how far `apart` from its colour each pixel is."""
    found, rough = chances[..., 0] < 0.5, ROUGH * max(apart.shape)
    if not found.any() or np.quantile(apart[found], 0.2) < PALE:
        return connected_to(blur(apart, 1.0) < FLAT / 2, far) & ~shrink(found, rough)
    usual = np.median(apart[found])
    outside = (apart < 2 * FLAT) & ~shrink(found, rough)
    outside |= ~_thicker_than(found, BODY) & (apart < BEHIND_STRAP * usual)
    # A white print is never just the backdrop's colour, so what is, by the outline, is cut out.
    pale = numbered_pieces(large_pieces(found & (apart < IN_SLIT * usual), rough**2))
    holes = (2 * np.bincount(pale[apart < FLAT / 2], minlength=pale.max() + 1) > np.bincount(pale.ravel()))[pale] & (
        pale > 0
    )
    outside |= connected_to(holes, ~shrink(found, 2 * rough))
    if np.quantile(apart[found][::7], 0.1) > DARK:  # it also shows in the slit between a sleeve and the side
        seam = grow(chances[..., FRONT] > 0.5, rough) & grow(chances[..., SLEEVES].sum(-1) > 0.5, rough)
        outside |= connected_to(outside | (seam & (apart < IN_SLIT * usual)), outside)
    return outside


def _thicker_than(mask: Array, radii: tuple[float, float]) -> Array:
    return grow(shrink(mask, radii[0] * max(mask.shape)), radii[1] * max(mask.shape))
