"""A run's state in one safetensors file, with all that is needed to use it: config, vocabulary and statistics."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from sartor.diffusion.conditions import Conditions
from sartor.diffusion.config import Config, merged
from sartor.errors import MachineError, SartorError
from sartor.files import replacing
from sartor.statistics import Statistics
from sartor.vocabulary import Vocabulary

FORMAT = 2
# For each format, the settings that it did not store and that have another default now.
UNSTATED: dict[int, dict[str, Any]] = {1: {"model": {"steering": 0}, "training": {"loss": "noise"}}, FORMAT: {}}
FILE = "checkpoint.safetensors"


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    vocabulary: Vocabulary
    statistics: Statistics
    step: int = 0
    seen: int = 0  # examples, over all devices
    scaler: dict[str, Any] = field(default_factory=dict)  # fp16's loss scale
    answers: list[str] = field(default_factory=list)  # the labels that it was trained on, as in "tuck=in"

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.config.model, self.vocabulary, self.statistics)

    @classmethod
    def read(cls, run: Path) -> "Checkpoint":
        """`run` is a run's folder, or the file itself."""
        with _opened(run) as file:
            stored = json.loads((file.metadata() or {}).get("sartor", "{}"))
        if stored.get("format") not in UNSTATED:
            cause = "is from a newer Sartor; upgrade Sartor" if stored else "was not written by `sartor train`"
            raise SartorError(f"{run} {cause}.")
        return cls(
            Config().updated(merged(UNSTATED[stored["format"]], stored["config"]), run),
            Vocabulary.from_dict(stored["vocabulary"]),
            Statistics.from_dict(stored["statistics"]),
            *(stored[name] for name in ("step", "seen", "scaler", "answers")),
        )

    def write(self, run: Path, groups: Mapping[str, Mapping[str, Tensor]]) -> None:
        stored = vars(self) | {
            "format": FORMAT,
            "config": self.config.model_dump(),
            "vocabulary": self.vocabulary.as_dict(),
            "statistics": self.statistics.as_dict(),
        }
        tensors = {
            f"{group}.{name}": each.detach().cpu().contiguous()
            for group in groups
            for name, each in groups[group].items()
        }
        with replacing(run / FILE) as draft:
            try:
                save_file(tensors, draft, {"sartor": json.dumps(stored)})
            except SafetensorError as error:
                raise MachineError(
                    f"Could not write {run / FILE} ({error}); make room, and run the command again."
                ) from error


def read_tensors(run: Path, group: str) -> dict[str, Tensor]:
    """The group is `adapters` or `optimiser`."""
    with _opened(run) as file:
        names = file.keys()
        return {name.partition(".")[2]: file.get_tensor(name) for name in names if name.startswith(f"{group}.")}


def _opened(run: Path) -> Any:
    path = run / FILE if run.is_dir() else run
    if not path.is_file():
        raise SartorError(f"There is no checkpoint {path}; name the folder that `sartor train` wrote.")
    try:
        return safe_open(path, "pt")
    except (OSError, SafetensorError) as error:
        raise SartorError(f"Could not read the checkpoint {path} ({error}); use a whole copy.") from error
