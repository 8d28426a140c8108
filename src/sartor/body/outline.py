"""Match the body's outline to the edges in the photo."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, connected_to, grow, in_frame, large_pieces, pick, shrink, smoothstep, unit
from sartor.body.lost_joints import folded_under
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.body.raster import rasterise
from sartor.perception.person import CLOTHES, REGION, Person
from sartor.skeleton import SIDES

SPACING = 0.025  # torso lengths between matched points
PROBE = np.arange(-0.14, 0.14, 0.004)  # torso lengths along the outward normal
# Torso lengths between the skin and the outside of a close garment: at the side, and on top of a shoulder.
CLOTH_GAP = np.array([0.011, 0.01])
PADDING = np.array([0.1, 1.1])  # added to each, for a unit of the clothes' bulk
MOST_BULK, BELOW_SHOULDER, FEWEST_MATCHES = 0.03, 0.15, 12  # torso lengths, a level, and a count
STANDS_OFF = (0.025, 0.065)  # torso lengths
ON_TROUSERS, ON_TROUSER_LEGS = 0.65, 0.25  # how far cloth outside the body is trusted to lie on it
SKIRT_FLARES = (0.8, 1.0)  # the levels between which one starts to
SLEEVE_HANGS = (0.4, 0.2)  # the levels of the resting body between which it comes to lie on the arm
LOOSE_SLEEVE = 0.7  # the trust that one which stands off loses
HANGS_FREE, ABOVE_FOREARMS = 1.1, 0.45  # levels
BARE_ARMS = 0.15  # square torso lengths: more than a hand
THINNEST_ARM = 0.03  # torso lengths, of half its width
MASK_TORSO = 100  # pixels
CLOTHED = [REGION[name] for name in CLOTHES]


@dataclass(frozen=True)
class Matches:
    vertices: Array  # indices
    normals: Array  # (n, 2), outward
    targets: Array  # (n, 2) pixels
    weights: Array  # 1 where the skin's own edge is seen; less under cloth, which may hang loose


def bulk_of(body: Body, person: Person, labels: Array) -> float:
    """Torso lengths by which sleeves stand off a `body` that is fitted to its joints alone: a coat's do."""
    matches = match_outline(body, person, labels)
    offsets = ((matches.targets - body.vertices[matches.vertices, :2]) * matches.normals).sum(1) / body.scale
    sleeved = (body_model().either_arm > 0.5)[matches.vertices] & (matches.weights < 1)
    sleeved &= body.rest[matches.vertices, 1] > BELOW_SHOULDER
    if sleeved.sum() < FEWEST_MATCHES:
        return 0.0
    # A larger body stands off too, and then so do its trousers.
    inside = pick(labels, matches.targets - SPACING * body.scale * matches.normals)
    on_hips = (inside == REGION["bottom"]) & (body.rest[matches.vertices, 1] < HANGS_FREE)
    larger = max(np.median(offsets[on_hips]), 0) if on_hips.sum() > FEWEST_MATCHES / 2 else 0
    return float(np.clip(np.median(offsets[sleeved]) - larger, 0, MOST_BULK))


def guiding_labels(person: Person) -> Array:
    """Skin that shows through lace, or is a hand on a folded arm, is not an arm's whole width, and would pinch it."""
    skin, radius = person.regions["skin"], THINNEST_ARM * person.skeleton.torso
    down = person.skeleton.grid(skin.shape)[1]
    doubted = (down > 0) & ~grow(shrink(skin, radius), 2 * radius)
    if folded_under(person):
        bare = large_pieces(skin, BARE_ARMS * person.skeleton.torso**2) & (down < ABOVE_FOREARMS)
        doubted |= (down > 2 * BELOW_SHOULDER) & ~bare
    labels = np.where(skin & doubted, REGION["top"], person.labels)
    # A strip of it along the figure's outline is the edge of a far shoulder, whose top hides the rest.
    strips = large_pieces(skin & doubted & (down < 2 * BELOW_SHOULDER), 2 * radius**2)
    strips = connected_to(strips, grow(person.regions["background"], 1))
    return np.where(strips | (grow(strips, 4 * radius) & person.mask(*CLOTHES)), REGION["skin"], labels)


def match_outline(body: Body, person: Person, labels: Array, bulk: float = 0.0) -> Matches:
    model = body_model()
    arms = [model.arm_share[side] > 0.5 for side in SIDES]
    wanted = (model.share("head", "left_wrist", "right_wrist") < 0.4) & (body.rest[:, 1] < 1.35)
    return _matches(body, person, labels, [~(arms[0] | arms[1]), *arms], wanted, ON_TROUSERS, bulk)


def match_legs(body: Body, person: Person) -> Matches:
    """A boot's shaft shows where the leg is as trousers do."""
    (x, y), arms = body.rest[:, :2].T, body_model().either_arm > 0.5
    wanted = (y > 1.3) & (y < body.rest_marks["left_ankle"][1] - 0.03) & ~arms
    labels = np.where(person.regions["shoes"], REGION["bottom"], person.labels)
    return _matches(body, person, labels, [~arms & (x > 0), ~arms & (x <= 0)], wanted, ON_TROUSER_LEGS)


def _matches(
    body: Body, person: Person, labels: Array, parts: list[Array], wanted: Array, trousers_say: float, bulk: float = 0.0
) -> Matches:
    """Each of the `parts` has its own outline, of which the `wanted` vertices are matched."""
    model = body_model()
    zoom = MASK_TORSO / body.scale
    shape = tuple(int(side * zoom) + 2 for side in person.picture.shape[:2])
    masks = [rasterise(body.vertices * zoom, model.faces[part[model.faces].any(1)], shape).covered for part in parts]
    wanted = wanted & (np.abs(body.normals[:, 2]) < 0.35) & in_frame(person.picture.shape, body.vertices[:, :2])

    found = []
    for number, part in enumerate(parts):
        index, is_arm = np.flatnonzero(part & wanted), bool(model.either_arm[part].mean() > 0.5)
        index = index[np.argsort(np.abs(body.normals[index, 2]))]
        points, normals = body.vertices[index, :2], unit(body.normals[index, :2])
        outer = np.flatnonzero(~pick(masks[number], points * zoom + 1.5 * normals))
        outer = outer[np.unique((points[outer] / (SPACING * body.scale)).astype(int), axis=0, return_index=True)[1]]
        index, points, normals = index[outer], points[outer], normals[outer]

        probes = points[:, None] + body.scale * PROBE[:, None] * normals[:, None]
        others = np.any([mask for other, mask in enumerate(masks) if other != number], 0)
        crowded = pick(others, probes * zoom) & (PROBE > 0.015)
        offset, weight = _nearest_edge(pick(labels, probes), crowded, is_arm)
        # Cloth rests on the shoulders and on top of the arms, so there it shows where the body is.
        resting = np.clip(-normals[:, 1], 0, 1) * (smoothstep(*SLEEVE_HANGS, body.rest[index, 1]) if is_arm else 1)
        offset -= (weight < 1) * np.interp(resting, [0, 0.7], CLOTH_GAP + bulk * PADDING)
        on_trousers = pick(labels, points + body.scale * (offset[:, None] - 0.02) * normals) == REGION["bottom"]
        hanging = (
            np.where(body.rest[index, 1] > 0.8, np.where(on_trousers, trousers_say, 0.2), 0.22) if not is_arm else 0.2
        )
        # A coat or a dress hangs free of the legs, and says only that they are not outside it.
        hanging = hanging * (is_arm | on_trousers | (body.rest[index, 1] < HANGS_FREE))
        weight = np.where((weight < 1) & (offset > 0), weight * (hanging + 0.65 * resting**2), weight)
        # What stands far off a shoulder is a hood or a scarf, off a thigh a skirt, and off an arm a wide sleeve.
        close = np.maximum(resting, smoothstep(*SKIRT_FLARES, body.rest[index, 1]) if not is_arm else LOOSE_SLEEVE)
        weight *= 1 - (weight < 1) * close * smoothstep(*STANDS_OFF, offset)
        kept = weight > 0
        found.append(
            (index[kept], normals[kept], (points + body.scale * offset[:, None] * normals)[kept], weight[kept])
        )
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _nearest_edge(labels: Array, crowded: Array, is_arm: bool) -> tuple[Array, Array]:
    """For each probe, how far out the body should end, and the trust in that: 0 where no edge tells."""
    inner, outer = labels[:, :-1], labels[:, 1:]
    skin, clothed = inner == REGION["skin"], np.isin(inner, CLOTHED)
    # Past another limb, the background's edge is that limb's.
    edges = (skin | clothed) & (outer == REGION["background"]) & (np.cumsum(crowded, 1)[:, :-1] == 0)
    if is_arm:
        sleeve_on_trousers = (inner == REGION["top"]) & (outer == REGION["bottom"])
        edges |= ((skin & np.isin(outer, CLOTHED)) | sleeve_on_trousers) & (np.abs(PROBE[:-1]) < 0.07)
    else:
        edges |= (
            (inner == REGION["bottom"])
            & (outer == REGION["skin"])
            & (np.abs(PROBE[:-1]) < 0.05)
            & crowded.any(1, keepdims=True)
        )
    best = np.where(edges, np.abs(PROBE[:-1]), np.inf).argmin(1)
    rows = np.arange(len(labels))
    bare = skin[rows, best]
    return PROBE[best] + 0.002, edges[rows, best] * np.where(bare, 1.0, 0.8)
