"""A size's report in words, for pages and spreadsheets."""

from sartor.sizes import SizeReport
from sartor.sizes.size import GIRTHS

NOTES = ("hem", "cuff", *(f"{name}_ease" for name in GIRTHS))


def size_notes(report: SizeReport) -> dict[str, str]:
    """Those of NOTES that the chart allows."""
    figures = (report.hem, report.cuff, *map(report.ease.get, GIRTHS))
    return {name: str(figure) for name, figure in zip(NOTES, figures, strict=True) if figure}
