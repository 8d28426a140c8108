"""Put the front panel's hem where the picture should show it."""

import numpy as np

from sartor.arrays import Array, remap, smoothstep
from sartor.drape.cloth import Cloth
from sartor.drape.length import slanted, with_length
from sartor.drape.panel import Panel
from sartor.drape.pattern import HIP
from sartor.skeleton import SIDES, Skeleton

# In torso lengths.
PRINT_LEVEL = 0.35  # a change of length leaves the cloth above this alone
HALF_WIDTH = 0.3  # of the part of the hem that is seen from the front
DEEPEST_CURVE = 0.2
SKIRT_LEVEL = 0.75
HEM_WAVES = 0.025  # how far a level hem may still rise and fall


def _edge(front: Panel) -> Array:
    return front.sheet.y[-1 - (front.cover[::-1] > 0.5).argmax(0)]


def hem_levels(front: Panel) -> tuple[float, float]:
    """The highest and the lowest point of the hem."""
    edge = _edge(front)[(np.abs(front.sheet.x) < HALF_WIDTH) & (front.cover > 0.5).any(0)]
    return max(float(edge.min()), float(edge.max()) - DEEPEST_CURVE), float(edge.max())


def levelled(front: Panel, half_width: float) -> Panel:
    """A flared hem lies in an arc, and hangs level. Ties that trail below it are cut off."""
    x, y, edge = front.sheet.x, front.sheet.y[:, None], _edge(front)
    inside = (np.abs(x) < half_width) & (edge > SKIRT_LEVEL) & (front.cover > 0.5).any(0)
    if inside.sum() < 10:
        return front
    trust = np.ones(inside.sum())
    for _ in range(4):
        arc = np.polyval(np.polyfit(x[inside], edge[inside], 2, w=trust), x.clip(-half_width, half_width))
        trust = (np.abs(arc - edge)[inside] + 0.01) ** -0.5
    arc = np.maximum(arc, SKIRT_LEVEL + 0.1)
    hem, points = min(float(arc.max()), float(y.max()) - 0.03), front.sheet.points.copy()
    points[..., 1] = np.where(
        y > SKIRT_LEVEL, SKIRT_LEVEL + (y - SKIRT_LEVEL) * (arc - SKIRT_LEVEL) / (hem - SKIRT_LEVEL), y
    )
    layers = remap(front.layers, front.sheet.pixels(points))
    cover = np.maximum(layers[..., 3], (y > SKIRT_LEVEL) & (y < hem - HEM_WAVES))
    layers[..., 3] = np.minimum(cover, smoothstep(0.01, -0.01, y - hem - HEM_WAVES / 2))
    return front.with_layers(layers)


def hemmed(front: Panel, cloth: Cloth, skeleton: Skeleton, hems: dict[str, float], exact: bool) -> Panel:
    """Unless `exact`, a curved hem keeps its shape on a turned body, where the hips show other parts of the curve."""
    places = np.array([cloth.place_at(skeleton[f"{side}_hip"] + hems[side] * skeleton.spine) for side in SIDES])
    across = np.clip(places[:, 0], -HALF_WIDTH, HALF_WIDTH)
    changes = places[:, 1] - np.interp(across if exact else [HIP, -HIP], front.sheet.x, _edge(front))
    change = float(changes.max())
    edge = hem_levels(front)
    front = with_length(front, PRINT_LEVEL, edge, change)
    # Past the hips the slant eases off, so that it meets the back.
    outward = (front.sheet.x - across.mean()) / max(across[0] - across[1], 0.2)
    between = np.clip(outward, -0.5, 0.5)
    leftness = 0.5 + between + 0.15 * np.tanh((outward - between) / 0.15)
    return slanted(front, edge[0] + change, change - changes[1] - leftness * (changes[0] - changes[1]))
