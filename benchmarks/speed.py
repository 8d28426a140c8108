"""Time a try-on through Python and the command, on small and large photos: `python benchmarks/speed.py`.

Each time is also given as a multiple of one backbone pass in the same run, which varies less between machines.
A try-on needs three such passes: the person, the garment and the result.
"""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
import typer
from PIL import Image
from rich.console import Console
from rich.table import Table

from sartor import Fit, Tailor
from sartor.perception.backbone import Backbone
from sartor.sample import LOOKS, PERSON

SIZES = ((384, 512), (768, 1024), (3000, 4000))


def seconds(call: Callable[[], object]) -> float:
    return timeit.timeit(call, number=1)


def unseen(path: Path, size: tuple[int, int], number: int, folder: Path) -> Path:
    """A copy with other pixels, so that no cache knows it."""
    image, copy = Image.open(path).resize(size), folder / f"{path.stem}-{number}.jpg"
    image.paste((40 * number % 256, size[0] % 256, 0), (0, 0, 2, 2))
    image.save(copy, quality=92)
    return copy


def main(repeats: int = 3) -> None:
    with torch.inference_mode():
        one_pass = partial(Backbone(), torch.zeros(1, 448, 336, 3, dtype=torch.uint8))
        unit = median(seconds(one_pass) for _ in range(7))
    tailor = Tailor()
    tailor.try_on(PERSON, LOOKS[0].garment)
    table = Table("photo", "new pair", "new fit", "measure", "whole command", title=f"One backbone pass: {unit:.2f} s")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in SIZES:
            rows = []
            for number in range(repeats):
                pair = [unseen(path, size, number, folder) for path in (PERSON, LOOKS[number % len(LOOKS)].garment)]
                person, garment = pair
                calls: list[Callable[[], object]] = [
                    partial(tailor.try_on, person, garment),
                    partial(tailor.try_on, person, garment, Fit(hem=-0.2)),
                    partial(tailor.measure, unseen(PERSON, size, number + repeats, folder)),
                    partial(
                        subprocess.check_output,
                        [Path(sys.executable).with_name("sartor"), "try", *pair, "-o", folder / "out.jpg"],
                    ),
                ]
                rows.append([seconds(call) for call in calls])
            cells = [f"{time:.2f} s ({time / unit:.0f}x)" for time in map(median, zip(*rows, strict=True))]
            table.add_row(f"{size[0]} x {size[1]}", *cells)
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
