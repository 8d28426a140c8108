"""What stays in front of the new garment: hair, face, bags, and bare arms."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, large_pieces, local_mean, matte, mix, shrink, smoothstep
from sartor.drape.joins import ArmJoin
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.stance import Stance
from sartor.drape.wearer import Wearer
from sartor.skeleton import SIDES

# In torso lengths.
HAIR_REACH = 0.03  # how far strands stray from the hair that the head found
UNDER_CUFF = 0.07  # the arm is kept this far up inside the sleeve
PAST_CUFF = 0.12  # only this far below its cuff can an arm pass before its own sleeve
SHOULDER = 0.28  # along the arm: what a dropped neckline may bare
SPECK = 0.005  # square torso lengths
ARM_ROOT = 0.06  # along the arm: above this, cloth lies over it


def firm(chance: Array) -> Array:
    """A matte that leans inward, because the outermost pixels are tinted by what was behind."""
    return smoothstep(0.4, 0.9, chance).astype(np.float32)


def always_in_front(wearer: Wearer) -> Array:
    return np.maximum.reduce(
        [_hair(wearer), firm(wearer.person.chance("other")), blur(wearer.face, 1) * ~wearer.old_top]
    )


def _hair(wearer: Wearer) -> Array:
    """Near the body, each pixel is read as a blend of the hair and of the cloth or skin around it."""
    person, reach = wearer.person, HAIR_REACH * wearer.torso
    hair, chance = person.regions["hair"], firm(person.chance("hair"))
    core = shrink(hair, reach / 4)
    under = (wearer.old_top | (person.regions["skin"] & (wearer.down > -0.15))) & ~grow(hair, reach / 3)
    if not core.any() or not under.any():
        return chance
    strands, behind = (local_mean(person.picture, known, reach) for known in (core, under))
    apart = np.square(strands - behind).sum(-1)
    blend = ((person.picture - behind) * (strands - behind)).sum(-1) / (apart + 1e-4)
    busy = local_mean(np.square(person.picture - behind).sum(-1), under, reach)
    # Colour can tell them apart only where they differ by more than the cloth varies.
    trust = smoothstep(3, 10, apart / (busy + 0.002)) * smoothstep(2 * reach, 1.2 * reach, distance_to(under))
    trust = trust * smoothstep(0.7, 0.3, person.chance("background")) * smoothstep(reach, reach / 2, distance_to(~hair))
    by_colour = smoothstep(0.15, 0.8, blend) * smoothstep(reach, reach / 3, distance_to(hair))
    return mix(chance, by_colour, trust).astype(np.float32)


@dataclass(frozen=True)
class Arms:
    shown: Array  # 0 to 1: real and painted skin that no sleeve covers
    in_front: Array  # the part of that which hides cloth
    sleeved: Array  # real skin that a sleeve now covers, and scraps of the old one


def bare_arms(wearer: Wearer, layout: Layout, cuffs: dict[str, float], joins: dict[str, ArmJoin]) -> Arms:
    skin, torso = wearer.person.regions["skin"], wearer.torso
    shown, in_front = np.zeros((2, *wearer.shape), np.float32)
    sleeved = np.zeros(wearer.shape, bool)
    for number, side in enumerate(SIDES):
        limb, cuff = wearer.limbs[side], cuffs[side] or -1.0
        bare, real = limb.along > cuff - UNDER_CUFF, grow(limb.skin & ~joins[side].scraps, 2) & ~(skin & ~limb.skin)
        painted = joins[side].painted
        arm = np.maximum(firm(wearer.person.chance("skin")) * real * (1 - joins[side].over), painted)
        nearer = limb.depth < layout.depth
        if wearer.stances[side] is not Stance.BEHIND:  # cloth gives way to an arm that the photo shows
            nearer |= real & (limb.along > wearer.body.arm(side).elbow - 0.1) & (layout.piece == TORSO_PIECE)
        nearer &= limb.along > np.where(layout.piece == number, cuff + PAST_CUFF, ARM_ROOT)
        shown = np.maximum(shown, arm * (bare | (limb.along < SHOULDER)))
        in_front = np.maximum(in_front, arm * bare * matte(nearer, 2.0))
        sleeved |= joins[side].scraps | (limb.skin & ~bare & (limb.along > SHOULDER))
    # A fingertip that peeped past the old top would be a speck on the new one.
    return Arms(shown, in_front * grow(large_pieces(in_front > 0.5, SPECK * torso**2), 3), sleeved)
