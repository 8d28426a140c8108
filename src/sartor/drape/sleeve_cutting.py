"""Cut a sleeve out of the product photo, and straighten it."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import (
    Array,
    grow,
    smoothstep,
)
from sartor.drape.armpits import uncreased, unshadowed
from sartor.drape.cutout import INSET, SHEET
from sartor.drape.cutting import SEAM_DOUBT, clean_part
from sartor.drape.ironing import evenly_lit, lit_as_front, out_of_shade
from sartor.drape.panel import Panel, Sheet
from sartor.drape.pattern import Pattern
from sartor.drape.sides import STRIPE_WIDENING, run_on
from sartor.drape.sleeve_outline import SleeveOutline
from sartor.drape.tubes import SLEEVE_HALF_WIDTH

# In torso lengths.
STEADY = (0.05, 0.1, 0.2)  # over which a sleeve's outer edge, its fold and its width are evened
NARROWEST_SLEEVE = ((0.3, 1.0), (0.24, 0.15))  # distances along it, and the width that a worn one shows there
SLEEVE_TOP = -0.14
CAP_LENGTH, EVEN_CUFF, MOST_CAP_RISE, CAP_SAY = 0.36, 0.035, 0.07, 1.5  # and the share of a slant that is kept
CAP_REACH, BY_RIDGE = 0.25, 0.35  # along the arm, and a share of the sleeve's width
SLEEVE_SHOWS = 0.87  # of its width; the rest is too near the trunk to be sure of


def sleeve_sheet(length: float, density: float) -> Sheet:
    return Sheet.covering((-SLEEVE_HALF_WIDTH, SLEEVE_TOP), (SLEEVE_HALF_WIDTH, length + 0.03), density)


def sleeve_panel(pattern: Pattern, outline: SleeveOutline, size: float, density: float) -> Panel:
    """The sleeve straightened, with an even cuff."""
    length = size * outline.length
    sheet = sleeve_sheet(length, density)
    inward = np.clip(0.5 - sheet.x / (2 * SLEEVE_HALF_WIDTH), 0, 1)
    y = sheet.y[:, None] / size
    cuff = np.interp(inward, np.linspace(0, 1, len(outline.end)), outline.end) - INSET / 2
    # A cap sleeve is cut away toward the shoulder.
    rise = (CAP_SAY * (outline.end[-1] - outline.end[0] - EVEN_CUFF)).clip(0, MOST_CAP_RISE) * (
        outline.length < CAP_LENGTH
    )
    end = outline.length - rise * (1 - inward) * pattern.garment.is_pressed
    along = y + (cuff - end) * smoothstep(min(outline.length - 0.3, 0), end, y)
    # The print follows the sleeve's general line, not its wrinkles, and is not stretched where the sleeve hung edge on.
    widening = STRIPE_WIDENING if pattern.fabric.has_plain_sides or pattern.fabric.is_striped else 1
    shows, least = SLEEVE_SHOWS * outline.width, np.interp(outline.along, *NARROWEST_SLEEVE) / widening
    outer, shows, width = (
        np.interp(along, outline.along, gaussian_filter1d(edge, steady * SHEET.density))
        for edge, steady in zip(
            (outline.outer, shows - 2 * INSET, np.maximum(shows, least) - 2 * INSET), STEADY, strict=True
        )
    )
    # What is still lacking lies under the arm.
    source = (
        outline.start + np.stack([outer - INSET - run_on(pattern, inward * width, 0, shows), along], -1) @ outline.axes
    )

    colour = unshadowed(pattern, source, pattern.colour_at(source, density), density)
    chance = _sleeve_cloth(pattern, outline, source, colour, np.where(y < CAP_REACH, inward, np.inf), density)
    cover = smoothstep(0.01, -0.01, size * (y - end))
    clean = clean_part(chance > 0.5, chance, density)
    colour = (
        out_of_shade(colour, clean, sheet, pattern.fabric.colour)
        if pattern.garment.is_pressed
        else lit_as_front(colour, clean, pattern.fabric.colour)
    )
    colour = uncreased(pattern, source, colour, clean, density)
    sleeve = Panel.cut(sheet, colour, cover, clean)
    return evenly_lit(sleeve, pattern.fabric.colour, pattern.garment)


def _sleeve_cloth(
    pattern: Pattern, outline: SleeveOutline, source: Array, colour: Array, on_cap: Array, density: float
) -> Array:
    """The chance that each `source` serves for the sleeve. `on_cap` is the share of the way inward there.

    Where the cap reaches past its seam it takes the front's cloth, unless that is another cloth, or has a slogan.
    """
    own, front = (pattern.chance_at(source, region) for region in (outline.region, "front"))
    fabric = pattern.fabric
    if fabric.is_one_cloth and not fabric.has_plain_sides:
        return own + front * (on_cap <= 1)
    by_front = grow(front > 0.5, SEAM_DOUBT * density)
    if not fabric.is_one_cloth:
        return own * ~by_front
    # The front shows the seam already, but a stripe runs on over it.
    stripes = grow(fabric.is_printed(colour) & (own + front > 0.9) & (on_cap < BY_RIDGE), 2 * SEAM_DOUBT * density)
    return (own + front * (on_cap < BY_RIDGE)) * (stripes | ~(by_front & grow(own > 0.5, SEAM_DOUBT * density)))
