"""The experiments. Each gives a row for each picture, and leaves the sums to `tables`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sartor.arrays import Array
from sartor.dataset.masks import Flags
from sartor.fit import MEASUREMENTS, both_of
from sartor.vocabulary import VOCABULARY
from tools.study.bench import Bench, Case, Figure
from tools.study.plan import CAPTIONED, SAMPLING

USUAL = {"hem_left": -0.1, "hem_right": -0.1, "neck_depth": 0.05, "neck_width": 0.6, "sleeve": 0.35}
SWEEPS = {
    "hem": (-0.4, -0.25, -0.1, 0.05, 0.2),
    "neck_depth": (-0.04, 0.02, 0.08, 0.14, 0.2),
    "neck_width": (0.5, 0.57, 0.64, 0.71, 0.78),
    "shoulder_left": (0.0, 0.25, 0.5, 0.75, 1.0),
    "sleeve": (0.15, 0.35, 0.55, 0.75, 0.95),
}
DEVIATIONS = (-10, -5, -2, 2, 5, 10)
LONG_SHIRT, CROP_TOP = 0.1, -0.4  # hems
WHOLE = {"guided": 1.0, "reuse": 1}
SETTINGS: dict[str, dict[str, Any]] = {
    "no up adapter": {"up_scale": 0},
    "no IP-Adapter": {"image_scale": 0},
    "no down adapter": {"down_scale": 0},
    "no MLP": {"label_scale": 0},
    "every step whole and guided": WHOLE,
    "half the steps guided": {"reuse": 1},
    "deep levels every second step": {"guided": 1.0},
    "deep levels every third step": {"reuse": 3},
    "no guidance": {"guidance": 1},
    "guidance 4": {"guidance": 4},
    "four fifths guided": {"guided": 0.8},
    "8 steps": WHOLE | {"steps": 8},
}

Rows = Iterator[tuple[dict[str, Any], Array]]


def _rows(bench: Bench, cases: Sequence[Case], pictures: Sequence[Array], **names: Any) -> Rows:
    for case, picture in zip(cases, pictures, strict=True):
        worn = case.figure.worn
        error = np.abs(picture - worn.pixels.astype(float))[worn.scene.garment].mean()
        seen = bench.measured(case.figure, picture)
        yield names | {"figure": case.figure.number, "asked": dict(case.fit), "seen": seen, "error": error}, picture


def _drawn(bench: Bench, variants: Mapping[str, Sequence[Case]], **names: Any) -> Rows:
    cases = [case for some in variants.values() for case in some]
    pictures = iter(bench.draw(cases, bench.hints(cases), SAMPLING))
    for variant, some in variants.items():
        yield from _rows(bench, some, [next(pictures) for _ in some], variant=variant, **names)


def _fit(control: str, value: Callable[[str], float]) -> dict[str, float | None]:
    fit: dict[str, float | None] = {name: value(name) for name in MEASUREMENTS if control in (name, both_of(name))}
    # A bared shoulder cuts the neckline again, so no width is asked with it, as in `Tailor`.
    return USUAL | ({"neck_width": None, "shoulder_right": 1.0} if "shoulder" in control else {}) | fit


def sweeps(bench: Bench) -> Rows:
    for control, values in SWEEPS.items():
        fits = {f"{value:g}": _fit(control, lambda _, value=value: value) for value in values}  # type: ignore[misc]
        variants = {name: [Case(each, fit) for each in bench.figures[: bench.count]] for name, fit in fits.items()}
        yield from _drawn(bench, variants, control=control)


def forcing(bench: Bench) -> Rows:
    statistics, figures = bench.engine.state.statistics, bench.figures[: max(bench.count // 3, 1)]
    for control in SWEEPS:
        fits = {f"{z:+} sd": _fit(control, lambda name, z=z: statistics.value(name, z)) for z in DEVIATIONS}  # type: ignore[misc]
        variants = {name: [Case(each, fit) for each in figures] for name, fit in fits.items()}
        yield from _drawn(bench, variants, control=control)


def _as_worn(bench: Bench) -> list[Case]:
    return [Case(each, each.worn.measurements) for each in bench.figures[: 2 * bench.count]]


def likeness(bench: Bench) -> Rows:
    """Each figure in its own garment and fit, so that the picture has a right answer."""
    yield from _drawn(bench, {"default": _as_worn(bench)})


def settings(bench: Bench) -> Rows:
    cases = _as_worn(bench)
    hints = bench.hints(cases)
    for variant, changes in SETTINGS.items():
        yield from _rows(bench, cases, bench.draw(cases, hints, replace(SAMPLING, **changes)), variant=variant)


def yardsticks(bench: Bench) -> Rows:
    """What no model can beat, and what it must."""
    cases = _as_worn(bench)
    yield from _rows(bench, cases, [case.figure.worn.pixels for case in cases], variant="target")
    yield from _rows(bench, cases, [bench.autoencoded(case.figure) for case in cases], variant="autoencoder")
    yield from _rows(bench, cases, bench.hints(cases), variant="hint")


def waist(bench: Bench) -> Rows:
    """Figures in long shirts. A close mask ends at the shirt's hem."""
    figures = sorted(bench.figures, key=lambda each: _hem(each) < LONG_SHIRT)[: bench.count]
    close, free = Flags(waist=False), Flags()
    unasked, crop = USUAL | {"hem_left": None, "hem_right": None}, _fit("hem", lambda _: CROP_TOP)
    variants = {
        "close mask, flag off": (unasked, close, close),
        "close mask, flag on": (unasked, close, free),
        "long mask, flag off": (unasked, free, close),
        "long mask, flag on": (unasked, free, free),
        "crop top, close mask, flag off": (crop, close, close),
        "crop top, close mask, flag on": (crop, close, free),
        "crop top, long mask, flag on": (crop, free, free),
    }
    as_worn = [Case(each, each.worn.measurements) for each in figures]
    yield from _rows(bench, as_worn, [each.worn.pixels for each in figures], variant="before")
    cases = {
        name: [Case(each, fit, masked=masked, told=told) for each in figures]
        for name, (fit, masked, told) in variants.items()
    }
    yield from _drawn(bench, cases)


def _hem(figure: Figure) -> float:
    return min(figure.worn.measurements[name] or 0 for name in ("hem_left", "hem_right"))


def words(bench: Bench) -> Rows:
    """One label, given to the MLP or to the text encoders."""
    variants = {}
    for answer in ("tight", "relaxed"):
        labels = {CAPTIONED: answer}
        for route, given in {"one-hot": (labels, ""), "words": ({}, VOCABULARY.prompt(labels))}.items():
            variants[f"{answer}, {route}"] = [Case(each, USUAL, *given) for each in bench.figures[: bench.count]]
    yield from _drawn(bench, variants)


_DONE_ON = {
    "drape": (sweeps, likeness, yardsticks, forcing, settings),
    "flat": (sweeps, likeness, forcing, settings, waist, words),
    "yoke": (sweeps, likeness),
    "classes": (sweeps, likeness),
    "unmeasured": (sweeps, likeness),
    "unsteered": (sweeps, likeness, forcing),
    "report": (sweeps, likeness, forcing),
}
EXPERIMENTS = {run: {each.__name__: each for each in some} for run, some in _DONE_ON.items()}
