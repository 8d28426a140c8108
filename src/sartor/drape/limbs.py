"""Which of the photo's skin belongs to which arm."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    connected_to,
    distance_to,
    extended,
    grow,
    large_pieces,
    numbered_pieces,
    pixel_grid,
    shrink,
)
from sartor.body.lost_joints import folded_under
from sartor.body.posed import Body
from sartor.body.raster import FAR, Raster
from sartor.perception.person import Person
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDES, other_side

# In torso lengths: how far a real hand, and a real arm that lies over the trunk, may be from the fitted one.
HAND_STRAY, ARM_STRAY = 0.13, 0.045
SHOULDER = 0.3  # along the arm: above this no edge parts it from the trunk, so the fitted body decides
CUFF_STEPS = 25  # to a torso length
LARGEST_HAND = 0.075  # square torso lengths
NEITHER = 3  # the owner of skin that is on no arm; the arms are 1 and 2


@dataclass(frozen=True)
class Limb:
    """An arm in the picture. The maps run on past its outline."""

    fitted: Array  # where the fitted arm is
    skin: Array  # where the real one shows
    cuff: float  # how far along it the old sleeve reached
    along: Array  # distance along the resting arm
    depth: Array  # in drawing order
    outward: Array  # from the resting arm's middle


def find_limbs(
    person: Person, body: Body, arms: dict[str, Raster], whole: Raster, trunk: Array, face: Array
) -> dict[str, Limb]:
    """Skin is flooded from the fitted arms and from the rest of the body, and the floods meet at the photo's edges."""
    skin, torso = person.regions["skin"], person.skeleton.torso
    maps = {side: _maps(body, side, arm) for side, arm in arms.items()}
    left, right = (distance_to(arms[side].covered) / torso for side in SIDES)
    nearest, along = np.minimum(left, right), np.where(left < right, maps["left"][..., 0], maps["right"][..., 0])
    by_shoulder, by_hand = along < SHOULDER, along > body.arm("left").wrist - 0.1

    elsewhere = (nearest > HAND_STRAY) | (~by_hand & (nearest > ARM_STRAY) & shrink(trunk, 2))
    elsewhere |= (by_shoulder & (nearest > 0) & grow(trunk, 3)) | shrink(face, 0.03 * torso)
    # Beside a bare midriff, skin is no sign of a hand.
    midriff = skin & shrink(trunk, 2) & (person.skeleton.grid(skin.shape)[1] > 0.45)
    midriff = connected_to(midriff, elsewhere & shrink(midriff, 0.02 * torso))
    elsewhere |= midriff & (nearest > ARM_STRAY / 2)
    hands = {side: near_joints(person.skeleton, (f"{side}_hand",), HAND_STRAY, skin.shape) for side in SIDES}
    elsewhere &= ~connected_to(skin & ~large_pieces(skin, LARGEST_HAND * torso**2), hands["left"] | hands["right"])
    seeds = (NEITHER * (skin & elsewhere)).astype(np.int32)
    cuffs = {
        side: _old_cuff(person, arm.covered & (gap > ARM_STRAY), maps[side][..., 0])
        for (side, arm), gap in zip(arms.items(), (right, left), strict=True)
    }
    under = folded_under(person)
    for number, (side, arm) in enumerate(arms.items(), 1):
        sure = shrink(arm.covered, 0.02 * torso) | (maps[side][..., 0] < SHOULDER)
        sure &= ~(midriff & (maps[side][..., 0] > body.arm(side).wrist + 0.05))
        on_sleeve = (maps[side][..., 0] < cuffs[side]) | (side == under)
        sure &= ~(on_sleeve & grow(hands[other_side(side)], HAND_STRAY * torso))
        if side == under:  # its hand is tucked away, and the skin there is the other arm's
            sure &= maps[side][..., 0] < body.arm(side).elbow + 0.2
        seeds[skin & sure & arm.covered & (arm.depth <= whole.depth + 1)] = number
    # A scrap of skin that no seed reaches goes to the arm beside it.
    pieces = numbered_pieces(skin)
    unseeded = np.where(by_shoulder, NEITHER, 1 + (right < left))
    for number, side in enumerate(SIDES, 1):
        unseeded[hands[side]] = number
    owners = skin * np.where(np.isin(pieces, pieces[seeds > 0]), _flooded(person.picture, skin, seeds), unseeded)
    limbs = {
        side: Limb(arm.covered, owners == number, cuffs[side], *np.moveaxis(maps[side], -1, 0))
        for number, (side, arm) in enumerate(arms.items(), 1)
    }
    return _with_whole_hands(limbs, person, body) if under else limbs


def _old_cuff(person: Person, arm: Array, along: Array) -> float:
    """The distance along the arm that best parts cloth from skin."""
    says = person.regions["skin"][arm].astype(float) - person.mask("top", "dress")[arm]
    steps = (along[arm].clip(0) * CUFF_STEPS).astype(int)
    return float(np.bincount(steps, says, 1).cumsum().argmin() + 1) / CUFF_STEPS


def _maps(body: Body, side: str, raster: Raster) -> Array:
    arm = body.arm(side)
    along, outward = np.moveaxis(
        raster.spread((body.rest - arm.shoulder) @ np.array([arm.along, arm.outward]).T), -1, 0
    )
    return extended(np.dstack([along, raster.depth, outward]), raster.covered)


def _with_whole_hands(limbs: dict[str, Limb], person: Person, body: Body) -> dict[str, Limb]:
    """Folded arms are fitted too roughly to tell a hand from the arm it lies on. In long sleeves, all skin is hand."""
    skeleton, skin = person.skeleton, person.regions["skin"]
    on_arms = connected_to(skin, limbs["left"].skin | limbs["right"].skin)
    hands = on_arms & ~large_pieces(skin, LARGEST_HAND * skeleton.torso**2)
    hands &= ~connected_to(hands, skeleton.grid(skin.shape)[1] < 0)  # a shoulder that hair cuts off
    pieces, grid, limbs = numbered_pieces(hands), pixel_grid(skin.shape), dict(limbs)
    for piece in (pieces == number for number in range(1, pieces.max() + 1)):
        owner = min(SIDES, key=lambda side: np.linalg.norm(grid[piece].mean(0) - skeleton[f"{side}_hand"]))
        limb, other = limbs[owner], limbs[other_side(owner)]
        along = np.where(grow(piece, 2), np.maximum(limb.along, body.arm(owner).wrist + 0.03), limb.along)
        limbs[owner] = replace(
            limb, skin=limb.skin | piece, along=along, depth=np.where(grow(piece, 2), -FAR, limb.depth)
        )
        limbs[other_side(owner)] = replace(other, skin=other.skin & ~piece)
    return limbs


def _flooded(picture: Array, skin: Array, seeds: Array) -> Array:
    unlike_skin = (0, 255, 0)
    colours = np.full(picture.shape, unlike_skin, np.uint8)
    colours[skin] = 255 * picture[skin]
    flooded = cv2.watershed(cv2.copyMakeBorder(colours, 1, 1, 1, 1, cv2.BORDER_REPLICATE), np.pad(seeds, 1))[1:-1, 1:-1]
    return extended(flooded.astype(np.float32), (flooded > 0) & skin).astype(int)
