"""The experiments' rows, summed up as the tables of docs/study.md."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from sartor.arrays import Array
from sartor.files import read_json
from sartor.fit import MEASUREMENTS, both_of
from tools.study.experiments import DEVIATIONS, EXPERIMENTS, SWEEPS
from tools.study.plan import RUNS

Row = dict[str, Any]


def _where(rows: Iterable[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[name] == value for name, value in wanted.items())]


def _values(rows: Sequence[Row], kind: str, control: str) -> Array:
    """What was `asked` or `seen`: one for each row and side, and NaN where it is unknown."""
    names = [name for name in (*MEASUREMENTS, "area") if control in (name, both_of(name))]
    return np.array([row[kind].get(name) for row in rows for name in names], float)


def _agreement(rows: Sequence[Row], control: str) -> str:
    """Rank correlation over all figures at once, the mean error, and the share that could not be measured."""
    asked, seen = (_values(rows, kind, control) for kind in ("asked", "seen"))
    asked, seen = asked[np.isfinite(asked)], seen[np.isfinite(asked)]
    known = np.isfinite(seen)
    rank = spearmanr(asked[known], seen[known]).statistic
    return f"{rank:.2f} / {np.abs(seen - asked)[known].mean():.3f} / {1 - known.mean():.0%}"


def _within(rows: Sequence[Row], control: str) -> str:
    """The median rank correlation of one figure's own sweep. A picture that does not change counts as 0."""
    ranks = []
    for figure in {row["figure"] for row in rows}:
        asked, seen = (_values(_where(rows, figure=figure), kind, control) for kind in ("asked", "seen"))
        asked, seen = asked[np.isfinite(seen)], seen[np.isfinite(seen)]
        ranks.append(spearmanr(asked, seen).statistic if min(len(set(asked)), len(set(seen))) > 1 else 0)
    return f"{np.median(ranks):.2f}"


def _likeness(rows: Sequence[Row]) -> list[str]:
    misses = (np.abs(_values(rows, "seen", name) - _values(rows, "asked", name)) for name in SWEEPS)
    return [f"{np.mean([row['error'] for row in rows]):.1f}", *(f"{np.nanmean(miss):.3f}" for miss in misses)]


def _table(title: str, header: Iterable[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [["", *header]]
    rows += [["---"] * len(rows[0]), *map(list, lines)]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _variants(rows: Sequence[Row]) -> dict[str, list[Row]]:
    return {row["variant"]: _where(rows, variant=row["variant"]) for row in rows}


def tables(results: Path) -> Iterator[str]:
    found = {(run, name): read_json(results / f"{run}-{name}.json") for run in RUNS for name in EXPERIMENTS[run]}
    yardsticks = _variants(found["drape", "yardsticks"])
    lines = [[run, *(_agreement(_where(found[run, "sweeps"], control=each), each) for each in SWEEPS)] for run in RUNS]
    lines += [[name, *(_agreement(yardsticks[name], each) for each in SWEEPS)] for name in ("target", "autoencoder")]
    yield _table("Asked against achieved: rank correlation / mean error / unmeasurable", SWEEPS, lines)

    lines = [[run, *(_within(_where(found[run, "sweeps"], control=each), each) for each in SWEEPS)] for run in RUNS]
    yield _table("Rank correlation within a figure", SWEEPS, lines)

    pictures = {run: found[run, "likeness"] for run in RUNS} | yardsticks
    for run in ("flat", "drape"):
        pictures |= {f"{run}, {name}": rows for name, rows in _variants(found[run, "settings"]).items()}
    lines = [[name, *_likeness(rows)] for name, rows in pictures.items()]
    yield _table("Error in a figure's own garment and fit", ["pixels", *SWEEPS], lines)

    lines = [
        [f"{run}, {control}", *(f"{np.nanmedian(_values(some, 'seen', control)):.2f}" for some in forced.values())]
        for (run, name), rows in found.items()
        if name == "forcing"
        for control in SWEEPS
        for forced in [_variants(_where(rows, control=control))]
    ]
    yield _table("Median achieved", [f"{each:+} sd" for each in DEVIATIONS], lines)

    hems = {name: _values(rows, "seen", "hem") for name, rows in _variants(found["flat", "waist"]).items()}
    lines = [
        [name, *(f"{each:.2f}" for each in (np.nanmean(hem), np.nanstd(hem), np.nanmean(np.abs(hem - hems["before"]))))]
        for name, hem in hems.items()
    ]
    yield _table("The waist flag", ["mean hem", "deviation", "from the old hem"], lines)

    areas = {name: _values(rows, "seen", "area") for name, rows in _variants(found["flat", "words"]).items()}
    gains = {route: areas[f"relaxed, {route}"] / areas[f"tight, {route}"] - 1 for route in ("one-hot", "words")}
    lines = [[route, f"{np.median(gain):+.1%}", f"{(gain > 0).mean():.0%}"] for route, gain in gains.items()]
    yield _table("Relaxed against tight", ["median gain in area", "larger"], lines)
