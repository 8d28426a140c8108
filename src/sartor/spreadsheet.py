"""The one place where CSV files are read and written, as spreadsheets and shops really save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from sartor.errors import SartorError
from sartor.files import replacing

MOST_MEGABYTES = 200
TITLE_ROWS = 20  # at the most, above the header
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SURPLUS = "surplus"  # name it among the columns to get whatever a row holds past the header's end
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")

csv.field_size_limit(MOST_MEGABYTES * 2**20)  # shops' descriptions pass the default


def read_rows(
    path: Path, columns: Mapping[str, Collection[str]], needed: Collection[str | tuple[str, ...]]
) -> dict[int, dict[str, str]]:
    """Rows by their number in a spreadsheet. `columns` gives the headers that each column may have.

    Of a tuple in `needed`, one column is enough.
    """
    text, choices = _text(path), [(each,) if isinstance(each, str) else each for each in needed]
    name_of = {header: name for name, headers in columns.items() for header in headers}
    for delimiter in ",;\t|":
        head = islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), TITLE_ROWS)
        for place, cells in enumerate(head, 1):
            names = [name_of.get(plain_header(cell)) for cell in cells]
            if all(any(name in names for name in choice) for choice in choices):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise SartorError(f"{path} has two columns for {twice[0]}; remove one.")
                names = names[: max(column for column, cell in enumerate(cells, 1) if cell.strip())]
                rows = enumerate(_cells(path, text, delimiter, place), place + 1)
                found = {number: _row(names, row, SURPLUS in columns) for number, row in rows if row != cells}
                return {number: row for number, row in found.items() if any(row.values())}
    raise SartorError(f"{path} needs a header row with the columns {' and '.join(each[0] for each in choices)}.")


def _cells(path: Path, text: str, delimiter: str, skipped: int) -> list[list[str]]:
    """Read leniently, a quote that is never closed would swallow the rows after it."""
    lines, rows = io.StringIO(re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text), newline=""), list[list[str]]()
    options: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True}
    list(islice(csv.reader(lines, **options), skipped))
    start = lines.tell()
    try:
        rows.extend(csv.reader(lines, strict=True, **options))
    except csv.Error:
        if delimiter != "\t":
            raise SartorError(
                f"Row {skipped + len(rows) + 1} of {path} has a stray quotation mark; remove it, or save the file "
                "from a spreadsheet."
            ) from None
        lines.seek(start)  # Google's feeds may leave their cells unquoted
        return list(csv.reader(lines, quoting=csv.QUOTE_NONE, **options))
    return rows


def plain_header(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).strip().lower()


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe. The BOM tells Excel that this is UTF-8."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, header, extrasaction="ignore")
        writer.writeheader()
        writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _row(names: list[str | None], cells: list[str], surplus: bool) -> dict[str, str]:
    row = {name: cell.strip() for name, cell in zip(names, cells + [""] * len(names), strict=False) if name}
    return row | {SURPLUS: " ".join(cells[len(names) :]).strip()} if surplus else row


def check_file_size(path: Path) -> None:
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise SartorError(f"{path} is larger than {MOST_MEGABYTES} MB; split it.")


def _text(path: Path) -> str:
    try:
        check_file_size(path)
        readings = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1)
    except OSError as error:
        raise SartorError(f"Could not read {path} ({error.strerror}).") from error
    if not readings:
        raise SartorError(f"{path} is not text; save it as CSV in UTF-8.")
    # Little else is valid UTF-8 by chance, whichever reading looks more like prose.
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))
