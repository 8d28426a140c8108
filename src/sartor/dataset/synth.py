"""Licence-free pairs with exact labels: a drawn product shot, sewn to a random fit on a rendered figure."""

from pathlib import Path

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, mix, resize
from sartor.dataset.overview import write_overview
from sartor.dataset.store import PreparedSet, Worn
from sartor.dataset.synthetic_fit import random_fit, true_labels, true_measurements
from sartor.drape.pattern import Pattern
from sartor.errors import SartorError
from sartor.figures.cuts import Cut, random_cut
from sartor.figures.dressed import dressed_figure
from sartor.figures.fabric import fabric
from sartor.figures.noise import photographed, plain_backdrop
from sartor.figures.poses import random_body
from sartor.figures.product_shots import product_shot
from sartor.perception.garment import Garment
from sartor.perception.layouts import GARMENT
from sartor.processes import processes
from sartor.vocabulary import VOCABULARY, Labels
from sartor.work import for_each

STYLES = {"sleeved": 0.85, "sleeveless": 0.15}
HEIGHTS = (128, 2048)  # pixels
MOST_PAIRS = 1_000_000
TEST_EVERY = 10  # pairs
SMOOTH_HEIGHT = 1000  # pixels: a smaller picture is drawn larger, then reduced
PRODUCT_SIDE = 1.25  # of the picture's height, at the most
TORSO_SHARE = (0.38, 0.45)  # of the picture's height


def synthesise(folder: Path, count: int, height: int = 512, seed: int = 0, workers: int = 2) -> int:
    """Bring the set in `folder` to `count` pairs. Each depends only on the seed and its number."""
    if not (HEIGHTS[0] <= height <= HEIGHTS[1] and 0 < count <= MOST_PAIRS):
        raise SartorError(
            f"The height must be from {HEIGHTS[0]} to {HEIGHTS[1]}, and the count from 1 to {MOST_PAIRS}."
        )
    made_by = {"command": "synth", "height": height, "seed": seed}
    with PreparedSet.written(folder, made_by) as prepared, processes(workers) as call:
        keys, answers = [f"{number:06}" for number in range(max(count, len(prepared.manifest)))], prepared.answers

        def add(key: str) -> None:
            worn, garment, labels = call(synthetic_pair, np.random.default_rng([seed, int(key)]), height)
            entry = prepared.store(key, worn, garment)
            answers.add(
                {"id": entry["digest"], "pair": key, "by": "synth", "vocabulary": VOCABULARY.version, "labels": labels}
            )
            split = "test" if int(key) % TEST_EVERY == TEST_EVERY - 1 else "train"
            prepared.manifest.add(entry | {"split": split, "category": "top"})

        for_each(add, [key for key in keys if not prepared.has(key)], "Rendering", workers)
        prepared.finish(keys)
        write_overview(prepared, [])
        return len(keys)


def synthetic_pair(rng: np.random.Generator, height: int) -> tuple[Worn, Array, Labels]:
    """The fit is drawn with no regard to the product shot, so that only the labels can tell a model of it."""
    cut = random_cut(rng, False, False, STYLES)
    garment = _product(rng, cut)
    asked, styling = random_fit(rng)
    shape, finer = (height, height * 3 // 4), min(max(SMOOTH_HEIGHT / height, 1), 1.5)
    torso = rng.uniform(*TORSO_SHARE) * height
    shift = np.array([shape[1] / 2 + rng.normal(0, 0.03) * torso, torso * rng.uniform(0.75, 0.88)])
    body = random_body(rng, finer * torso, finer * shift, False, paired=0)
    figure = dressed_figure(
        rng, body, Pattern(garment), asked, styling, (round(finer * shape[0]), round(finer * shape[1]))
    )

    colour, regions, pose, _ = figure
    drawn = (regions > 0).astype(np.float32)
    picture = plain_backdrop(rng, shape) * (1 - resize(drawn, shape))[..., None] + resize(
        colour * drawn[..., None], shape
    )
    truth = true_measurements(asked, figure)
    regions = cv2.resize(regions, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    worn = Worn(photographed(rng, picture, 0.1), regions, pose.moved(lambda point: (point + 0.5) / finer - 0.5), truth)
    side = min(len(garment.picture), round(PRODUCT_SIDE * height))
    return worn, resize(garment.picture, (side, side)), true_labels(cut, asked, styling, truth)


def _product(rng: np.random.Generator, cut: Cut) -> Garment:
    shot = product_shot(rng, cut, False, fabric(rng, (96, 96), 300))
    picture = mix(np.full(3, rng.uniform(0.9, 0.97), np.float32), shot.colour, shot.cover)
    pixels = as_bytes(picture)
    chances = np.eye(len(GARMENT.regions), dtype=np.float32)[shot.regions]
    return Garment("top", False, pixels, chances, dict(zip(GARMENT.points, shot.points[:, :2], strict=True)), 1.0)
