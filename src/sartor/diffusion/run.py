"""What a run trains on and where it starts: its config, its pairs, and the cache of what is fixed about them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sartor.dataset.store import PreparedSet
from sartor.diffusion.checkpoint import FILE, Checkpoint
from sartor.diffusion.config import Config, Model, Training
from sartor.diffusion.examples import Item, cache_encodings, short_hash
from sartor.diffusion.frozen import Frozen
from sartor.errors import SartorError
from sartor.files import writing
from sartor.perception.network import Network
from sartor.processes import processes
from sartor.statistics import Statistics
from sartor.vocabulary import VOCABULARY
from sartor.work import for_each

MAY_BE_ADDED = ("down", "up")


def starting_point(run: Path, sets: Sequence[PreparedSet], changes: dict[str, Any], source: object) -> Checkpoint:
    """A run under way keeps its model, its vocabulary and its statistics, whatever data is added."""
    if not (run / FILE).exists():
        rows = (row for each in sets for row in each.training_measurements())
        return Checkpoint(Config().updated(changes, source), VOCABULARY, Statistics.of(rows))
    before = Checkpoint.read(run)
    config = before.config.updated(changes, source)
    for name, old in before.config.model:
        if (new := getattr(config.model, name)) != old and not (name in MAY_BE_ADDED and new):
            raise SartorError(f"{run} was started with model.{name} = {old!r}, which cannot change; name a new run.")
    return replace(before, config=config)


def split(sets: Sequence[PreparedSet], run: Path, config: Model) -> tuple[list[Item], list[Item]]:
    """Pairs to train on, and pairs to hold out."""
    cache = run / "cache" / short_hash([config.base, config.ip_adapter, config.plus, config.size])
    parts: tuple[list[Item], list[Item]] = [], []
    for prepared in sets:
        held_out = set(prepared.held_out())
        for key in prepared.manifest:
            parts[key in held_out].append(Item(prepared, key, cache))
    if not parts[0]:
        raise SartorError(f"{sets[0].folder} has no pairs; prepare it again.")
    return parts


def with_answers(state: Checkpoint, trained: Sequence[Item]) -> Checkpoint:
    answers = {f"{name}={answer}" for item in trained for name, answer in item.prepared.labels(item.key).items()}
    return replace(state, answers=sorted(answers.union(state.answers)))


def fill_cache(items: Sequence[Item], frozen: Frozen, training: Training) -> None:
    if frozen.config.hint == "drape":
        fill_hints(items, frozen.config.size, str(frozen.device), max(training.workers, 1))
    if wanted := _missing(items, ".safetensors"):
        batches = [wanted[first : first + training.batch] for first in range(0, len(wanted), training.batch)]
        for_each(partial(cache_encodings, frozen=frozen), batches, "Encoding", 1)


def fill_hints(items: Sequence[Item], size: tuple[int, int], device: str, workers: int) -> None:
    if wanted := _missing(items, ".jpg"):
        with processes(workers) as call:
            drape = partial(Item.cache_hint, network=Network(device), shape=size, call=call)
            for_each(drape, wanted, "Draping hints", workers)


def _missing(items: Sequence[Item], suffix: str) -> list[Item]:
    for cache in {item.cache for item in items}:
        with writing(cache):
            cache.mkdir(parents=True, exist_ok=True)
    return [item for item in items if not item.cached(suffix).exists()]
