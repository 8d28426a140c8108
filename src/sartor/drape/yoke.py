"""The shapes of necklines, shoulders and armholes. Coordinates are the resting body's, seen from the front."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, remap, smoothstep
from sartor.drape.panel import Panel
from sartor.drape.pattern import RIDGE_SLACK
from sartor.drape.recut import Recut, Zone
from sartor.drape.tubes import NECK_BASE, Tube, ridge_level
from sartor.measure.arms import SHOULDER_RADIUS
from sartor.measure.scene import disc

# In torso lengths.
YOKE_BOTTOM = 0.3
ARMHOLE = (0.022, 0.1, 0.16)  # how far in it goes, the height of its curve, and the level where that starts
MOST_TAKEN_UP = 0.08
USUAL_NECK = 0.2  # half the width of a neckline made for a garment that has none
CHEST_LEVELS, CHEST_HALF_WIDTH = (0.26, 0.47), 0.26  # what is always lined


@dataclass(frozen=True)
class Neckline:
    depth: float
    half_width: float
    roundness: float  # 1 is a V, 2 an ellipse, and more is squarer
    middle: float = 0.0

    def opening(self, tube: Tube) -> Zone:
        top = min(float(ridge_level(tube, np.array(self.half_width))), self.depth - 0.03)

        def zone(points: Array) -> Array:
            across = np.abs(points[..., 0] - self.middle) / self.half_width
            dip = np.maximum(1 - across**self.roundness, 0) ** (1 / self.roundness)
            return points[..., 1] < top + (self.depth - top) * dip

        return zone


def own_neckline(front: Panel, tube: Tube) -> tuple[Neckline, bool]:
    """The neckline as it lies on this body, and whether the garment goes over the shoulders at all."""
    x, top = front.sheet.x, np.minimum(front.top_edge, YOKE_BOTTOM)
    depth, neck = float(top[np.abs(x) < 0.06].max()), float(tube.edge(NECK_BASE))
    over = (top < ridge_level(tube, x) + RIDGE_SLACK / 2) & (np.abs(x) > neck) & (np.abs(x) < tube.edge(-0.05))
    if not (over & (x > 0)).any() or not (over & (x < 0)).any():
        return Neckline(depth, USUAL_NECK, 2.2), False
    half = float(x[over & (x > 0)].min() - x[over & (x < 0)].max()) / 2
    end = float(ridge_level(tube, np.array(half)))
    fullness = np.mean(top[np.abs(x) < half] - end) / (depth - end) if depth - end > 0.1 else 0.8
    return Neckline(depth, half, float(np.interp(fullness, [0.55, 0.79, 0.92], [1.15, 2.1, 3.5]))), True


def taken_up(front: Panel, depth: float, deepest: float) -> Panel:
    """With its shoulders shortened, so that a neckline of this `depth` keeps its own edge and is not too deep."""
    if (excess := min(depth - deepest, MOST_TAKEN_UP)) <= 0:
        return front
    points = front.sheet.points.copy()
    points[..., 1] += excess * smoothstep(-0.12, deepest, points[..., 1])
    return front.with_layers(remap(front.layers, front.sheet.pixels(points)))


def recut_neckline(recut: Recut, tube: Tube, own: Neckline, new: Neckline, has_shoulders: bool) -> None:
    if has_shoulders or new.depth < own.depth - 0.1:
        reach = max(own.half_width + 0.01, new.half_width + 0.03)
        recut.added.append(lambda points: (np.abs(points[..., 0]) < reach) & (points[..., 1] < YOKE_BOTTOM + 0.1))
        opening, collar = new.opening(tube), max(new.half_width, 0.14)
        # Beside the opening, only a collar is above the top of the shoulder.
        recut.removed.append(
            lambda points: (
                opening(points) & ((np.abs(points[..., 0] - new.middle) < collar) | (points[..., 1] < NECK_BASE))
            )
        )
    else:
        dip = Neckline(new.depth, 2 * new.half_width, 2.0, new.middle)
        recut.added.append(
            lambda points: (
                (np.abs(points[..., 0]) < 0.3) & (np.abs(points[..., 1] - own.depth) < max(own.depth - new.depth, 0))
            )
        )
        recut.removed.append(dip.opening(tube))


def recut_shoulder(recut: Recut, tube: Tube, joint: Array, neckline: Neckline, cloth: Zone, share: float) -> None:
    """Bare or cover the shoulder at `joint` until `share` of it is covered. `cloth` is the garment before any recut."""
    sign = np.sign(joint[0])
    points = disc(joint, SHOULDER_RADIUS)
    points = points[points[:, 1] > ridge_level(tube, points[:, 0])]
    now = recut.applied(cloth(points), points)
    start = max(neckline.depth, 0.1 * (1 - share) - 0.1)

    def dropped(level: float) -> Zone:
        def zone(points: Array) -> Array:
            out = sign * points[..., 0]
            slope = np.sin(np.pi / 2 * np.clip(out / abs(joint[0]), 0, 1)) ** 1.5
            edge = min(start, 0.1) + (level - min(start, 0.1)) * slope - 0.2 * np.maximum(out - abs(joint[0]), 0)
            return points[..., 1] < edge - 2.5 * np.square(np.minimum(out, 0)) + 0.6 * np.minimum(out, 0)

        return zone

    def widened(reach: float) -> Zone:
        def zone(points: Array) -> Array:
            out, y = sign * points[..., 0], points[..., 1]
            armhole = reach + (abs(joint[0]) + 0.03 - reach) * smoothstep(0.08, YOKE_BOTTOM, y) ** 2
            return (
                (out > 0)
                & (out < armhole)
                & (y < YOKE_BOTTOM + 0.1)
                & ~(neckline.opening(tube)(points) & (out < neckline.half_width))
            )

        return zone

    if share < now.mean() - 0.02 or share == 0:
        levels = np.linspace(-0.14, SHOULDER_RADIUS + 0.04, 60)
        misses = [abs((now & ~dropped(level)(points)).mean() - share) for level in levels]
        recut.removed.append(dropped(levels[-1 if share == 0 else np.argmin(misses)]))
    elif share > now.mean() + 0.02:
        reaches = abs(joint[0]) + np.linspace(-SHOULDER_RADIUS, SHOULDER_RADIUS + 0.06, 60)
        misses = [abs((now | widened(reach)(points)).mean() - share) for reach in reaches]
        recut.added.append(widened(reaches[-1 if share == 1 else np.argmin(misses)]))


def closed_armhole(sign: int, from_middle: float, top: float) -> Zone:
    """The cloth that a sleeveless top needs for a sleeve to join."""
    return lambda points: (
        (sign * points[..., 0] > from_middle + 0.004) & (points[..., 1] > top) & (points[..., 1] < YOKE_BOTTOM + 0.15)
    )


def armhole(tube: Tube, sign: int) -> Zone:
    """Without a sleeve, the side of the tube is open round the arm."""

    def zone(points: Array) -> Array:
        inward = np.maximum(tube.edge(np.maximum(points[..., 1], -0.04)) - sign * points[..., 0], 0)
        return np.hypot(inward / ARMHOLE[0], np.maximum(points[..., 1] - ARMHOLE[2], 0) / ARMHOLE[1]) < 1

    return zone
