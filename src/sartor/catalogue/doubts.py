"""Which pictures to look at first: those whose measured fit is far from what was meant."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sartor.fit import both_of

# Gaps that count as doubtful, in each measurement's own unit.
TOLERANCES = {"neck_depth": 0.12, "neck_width": 0.25, "shoulder": 0.5}
TOLERANCE = 0.15


class Doubt(NamedTuple):
    weight: float  # from 1 up it is doubtful
    reason: str

    @property
    def matters(self) -> bool:
        return self.weight >= 1


def worst_doubt(result: Mapping[str, Any]) -> Doubt:
    """`result` is as `sartor try --json` prints it."""
    doubts = list(_doubts(result["report"]))
    if size := result.get("size"):
        doubts.append(Doubt(size["fits"] is False, f"Size {size['name']} is {size['verdict']}"))
    return max(doubts)


def _doubts(report: Mapping[str, Mapping[str, Any]]) -> Iterator[Doubt]:
    if all(row["achieved"] is None for row in report.values()):
        yield Doubt(10, "Nothing could be measured on the picture")
    for name, row in report.items():
        title, asked, achieved = name.replace("_", " ").capitalize(), row["asked"], row["achieved"]
        if achieved is None:
            yield Doubt(asked is not None, f"{title} was asked for, and cannot be seen")
        else:
            meant, source = (row["own"], "the garment's own is") if asked is None else (asked, "asked")
            weight = abs(achieved - meant) / TOLERANCES.get(both_of(name), TOLERANCE)
            yield Doubt(weight, f"{title} measures {achieved:.2f}; {source} {meant:.2f}")
