"""A bag's strap is too thin for the regions to have. It is traced, or the bag would hang from nothing."""

from dataclasses import replace

import cv2
import numpy as np

from sartor.arrays import Array, blur, grow, large_pieces, matte, numbered_pieces, pick, strongest
from sartor.perception.person import CLOTHES, REGION, Person

# In torso lengths.
LEAST_BAG = 0.035  # square
BAG_TOPS = (0.35, 1.45)  # levels
ON_SHOULDERS = np.outer([-1, 1], np.arange(0.13, 0.42, 0.012)).ravel()
SHOULDER = -0.16  # a level
BOWS = np.linspace(-0.09, 0.09, 13)  # of its middle, to the side
STARTS_APART, RIM = 0.012, 0.2  # along the bag's upper edge, and how far below its highest point that goes
BESIDE, HALF_WIDTHS = 0.035, np.arange(0.008, 0.03, 0.003)
SHARES = np.linspace(0, 1, 24)  # of the way along it
BUSIEST = 0.9  # a quantile
TRIED = 50  # curves whose colours are looked at
LEAST_SEEN = 0.5  # of it, on the clothes
LIKE_BAG = (0.2, 0.15)  # a colour's distance on a scale of 0 to 1, and the share of the bag that is so near
OWN_SHADING = 0.4  # a colour that is further from the strap's is the cloth's
STANDS_OUT = 0.115  # from the cloth on both sides, less its own changes of colour


def with_straps(person: Person, body: Array) -> Person:
    """They end at the `body`, which is lower than a coat's shoulder."""
    torso, bags = person.skeleton.torso, person.regions["other"]
    pieces, straps = numbered_pieces(large_pieces(bags, LEAST_BAG * torso**2)), np.zeros_like(bags)
    for number in range(1, pieces.max() + 1):
        if (path := _traced(person, pieces == number)) is not None:
            line = np.zeros(bags.shape, np.uint8)
            cv2.polylines(line, [np.rint(path).astype(np.int32)], False, (1,), _width(person, path) + 1)
            colour = np.median(person.picture[(line > 0) & ~grow(line == 0, 1)], 0)
            straps |= (line > 0) & (strongest(np.abs(person.picture - colour)) < OWN_SHADING)
    if not straps.any():
        return person
    held = grow(body, 2) | (person.skeleton.grid(bags.shape)[1] > 0)
    freed = person.chances * np.isin(np.arange(len(REGION)), [REGION[name] for name in CLOTHES])
    freed = (freed * matte(straps & held)[..., None]).astype(np.float32)
    chances = person.chances - freed
    chances[..., REGION["other"]] += freed.sum(-1)
    return replace(person, chances=chances)


def _traced(person: Person, bag: Array) -> Array | None:
    """The points of the curve from the `bag` to a shoulder that is most like a thin line of one colour."""
    skeleton, torso = person.skeleton, person.skeleton.torso
    columns = np.flatnonzero(bag.any(0))[:: max(round(STARTS_APART * torso), 1)]
    starts = np.column_stack([columns, bag.argmax(0)[columns]])
    starts = starts[starts[:, 1] < starts[:, 1].min() + RIM * torso]
    if not (BAG_TOPS[0] < skeleton.locate(starts)[:, 1].min() < BAG_TOPS[1] and person.mask("top", "dress").any()):
        return None
    ends = skeleton.at(ON_SHOULDERS, SHOULDER)
    lines = starts[:, None, None] + SHARES[:, None] * (ends - starts[:, None])[:, :, None]
    bows = np.multiply.outer(np.outer(4 * BOWS * torso, SHARES * (1 - SHARES)), [1, 0])
    paths = (lines[:, :, None] + bows).reshape(-1, len(SHARES), 2)

    picture = blur(person.picture, 0.004 * torso)
    left, right = (picture - np.roll(picture, way * round(BESIDE * torso), 1) for way in (-1, 1))
    ridges = strongest(np.minimum(np.abs(left), np.abs(right)) * (left * right > 0))
    busy = np.quantile(ridges[person.mask("top", "dress")][::7], BUSIEST)  # a print has lines everywhere
    seen, ridges = pick(person.mask(*CLOTHES), paths), pick(ridges, paths)
    counts = seen.sum(1)
    means = (np.sqrt(ridges) * seen).sum(1) / np.maximum(counts, LEAST_SEEN * len(SHARES))
    likeliest, bag_colours = np.argsort(-means)[:TRIED], picture[bag][::13]
    scores = [
        means[each] ** 2 - _unlike_strap(pick(picture, paths[each][seen[each]]), bag_colours) for each in likeliest
    ]
    return paths[likeliest[np.argmax(scores)]] if max(scores) > max(STANDS_OUT, busy) else None


def _unlike_strap(colours: Array, bag: Array) -> float:
    """A strap is of one colour, which its bag has too."""
    if not len(colours) or (strongest(np.abs(bag - np.median(colours, 0))) < LIKE_BAG[0]).mean() < LIKE_BAG[1]:
        return np.inf
    return float(np.median(strongest(np.abs(colours - np.median(colours, 0))))) / 2


def _width(person: Person, path: Array) -> int:
    """Pixels: out to where half of its contrast is gone."""
    steps = np.outer(np.append(HALF_WIDTHS, BESIDE) * person.skeleton.torso, [1, 0])[:, None]
    sides = [np.abs(pick(person.picture, path + way * steps) - pick(person.picture, path)) for way in (-1, 1)]
    contrasts = np.median(strongest(np.mean(sides, 0)), 1)
    return round(2 * HALF_WIDTHS[(contrasts[:-1] < contrasts[-1] / 2)[1:].sum()] * person.skeleton.torso)
