"""Train the shading of painted legs: `python -m tools.legs STREET WEIGHTS`."""

from pathlib import Path

import numpy as np
import typer
from safetensors.torch import save_file

from tools.legs.patches import Patches
from tools.legs.sources import sources
from tools.legs.training import trained


def train(street: Path, weights: Path, steps: int = 24_000) -> None:
    for network in trained(Patches(list(sources(street)), np.random.default_rng(0)), steps):
        save_file({name: value.half().contiguous() for name, value in network.state_dict().items()}, weights)


typer.run(train)
