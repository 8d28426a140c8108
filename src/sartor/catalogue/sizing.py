"""The columns that make a row one size of its garment."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sartor.errors import SartorError
from sartor.fit import CONTROLS
from sartor.sizes import Build, Size, parse_chart
from sartor.sizes.chart import EMPTY, HEADERS
from sartor.sizes.size import CM_PER_UNIT, SIZE_RANGES, parsed_length

COLUMNS = {header: (header,) for header in (*HEADERS, "size")}
UNNAMED = "one size"


@dataclass(frozen=True)
class Sizing:
    builds: Sequence[Build] = ()  # one for each person, or none
    unit: str | None = None
    widths: str | None = None

    def size(self, name: str, figures: Mapping[str, str]) -> Size | None:
        """With neither a size's name nor a height, a `length` column is as likely the parcel's."""
        if not (figures and (name or self.builds)):
            return None
        cells = ",".join(f"{header}={text.replace(',', '.')}" for header, text in figures.items())
        return parse_chart([f"{(name or UNNAMED).replace(':', ' ')}:{cells}"], self.unit, self.widths)[0]


def figures_of(row: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in row.items() if name in HEADERS and _is_figure(name, text)}


def _is_figure(name: str, text: str) -> bool:
    """`sleeve` and `shoulder` are fields of the fit too, but no length is as small as those."""
    if name not in CONTROLS:
        return text.lower() not in EMPTY
    with suppress(SartorError):
        return parsed_length(name, text)[0] >= SIZE_RANGES[name][0] / CM_PER_UNIT["in"]
    return False
