"""Which pictures to look at first: those whose measured fit is far from what was meant."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sartor.fit import both_of
from sartor.skeleton import other_side

# Gaps that count as doubtful, in each measurement's own unit.
TOLERANCES = {"neck_depth": 0.12, "neck_width": 0.25, "shoulder": 0.5}
TOLERANCE = 0.15
MOVED_BY = {"tuck": "hem", "pushed_up": "sleeve"}


class Doubt(NamedTuple):
    weight: float  # from 1 up it is doubtful
    reason: str

    @property
    def matters(self) -> bool:
        return self.weight >= 1


def worst_doubt(result: Mapping[str, Any]) -> Doubt:
    """`result` is as `sartor try --json` prints it."""
    doubts = list(_doubts(_judged_rows(result)))
    if size := result.get("size"):
        doubts.append(Doubt(size["fits"] is False, f"Size {size['name']} is {size['verdict']}"))
    return max(doubts, default=Doubt(0, ""))


def _judged_rows(result: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """An edge that a style has moved, as a tuck does the hem, has no figure to be held to."""
    moved = {MOVED_BY[style] for style, text in result["styling"].items() if style in MOVED_BY and text != "out"}
    return {
        name: row for name, row in result["report"].items() if both_of(name) not in moved or row["asked"] is not None
    }


def _doubts(report: Mapping[str, Mapping[str, Any]]) -> Iterator[Doubt]:
    if all(row["achieved"] is None for row in report.values()):
        yield Doubt(10, "Nothing could be measured on the picture")
    for name, row in report.items():
        title, asked, achieved = name.replace("_", " ").capitalize(), row["asked"], row["achieved"]
        if achieved is None:
            yield Doubt(asked is not None, f"{title} was asked for, and cannot be seen")
        elif not _is_caught_up(name, report):
            meant, source = (row["own"], "the garment's own is") if asked is None else (asked, "asked")
            weight = abs(achieved - meant) / TOLERANCES.get(both_of(name), TOLERANCE)
            yield Doubt(weight, f"{title} measures {achieved:.2f}; {source} {meant:.2f}")


def _is_caught_up(name: str, report: Mapping[str, Mapping[str, Any]]) -> bool:
    """A hand in a pocket lifts the hem on its side, as it would in life."""
    row, other = report[name], report.get(other_side(name))
    if both_of(name) != "hem" or row["asked"] is not None or not other or other["achieved"] is None:
        return False
    return bool(row["achieved"] < row["own"] and abs(other["achieved"] - other["own"]) < TOLERANCE)
