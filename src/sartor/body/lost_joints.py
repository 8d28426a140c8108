"""Likely joints for an arm that the photo does not show well: folded under the other, or behind the back."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from sartor.arrays import Array, in_frame, nearest_on_segment, pick, unit
from sartor.measure.scene import disc
from sartor.perception.person import CLOTHES, Person
from sartor.skeleton import SIDE_SIGN, SIDES, other_side

LOST, DOUBTFUL, SURE = 0.22, 0.4, 0.6  # confidence in a joint
GUESSED = 0.6
UNSEEN = 0.12  # the share of a hand that shows
# In torso lengths.
LONGEST_FOREARM, END_ON, PROBE = 0.9, 0.22, 0.04
WIDEST_ELBOW, ELBOW_RADIUS = 0.48, 0.05
BY_ELBOW, BY_HAND = 0.25, 0.27
AT_EDGE = 0.12
HAND_RADIUS, SLANTS_IN, HIP = 0.05, 0.08, 0.33
ONE_HAND, TO_HAND = 0.2, 0.72  # between two joints on the same hand, and from an elbow to its hand
FINGERS, HAND_AREA = 0.003, (0.008, 0.06)  # square
RAISED, RAISED_ELBOWS = -0.1, (-0.2, 0.4)  # levels: of a wrist, and between which its elbow is
FOLDED_LEVELS = (0.3, 0.85)
LEVEL_FOREARM, HANGING_FOREARM = 0.3, 0.3  # down, between its ends
AT_THE_SIDE, SET_BACK = 0.15, 0.15  # of a wrist: across, and behind the shoulders
# The left arm, in shoulder widths across and torso lengths down, and its depth as the head would give it.
BEHIND_THE_BACK = {"elbow": (0.62, 0.55, 0.5), "wrist": (0.36, 1.05, 0.9), "hand": (0.2, 1.15, 0.9)}
BEHIND_THE_HEAD = {"wrist": (0.25, -0.62), "hand": (0.1, -0.65)}  # in torso lengths
LOWER_ELBOW = 0.07  # torso lengths: the one that is under the other's hand is read at that hand
SLEEVED_ELBOW = 0.085  # its radius
UNDER_FOREARM = (0.18, 0.04)  # of the way from the far elbow to the near one, and torso lengths down
FOREARM = 0.85  # of the upper arm's length
FOLDED_WRIST = 0.8  # of the way from the elbow to the middle of the hand

Guesses = dict[str, tuple[Array, float]]  # each joint's place and depth


def with_lost_joints_guessed(person: Person) -> Person:
    if under := folded_under(person):
        return _with(person, _folded(person, under))
    guesses: Guesses = {}
    for side in SIDES:
        hidden = _behind(person, side) if _is_hidden(person, side) else {}
        guesses |= _to_spare_hand(person, side) or _further_on(person, side) or hidden
        guesses |= _raised_elbow(person, side) | ({} if hidden else _past_the_edge(person, side))
    return _with(person, guesses)


def _with(person: Person, guesses: Guesses) -> Person:
    return replace(
        person,
        skeleton=replace(
            person.skeleton, joints=person.skeleton.joints | {name: each[0] for name, each in guesses.items()}
        ),
        depths=person.depths | {name: each[1] for name, each in guesses.items()},
        confidence=person.confidence
        | {name: max(GUESSED, person.confidence[name] * name.endswith("elbow")) for name in guesses},
    )


def folded_under(person: Person) -> str | None:
    """If the arms are folded, the side of the one that shows less."""
    under, over = sorted(SIDES, key=lambda side: _hand_confidence(person, side))
    names = f"{over}_elbow", f"{over}_hand", f"{under}_wrist"
    elbow, hand, hidden = person.skeleton.locate(np.array([person.skeleton[name] for name in names]))
    across = SIDE_SIGN[over] * hand[0] < 0 < SIDE_SIGN[over] * elbow[0] and abs(hand[1] - elbow[1]) < LEVEL_FOREARM
    unsure = person.confidence[f"{under}_wrist"] < SURE or SIDE_SIGN[under] * hidden[0] < 0
    level = all(FOLDED_LEVELS[0] < each[1] < FOLDED_LEVELS[1] for each in (hand, hidden))
    in_front = person.depths[f"{over}_wrist"] < 0 and hand_shows(person, over, "skin") > 0.1
    return under if across and unsure and level and in_front else None


def _hand_confidence(person: Person, side: str) -> float:
    return max(person.confidence[f"{side}_wrist"], person.confidence[f"{side}_hand"])


def hand_shows(person: Person, side: str, *regions: str) -> float:
    """The share of where the hand should be that lies in `regions`."""
    skeleton = person.skeleton
    palm = np.linspace(skeleton[f"{side}_wrist"], skeleton[f"{side}_hand"], 4)[1:]
    return float(pick(person.mask(*regions), disc(palm, HAND_RADIUS * skeleton.torso)).mean())


def leaves_the_picture(person: Person, side: str) -> bool:
    """A hand that is past the edge is read at it."""
    skeleton = person.skeleton
    return not in_frame(person.picture.shape, skeleton[f"{side}_hand"] + HAND_RADIUS * skeleton.spine)


def arm_probes(person: Person, side: str, first: float, last: float) -> Array:
    """Pixels round the arm's line, between two shares of the way along it."""
    skeleton = person.skeleton
    return disc(skeleton.along_arm(side, np.linspace(first, last, 5)), PROBE * skeleton.torso).reshape(-1, 2)


def has_bare_elbows(person: Person) -> bool:
    """Both sleeves are one length, so either elbow tells. A hand that points at the camera hides its own."""
    skeleton = person.skeleton
    return any(
        np.linalg.norm(skeleton[f"{side}_hand"] - skeleton[f"{side}_elbow"]) > END_ON * skeleton.torso
        and pick(person.regions["skin"], arm_probes(person, side, 0.5, 0.7)).mean() > 0.7
        for side in SIDES
    )


def _is_borrowed(person: Person, side: str) -> bool:
    """Whether this arm was read as ending in the other one's hand."""
    other = other_side(side)
    ours, theirs = ([person.skeleton[f"{each}_{joint}"] for joint in ("wrist", "hand")] for each in (side, other))
    less_sure = _hand_confidence(person, side) < _hand_confidence(person, other)
    return bool(cdist(ours, theirs).min() < ONE_HAND * person.skeleton.torso and less_sure)


def _to_spare_hand(person: Person, side: str) -> Guesses:
    """An arm with no hand of its own takes a piece of skin that is near where it ends, or else within its reach."""
    skeleton, torso, borrowed = person.skeleton, person.skeleton.torso, _is_borrowed(person, side)
    # Nothing hides the way from a bare elbow to its hand but the back.
    bare = pick(person.regions["skin"], skeleton.along_arm(side, np.linspace(0.4, 0.55, 6))).mean() > 0.5
    if bare or (hand_shows(person, side, "skin") > UNSEEN and not borrowed):
        return {}
    _, _, sizes, middles = cv2.connectedComponentsWithStats(person.regions["skin"].view(np.uint8))
    elbow, hand, other = skeleton[f"{side}_elbow"], skeleton[f"{side}_hand"], skeleton[f"{other_side(side)}_hand"]
    reach, miss, apart = (np.linalg.norm(middles - joint, axis=1) / torso for joint in (elbow, hand, other))
    areas, down = sizes[:, cv2.CC_STAT_AREA] / torso**2, skeleton.locate(middles)[:, 1]
    spare = (areas > FINGERS) & (areas < HAND_AREA[1]) & (apart > ONE_HAND) & (down > 0.3)
    if _hand_confidence(person, other_side(side)) > SURE:  # what lies on its forearm is its own
        spare &= nearest_on_segment(middles, skeleton[f"{other_side(side)}_elbow"], other)[0] > 2 * ELBOW_RADIUS * torso
    in_reach = (np.abs(reach - TO_HAND) < TO_HAND / 3) & (areas > HAND_AREA[0]) & (down < 1.3)
    is_lost = borrowed or _hand_confidence(person, side) < DOUBTFUL
    if not (spare := spare & ((miss < BY_HAND) | (in_reach & is_lost))).any():
        return {}
    middle, depth = middles[spare][miss[spare].argmin()], person.depths[f"{side}_wrist"]
    return {f"{side}_wrist": (elbow + FOLDED_WRIST * (middle - elbow), depth), f"{side}_hand": (middle, depth)}


def _further_on(person: Person, side: str) -> Guesses:
    """A raised hand that was read on its own sleeve is at the first skin that the forearm points to."""
    skeleton, depth = person.skeleton, person.depths[f"{side}_wrist"]
    elbow, hand = skeleton[f"{side}_elbow"], skeleton[f"{side}_hand"]
    if hand[1] > elbow[1] or not in_frame(person.picture.shape, hand):
        return {}
    if hand_shows(person, side, "skin", "other") > UNSEEN:  # it is where it was read, however doubtfully
        doubtful = [name for name in (f"{side}_wrist", f"{side}_hand") if person.confidence[name] < GUESSED]
        return {} if _is_hidden(person, side) else {name: (skeleton[name], depth) for name in doubtful}
    way = unit(hand - elbow) * skeleton.torso
    reaches = np.arange(np.linalg.norm(hand - elbow) / skeleton.torso, LONGEST_FOREARM, 0.02)
    on_skin = pick(person.regions["skin"], elbow + reaches[:, None] * way)
    if not on_skin.any():
        return _behind(person, side)
    wrist = elbow + reaches[on_skin.argmax()] * way
    return {f"{side}_wrist": (wrist, depth), f"{side}_hand": (wrist + 2 * HAND_RADIUS * way, depth)}


def _past_the_edge(person: Person, side: str) -> Guesses:
    """A forearm that hangs out of the picture is read as ending at its edge, and a long sleeve would end there."""
    skeleton, depth = person.skeleton, person.depths[f"{side}_elbow"]
    shoulder, elbow, wrist = (skeleton[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist"))
    length = FOREARM * np.linalg.norm(elbow - shoulder)
    way = unit(unit(wrist - elbow) + unit(elbow - shoulder) / 2)
    is_cut = wrist[1] + AT_EDGE * skeleton.torso > len(person.picture) and np.linalg.norm(wrist - elbow) < length
    if not (is_cut and way[1] > 0 and leaves_the_picture(person, side)):
        return {}
    return {
        f"{side}_wrist": (elbow + length * way, depth),
        f"{side}_hand": (elbow + length * way / FOLDED_WRIST, depth),
    }


def _raised_elbow(person: Person, side: str) -> Guesses:
    """Under a hand at the head, the elbow is where the sleeve stands farthest out."""
    skeleton, sign, elbow = person.skeleton, SIDE_SIGN[side], f"{side}_elbow"
    is_raised = skeleton.locate(skeleton[f"{side}_wrist"])[1] < RAISED and hand_shows(person, side, "skin") > UNSEEN
    if not is_raised or person.confidence[elbow] >= SURE:
        return {}
    across, down = np.meshgrid(np.arange(0, TO_HAND, 0.01), np.arange(*RAISED_ELBOWS, 0.01))
    figure = pick(person.mask("top", "dress", "skin"), skeleton.at(sign * across, down))
    farthest = np.where(figure, across + down / 2, -1).argmax()
    place = skeleton.at(sign * (across.flat[farthest] - 2 * ELBOW_RADIUS), down.flat[farthest] - ELBOW_RADIUS)
    return {elbow: (place, person.depths[f"{side}_wrist"] / 2)}


def is_covered(person: Person, side: str) -> bool:
    """Whether this arm is seen to hang, and its hand is in a pocket or a long sleeve."""
    skeleton, wrist = person.skeleton, f"{side}_wrist"
    forearm = skeleton[wrist] - skeleton[f"{side}_elbow"]
    return bool(
        person.confidence[wrist] > GUESSED
        and person.depths[wrist] < SET_BACK
        and forearm[1] > HANGING_FOREARM * skeleton.torso
        and SIDE_SIGN[side] * skeleton.locate(skeleton[wrist])[0] > AT_THE_SIDE
        and in_frame(person.picture.shape, skeleton[f"{side}_hand"])
        and hand_shows(person, side, "skin", "other") < UNSEEN
        and pick(person.mask("top", "dress"), skeleton.along_arm(side, np.linspace(0.6, 0.9, 8))).mean() > 0.5
        and not _is_borrowed(person, side)
    )


def _is_hidden(person: Person, side: str) -> bool:
    if is_covered(person, side):
        return False
    skeleton, confidence, borrowed = person.skeleton, _hand_confidence(person, side), _is_borrowed(person, side)
    if leaves_the_picture(person, side) and not (borrowed and confidence < DOUBTFUL):
        return False
    unseen = hand_shows(person, side, "skin", "other") < UNSEEN
    low = skeleton.locate(skeleton[f"{side}_wrist"])[1] > 0.5
    bare = pick(person.regions["skin"], skeleton.along_arm(side, np.linspace(0.8, 1, 8))).mean() > 0.7  # to a pocket
    in_clothes = unseen and low and not bare and hand_shows(person, side, *CLOTHES) > 0.5
    return bool(confidence <= LOST or (confidence < DOUBTFUL and (unseen or borrowed)) or in_clothes)


def _behind(person: Person, side: str) -> Guesses:
    """The elbow stays by the figure's outline. Further in, the whole arm would vanish."""
    skeleton, sign, elbow = person.skeleton, SIDE_SIGN[side], f"{side}_elbow"
    places = {
        f"{side}_{joint}": (widths * skeleton.shoulder_width / skeleton.torso, down, depth)
        for joint, (widths, down, depth) in BEHIND_THE_BACK.items()
    }
    seen = (*skeleton.locate(skeleton[elbow]) * [sign, 1], person.depths[elbow])
    across, down, depth = seen if person.confidence[elbow] >= SURE else places[elbow]
    if down < 0:  # from a raised elbow, the hand is behind the head
        return {f"{side}_{joint}": (skeleton.at(sign * x, y), depth) for joint, (x, y) in BEHIND_THE_HEAD.items()}
    outward = np.arange(0, WIDEST_ELBOW, 0.01)
    figure = ~pick(person.regions["background"], skeleton.at(sign * outward, down))
    places[elbow] = max(across, outward[figure].max(initial=0) - ELBOW_RADIUS), down, depth
    # A forearm that is seen to slant in from there goes behind the hip where it meets it.
    wrist, hand = f"{side}_wrist", f"{side}_hand"
    out, level = skeleton.locate(skeleton[wrist]) * [sign, 1]
    if person.confidence[wrist] >= SURE and places[wrist][0] < out < across - SLANTS_IN and level > down:
        out = min(out, HIP)  # it must still go behind something when wide trousers come off
        places[wrist], places[hand] = (
            (out, level, places[wrist][2]),
            (out - SLANTS_IN, level + SLANTS_IN, places[hand][2]),
        )
    return {name: (skeleton.at(sign * across, down), depth) for name, (across, down, depth) in places.items()}


def _by_outline(person: Person, side: str, elbow: Array) -> Array:
    """A folded elbow is read too far in, toward the hand that lies on it."""
    steps = np.arange(0, 2 * BY_ELBOW, 0.01)
    way = SIDE_SIGN[side] * (person.skeleton.at(1, 0) - person.skeleton.at(0, 0))
    outline = steps[pick(person.regions["background"], elbow + steps[:, None] * way).argmax()]
    return elbow + np.clip(outline - SLEEVED_ELBOW, 0, LOWER_ELBOW) * way


def _folded(person: Person, side: str) -> Guesses:
    skeleton, other = person.skeleton, other_side(side)
    elbow, far = skeleton[f"{side}_elbow"], skeleton[f"{other}_elbow"]
    mirrored = skeleton.at(*skeleton.locate(far) * [-1, 1])
    if person.confidence[f"{side}_elbow"] < SURE and not pick(person.regions["background"], mirrored):
        elbow = mirrored
    elbow, far = _by_outline(person, side, elbow + LOWER_ELBOW * skeleton.spine), _by_outline(person, other, far)
    depth = person.depths[f"{other}_elbow"]
    guesses: Guesses = {f"{side}_elbow": (elbow, depth), f"{other}_elbow": (far, depth)}
    depth = person.depths[f"{other}_wrist"]
    if person.confidence[f"{other}_wrist"] < SURE:
        guesses[f"{other}_wrist"] = far + FOLDED_WRIST * (skeleton[f"{other}_hand"] - far), depth
    # Its hand is where skin shows by the other elbow, or else under that arm.
    skin = np.argwhere(person.regions["skin"])[:, ::-1]
    near = skin[np.linalg.norm(skin - far, axis=1) < BY_ELBOW * skeleton.torso]
    hand = near.mean(0) if len(near) else far
    # Its forearm runs under the other one, wherever its fingers come out.
    wrist = far + UNDER_FOREARM[0] * (elbow - far) + UNDER_FOREARM[1] * skeleton.spine
    wrist = max(wrist, elbow + FOLDED_WRIST * (hand - elbow), key=lambda point: point[1])
    return guesses | {f"{side}_wrist": (wrist, depth), f"{side}_hand": (hand, depth)}
