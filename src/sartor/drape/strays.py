"""What would be left hanging in the air once the clothes round it came off."""

from dataclasses import replace

import cv2
import numpy as np

from sartor.arrays import (
    Array,
    connected_to,
    extended,
    grow,
    large_pieces,
    local_mean,
    numbered_pieces,
    pick,
    shrink,
)
from sartor.body.lost_joints import hand_shows, has_bare_elbows
from sartor.perception.edges import coloured_like
from sartor.perception.person import CLOTHES, REGION, Person
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDES, both_sides

# In torso lengths.
TRINKET, HAND, POUCH, CLUTCH = 0.03, 0.055, 0.07, 0.11  # square
LONGEST_HAIR = 1.0  # below the shoulders
TOUCH, IN_HAND, IN_GLOVE, STRAP_GAP = 0.025, 0.16, 0.04, 0.15
OFF_BODY, ARM, CUFF = 0.025, 0.1, 0.13
LIKE_BACKDROP = 0.15  # on a scale of 0 to 1
WAIST, SURE_ELBOW = (0.25, 0.7), 0.9  # to each side and down; and a confidence
WHOLE_HAND = 0.55  # of it shows
COAT_OPENING = (0.17, 1.9)  # to each side, and as far down
PARTLY, WHOLLY = 0.35, 0.85  # of a thing's border, that the top makes
COAT_COLOUR, SLEEVE_COLOUR = 5, 2  # how many times commoner a colour is on the top than on the hips and legs


def with_strays_joined(person: Person, body: Array) -> Person:
    """Locks without a head, and small things that neither a hand nor the `body` holds, count as the clothes by them."""
    skeleton, torso, rows = person.skeleton, person.skeleton.torso, np.arange(len(body))[:, None]
    hair, other, clothes = person.regions["hair"], person.regions["other"], person.mask(*CLOTHES)

    def apart(mask: Array, most: float, holder: Array) -> Array:
        return mask & ~large_pieces(mask, most * torso**2) & ~connected_to(grow(mask, TOUCH * torso / 2), holder)

    near, within = (near_joints(skeleton, both_sides("hand"), reach, body.shape) for reach in (IN_HAND, IN_GLOVE))
    hands = (near & person.regions["skin"]) | (within & other)
    head, bags = rows < skeleton.at(0, -0.25)[1], grow(large_pieces(other, CLUTCH * torso**2), STRAP_GAP * torso)
    strays = apart(hair, POUCH, head) | apart(other, POUCH, grow(body, TOUCH * torso) | hands | bags)
    strays |= hair & (rows > skeleton.at(0, LONGEST_HAIR)[1])
    strays |= apart(other, TRINKET, hands | head | large_pieces(other, TRINKET * torso**2))
    strays |= _peeping_past(person.regions["top"], apart(other, CLUTCH, hands | head | bags), PARTLY)
    below, hips_and_legs = person.mask("bottom", "dress"), body & (rows > skeleton.at(0, 1.2)[1])
    scraps = apart(below, POUCH, shrink(body, ARM * torso) | hips_and_legs)
    if (main := large_pieces(below, POUCH * torso**2)).any():
        scraps |= _peeping_past(person.regions["top"], below & ~main, WHOLLY)
    strays, tails = grow(connected_to(strays | scraps, grow(clothes, 2)), 2), _coat_tails(person, body) | _cuffs(person)
    tails |= _elbows(person)
    tails |= (pale := _pale_cloth(person, body))
    if not (strays := strays | tails).any():
        return person
    chances = person.chances.copy()
    chances[pale] = np.eye(len(REGION))[REGION["top"]]
    heirs = np.where(tails, REGION["top"], extended(person.labels, clothes & ~scraps))
    for name in ("hair", "other", "bottom", "dress"):
        freed, chances[strays, REGION[name]] = chances[strays, REGION[name]], 0
        chances[*np.nonzero(strays), heirs[strays]] += freed
    return replace(person, chances=chances)


def _pale_cloth(person: Person, body: Array) -> Array:
    """A strip of a white sleeve that hair cuts off from the rest passes for the backdrop. It lies on the `body`."""
    picture, torso, top, behind = (
        person.picture,
        person.skeleton.torso,
        person.regions["top"],
        person.regions["background"],
    )
    down = person.skeleton.grid(body.shape)[1]
    doubted = behind & grow(body, OFF_BODY * torso) & grow(person.regions["hair"], ARM * torso) & (down > -0.1)
    if not (doubted.any() and top.any()):
        return doubted & top
    cloth, backdrop = np.median(picture[top][::17], 0), np.median(picture[behind & grow(doubted, ARM * torso)], 0)
    if np.abs(cloth - backdrop).max() > LIKE_BACKDROP:
        return doubted & top
    return connected_to(doubted, shrink(doubted & body, TOUCH * torso / 3))


def _peeping_past(top: Array, things: Array, share: float) -> Array:
    """The `things` that have the top for this `share` of their border, and would be shapeless without it."""
    pieces = numbered_pieces(grow(things, 3))
    border = (pieces > 0) & ~things
    hidden, whole = (np.bincount(pieces[part], minlength=pieces.max() + 1) for part in (border & top, border))
    return things & (hidden > share * whole)[pieces]


def _cuffs(person: Person) -> Array:
    """Between a sleeve and its hand there are no trousers, however like them a cuff is."""
    skeleton, (cuffs, doubted) = person.skeleton, np.zeros((2, *person.labels.shape), np.uint8)
    bare_arms = large_pieces(person.regions["skin"], HAND * skeleton.torso**2)
    for side in () if has_bare_elbows(person) else SIDES:
        sleeved = pick(person.regions["top"], skeleton.along_arm(side, np.linspace(0.4, 0.55, 6))).all()
        to_hand = np.linspace(skeleton.along_arm(side, 0.7), skeleton[f"{side}_hand"], 20)
        if sleeved and not pick(bare_arms, to_hand).any() and hand_shows(person, side, "skin") > WHOLE_HAND:
            # Where the sleeve shows again, the arm may only have passed behind the hip.
            below = pick(person.regions["bottom"], to_hand)
            past_sleeve = pick(person.regions["top"], to_hand)[::-1].cumsum()[::-1] == 0
            forearm = np.array([skeleton.along_arm(side, 0.55), skeleton[f"{side}_wrist"]])
            for drawn, points, width in ((cuffs, to_hand[below & past_sleeve], CUFF), (doubted, forearm, 2 * ARM)):
                cv2.polylines(drawn, [np.rint(points).astype(np.int32)], False, (1,), int(width * skeleton.torso))
    on_wrists = (cuffs > 0) & person.regions["bottom"]
    if (maybe := (doubted > 0) & person.regions["bottom"]).any():
        like_top = _like_top(person, maybe, person.regions["top"], person.regions["bottom"] & ~maybe, SLEEVE_COLOUR)
        on_wrists |= connected_to(like_top, grow(person.regions["top"], 3))
    return grow(large_pieces(on_wrists, (CUFF * skeleton.torso) ** 2 / 15), 2) & ~person.mask("hair", "other")


def _elbows(person: Person) -> Array:
    """Beside dungarees or a high waistband, the end of a sleeve is read as part of them."""
    skeleton, bottom = person.skeleton, person.regions["bottom"]
    seen = tuple(name for name in both_sides("elbow") if person.confidence[name] > SURE_ELBOW)
    if not seen:
        return np.zeros_like(bottom)
    across, down = skeleton.grid(bottom.shape)
    return bottom & near_joints(skeleton, seen, CUFF, bottom.shape) & (np.abs(across) > WAIST[0]) & (down < WAIST[1])


def _like_top(person: Person, doubted: Array, top: Array, bottom: Array, times: float) -> Array:
    """The part of `doubted` whose colours are so many `times` commoner on the `top` than on the `bottom`."""
    like_top = coloured_like(person.picture, doubted, top, bottom, times)
    return doubted & (local_mean(like_top, doubted, TOUCH * person.skeleton.torso / 2) > 0.6)


def _coat_tails(person: Person, body: Array) -> Array:
    """What hangs beside the `body` in the colours of the top, and not in those of the skirt or the trousers."""
    torso, low = person.skeleton.torso, np.arange(len(body))[:, None] > person.skeleton.at(0, 0.8)[1]
    below, above = person.mask("bottom", "dress") & low, person.mask("top", "dress") & ~low
    across, down = person.skeleton.grid(body.shape)
    worn = below & shrink(body, TOUCH * torso) & ((np.abs(across) < COAT_OPENING[0]) | (down > COAT_OPENING[1]))
    tails = below & ~grow(body, OFF_BODY * torso)
    if worn.sum() < POUCH * torso**2 or not tails.any():
        return np.zeros_like(body)
    like_top = _like_top(person, below, above, worn, COAT_COLOUR) & ~worn
    like_top = connected_to(like_top, tails) & connected_to(like_top, grow(above | person.regions["top"], 2))
    return grow(like_top, 2) & ~person.mask("hair", "other")
