"""Results for the terminal, as tables or as JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from sartor.fit import control_of
from sartor.sizes import SizeReport

if TYPE_CHECKING:
    from sartor.results import Row, Seen

VERDICT_COLOURS = {True: "green", None: "yellow", False: "red"}


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2))


def number(value: float | None, missing: str = "unknown") -> str:
    return missing if value is None else f"{round(value, 2) + 0.0:.2f}"


def print_report(rows: Iterable[tuple[str, "Row"]]) -> None:
    table = Table(
        "", *(Column(title, justify="right") for title in ("asked", "garment's own", "measured")), "", box=box.SIMPLE
    )
    for name, row in rows:
        altered = "[yellow]altered" if row.altered else ""
        table.add_row(name.replace("_", " "), number(row.asked, ""), number(row.own), number(row.achieved), altered)
    Console().print(table)


def print_sizes(reports: Sequence[SizeReport]) -> None:
    table = Table("", *(escape(report.name) for report in reports), box=box.SIMPLE)
    for edge in ("hem", "cuff"):
        if any(landings := [getattr(report, edge) for report in reports]):
            table.add_row(edge, *(str(landing or "") for landing in landings))
    for name in dict.fromkeys(name for report in reports for name in report.ease):
        table.add_row(f"{name} ease", *(str(report.ease.get(name, "")) for report in reports))
    table.add_row("", *(f"[{VERDICT_COLOURS[report.fits]}]{report.verdict}" for report in reports))
    Console().print(table)
    if estimated := list(dict.fromkeys(name for report in reports for name in report.estimated)):
        flags = " and ".join(f"--{name}" for name in estimated)
        print(f"The person's girths are estimated from the photo; pass {flags} for narrower ranges.")


def print_measurements(seen: "Seen") -> None:
    table = Table("", Column("measured", justify="right"), Column("", style="dim"), box=box.SIMPLE)
    for name, value in seen.values.items():
        table.add_row(name.replace("_", " "), number(value), control_of(name).unit)
    table.add_row("sleeve class", seen.sleeve_class or "unknown")
    for name, value in seen.values_of("bottom").items():
        if value is not None:
            table.add_row(f"bottom's {name.replace('_', ' ')}", number(value), control_of(name).unit)
    Console().print(table)


def print_metrics(summary: dict[str, Any]) -> None:
    table = Table("", Column(f"{summary['pairs']} pairs", justify="right"), Column("", style="dim"), box=box.SIMPLE)
    for name, error in summary["fit_error"].items():
        mean = "unknown" if error["mean"] is None else f"{error['mean']:.3f}"
        table.add_row(f"{name.replace('_', ' ')} error", mean, f"{error['unknown']} unknown" * bool(error["unknown"]))
    for name, value in summary["metrics"].items():
        table.add_row(name, "none" if value is None else f"{value:.3f}", escape(summary["missing"].get(name, "")))
    Console().print(table)
    if summary["refused"]:
        print(f"{len(summary['refused'])} pairs were refused; metrics.json says why.")
