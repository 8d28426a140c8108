"""Training examples. Each is a pure function of its position in the run, whatever worker or machine draws it."""

import hashlib
import json
import operator
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file, save
from torch import Tensor

from sartor.arrays import Array, pixel_grid
from sartor.dataset.masks import dynamic_mask, random_flags
from sartor.dataset.store import PreparedSet, Worn
from sartor.diffusion.conditions import Conditions
from sartor.diffusion.config import Dropout, Training
from sartor.diffusion.denoising import Inputs, as_picture
from sartor.diffusion.frame import Frame, extent
from sartor.diffusion.frozen import Frozen
from sartor.diffusion.hints import blank_hint, drape_hint, flat_hint
from sartor.errors import tolerated
from sartor.files import write_bytes
from sartor.images import Photo, read_photo
from sartor.perception.garment import see_garment
from sartor.perception.network import Network
from sartor.processes import Call
from sartor.saving import save_plain
from sartor.view import View

NO_DROPOUT = Dropout(everything=0, prompt=0, image=0, measurement=0, labels=0, label=0)
YOKE = (0.5, 0.3)  # torso lengths to either side of the point between the shoulders, and above and below it
CACHED_FROM = ("digest", "garment_digest", "joints", "measurements")


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Item:
    """One pair of a prepared set, and its files in a run's cache."""

    prepared: PreparedSet
    key: str
    cache: Path

    def cached(self, suffix: str) -> Path:
        entry = self.prepared.manifest[self.key]
        return self.cache / f"{short_hash([entry[name] for name in CACHED_FROM])}{suffix}"

    def framed(self, shape: tuple[int, int]) -> Worn:
        worn = self.prepared.worn(self.key)
        frame = Frame.around(worn.pose.skeleton, extent(worn.scene.garment), worn.pixels.shape, shape)
        regions = frame.of_labels(worn.regions, View.whole(worn.regions.shape))
        return Worn(frame.of(worn.pixels), regions, worn.pose.moved(frame.from_photo), worn.measurements)

    def cache_hint(self, network: Network, shape: tuple[int, int], call: Call = operator.call) -> None:
        """From the product photo, the joints and the measurements alone."""
        worn, hint = self.framed(shape), blank_hint(shape)
        with tolerated():
            garment = see_garment(network, Photo(self.key, self.prepared.garment(self.key)))
            hint = call(drape_hint, garment, worn.pose, worn.measurements, shape)
        save_plain(Image.fromarray(hint), self.cached(".jpg"))


def cache_encodings(items: Sequence[Item], frozen: Frozen) -> None:
    """What the frozen encoders make of each, as it is and mirrored. Masked pictures and prompts vary."""
    pictures = as_picture(torch.tensor(np.stack([item.framed(frozen.config.size).pixels for item in items])))
    garments = [item.prepared.garment(item.key) for item in items]
    latents = torch.stack([frozen.latents(pictures), frozen.latents(pictures.flip(-1))], 1).cpu()
    embeddings = torch.stack([frozen.image([each[:, ::way] for each in garments]) for way in (1, -1)], 1).cpu()
    for item, latent, embedding in zip(items, latents, embeddings, strict=True):
        tensors = {"latents": latent.contiguous(), "embedding": embedding.contiguous()}
        write_bytes(item.cached(".safetensors"), save(tensors))


class Example(NamedTuple):
    inputs: Inputs
    latents: Tensor
    noise: Tensor
    timestep: int
    weights: Tensor  # of each latent in the loss


@dataclass(frozen=True)
class Examples(torch.utils.data.Dataset[Example]):
    items: Sequence[Item]
    conditions: Conditions
    training: Training
    no_image: Tensor
    timesteps: int

    def __getitem__(self, position: int) -> Example:
        epoch, place = divmod(position, len(self.items))
        item = self.items[_order(self.training.seed, epoch, len(self.items))[place]]
        rng, config = np.random.default_rng([self.training.seed, position]), self.conditions.config
        flip, flags = int(rng.random() < 0.5 and self.training.flips), random_flags(rng)
        worn = item.framed(config.size)
        worn = worn.mirrored() if flip else worn
        mask = dynamic_mask(worn.regions, worn.pose.skeleton, flags, rng)
        hint = (
            read_photo(item.cached(".jpg"), "hint").pixels
            if config.hint == "drape"
            else flat_hint(item.prepared.garment(item.key), config.size)
        )
        encodings = load_file(item.cached(".safetensors"))

        dropout, labels = self.training.dropout, item.prepared.labels(item.key)
        something = rng.random() >= dropout.everything

        def kept(chance: float) -> bool:
            return rng.random() >= chance and something

        prompt = self.conditions.vocabulary.prompt(labels, random.Random(position)) if kept(dropout.prompt) else ""
        embedding = encodings["embedding"][flip] if kept(dropout.image) else self.no_image[0]
        measurements = {name: value for name, value in worn.measurements.items() if kept(dropout.measurement)}
        answers = {name: labels[name] for name in labels if kept(dropout.label)} if kept(dropout.labels) else {}
        inputs = Inputs(
            torch.from_numpy(worn.pixels),
            torch.from_numpy(mask),
            torch.from_numpy((hint[:, ::-1] if flip else hint).copy()),
            embedding,
            self.conditions.vector(measurements, answers, flags),
            prompt,  # type: ignore[arg-type]  # the loader makes a list of them
        )
        latents = encodings["latents"][flip]
        noise = torch.from_numpy(rng.standard_normal(tuple(latents.shape), np.float32))
        weights = _weights(worn, tuple(latents.shape[1:]), self.training.yoke_weight)
        return Example(inputs, latents, noise, int(rng.integers(self.timesteps)), weights)


def _weights(worn: Worn, shape: tuple[int, ...], yoke_weight: float) -> Tensor:
    """They follow the joints alone. If they followed the garment, they would bias where it is drawn."""
    places = worn.pose.skeleton.locate((pixel_grid(shape) + 0.5) * len(worn.pixels) / shape[0] - 0.5)
    weights = np.where((np.abs(places) < YOKE).all(-1), yoke_weight, 1)
    return torch.tensor(weights / weights.mean(), dtype=torch.float32)[None]


@lru_cache(2)
def _order(seed: int, epoch: int, count: int) -> Array:
    return np.random.default_rng([seed, epoch, count]).permutation(count)


def positions(seen: int, batches: int, batch: int, process: int, processes: int) -> Iterator[list[int]]:
    """One process's batches, after `seen` examples."""
    for number in range(batches):
        first = seen + (number * processes + process) * batch
        yield list(range(first, first + batch))
