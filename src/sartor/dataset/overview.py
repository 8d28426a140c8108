"""Pictures of a prepared set: a page of its distributions and outliers, and a sheet of its masks."""

from typing import Any

import numpy as np
from PIL import Image

from sartor.arrays import Array
from sartor.dataset.masks import dynamic_mask, random_flags
from sartor.dataset.store import PreparedSet, Worn
from sartor.errors import SartorError
from sartor.fit import MEASUREMENTS, control_of
from sartor.measure import measure_all
from sartor.measure.drawing import drawn
from sartor.pages import inline, write_page
from sartor.strip import fitted, strip
from sartor.view import View

PAGE = "index.html"
BINS = 30
OUTLIERS = 3  # at each end
SHEET_COLUMNS = 6
AROUND = np.array([(-0.9, -0.8), (0.9, 1.7)])  # torso lengths from between the shoulders


def write_overview(prepared: PreparedSet, skipped: list[dict[str, str]]) -> None:
    keys = list(prepared.manifest)
    values = np.array(
        [[entry["measurements"][name] for name in MEASUREMENTS] for entry in prepared.manifest.values()], float
    )
    sections = [_section(prepared, keys, name, column) for name, column in zip(MEASUREMENTS, values.T, strict=True)]
    title = prepared.folder.resolve().name
    write_page(
        prepared.folder / PAGE, "overview.html", title=title, count=len(keys), skipped=skipped, measurements=sections
    )


def _section(prepared: PreparedSet, keys: list[str], name: str, values: Array) -> dict[str, Any]:
    known = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    counts, edges = np.histogram(values[known], BINS)
    outliers = [
        (
            inline(measured_picture(prepared.worn(keys[index]), name)),
            f"{keys[index]}: {values[index]:.2f} ({prepared.statistics.z_score(name, values[index]):+.1f} sd)",
        )
        for index in dict.fromkeys((*known[:OUTLIERS], *known[-OUTLIERS:]))
    ]
    return {
        "name": name.replace("_", " ").capitalize(),
        "unit": control_of(name).unit.capitalize(),
        "spread": prepared.statistics.spreads[name],
        "unknown": len(keys) - len(known),
        "counts": counts.tolist(),
        "ticks": edges[:: BINS // 3],
        "outliers": outliers,
    }


def upper_body(image: Image.Image, worn: Worn) -> Image.Image:
    skeleton = worn.pose.skeleton
    view = View.around(skeleton.between("shoulder") + skeleton.torso * AROUND, worn.pixels.shape)
    return image.crop((view.left, view.top, view.right, view.bottom))


def measured_picture(worn: Worn, name: str) -> Image.Image:
    measurements = {name: measure_all(worn.scene)[name]}
    return upper_body(drawn(worn.pixels, measurements, lambda points: points, worn.pose.skeleton.torso), worn)


def mask_sheet(prepared: PreparedSet, count: int, seed: int) -> Image.Image:
    """Masks as the trainer draws them, each with the flags that are on."""
    if not prepared.manifest:
        raise SartorError(f"{prepared.folder} has no pairs yet.")
    rng = np.random.default_rng(seed)
    pictures, captions = [], []
    for key in np.resize(rng.permutation(list(prepared.manifest)), count):
        worn, flags = prepared.worn(key), random_flags(rng)
        mask = dynamic_mask(worn.regions, worn.pose.skeleton, flags, rng)
        masked = np.where(mask[..., None], np.uint8(128), worn.pixels)
        pictures.append(fitted(upper_body(Image.fromarray(masked), worn)))
        captions.append((key[:24], ", ".join(name for name, on in flags._asdict().items() if on) or "no flags"))
    return strip(pictures, captions, SHEET_COLUMNS)
