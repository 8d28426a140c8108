"""Measurements against synthetic figures' truth: `python benchmarks/measuring.py DIR`, after `sartor synth`."""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from sartor import SartorError, Tailor
from sartor.dataset.store import PreparedSet
from sartor.fit import MEASUREMENTS
from sartor.measure import measure_all


def main(folder: Path) -> None:
    prepared, tailor, rows = PreparedSet(folder), Tailor(), []
    for key in prepared.manifest:
        worn, seen = prepared.worn(key), dict.fromkeys(MEASUREMENTS)
        exact = {name: each.value for name, each in measure_all(worn.scene).items()}
        with suppress(SartorError):
            seen = tailor.measure(prepared.path(key, "person")).values
        rows.append([[values[name] for name in MEASUREMENTS] for values in (worn.measurements, exact, seen)])
    truth, *readings = np.array(rows, float).transpose(1, 2, 0)
    print(f"{len(rows)} figures: mean error (median, bias), and the share that could be read")
    print(f"{'':16}{'from exact regions and joints':36}from the picture")
    for number, name in enumerate(MEASUREMENTS):
        cells = []
        for reading in readings:
            errors = (reading[number] - truth[number])[np.isfinite(truth[number])]
            sizes = np.abs(errors[np.isfinite(errors)])
            cells.append(
                f"{sizes.mean():.3f} ({np.median(sizes):.3f}, {np.nanmean(errors):+.3f}) {len(sizes) / len(errors):.0%}"
            )
        print(f"{name:16}{cells[0]:36}{cells[1]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
