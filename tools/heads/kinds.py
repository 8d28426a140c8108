"""The linear layer that tells the kinds of garment apart."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from safetensors.torch import save_file

from sartor.arrays import Array
from sartor.errors import SartorError
from sartor.images import read_photo
from sartor.kinds import KINDS
from sartor.perception.garment import read_closely
from sartor.perception.network import Network

# By folder. Every other one holds tops.
FOLDERS = {
    "pants": "trousers",
    "shorts": "shorts",
    "skirt": "skirt",
    "dress": "dress",
    "outwear": "coat",
    "blazer": "coat",
}
DECAY = 0.03


def summaries(phone: Path) -> dict[Path, Array]:
    network, found = Network("cpu"), {}
    for path in track(sorted(phone.glob("*/*.jpg")), "Reading"):
        with suppress(SartorError):
            found[path] = read_closely(network, read_photo(path, "garment"))[0].summary
    return found


def fit_kinds(examples: dict[Path, Array], target: Path) -> None:
    features = torch.tensor(np.array(list(examples.values())))
    labels = torch.tensor([list(KINDS).index(FOLDERS.get(path.parent.name, "top")) for path in examples])
    mean, deviation = features.mean(0), features.std(0).mean()
    weights, bias = (
        torch.zeros(features.shape[1], len(KINDS), requires_grad=True),
        torch.zeros(len(KINDS), requires_grad=True),
    )
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = torch.nn.functional.cross_entropy((features - mean) / deviation @ weights + bias, labels)
        total = total + DECAY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    with torch.no_grad():
        save_file({"weights": weights / deviation, "bias": bias - mean / deviation @ weights}, target)
