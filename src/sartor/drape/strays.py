"""What would be left hanging in the air once the clothes round it came off."""

from dataclasses import replace

import numpy as np

from sartor.arrays import Array, connected_to, extended, grow, large_pieces
from sartor.perception.person import CLOTHES, REGION, Person
from sartor.perception.settling import near_joints
from sartor.skeleton import both_sides

# In torso lengths.
TRINKET, POUCH = 0.03, 0.07  # square
LONGEST_HAIR = 1.0  # below the shoulders
TOUCH, IN_HAND = 0.025, 0.16


def with_strays_joined(person: Person, body: Array) -> Person:
    """Locks without a head, and small things that neither a hand nor the `body` holds, count as the clothes by them."""
    skeleton, torso, rows = person.skeleton, person.skeleton.torso, np.arange(len(body))[:, None]
    hair, other, clothes = person.regions["hair"], person.regions["other"], person.mask(*CLOTHES)

    def apart(mask: Array, most: float, holder: Array) -> Array:
        return mask & ~large_pieces(mask, most * torso**2) & ~connected_to(grow(mask, TOUCH * torso / 2), holder)

    hands = near_joints(skeleton, both_sides("hand"), IN_HAND, body.shape)
    hands &= person.mask("skin", "other")
    head = rows < skeleton.at(0, -0.25)[1]
    strays = apart(hair, POUCH, head) | apart(other, POUCH, grow(body, TOUCH * torso) | hands)
    strays |= hair & (rows > skeleton.at(0, LONGEST_HAIR)[1])
    strays |= apart(other, TRINKET, hands | head | large_pieces(other, TRINKET * torso**2))
    scraps = apart(person.mask("bottom", "dress"), POUCH, body)
    strays = grow(connected_to(strays | scraps, grow(clothes, 2)), 2)
    if not strays.any():
        return person
    chances, heirs = person.chances.copy(), extended(person.labels, clothes & ~scraps)[strays]
    for name in ("hair", "other", "bottom", "dress"):
        freed, chances[strays, REGION[name]] = chances[strays, REGION[name]], 0
        chances[*np.nonzero(strays), heirs] += freed
    return replace(person, chances=chances)
