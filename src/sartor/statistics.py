"""A data set's mean and deviation for each measurement, which give the report's z-scores and `Fit`'s "-2sd"."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any

LEAST_DEVIATION = 0.02  # where a set hardly varies, its z-scores would be noise
LEAST_COUNT = 2


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float
    count: int


@dataclass(frozen=True)
class Statistics:
    spreads: Mapping[str, Spread]

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, float | None]]) -> "Statistics":
        """A measurement that too few of the rows have takes the street photos' figures, with a count of 0."""
        sums: dict[str, tuple[int, float, float]] = {}
        for row in rows:
            for name, value in row.items():
                if value is not None:
                    count, total, squares = sums.get(name, (0, 0.0, 0.0))
                    sums[name] = count + 1, total + value, squares + value**2
        spreads = {name: Spread(each.mean, each.deviation, 0) for name, each in street_statistics().spreads.items()}
        for name, (count, total, squares) in sums.items():
            if count >= LEAST_COUNT:
                deviation = math.sqrt(max(squares / count - (total / count) ** 2, LEAST_DEVIATION**2))
                spreads[name] = Spread(round(total / count, 5), round(deviation, 5), count)
        return cls(spreads)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Statistics":
        return cls({name: Spread(**spread) for name, spread in stored.items()})

    def as_dict(self) -> dict[str, Any]:
        return {name: asdict(spread) for name, spread in self.spreads.items()}

    def z_score(self, name: str, value: float) -> float:
        return (value - self.spreads[name].mean) / self.spreads[name].deviation

    def value(self, name: str, z_score: float) -> float:
        return round(self.spreads[name].mean + z_score * self.spreads[name].deviation, 4)


@cache
def street_statistics() -> Statistics:
    return Statistics.from_dict(json.loads((files("sartor") / "assets/statistics.json").read_bytes()))
