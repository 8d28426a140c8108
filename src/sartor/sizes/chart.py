"""Size charts, as shops write them: in either unit, and with widths either flat or all the way round."""

import os
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.sizes.size import CM_PER_UNIT, GIRTHS, SIZE_RANGES, UNIT_WORDS, Size, parsed_length
from sartor.spreadsheet import read_rows

MOST_SIZES = 60
VAST = 165  # cm: a chart whose first size would be this far round is not meant to be doubled
ROUND_PER_WIDTH = {"flat": 2, "girth": 1}
NAMES = {
    "length": ("length", "body length", "total length", "garment length", "back length", "outseam"),
    "chest": ("chest", "bust"),
    "waist": ("waist",),
    "hip": ("hip", "hips", "seat"),
    "shoulder": ("shoulder", "shoulders", "shoulder width", "across shoulder"),
    "sleeve": ("sleeve", "sleeves", "sleeve length"),
    "inseam": ("inseam", "inside leg", "inseam length"),
}
WIDTH_WORDS = {
    "{}": None, "half {}": "flat", "1 2 {}": "flat", "flat {}": "flat", "{} flat": "flat", "{} width": "flat",
    "{} girth": "girth", "{} circumference": "girth",
}  # fmt: skip
EMPTY = ("", "-", "\N{EN DASH}", "n/a")


class _Figure(NamedTuple):
    """One number of a chart, and as much as the chart itself says of how to read it."""

    name: str
    unit: str | None
    widths: str | None
    number: float = 0.0

    def cm(self, unit: str, widths: str) -> float:
        rounds = ROUND_PER_WIDTH[self.widths or widths] if self.name in GIRTHS else 1
        return round(self.number * CM_PER_UNIT[self.unit or unit] * rounds, 2)


def _headers() -> dict[str, _Figure]:
    bare: dict[str, tuple[str, str | None]] = {"pit to pit": ("chest", "flat")}
    for name, words in NAMES.items():
        forms = WIDTH_WORDS if name in GIRTHS else {"{}": None}
        bare |= {form.format(word): (name, widths) for word in words for form, widths in forms.items()}
    units = {"": None} | {f" {word}": unit for word, unit in UNIT_WORDS.items() if word.isalpha()}
    return {
        header + ending: _Figure(name, unit, widths)
        for (header, (name, widths)), (ending, unit) in product(bare.items(), units.items())
    }


HEADERS = _headers()


def read_chart(path: str | os.PathLike[str], unit: str | None = None, widths: str | None = None) -> list[Size]:
    """A CSV with a row for each size. `unit` (cm or in) and `widths` (flat or girth) say what it leaves unclear."""
    columns = {header: (header,) for header in HEADERS} | {"size": ("size", "sizes")}
    rows = read_rows(Path(path), columns, ["size"]).values()
    return _sizes([(row.pop("size"), row) for row in rows], str(path), unit, widths)


def parse_chart(lines: Iterable[str], unit: str | None = None, widths: str | None = None) -> list[Size]:
    """From lines such as "M:length=70,chest=104"."""
    rows = []
    for line in lines:
        name, _, figures = line.partition(":")
        pairs = [figure.partition("=")[::2] for figure in figures.split(",")]
        cells = {" ".join(header.lower().replace("-", " ").replace("_", " ").split()): cell for header, cell in pairs}
        if cells.keys() - HEADERS.keys() or len(cells) < len(pairs):
            raise SartorError(
                f"A size is written as in M:length=70,chest=104, with any of {', '.join(NAMES)}, not {line!r}."
            )
        rows.append((name.strip(), cells))
    return _sizes(rows, "the size chart", unit, widths)


def chosen_sizes(chart: Sequence[Size], names: Iterable[str]) -> list[Size]:
    """The sizes with these names, in any letter case."""
    known, chosen = {size.name.casefold(): size for size in chart}, []
    for name in names:
        if name.strip().casefold() not in known:
            raise SartorError(f"The chart has no size {name!r}; use one of {', '.join(each.name for each in chart)}.")
        chosen.append(known[name.strip().casefold()])
    return chosen


def _sizes(rows: list[tuple[str, dict[str, str]]], source: str, unit: str | None, widths: str | None) -> list[Size]:
    """Of the four ways to read a chart, the one that gives clothes for adults. If several do, the user must say."""
    for name, given, allowed in (("unit", unit, CM_PER_UNIT), ("widths", widths, ROUND_PER_WIDTH)):
        if given not in (None, *allowed):
            raise SartorError(f"A chart's {name} must be {' or '.join(allowed)}, not {given!r}.")
    if len(rows) > MOST_SIZES:
        raise SartorError(f"There are more than {MOST_SIZES} sizes in {source}; give one garment's chart.")
    chart = {name: _figures(f"Size {name} of {source}", cells) for name, cells in rows}
    if len({name.casefold() for name in chart}) < len(rows):
        raise SartorError(f"A size is listed twice in {source}; remove one.")
    if not any(chart.values()):
        raise SartorError(f"Found no measurements in {source}; give a row for each size, with {', '.join(NAMES)}.")

    ways = list(product([unit] if unit else CM_PER_UNIT, [widths] if widths else ROUND_PER_WIDTH))
    figures = [(size, figure) for size, row in chart.items() for figure in row]
    odd = {way: [each for each in figures if not _is_likely(each[1], *way)] for way in ways}
    if not (likely := [way for way in ways if not odd[way]]):
        way = min(ways, key=lambda way: len(odd[way]))
        size, figure = odd[way][0]
        least, most = SIZE_RANGES[figure.name]
        raise SartorError(
            f"The {figure.name} of size {size} in {source} comes to {figure.cm(*way):g} cm, but must be from {least} "
            f"to {most}; check the figure, its unit and how it was measured."
        )
    girths = [figure for figure in next(iter(chart.values())) if figure.name in GIRTHS]
    likely = [way for way in likely if all(figure.cm(*way) < VAST for figure in girths)] or likely
    readings = {tuple(figure.cm(*way) for _, figure in figures): way for way in likely}
    if len(readings) > 1:
        units = {way[0] for way in readings.values()}
        raise SartorError(
            f"Is {source} in centimetres or inches? Pass --chart-unit cm or --chart-unit in."
            if len(units) > 1
            else f"Are the widths in {source} measured flat, or all the way round? "
            "Pass --chart-widths flat or --chart-widths girth."
        )
    return [Size(name, **{figure.name: figure.cm(*likely[0]) for figure in row}) for name, row in chart.items()]


def _figures(whose: str, cells: dict[str, str]) -> list[_Figure]:
    """Where a measurement is given in both units, the first counts."""
    figures: dict[str, _Figure] = {}
    for header, cell in cells.items():
        if cell.strip().lower() not in EMPTY:
            column, (number, unit) = HEADERS[header], parsed_length(f"{whose}: {header}", cell)
            figures.setdefault(column.name, column._replace(number=number, unit=unit or column.unit))
    return list(figures.values())


def _is_likely(figure: _Figure, unit: str, widths: str) -> bool:
    least, most = SIZE_RANGES[figure.name]
    return least <= figure.cm(unit, widths) <= most
