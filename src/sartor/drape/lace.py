"""Dark lace, and keyholes. A photo shows its pale backdrop through them, where on a wearer there is skin."""

from dataclasses import replace

import numpy as np

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    grow,
    large_pieces,
    lightness,
    local_mean,
    mix,
    shrink,
    smoothstep,
    strongest,
)
from sartor.drape.cutout import SHEET
from sartor.drape.panel import Panel
from sartor.drape.pattern import Pattern

# On a scale of 0 to 1.
DARK_CLOTH, BACKDROP = 0.3, 0.96
# Lighter than the cloth, off the way to the backdrop, and a thread's contrast.
OPEN, OTHER_HUE, THREADS = 0.12, 0.04, 0.04
# Of the backdrop, that front and back let through: sheen is fainter, and a white print whiter.
TWO_LAYERS = (0.35, 0.78)
LIKE_BACKDROP, IN_KEYHOLE = 0.12, 0.88  # on the same scale, and the brightness of the skin there
LEAST_OPEN, MOST_LACE = 0.1, 0.4  # shares of a piece of lace, and of the garment, which is lined if it has more
ONE_LAYER = 1.25  # how much more shows through the front alone
# In torso lengths.
THREAD, MOTIF, EDGE, YOKE, LEAST_AREA = 0.006, 0.02, 0.028, 0.1, 0.002  # the last is square
THROAT = (0.07, 0.2)  # to each side and down, within which a keyhole lies


def _open_work(colour: Array, cloth: Array, usual: Array, density: float) -> tuple[Array, Array]:
    """Where the `cloth` is a fine net, and the share of the backdrop in each pixel."""
    grey, base = lightness(colour), float(lightness(usual))
    through = (grey - base) / (BACKDROP - base)
    off_hue = strongest(np.abs(colour - mix(usual.astype(np.float32), np.full_like(colour, BACKDROP), through)))
    threads = np.minimum(np.abs(grey - local_mean(grey, cloth, THREAD * density)) / THREADS, 1)
    holes = threads * ((through > OPEN) & (off_hue < OTHER_HUE))
    return cloth & (local_mean(holes, cloth, MOTIF * density) > LEAST_OPEN), through


def has_lace(pattern: Pattern) -> bool:
    """It reaches the neckline or the shoulders, which a print on the chest does not."""
    if not pattern.garment.is_pressed or pattern.fabric.lightness > DARK_CLOTH:
        return False
    density, cloth = SHEET.density, shrink(pattern.outside, 2)
    net, through = _open_work(pattern.colour_at(SHEET.points, density), cloth, pattern.fabric.colour, density)
    edge = ~shrink(cloth, EDGE * density) & (SHEET.y[:, None] < YOKE)
    net = connected_to(large_pieces(net, LEAST_AREA * density**2), edge)
    return 0 < net.sum() < MOST_LACE * cloth.sum() and TWO_LAYERS[0] < np.quantile(through[net], 0.95) < TWO_LAYERS[1]


def with_keyholes(panel: Panel, pattern: Pattern, skin: Array) -> Panel:
    """With `skin` in any small opening below the throat."""
    sheet, backdrop = panel.sheet, np.float32(BACKDROP)
    if not pattern.garment.is_pressed or strongest(np.abs(pattern.fabric.colour - backdrop)) < 2 * DARK_CLOTH:
        return panel
    box = np.s_[: sheet.row(THROAT[1]), np.abs(sheet.x) < 2 * THROAT[0]]
    colour, cloth = panel.colour[box], panel.cover[box] > 0.5
    through = cloth & (strongest(np.abs(colour - backdrop)) < LIKE_BACKDROP)
    near = grow(through, MOTIF * sheet.density)
    # A white print or binding reaches further.
    beyond = (np.abs(sheet.x[box[1]]) > THROAT[0]) | (np.arange(len(near))[:, None] == len(near) - 1)
    holes = near & ~connected_to(near, beyond) & connected_to(near, grow(~cloth, 2 * EDGE * sheet.density))
    if not holes.any():
        return panel
    share = smoothstep(4 * LIKE_BACKDROP, LIKE_BACKDROP, strongest(np.abs(colour - backdrop))) * blur(holes, 1)
    worn = panel.colour.copy()
    worn[box] = mix(colour, IN_KEYHOLE * skin, share)
    return replace(panel, colour=worn)


def over_skin(panel: Panel, usual: Array, skin: Array, lined_from: float = np.inf) -> Panel:
    """Its lace shows the colour `skin`, down to a level."""
    density = panel.sheet.density
    net, through = _open_work(panel.colour, np.ones(panel.sheet.shape, bool), usual, density)
    share = blur(grow(net, 2 * MOTIF * density), THREAD * density) * (panel.sheet.y[:, None] < lined_from)
    worn = mix(np.minimum(panel.colour, usual), skin, np.clip(ONE_LAYER * through, 0, 1))
    return replace(panel, colour=mix(panel.colour, worn, share).astype(np.float32))
