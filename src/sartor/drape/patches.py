"""Fill a hole with patches of the photo itself: PatchMatch (Barnes et al. 2009) with Wexler's votes, coarse to fine."""

import cv2
import numba
import numpy as np

from sartor.arrays import (
    Array,
    blur,
    distance_to,
    extended,
    in_frame,
    local_mean,
    mix,
    nearest_in,
    pick,
    pixel_grid,
    remap,
    resize,
    smoothstep,
    spread,
    strongest,
)
from sartor.mirroring import continued

RADIUS = 3  # pixels, of a patch
SEARCH_TORSO, SCENERY_TORSO = 170, 100  # pixels: patches are matched at this size, and copied at any
COARSEST_TORSO = 35  # pixels
PLAIN = 0.012  # a source whose detail is fainter than this is only mirrored
UNMARKED = 0.02  # unless it is scenery with marks as strong as this, whose mirror images would be litter
GRAIN = 0.035  # torso lengths: the coarsest detail that is mirrored
RUN_ON = 0.25  # torso lengths
MARKS_RUN_ON, ROW_CELL, ROW_REACH = 0.12, 0.08, 0.4  # torso lengths
ALIKE = 0.2  # summed over the channels
SEAM_COST = 0.0003  # squared colour difference for each neighbour that is copied from elsewhere
ACROSS, DOWN = (1.0, 0.0), (0.0, 1.0)
LIGHT_SPAN = 12  # pixels, at the size of the search
MOST_STEP = 0.05  # in tone, on a scale of 0 to 1, by which a whole patch is relit
STEP_SPANS = (1.5, 0.8)  # pixels, over which the two sides of the hole's rim are made to agree
ROUNDS = 3
BLOCK = 14  # pixels, at the coarsest size
TEXTURE_SAY = 2.5  # how much a patch's grain counts beside its colour; without it, smooth patches always win
STRAY_COST = 0.12  # squared colour difference for a patch taken a torso length off the preferred line


def patched(
    picture: Array, known: Array, hole: Array, torso: float, along: tuple[float, float], scenery: bool = False
) -> Array:
    """`picture` where it is `known`, patches of that in `hole`, and a mirror image elsewhere.

    Patches come for choice from the direction `along`: seams run down, and horizons across.
    `scenery` has wide holes and uneven light, so it is copied in larger blocks, and relit.
    """
    mirrored, hole = continued(picture, known, GRAIN * torso), hole & ~known
    if not (hole.any() and known.any()):
        return mirrored
    search = SCENERY_TORSO if scenery else SEARCH_TORSO
    zoom = min(search / torso, 1.0)
    guess = _first_guess(mirrored, known, zoom, torso, scenery)
    levels: list[tuple[Array, Array, Array]] = []
    while zoom * torso > COARSEST_TORSO or not levels:
        level = _level(guess, known, hole, zoom)
        if not level[2].any():
            break
        levels.append(level)
        zoom /= 2
    if not levels:
        return mirrored
    grain = levels[0][0][..., 3][levels[0][2] & _near(levels[0][1], 12)] / TEXTURE_SAY
    if grain.mean() < PLAIN and (not scenery or np.quantile(grain, 0.98) < UNMARKED):
        return mirrored

    offsets, seam = None, SEAM_COST * scenery
    for depth, (colours, wanted, sources) in reversed(list(enumerate(levels))):
        pixels, grid = np.argwhere(wanted), pixel_grid(wanted.shape)
        field = nearest_in(sources)
        if offsets is not None:
            field = remap(field, grid + _enlarged(offsets, wanted.shape), cv2.INTER_NEAREST)
            colours = _voted(colours, wanted, pixels, field.astype(np.int32), RADIUS, 1)
        elif scenery:
            field = _shifted(field, sources, grid)
        matches, stray = field.astype(np.int32), STRAY_COST * 2**depth / min(search, torso)
        for number in range(ROUNDS + 2 * depth - 1):
            _improve(colours, wanted, sources, pixels[:: (-1) ** number].copy(), matches, along, stray, seam, number)
            colours = _voted(colours, wanted, pixels, matches, RADIUS, 1)
        offsets = (matches - grid).astype(np.float32)
    assert offsets is not None
    field = pixel_grid(hole.shape) + _enlarged(offsets, hole.shape)
    step = max(round(torso / search), 1)
    filled = _voted(mirrored, hole, np.argwhere(hole), np.rint(field).astype(np.int32), step, step)
    if not scenery:
        return filled
    relit = _relighting(resize(filled, wanted.shape), wanted, _sure(known, wanted.shape), offsets)
    return filled + resize(relit, hole.shape) * hole[..., None]


def _relighting(filled: Array, hole: Array, known: Array, offsets: Array) -> Array:
    """What gives patches the light of their new place. A step in tone would show as a ghost of the old clothes."""
    light = blur(spread(filled, known), LIGHT_SPAN)
    change = blur((light - remap(light, pixel_grid(hole.shape) + offsets)).clip(-MOST_STEP, MOST_STEP), 1.0)
    rim, inside = hole & _near(known, 1), distance_to(known) > LIGHT_SPAN
    for span in STEP_SPANS:
        step = local_mean(filled, known, span) - local_mean(filled + change, hole, span)
        change = change + spread(step * rim[..., None], rim | inside)
    return change


def _shifted(nearest: Array, sources: Array, grid: Array) -> Array:
    """Matches that start as whole blocks from one side. Many pixels that start on one patch end as streaks."""
    field, steps = nearest, np.arange(sources.shape[1] // 2, 0, -BLOCK)
    for step in np.outer(steps, [1, -1]).ravel():
        there = grid + np.array([step, 0], np.float32)
        field = np.where((pick(sources, there) & in_frame(sources.shape, there))[..., None], there, field)
    return field


def _sure(known: Array, shape: tuple[int, ...]) -> Array:
    """The pixels at another size that are made of known ones almost wholly."""
    return resize(known.view(np.uint8) * np.uint8(255), shape) > 242


def _first_guess(mirrored: Array, known: Array, zoom: float, torso: float, scenery: bool) -> Array:
    """At the size of the search, which keeps to it. So it must meet the known pixels without a step."""
    shape = tuple(max(round(side * zoom), 1) for side in known.shape)
    small, sure = resize(mirrored, shape), _sure(known, shape)
    far, run_on = (_usual_in_rows(small, sure, torso * zoom), MARKS_RUN_ON) if scenery else (small, RUN_ON)
    away = smoothstep(0, run_on * torso * zoom, distance_to(sure))
    return np.where(sure[..., None], small, mix(blur(extended(small, sure), 0.015 * torso * zoom), far, away))


def _usual_in_rows(picture: Array, known: Array, torso: float) -> Array:
    """The commonest colour to the left and right of each pixel. A kerb runs on behind a person; a stain does not."""
    shape = (max(len(known) // 2, 1), max(round(known.shape[1] / (ROW_CELL * torso)), 1))
    weight = resize(known.astype(np.float32), shape)
    cells = resize(picture * known[..., None], shape) / (weight[..., None] + 1e-6)
    apart = np.abs(np.subtract.outer(*[np.arange(shape[1], dtype=np.float32)] * 2)) * ROW_CELL
    say = weight[:, None, :] / (apart + ROW_REACH) ** 3
    unlike = np.abs(cells[:, :, None] - cells[:, None]).sum(-1)
    # A cell counts for more the more of its neighbours are like it.
    say = say * (say @ np.exp(-np.square(unlike / ALIKE))) ** 2
    usual = say @ cells / (say.sum(-1, keepdims=True) + 1e-20)
    return resize(spread(usual, np.broadcast_to(weight.max(1, keepdims=True) > 0.5, shape)), known.shape)


def _near(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def _level(guess: Array, known: Array, hole: Array, zoom: float) -> tuple[Array, Array, Array]:
    """Colour and grain, the pixels to fill, and the middles of the patches that are wholly known."""
    shape = tuple(max(round(side * zoom), 1) for side in hole.shape)
    colours = resize(guess, shape)
    sure = _sure(known, shape)
    grain = local_mean(strongest(np.abs(colours - local_mean(colours, sure, 1.5))), sure, 2.0)
    sources = ~_near(~np.pad(sure, 1), RADIUS)[1:-1, 1:-1]
    wanted = _near(resize(hole.view(np.uint8) * np.uint8(255), shape) > 0, 1) & ~sure
    if not (sources & _near(wanted, 12)).any():
        sources[:] = False
    return np.dstack([colours, TEXTURE_SAY * spread(grain, sure)]), wanted, sources


def _enlarged(offsets: Array, shape: tuple[int, ...]) -> Array:
    zoom = np.divide(shape[:2], offsets.shape[:2])[::-1].astype(np.float32)
    return cv2.resize(offsets, shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT) * zoom


@numba.njit(cache=True, fastmath=True, nogil=True)
def _difference(colours: Array, x: int, y: int, u: int, v: int, limit: float) -> float:
    height, width, channels = colours.shape
    total = 0.0
    for down in range(max(-RADIUS, -y), min(RADIUS + 1, height - y)):
        for across in range(max(-RADIUS, -x), min(RADIUS + 1, width - x)):
            for channel in range(channels):
                total += (colours[y + down, x + across, channel] - colours[v + down, u + across, channel]) ** 2
        if total > limit:
            break
    return total


@numba.njit(cache=True, fastmath=True, nogil=True)
def _improve(
    colours: Array,
    wanted: Array,
    sources: Array,
    pixels: Array,
    matches: Array,
    along: tuple[float, float],
    stray: float,
    seam: float,
    seed: int,
) -> None:
    """Each pixel tries its own match, those of the two neighbours before it, and ever nearer random ones."""
    np.random.seed(seed)  # Numba's generator is its own, and one for each thread
    height, width = sources.shape
    back = 1 if seed % 2 == 0 else -1
    for y, x in pixels:
        best, reach = 1e9, max(height, width) // 2
        for trial in range(9):
            row, column = y - back * (trial == 1), x - back * (trial == 2)
            if not (0 <= row < height and 0 <= column < width and wanted[row, column]):
                continue
            u, v = matches[row, column, 0] + x - column, matches[row, column, 1] + y - row
            if trial > 2:
                u, v = u + np.random.randint(-reach, reach + 1), v + np.random.randint(-reach, reach + 1)
                reach = reach // 3 + 1
            if 0 <= v < height and 0 <= u < width and sources[v, u]:
                cost = abs((u - x) * along[1] - (v - y) * along[0]) + 0.1 * (abs(u - x) + abs(v - y))
                cost *= stray
                for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                    row, column = min(max(y + down, 0), height - 1), min(max(x + across, 0), width - 1)
                    parts = matches[row, column, 0] != u + across or matches[row, column, 1] != v + down
                    cost += seam * (parts and wanted[row, column])
                cost *= (2 * RADIUS + 1) ** 2
                cost += _difference(colours, x, y, u, v, best - cost)
                if cost < best:
                    best, matches[y, x, 0], matches[y, x, 1] = cost, u, v


@numba.njit(cache=True, fastmath=True, nogil=True)
def _voted(colours: Array, wanted: Array, pixels: Array, matches: Array, radius: int, step: int) -> Array:
    """Each wanted pixel becomes the mean of what the patches over it show there."""
    height, width, channels = colours.shape
    voted = colours.copy()
    for y, x in pixels:
        voted[y, x], count = 0, 0
        for row in range(y - radius, y + radius + 1, step):
            for column in range(x - radius, x + radius + 1, step):
                if 0 <= row < height and 0 <= column < width and wanted[row, column]:
                    u = min(max(matches[row, column, 0] + x - column, 0), width - 1)
                    v = min(max(matches[row, column, 1] + y - row, 0), height - 1)
                    for channel in range(channels):
                        voted[y, x, channel] += colours[v, u, channel]
                    count += 1
        for channel in range(channels):
            voted[y, x, channel] /= count
    return voted
