"""`python -m tools.study FOLDER` repeats the study, or goes on with it. `--trial` runs every stage, very small."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import torch
import typer

from sartor.devices import chosen_device
from sartor.hub import FOLDER_VARIABLE
from tools.study import stages
from tools.study.experiments import EXPERIMENTS
from tools.study.plan import FULL, RUNS, SCORED, TRIAL, Study
from tools.study.pretraining import pretrain


def main(folder: Path, trial: bool = False) -> None:
    study = Study(folder.resolve(), TRIAL if trial else FULL, chosen_device(), os.cpu_count() or 1)
    os.environ[FOLDER_VARIABLE] = str(study.models)
    steps: dict[str, Sequence[Callable[[Study], None]]] = {
        "Rendering": [stages.render_for_pretraining],
        "Pretraining, and rendering more": [pretrain, stages.render_for_adapters],
        "Encoding": [stages.encode],
        "Training the adapters": [partial(stages.train_adapters, run=run) for run in RUNS],
        "Exporting": [stages.export],
        "Experiments": [
            *(partial(stages.score, run=run) for run in SCORED),
            *(partial(stages.experiment, run=run, name=name) for run, names in EXPERIMENTS.items() for name in names),
        ],
        "Summing up": [stages.sum_up],
    }
    for title, jobs in steps.items():
        start = time.perf_counter()
        _side_by_side(jobs, study)
        print(f"{title}: {time.perf_counter() - start:.0f} s", flush=True)


def _side_by_side(jobs: Sequence[Callable[[Study], None]], study: Study) -> None:
    """A model this small gains little from a second core, and leaves most of a GPU idle."""
    workers = min(len(jobs), study.cores)
    with ProcessPoolExecutor(workers, get_context("spawn"), torch.set_num_threads, (study.cores // workers,)) as pool:
        for future in [pool.submit(job, study) for job in jobs]:
            future.result()


if __name__ == "__main__":
    typer.run(main)
