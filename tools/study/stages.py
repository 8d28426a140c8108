"""The study's stages. Each passes over what is done, and can run in a process of its own."""

import shutil

from PIL import Image

from sartor import Tailor
from sartor.dataset.store import PreparedSet
from sartor.dataset.synth import synthesise
from sartor.devices import half_precision
from sartor.diffusion.checkpoint import Checkpoint, read_tensors
from sartor.diffusion.frozen import Frozen
from sartor.diffusion.run import fill_cache, fill_hints, split, starting_point
from sartor.diffusion.training import MARK, train
from sartor.evaluation.evaluate import SUMMARY, evaluate
from sartor.files import write_json, write_text
from sartor.processes import processes
from sartor.strip import strip
from tools.study.bench import Bench
from tools.study.experiments import EXPERIMENTS
from tools.study.plan import MODEL, RUNS, SAMPLING, Study
from tools.study.tables import tables

SHOWN = 4  # figures, in each sheet


def render_for_pretraining(study: Study) -> None:
    synthesise(study.pretraining_set, study.scale.pretraining_pairs, MODEL.size[0], 0, study.cores)


def render_for_adapters(study: Study) -> None:
    synthesise(study.adapter_set, study.scale.pairs, MODEL.size[0], 1, study.cores)
    trained, held_out = split([PreparedSet(study.adapter_set)], study.folder, MODEL)
    fill_hints([*trained, *held_out], MODEL.size, study.device, study.cores)


def encode(study: Study) -> None:
    """Into one cache, which all the runs share."""
    sets = [PreparedSet(study.adapter_set)]
    config = starting_point(study.folder, sets, study.changes("flat"), "the study").config
    trained, held_out = split(sets, study.folder, MODEL)
    fill_cache([*trained, *held_out], Frozen(config.model, study.device, half_precision(study.device)), config.training)


def train_adapters(study: Study, run: str) -> None:
    if not (folder := study.run(run)).exists():
        folder.mkdir(parents=True)
        (folder / MARK).touch()
        (folder / "cache").symlink_to("../../cache")
    print(run, train([study.adapter_set], folder, study.changes(run), "the study", study.device), flush=True)


def experiment(study: Study, run: str, name: str) -> None:
    if (file := study.results / f"{run}-{name}.json").exists():
        return
    with processes(study.cores // 2 if run == "drape" else 1) as call:
        rows, shown = [], dict[tuple[str, str], list[Image.Image]]()
        for row, picture in EXPERIMENTS[run][name](Bench(study, run, call)):
            rows.append(row)
            pictures = shown.setdefault((row.get("control", ""), row["variant"]), [])
            pictures += [Image.fromarray(picture)] * (len(pictures) < SHOWN)
    study.results.mkdir(exist_ok=True)
    by_figure = [picture for row in zip(*shown.values(), strict=False) for picture in row]
    strip(by_figure, list(shown) * (len(by_figure) // len(shown)), len(shown)).save(
        file.with_suffix(".jpg"), quality=92
    )
    write_json(file, rows)


def score(study: Study, run: str) -> None:
    """`sartor eval`, which goes the whole way that a user's photo does."""
    if not ((folder := study.results / f"{run}-eval") / SUMMARY).exists():
        tailor = Tailor("diffusion", study.device, adapters=study.run(run))
        evaluate(tailor, study.adapter_set, folder, SAMPLING, study.scale.figures)


def export(study: Study) -> None:
    """In half precision, and without the optimiser's state."""
    shutil.copytree(study.models, study.weights, dirs_exist_ok=True)
    for run in RUNS:
        halved = {name: each.half() for name, each in read_tensors(study.run(run), "adapters").items()}
        (study.weights / run).mkdir(exist_ok=True)
        Checkpoint.read(study.run(run)).write(study.weights / run, {"adapters": halved})


def sum_up(study: Study) -> None:
    write_text(study.results / "tables.md", "\n".join(tables(study.results)))
