"""Dress a prepared set's test pairs, and score the pictures."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from sartor.dataset.store import PreparedSet
from sartor.errors import MachineError, SartorError
from sartor.evaluation.metrics import PROTOCOL, Metrics
from sartor.files import claimed, write_json, write_text
from sartor.fit import MEASUREMENTS, Fit
from sartor.pages import inline, write_page
from sartor.results import Result
from sartor.sampling import Sampling
from sartor.tailor import Tailor
from sartor.work import progress

MARK, SUMMARY, PAGE = ".sartor.scores", "metrics.json", "index.html"
SHOWN = 3  # pairs
SWEEPS = {
    "hem": (-0.4, -0.1, 0.2),
    "neck_depth": (-0.05, 0.08, 0.2),
    "neck_width": (0.45, 0.6, 0.8),
    "shoulder_left": (0.0, 0.5, 1.0),
    "sleeve": (0.0, 0.5, 1.0),
}
ABLATIONS = {"no up adapter": "up", "no IP-Adapter": "image", "no down adapter": "down"}

Row = list[tuple[str, str]]  # pictures and their captions


class _Fitting:
    def __init__(self, tailor: Tailor, prepared: PreparedSet, sampling: Sampling) -> None:
        self.tailor, self.prepared, self.sampling = tailor, prepared, sampling

    def dressed(self, person: str, garment: str, fit: Fit | None = None, **changes: Any) -> Result:
        """With no `fit`, the one that the garment has on its own wearer."""
        entry = self.prepared.manifest[garment]
        return self.tailor.try_on(
            self.prepared.path(person, "person"),
            self.prepared.path(garment, "garment"),
            fit or Fit.nearest(entry["measurements"]),
            category=entry["category"],
            sampling=replace(self.sampling, **changes),
        )

    def sweeps(self, key: str) -> Iterator[tuple[str, Row]]:
        for name, values in SWEEPS.items():
            row = []
            for value in values:
                result = self.dressed(key, key, Fit().but(name, value))
                achieved = next(each.achieved for each in result.report.values() if each.asked is not None)
                row.append(
                    (inline(result.image), f"asked {value:g}, measured {'unknown' if achieved is None else achieved}")
                )
            yield name.replace("_", " ").capitalize(), row

    def ablation(self, key: str) -> Row:
        """The report's figure 21."""
        results = {"all parts": self.dressed(key, key)}
        for title, part in ABLATIONS.items():
            if part in ("image", *self.tailor.adapters):
                results[title] = self.dressed(key, key, None, **{f"{part}_scale": 0.0})
        garment = inline(Image.fromarray(self.prepared.garment(key)))
        return [(garment, "garment"), *((inline(result.image), title) for title, result in results.items())]


def evaluate(
    tailor: Tailor, folder: Path, output: Path, sampling: Sampling, limit: int | None = None
) -> dict[str, Any]:
    """On the test split. Without one: on every pair or, for adapters, on those that training holds out."""
    prepared = PreparedSet(folder)
    keys = (prepared.ids("test") or (prepared.held_out() if tailor.adapters else list(prepared.manifest)))[:limit]
    fitting = _Fitting(tailor, prepared, sampling)
    errors: dict[str, list[float]] = {name: [] for name in MEASUREMENTS}
    done, refused, examples = [], {}, list[Row]()
    with claimed(output, MARK), progress("Dressing", len(keys)) as advance:
        write_text(output / MARK, "")
        metrics = Metrics()
        for key, other in zip(keys, keys[1:] + keys[:1], strict=True):
            advance()
            try:
                paired, unpaired = fitting.dressed(key, key), fitting.dressed(key, other)
            except MachineError:
                raise
            except SartorError as error:
                refused[key] = str(error)
                continue
            done.append(key)
            worn = prepared.worn(key)
            metrics.add(real := Image.fromarray(worn.pixels), worn.scene.garment, paired.image, unpaired.image)
            for name, row in unpaired.report.items():
                if row.asked is not None:
                    errors[name].append(np.nan if row.achieved is None else abs(row.achieved - row.asked))
            if len(examples) < SHOWN:
                pictures = {
                    key: real,
                    "own garment": paired.image,
                    "next garment": Image.fromarray(prepared.garment(other)),
                    "wearing it": unpaired.image,
                }
                examples.append([(inline(picture), caption) for caption, picture in pictures.items()])
        if not done:
            raise SartorError(f"No pair of {folder} could be dressed. {next(iter(refused.values()), 'It is empty.')}")
        summary = {
            "engine": tailor.engine,
            "sampling": asdict(sampling) if tailor.engine == "diffusion" else None,
            "pairs": len(done),
            "fit_error": {name: _spread(np.array(values)) for name, values in errors.items()},
            "metrics": metrics.values(len(done)),
            "missing": metrics.missing,
            "refused": refused,
            "protocol": PROTOCOL,
        }
        write_json(output / SUMMARY, summary)
        (output / PAGE).unlink(
            missing_ok=True
        )  # after a stop, an earlier run's page must not stand beside these scores
        ablations = [fitting.ablation(key) for key in done[:SHOWN]] if tailor.adapters else []
        sweeps = dict(fitting.sweeps(done[0]))
        title = f"{tailor.engine.capitalize()} on {folder.resolve().name}"
        write_page(
            output / PAGE,
            "evaluation.html",
            title=title,
            examples=examples,
            sweeps=sweeps,
            ablations=ablations,
            **summary,
        )
    return summary


def _spread(errors: np.ndarray) -> dict[str, Any]:
    known = errors[np.isfinite(errors)]
    return {
        "mean": float(known.mean()) if len(known) else None,
        "count": len(known),
        "unknown": len(errors) - len(known),
    }
