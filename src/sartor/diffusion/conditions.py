"""The numbers that the label MLP is given: measurements with presence flags, one-hot labels and mask flags."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from sartor.dataset.masks import Flags
from sartor.diffusion.config import Model
from sartor.fit import MEASUREMENTS, SLEEVE_CLASSES
from sartor.measure import sleeve_class
from sartor.statistics import Statistics
from sartor.vocabulary import Labels, Vocabulary


@dataclass(frozen=True)
class Conditions:
    config: Model
    vocabulary: Vocabulary
    statistics: Statistics

    @property
    def width(self) -> int:
        return len(self.vector({}, {}, Flags()))

    def vector(self, measurements: Mapping[str, float | None], labels: Labels, flags: Flags) -> Tensor:
        """Z-scores are not clamped: the report forces its model with 10 deviations. What is unknown is all zeros."""
        numbers: list[float] = []
        for name in MEASUREMENTS:
            value = measurements.get(name) if self.config.measurements else None
            if name == "sleeve" and self.config.sleeve == "classes":
                numbers += [value is not None and sleeve_class(value) == each for each in SLEEVE_CLASSES]
            else:
                numbers += [0, 0] if value is None else [self.statistics.z_score(name, value), 1]
        return torch.tensor([*numbers, *self.vocabulary.one_hot(labels if self.config.one_hot else {}), *flags]).float()


def without_fit(vectors: Tensor) -> Tensor:
    """Only the mask flags, which come last and are never dropped."""
    return torch.cat([torch.zeros_like(vectors[:, : -len(Flags())]), vectors[:, -len(Flags()) :]], 1)
