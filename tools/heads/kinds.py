"""The linear layers that tell a garment's kind and its collar."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import track
from safetensors.torch import save_file
from torch import Tensor

from sartor.arrays import Array, mix
from sartor.errors import SartorError
from sartor.figures.cuts import random_cut
from sartor.figures.fabric import fabric
from sartor.figures.noise import photographed, plain_backdrop
from sartor.figures.product_shots import product_shot
from sartor.images import Photo, read_photo
from sartor.kinds import KINDS
from sartor.perception.garment import read_closely
from sartor.perception.kinds import COLLARS, description
from sartor.perception.network import Network

# Each folder's kind and collar. A coat or a blouse may have any collar.
FOLDERS = {
    "pants": ("trousers", None), "shorts": ("shorts", None), "skirt": ("skirt", None), "dress": ("dress", "none"),
    "outwear": ("coat", None), "blazer": ("coat", "collar"), "shirt": ("top", "collar"), "polo": ("top", "collar"),
    "hoodie": ("top", "hood"), "t-shirt": ("top", "none"), "longsleeve": ("top", "none"), "top": ("top", "none"),
}  # fmt: skip
# For each layer, its answers and the weight of each part of a description.
LAYERS = {"kind": (tuple(KINDS), (1.0, 0.2, 4.0)), "collar": (COLLARS, (0.5, 1.0, 2.0))}
RENDERED = 200  # product shots, as no phone photo shows a mannequin
DECAY = 0.04
BALANCE = 0.5  # 1 would make each answer as likely as any other, however few its examples
FOLDS = 5


class Seen(NamedTuple):
    description: tuple[Array, ...]
    kind: str
    collar: str | None
    is_real: bool


def seen_garments(phone: Path) -> list[Seen]:
    network, seen = Network("cpu"), []
    for photo, kind, collar, is_real in _photos(phone):
        with suppress(SartorError):
            seen.append(Seen(description(read_closely(network, photo)[0]), kind, collar, is_real))
    return seen


def _photos(phone: Path) -> Iterator[tuple[Photo, str, str | None, bool]]:
    for path in track(sorted(phone.glob("*/*.jpg")), "Reading"):
        yield read_photo(path, "garment"), *FOLDERS.get(path.parent.name, ("top", None)), True
    for rng in map(np.random.default_rng, track(range(RENDERED), "Rendering")):
        dress = rng.random() < 0.2
        cut = random_cut(rng, False, dress)
        shot = product_shot(rng, cut, False, fabric(rng, (96, 96), 300))
        pixels = photographed(rng, mix(plain_backdrop(rng, shot.cover.shape), shot.colour, shot.cover), 0.3)
        collar = {"shirt": "collar", "hood": "hood"}.get(cut.collar, "none")
        yield Photo("a rendered top", pixels), "dress" if dress else "top", collar, False


def fit_kinds(seen: list[Seen], target: Path) -> None:
    """Also print what each layer answers for the real photos that it was not fitted to."""
    tensors = {}
    for layer, (answers, says) in LAYERS.items():
        known = [each for each in seen if getattr(each, layer)]
        labels = torch.tensor([answers.index(getattr(each, layer)) for each in known])
        parts = [
            torch.tensor(np.array(part)).float() for part in zip(*(each.description for each in known), strict=True)
        ]
        spreads = [parts[0].std(0).mean(), parts[1].std(0).mean(), parts[2].std(0)]
        scale = torch.cat(
            [(say / spread).expand(part.shape[1]) for part, say, spread in zip(parts, says, spreads, strict=True)]
        )
        features, guesses = torch.cat(parts, 1), torch.zeros_like(labels)
        for fold in range(FOLDS):
            held = torch.arange(len(labels)) % FOLDS == fold
            weights, bias = _fitted(features[~held], scale, labels[~held])
            guesses[held] = (features[held] @ weights + bias).argmax(1)
        pairs = (labels * len(answers) + guesses)[torch.tensor([each.is_real for each in known])]
        table = pairs.bincount(minlength=len(answers) ** 2).view(len(answers), -1)
        print(f"Rows are {', '.join(answers)}, and columns what each was taken for:\n{table.numpy()}")
        tensors[f"{layer}.weights"], tensors[f"{layer}.bias"] = _fitted(features, scale, labels)
    save_file(tensors, target)


def _fitted(features: Tensor, scale: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    counts, mean = labels.bincount(), features.mean(0)
    weights = torch.zeros(len(scale), len(counts), requires_grad=True)
    bias = torch.zeros(len(counts), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        scores = (features - mean) * scale @ weights + bias
        total = torch.nn.functional.cross_entropy(scores, labels, counts**-BALANCE) + DECAY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    unscaled = weights.detach() * scale[:, None]
    return unscaled, bias.detach() - mean @ unscaled
