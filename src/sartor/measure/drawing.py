"""Measurements drawn on their photo, after the report's figures 6 to 8."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sartor.arrays import Array
from sartor.fit import both_of
from sartor.measure.scene import Measurement

COLOURS = {
    "hem": "#1f7aff",
    "neck_depth": "#12b84a",
    "neck_width": "#f02d2d",
    "shoulder": "#ff9f1c",
    "sleeve": "#f02d2d",
}
BARE = "#ffffff"  # a sleeve's probe that found no garment
# Where each label sits from the end of its mark, in torso lengths, and which of its corners that is.
LABELS = {
    "hem_left": (0.03, 0.03, "lt"), "hem_right": (-0.03, 0.03, "rt"), "neck_depth": (0, 0.03, "mt"),
    "neck_width": (0, -0.04, "mb"), "shoulder_left": (0.02, -0.11, "lb"), "shoulder_right": (-0.02, -0.11, "rb"),
    "sleeve": (0, 0.12, "mt"),
}  # fmt: skip


def drawn(
    pixels: Array, measurements: dict[str, Measurement], to_photo: Callable[[Array], Array], torso: float
) -> Image.Image:
    """`torso` is in the photo's pixels."""
    image = Image.fromarray(pixels)
    pen, width = ImageDraw.Draw(image), max(round(0.008 * torso), 1)
    font = ImageFont.load_default(max(0.045 * torso, 10))
    for name, measurement in measurements.items():
        if measurement.value is None:
            continue
        colour = COLOURS[both_of(name)]
        for centre, radius, clothed in measurement.discs:
            box = to_photo(centre + np.array([[-radius], [radius]]))
            pen.ellipse(box.ravel().tolist(), outline=colour if clothed or name != "sleeve" else BARE, width=width)
        for line in map(to_photo, measurement.lines):
            pen.line(line.ravel().tolist(), colour, width)
            for end in line:
                pen.circle(end.tolist(), 1.5 * width, colour)
        mark = measurement.lines[-1] if measurement.lines else measurement.discs[0][0][None]
        *offset, anchor = LABELS[name]
        place = to_photo(mark.mean(0) if name == "neck_width" else mark[-1]) + torso * np.array(offset)
        text = f"{name.replace('_', ' ')} {measurement.value:.2f}"
        pen.text(place.tolist(), text, "white", font, anchor, stroke_width=width // 2 + 1, stroke_fill="black")
    return image
