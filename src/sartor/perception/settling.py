"""Mend a person's regions by what is known of clothes."""

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    connected_to,
    grow,
    large_pieces,
    numbered_pieces,
    pixel_grid,
    resize,
    shrink,
    smoothstep,
)
from sartor.perception.edges import colour_shares
from sartor.perception.person import CLOTHES, REGION
from sartor.skeleton import SIDES, Skeleton, both_sides

HIGHEST_WAIST = (0.5, 0.42)  # torso lengths below the shoulders: from possible to impossible
FALSE_HAIR = (10, 30)  # how many times commoner a colour is on the top than on the head
FALSE_CLOTH = (4, 12)  # how many times commoner a colour is on the skin than on the clothes
MIDRIFF, MAYBE_SKIN = (0.5, 1.0), 0.04  # torso lengths below the shoulders, and a chance
LEAST_BODICE = 0.1  # of the chest: a dress of which less shows there is taken for a skirt
HIPS = (0.45, 1.6)  # torso lengths to each side, and down
SCRAP, BAG = 0.012, 0.08  # square torso lengths
HAND_REACH, SLEEVE_REACH, BELOW_WAISTBAND = 0.2, 0.08, 0.15  # torso lengths


def without_false_hair(picture: Array, chances: Array, skeleton: Skeleton) -> Array:
    """Between long locks the top shows through. Its colours are common on the top, and absent from the head."""
    small = resize(picture, chances.shape)
    down = skeleton.locate(pixel_grid(chances.shape) * np.divide(picture.shape[0], chances.shape[0]))[..., 1]
    hair, cloth = chances[..., REGION["hair"]], chances[..., [REGION["top"], REGION["dress"]]].sum(-1)
    on_head = shrink(hair > 0.7, 2) & (down < -0.2)
    if on_head.sum() < 200:
        return chances
    locks = (hair > 0.05) & (down > -0.2)
    of_hair, of_cloth = colour_shares(small, np.dstack([on_head, cloth > 0.9]), np.argwhere(locks)).T
    moved = hair[locks] * smoothstep(*FALSE_HAIR, of_cloth / (of_hair + 2e-4))
    chances[locks, REGION["hair"]] -= moved
    chances[locks, REGION["top" if chances[..., REGION["top"]].any() else "dress"]] += moved
    return chances


def with_midriff_whole(picture: Array, chances: Array, skeleton: Skeleton) -> Array:
    """Few of the photos that the head learned from show one. It has the skin's colours, and not the clothes'."""
    small = resize(picture, chances.shape)
    across, down = skeleton.moved(lambda point: point * len(chances) / len(picture)).grid(chances.shape)
    worn = [REGION[name] for name in CLOTHES]
    skin, cloth = chances[..., REGION["skin"]], chances[..., worn].sum(-1)
    waist = (np.abs(across) < HIPS[0]) & (down > MIDRIFF[0]) & (down < MIDRIFF[1])
    if not (doubted := waist & (skin > MAYBE_SKIN) & (cloth > MAYBE_SKIN)).any():
        return chances
    guides = np.dstack([skin > 0.8, (cloth > 0.9) & ~waist])
    of_skin, of_cloth = colour_shares(small, guides, np.argwhere(doubted)).T
    share = smoothstep(*FALSE_CLOTH, of_skin / (of_cloth + 2e-4))
    chances[doubted, REGION["skin"]] += cloth[doubted] * share
    for region in worn:
        chances[doubted, region] *= 1 - share
    return chances


def near_joints(skeleton: Skeleton, names: tuple[str, ...], reach: float, shape: tuple[int, ...]) -> Array:
    """The pixels within `reach` torso lengths of any of them."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    joints = (skeleton[name] for name in names)
    return np.any([(columns - x) ** 2 < (reach * skeleton.torso) ** 2 - (rows - y) ** 2 for x, y in joints], 0)


def settled(chances: Array, skeleton: Skeleton) -> Array:
    """One person only, in either one piece or separates."""
    across, down = skeleton.grid(chances.shape)
    trunk = np.abs(across) < 0.25
    figure = chances[..., 0] < 0.5
    stray = ~grow(connected_to(grow(figure, 0.04 * skeleton.torso), trunk & (down > -0.5)), 1)
    chances[stray] = np.eye(chances.shape[2])[0]

    _join_scraps(chances, skeleton, down, trunk)
    top, bottom, dress = (chances[..., REGION[name]] for name in ("top", "bottom", "dress"))
    # No waistband is on the chest: that is a denim shirt, or a bib.
    too_high = smoothstep(*HIGHEST_WAIST, down)
    top += bottom * too_high
    bottom *= 1 - too_high
    chest, skirt = trunk & (np.abs(down - 0.35) < 0.2), trunk & (down > 1) & (down < 1.9)
    above = dress[chest].sum() / ((top + dress)[chest].sum() + 1)
    if above < LEAST_BODICE or dress[skirt].sum() < 0.7 * bottom[skirt].sum() + 0.15 * top[skirt].sum() + 1:
        # Without a dress, what looked like one belongs to the top or the bottom, whichever is likelier there.
        lower = (bottom + 0.05 * np.clip((down - 0.55) / 0.4, 0, 1)) / (top + bottom + 0.05)
        bottom += dress * lower
        top += dress * (1 - lower)
        dress[:] = 0
    elif above > 0.5:
        # With no jacket over it, the whole of the cloth is the dress.
        dress += top
        top[:] = 0
    false_top = _top_below_waistband(chances.argmax(-1), skeleton, across, down)
    bottom += top * false_top
    top *= ~false_top
    return chances


def _top_below_waistband(labels: Array, skeleton: Skeleton, across: Array, down: Array) -> Array:
    """A top hangs from the shoulders, so what hangs from a skirt or from trousers is part of those."""
    top, torso = labels == REGION["top"], skeleton.torso
    arms = [np.rint(skeleton.along_arm(side, np.array([0.3, 0.5, 1]))).astype(np.int32) for side in SIDES]
    sleeves = grow(cv2.polylines(np.zeros(labels.shape, np.uint8), arms, False, 1) > 0, SLEEVE_REACH * torso)
    loose = top & ~sleeves & ~connected_to(top & ~sleeves, down < HIGHEST_WAIST[0])
    hanging = loose & ((labels == REGION["bottom"]).cumsum(0) > BELOW_WAISTBAND * torso)
    # What hangs farther off is the tail of a coat, unless the top ends well above it.
    past_hem = down > down[top & ~loose].max(initial=0) + SLEEVE_REACH
    hanging &= ((np.abs(across) < HIPS[0]) & (down < HIPS[1])) | past_hem
    pieces = numbered_pieces(loose)
    mostly = 2 * np.bincount(pieces[hanging], minlength=pieces.max() + 1) > np.bincount(pieces.ravel())
    return grow(mostly[pieces], 3)


def _join_scraps(chances: Array, skeleton: Skeleton, down: Array, trunk: Array) -> None:
    """A scrap of another region on the torso is part of the top: a trim, a print or a shadow. And so on a skirt."""
    labels, near_hands = (
        chances.argmax(-1),
        near_joints(skeleton, both_sides("hand", "elbow"), HAND_REACH, chances.shape),
    )

    def small(name: str, most: float) -> Array:
        return (labels == REGION[name]) & ~large_pieces(labels == REGION[name], most * skeleton.torso**2)

    def free_of(pieces: Array, anchors: Array) -> Array:
        return pieces & ~connected_to(pieces, grow(anchors, 2))

    def join(scraps: Array, name: str, heir: str, beside: Array) -> None:
        scraps = grow(connected_to(scraps, beside), 1.5)
        chances[scraps, REGION[heir]] += chances[scraps, REGION[name]]
        chances[scraps, REGION[name]] = 0

    by_top = grow(np.isin(labels, [REGION["top"], REGION["dress"]]), 1.5) & (down > -0.2) & (down < 1.3)
    held = near_hands | (labels == REGION["background"]) | (down < -0.15)
    for name in ("hair", "bottom", "shoes"):
        join(small(name, SCRAP), name, "top", by_top)
    midriff = trunk & (np.abs(down - 0.75) < 0.2)
    join(free_of(small("skin", SCRAP), held | midriff), "skin", "top", by_top)
    # What no hand or strap holds is a buckle or a brooch.
    join(small("other", SCRAP) | free_of(small("other", BAG), held), "other", "top", by_top)
    join(free_of(small("top", 2 * SCRAP), held | (down < 0.6)), "top", "bottom", grow(labels == REGION["bottom"], 2))
