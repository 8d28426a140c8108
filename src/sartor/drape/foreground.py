"""What stays in front of the new garment: hair, face, bags, and bare arms."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, large_pieces, matte, smoothstep
from sartor.drape.changing import Changing
from sartor.drape.joins import ArmJoin
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.stance import Stance
from sartor.drape.tubes import CUFF_BOW
from sartor.skeleton import SIDES

# In torso lengths.
UNDER_CUFF = 0.07  # the arm is kept this far up inside the sleeve
PAST_CUFF = 0.12  # only this far below its cuff can an arm pass before its own sleeve
SHOULDER = 0.28  # along the arm: what a dropped neckline may bare
INNER_SIDE = (-0.07, -0.03)  # outward: a cuff slants up from there
TAPERS = 1.5  # how far from the cloth it may be, for each unit past the cuff
SPECK = 0.005  # square torso lengths
GIVES_WAY = ((0.25, 0.65, 0.8), (0, 0.08, 1))  # along the arm, and how far into the cloth the arm shows there
ARM_ROOT = 0.06  # along the arm: above this, cloth lies over it


def firm(chance: Array) -> Array:
    """A matte that leans inward, because the outermost pixels are tinted by what was behind."""
    return smoothstep(0.4, 0.9, chance).astype(np.float32)


def always_in_front(wearer: Changing) -> Array:
    """A matte of hair, face and bags."""
    front = [wearer.person.chance("hair"), firm(wearer.person.chance("other")), blur(wearer.face, 1) * ~wearer.old_top]
    if not wearer.change.top:
        arms = grow(wearer.limbs["left"].skin | wearer.limbs["right"].skin, 2)
        over = firm(
            wearer.person.chance("top", "dress", "other") * grow(wearer.over_bottom, 2)
            + wearer.person.chance("skin") * arms
        )
        front.append(over * matte(~wearer.old_bottom | ~wearer.person.mask("top", "dress")))
    return np.maximum.reduce(front)


def staying(wearer: Changing) -> Array:
    """A matte of the shoes, the tights and the top that are not to be erased with an old bottom beside them."""
    shoes = firm(wearer.person.chance("shoes", "skin")) * grow(wearer.person.regions["shoes"], 2)
    return np.maximum(shoes * wearer.change.bottom, matte(wearer.kept_top | wearer.kept_tights))


@dataclass(frozen=True)
class Arms:
    shown: Array  # 0 to 1: real and painted skin that no sleeve covers
    in_front: Array  # the part of that which hides cloth
    below_cuffs: Array  # the part that a short sleeve shades
    sleeved: Array  # real skin that a sleeve now covers, and scraps of the old one


def bare_arms(wearer: Changing, layout: Layout, cuffs: dict[str, float], joins: dict[str, ArmJoin]) -> Arms:
    skin, torso = wearer.person.regions["skin"], wearer.torso
    shown, in_front, below_cuffs = np.zeros((3, *wearer.shape), np.float32)
    sleeved = np.zeros(wearer.shape, bool)
    into_cloth = distance_to(~(layout.covered & (layout.piece == TORSO_PIECE)))
    for number, side in enumerate(SIDES):
        limb, cuff = wearer.limbs[side], cuffs[side] or -1.0
        bare, real = limb.along > cuff - UNDER_CUFF, grow(limb.skin & ~joins[side].scraps, 2) & ~(skin & ~limb.skin)
        painted = joins[side].painted
        if cuff > wearer.body.arm(side).elbow:  # a painted wrist is no wider than the cuff that it comes out of
            room = np.maximum(limb.along - cuff + CUFF_BOW, 0) * TAPERS * torso
            painted = painted * np.maximum(smoothstep(2, 0, distance_to(layout.covered) - room), ~bare)
        arm = np.maximum(firm(wearer.person.chance("skin")) * real * (1 - joins[side].over), painted)
        nearer = limb.depth < layout.depth
        if wearer.stances[side] not in (Stance.BEHIND, Stance.FAR):
            # Cloth gives way to an arm that hangs beside it, little by little from the shoulder down.
            nearer |= (np.interp(limb.along, *GIVES_WAY) * torso > into_cloth) & (layout.piece == TORSO_PIECE)
            nearer |= grow(limb.skin, 3) & (limb.along > wearer.body.arm(side).wrist)  # nothing hid it before
        in_armpit = layout.depth - limb.depth > PAST_CUFF / 3 * torso
        on_trunk = np.maximum(ARM_ROOT, cuff - np.interp(limb.outward, INNER_SIDE, (CUFF_BOW, UNDER_CUFF)))
        nearer &= limb.along > np.where(
            layout.piece == number, cuff + np.where(in_armpit, -CUFF_BOW, PAST_CUFF), on_trunk
        )
        shown = np.maximum(shown, arm * (bare | (limb.along < SHOULDER)))
        in_front = np.maximum(in_front, arm * bare * matte(nearer, 0.012 * torso) * joins[side].smooth)
        if 0 < cuff < wearer.body.arm(side).wrist - PAST_CUFF:
            below_cuffs += arm * bare * (limb.along < cuff + PAST_CUFF)
        sleeved |= joins[side].scraps | (limb.skin & ~bare & (limb.along > SHOULDER))
    # A fingertip that peeped past the old top would be a speck on the new one.
    return Arms(shown, in_front * grow(large_pieces(in_front > 0.5, SPECK * torso**2), 3), below_cuffs, sleeved)
