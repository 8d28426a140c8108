"""What stays in front of the new garment: hair, face, bags, and bare arms."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, large_pieces, local_mean, matte, mix, smoothstep
from sartor.drape.joins import ArmJoin
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.stance import Stance
from sartor.drape.wearer import Wearer
from sartor.skeleton import SIDES

# In torso lengths.
HAIR_REACH = 0.03  # how far strands stray from the hair that the head found
STRANGE_HUE = (0.24, 0.16)  # from surely not hair to possibly, on a scale of 0 to 1
UNDER_CUFF = 0.07  # the arm is kept this far up inside the sleeve
PAST_CUFF = 0.12  # only this far below its cuff can an arm pass before its own sleeve
SHOULDER = 0.28  # along the arm: what a dropped neckline may bare
SPECK = 0.005  # square torso lengths
GIVES_WAY = ((0.25, 0.65, 0.8), (0, 0.08, 1))  # along the arm, and how far into the cloth the arm shows there
ARM_ROOT = 0.06  # along the arm: above this, cloth lies over it


def firm(chance: Array) -> Array:
    """A matte that leans inward, because the outermost pixels are tinted by what was behind."""
    return smoothstep(0.4, 0.9, chance).astype(np.float32)


def always_in_front(wearer: Wearer) -> tuple[Array, Array]:
    """A matte of hair, face and bags, and the colour that the old top lent to the hair."""
    hair, tint = _hair(wearer)
    return np.maximum.reduce([hair, firm(wearer.person.chance("other")), blur(wearer.face, 1) * ~wearer.old_top]), tint


def _hair(wearer: Wearer) -> tuple[Array, Array]:
    """Near the body, each pixel is read as a blend of the hair and of the cloth or skin around it."""
    person, reach = wearer.person, HAIR_REACH * wearer.torso
    picture, hair, chance, tint = (
        person.picture,
        person.regions["hair"],
        firm(person.chance("hair")),
        np.zeros_like(person.picture),
    )
    inside, outside = distance_to(~hair), distance_to(hair)
    under = (wearer.old_top | (person.regions["skin"] & (wearer.down > -0.15))) & (outside > reach / 3)
    zone = (outside < reach) & (inside < 2 * reach) & grow(under, 3 * reach) & (person.chance("background") < 0.6)
    if not zone.any():
        return chance, tint
    strands = local_mean(picture, np.minimum(inside / reach, 2) ** 2, 1.5 * reach)[zone]
    behind = local_mean(picture, under, reach)
    busy = local_mean(np.square(picture - behind) @ np.ones(3, np.float32), under, reach)[zone]
    toward = strands - behind[zone]
    apart = np.square(toward).sum(-1)
    blend = ((picture - behind)[zone] * toward).sum(-1) / (apart + 1e-4)
    # Colour can tell them apart only where they differ by more than the cloth varies. Deep in the hair, only hue can.
    hue = toward - toward.mean(-1, keepdims=True)
    depth = reach * (1 + smoothstep(0.1, 0.25, np.linalg.norm(hue, axis=-1)))
    trust = smoothstep(3, 10, apart / (busy + 0.002)) * smoothstep(depth, depth / 2, inside[zone])
    trust *= smoothstep(3 * reach, 2 * reach, distance_to(under)[zone])
    by_colour = smoothstep(0.15, 0.8, blend) * smoothstep(reach, reach / 3, outside[zone])
    chance[zone] = mix(chance[zone], by_colour, trust)
    # A colour that is no blend of the two is the top's print.
    rest = (picture - behind)[zone] - np.clip(blend, 0, 1)[:, None] * toward
    chance[zone] *= smoothstep(*STRANGE_HUE, np.linalg.norm(rest - rest.mean(-1, keepdims=True), axis=-1))
    # Only hair that lay over the old top has its tint, and no more of it than the pixel's own hue allows.
    own = picture[zone] - strands
    likeness = -(own * hue).sum(-1) / (np.square(hue).sum(-1) + 1e-4)
    over_top = smoothstep(0.5, 0.9, local_mean(wearer.old_top, under, reach)[zone])
    tint[zone] = -hue * (trust * over_top * chance[zone] * np.clip(np.minimum(1 - blend, likeness), 0, 1))[:, None]
    return chance, tint


@dataclass(frozen=True)
class Arms:
    shown: Array  # 0 to 1: real and painted skin that no sleeve covers
    in_front: Array  # the part of that which hides cloth
    sleeved: Array  # real skin that a sleeve now covers, and scraps of the old one


def bare_arms(wearer: Wearer, layout: Layout, cuffs: dict[str, float], joins: dict[str, ArmJoin]) -> Arms:
    skin, torso = wearer.person.regions["skin"], wearer.torso
    shown, in_front = np.zeros((2, *wearer.shape), np.float32)
    sleeved = np.zeros(wearer.shape, bool)
    into_cloth = distance_to(~(layout.covered & (layout.piece == TORSO_PIECE)))
    for number, side in enumerate(SIDES):
        limb, cuff = wearer.limbs[side], cuffs[side] or -1.0
        bare, real = limb.along > cuff - UNDER_CUFF, grow(limb.skin & ~joins[side].scraps, 2) & ~(skin & ~limb.skin)
        painted = joins[side].painted
        arm = np.maximum(firm(wearer.person.chance("skin")) * real * (1 - joins[side].over), painted)
        nearer = limb.depth < layout.depth
        if wearer.stances[side] is not Stance.BEHIND:
            # Cloth gives way to an arm that hangs beside it, little by little from the shoulder down.
            gives_way = np.interp(limb.along, *GIVES_WAY) * torso > into_cloth
            nearer |= gives_way & (layout.piece == TORSO_PIECE)
        nearer &= limb.along > np.where(layout.piece == number, cuff + PAST_CUFF, ARM_ROOT)
        shown = np.maximum(shown, arm * (bare | (limb.along < SHOULDER)))
        in_front = np.maximum(in_front, arm * bare * matte(nearer, 2.0))
        sleeved |= joins[side].scraps | (limb.skin & ~bare & (limb.along > SHOULDER))
    # A fingertip that peeped past the old top would be a speck on the new one.
    return Arms(shown, in_front * grow(large_pieces(in_front > 0.5, SPECK * torso**2), 3), sleeved)
