"""The one place where CSV files are read, as spreadsheets and shops really save them."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from sartor.errors import SartorError

MOST_MEGABYTES = 200
TITLE_ROWS = 20  # at the most, above the header
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_rows(path: Path, columns: Mapping[str, Collection[str]], needed: Collection[str]) -> dict[int, dict[str, str]]:
    """Rows by their number in a spreadsheet. `columns` gives the headers that each column may have."""
    text = _text(path)
    name_of = {header: name for name, headers in columns.items() for header in headers}
    try:
        for delimiter in ",;\t|":
            rows = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1)
            for _, cells in islice(rows, TITLE_ROWS):
                names = [name_of.get(re.sub(r"[\W_]+", " ", cell).strip().lower()) for cell in cells]
                if all(name in names for name in needed):
                    if twice := [name for name in names if name and names.count(name) > 1]:
                        raise SartorError(f"{path} has two columns for {twice[0]}; remove one.")
                    found = {number: _row(names, row) for number, row in rows if row != cells}
                    return {number: row for number, row in found.items() if any(row.values())}
    except csv.Error as error:
        raise SartorError(f"Could not read {path} as CSV ({error}).") from error
    raise SartorError(f"{path} needs a header row with the columns {' and '.join(needed)}.")


def _row(names: list[str | None], cells: list[str]) -> dict[str, str]:
    return {name: cell.strip() for name, cell in zip(names, cells + [""] * len(names), strict=False) if name}


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise SartorError(f"{path} is larger than {MOST_MEGABYTES} MB; split it.")
        text = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    except OSError as error:
        raise SartorError(f"Could not read {path} ({error.strerror}).") from error
    if text is None:
        raise SartorError(f"{path} is not text; save it as CSV in UTF-8.")
    return str(text)
