"""The options that give a person's build and a garment's sizes."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from sartor.cli.options import MOST_STEPS, flag, with_flags
from sartor.errors import SartorError
from sartor.sizes import Build, Size, chosen_sizes, parse_chart, read_chart
from sartor.sizes.size import GIRTHS


class Sizing(NamedTuple):
    sizes: list[Size]  # to draw
    build: Build | None


def _sizing(
    chart: Path | None, size: list[str] | None, chart_unit: str | None, chart_widths: str | None, **build: str | None
) -> Sizing:
    if chart:
        sizes = read_chart(chart, chart_unit, chart_widths)
        sizes = chosen_sizes(sizes, (name for names in size for name in names.split(","))) if size else sizes
    elif size:
        if named := [each for each in size if ":" not in each and "=" not in each]:
            raise SartorError(f"--size {named[0]} needs a --chart, or its figures, as in M:length=70,chest=104.")
        sizes = parse_chart(size, chart_unit, chart_widths)
    elif chart_unit or chart_widths:
        raise SartorError("--chart-unit and --chart-widths are for a chart; pass --chart or --size.")
    else:
        sizes = []
    if len(sizes) > MOST_STEPS:
        raise SartorError(f"At most {MOST_STEPS} sizes fit side by side; choose some with --size.")
    return Sizing(sizes, Build(**build) if sizes or any(build.values()) else None)


_flag = partial(flag, default=None, rich_help_panel="True size")
with_size_flags = with_flags(
    "sizing",
    [
        _flag("height", str | None, metavar="LENGTH", help="The person's, as in 172, 68in or 5ft8."),
        *(_flag(name, str | None, metavar="LENGTH", help=f"The person's girth at the {name}.") for name in GIRTHS),
        _flag("chart", Path | None, metavar="CSV", help="The garment's size chart. Its sizes are drawn side by side."),
        _flag(
            "size",
            list[str] | None,
            help="Sizes of the chart, as in M or S,M. Without a chart, as in M:length=70,chest=104; may be repeated.",
        ),
        _flag("chart_unit", str | None, help="cm or in, where the chart does not make it clear."),
        _flag("chart_widths", str | None, help="flat or girth, where the chart does not make it clear."),
    ],
    _sizing,
)
