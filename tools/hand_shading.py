"""The mean of a few hanging hands in the street photos: `python -m tools.hand_shading STREET FILE`."""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import save_file

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    extended,
    grow,
    lightness,
    local_mean,
    matte,
    mix,
    pick,
    pixel_grid,
    remap,
    shrink,
    smoothstep,
    unit,
)
from sartor.drape.hands import DENSITY, SHAPE, WRIST
from sartor.drape.toning import FLOOR
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, SIDES
from tools.heads.example import read_picture
from tools.heads.street import training_photos

FIRST = "0652 right"  # the photo and side whose pose the others are drawn to
HANGS = 0.75  # the least cosine of a forearm to the vertical
# In the map's pixels.
SHORTEST, LEAST_AREA, CUFFS = 164, 5200, 36
BRACELETS = (70, 90)  # rows above which it is smoothed
ROUNDS = ((6, 30), (3, 10), (3, 9))  # the smoothness of each warp, and how many hands are kept after it
WARP_COST = 0.25  # grey levels for each pixel
GAP, DARKEST = (-0.75, -1.3), -0.8  # log ratios: the labels take the gap behind a thumb for skin


def hanging_hands(street: Path) -> Iterator[tuple[str, Array]]:
    """Each as a left hand: its log colours without their tone, and its matte."""
    across, down = np.moveaxis(pixel_grid(SHAPE) - WRIST, -1, 0)[..., None] / DENSITY
    palm = np.hypot(across, down - 0.08)[..., 0] < 0.03
    for photo, side in product(training_photos(street), SIDES):
        elbow, wrist, hand = (photo.skeleton[f"{side}_{joint}"] for joint in ("elbow", "wrist", "hand"))
        if not photo.labelled or unit(wrist - elbow)[1] < HANGS:
            continue
        way = unit(unit(hand - wrist) + unit(wrist - elbow))
        points = wrist + photo.skeleton.torso * (across * SIDE_SIGN[side] * np.array([way[1], -way[0]]) + down * way)
        regions = pick(photo.regions(), points)
        skin = connected_to(regions == REGION["skin"], palm)
        is_free = not (skin[:, [0, -1]].any() or skin[-1].any() or (regions[grow(skin, 8)] == REGION["other"]).any())
        if is_free and skin[SHORTEST].any() and skin[WRIST[1]].any() and skin[WRIST[1] :].sum() > LEAST_AREA:
            cover = matte(skin, 2.5)
            inside = shrink(cover > 0.5, 2)
            logs = np.log(remap(read_picture(photo.path), points, cv2.INTER_CUBIC).clip(0, 1) + FLOOR)
            logs -= np.median(logs[CUFFS:][inside[CUFFS:]], 0)
            yield f"{photo.path.stem} {side}", np.dstack([extended(logs, inside), cover]).astype(np.float32)


def _drawing(hand: Array) -> Array:
    """Its outline and creases, whatever its light."""
    grey, cover = lightness(hand[..., :3]), hand[..., 3]
    grey -= local_mean(grey, cover, 14)
    drawing = (150 + 35 * (grey / (grey[cover > 0.5].std() + 0.03)).clip(-3, 2)) * cover
    drawing[:CUFFS] = drawing[CUFFS]
    return drawing.clip(0, 255).astype(np.uint8)


def mean_hand(first: Array, hands: list[Array]) -> Array:
    flow, grid, mean = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM), pixel_grid(SHAPE), first
    for smoothness, count in ROUNDS:
        aim, drawings = _drawing(mean), [_drawing(hand) for hand in hands]
        moves = [blur(flow.calc(aim, drawing, np.zeros_like(grid)), smoothness) for drawing in drawings]
        costs = [
            cv2.absdiff(remap(drawing, grid + move), aim).mean() + WARP_COST * move[aim > 0].std(0).sum()
            for drawing, move in zip(drawings, moves, strict=True)
        ]
        best = np.argsort(costs)[:count]
        warped = [remap(hands[each], grid + moves[each], cv2.INTER_CUBIC) for each in best]
        mean, hands = first if count == ROUNDS[0][1] else np.mean(warped, 0), [hands[each] for each in best]
    mean[..., :3] = mix(blur(mean, 8), mean, smoothstep(*BRACELETS, grid[..., 1]))[..., :3]
    cover = smoothstep(0.3, 0.7, mean[..., 3]) * smoothstep(*GAP[::-1], lightness(mean[..., :3]))
    return np.dstack([np.maximum(mean[..., :3], DARKEST), cover]).astype(np.float16)


if __name__ == "__main__":
    found = dict(hanging_hands(Path(sys.argv[1])))
    save_file({"hand": mean_hand(found[FIRST], list(found.values()))}, sys.argv[2])
