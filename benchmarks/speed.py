"""Time each feature through each interface, from small photos to very large ones: `python benchmarks/speed.py`.

Both photos have the size, and no cache knows them. Each time is also given as a multiple of one float32 backbone pass
in the same run, which varies less between machines.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch
import typer
from fastapi.testclient import TestClient
from PIL import Image

import sartor.tailor
from sartor import Build, Fit, Size, Tailor
from sartor.drape import engine
from sartor.perception.backbone import Backbone
from sartor.sample import LOOKS, PERSON
from sartor.web.app import create_app

SIZES = {"0.2": (384, 512), "0.8": (768, 1024), "12": (3000, 4000), "48": (6000, 8000)}
STAGES = {
    "reading": (sartor.tailor, "read_photo"),
    "perceiving, and the body": (Tailor, "_prepared"),
    "sewing and fills": (engine, "_sewn_and_filled"),
    "drawing": (sartor.tailor, "drape"),  # less the stage before, which it calls
    "measuring": (Tailor, "_achieved"),
}
PREVIEW = {"max_side": "512", "measured": "false"}
EDITS = count(1)


def seconds(call: Callable[[], object]) -> float:
    return timeit.timeit(call, number=1)


def unseen(path: Path, size: tuple[int, int], copy: Path) -> Path:
    image, number = Image.open(path).resize(size), next(EDITS)
    image.paste((40 * number % 256, 7 * number % 256, 0), (0, 0, 2, 2))
    copy.parent.mkdir(exist_ok=True)
    image.save(copy, quality=92)
    return copy


def by_stage(call: Callable[[], object]) -> dict[str, float]:
    spent = dict.fromkeys(STAGES, 0.0)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **options: Any) -> Any:
            start = timeit.default_timer()
            result = function(*arguments, **options)
            spent[name] += timeit.default_timer() - start
            return result

        return run

    with ExitStack() as patches:
        for name, (owner, attribute) in STAGES.items():
            patches.enter_context(patch.object(owner, attribute, timed(name, getattr(owner, attribute))))
        whole = seconds(call)
    spent["drawing"] -= spent["sewing and fills"]
    return {"A new pair": whole} | {f"… {name}": each for name, each in spent.items()}


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "sartor", *map(str, arguments)]
    return seconds(partial(subprocess.run, line, check=True, capture_output=True))


def timings(tailor: Tailor, size: tuple[int, int], folder: Path) -> Iterator[tuple[str, float]]:
    people, garments = (
        [unseen(path, size, folder / kind / f"{number}.jpg") for number, path in enumerate(paths)]
        for kind, paths in (("people", [PERSON] * len(LOOKS)), ("garments", [look.garment for look in LOOKS]))
    )
    dress, output = partial(tailor.try_on, people[0]), folder / "out.jpg"
    yield from by_stage(partial(dress, garments[0])).items()
    yield "A new fit", seconds(partial(dress, garments[0], Fit(hem=-0.2)))
    yield "… not measured", seconds(partial(dress, garments[0], Fit(hem=-0.15), measured=False))
    yield (
        "Another size",
        seconds(partial(dress, garments[0], size=Size("M", length=62, chest=100), build=Build(height=170))),
    )
    yield "Two new garments as an outfit", seconds(partial(dress, garments[1:]))
    yield "`measure`", seconds(partial(tailor.measure, people[1]))
    files = {"person": people[2].read_bytes(), "garment": unseen(LOOKS[0].garment, size, output).read_bytes()}
    with TestClient(create_app(tailor), "http://localhost") as client:
        yield "A new pair by HTTP", seconds(lambda: client.post("/v1/try-on", files=files).raise_for_status())
        ids = {
            f"{role}_id": client.post("/v1/photos", files={"photo": file}).json()["id"] for role, file in files.items()
        }

        def preview(hem: float) -> None:
            client.post("/v1/try-on", data=ids | PREVIEW | {"fit": f'{{"hem": {hem}}}'}).raise_for_status()

        previews = [seconds(partial(preview, hem)) for hem in (-0.1, -0.15, -0.2, -0.25, -0.3)]
        yield "A preview in the studio", median(previews)
    pair = people[0], garments[0]
    yield "`sartor try`", command("try", *pair, "-o", output)
    yield "`sartor sweep`, 3 steps", command("sweep", *pair, "--vary", "hem=-0.3:0:3", "-o", output)
    yield "`sartor batch`, 3 garments", command("batch", folder / "garments", "--person", pair[0], "-o", folder / "all")
    yield "`sartor prepare`, 3 pairs", command("prepare", folder, "-o", folder / "set")


def main(megapixels: list[str] = list(SIZES)) -> None:  # noqa: B006
    with torch.inference_mode():
        one_pass = partial(Backbone(), torch.zeros(1, 448, 336, 3, dtype=torch.uint8))
        unit = median(seconds(one_pass) for _ in range(7))
    tailor, columns = Tailor(), []
    tailor.try_on(PERSON, LOOKS[0].garment)
    for name in megapixels:
        with TemporaryDirectory() as folder:
            columns.append(dict(timings(tailor, SIZES[name], Path(folder))))
    print(
        f"One backbone pass: {unit:.2f} s\n\n| Megapixels | {' | '.join(megapixels)} |\n|{'---|' * (len(columns) + 1)}"
    )
    for title in columns[0]:
        cells = (f"{column[title]:.2f} s ({column[title] / unit:.1f})" for column in columns)
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
