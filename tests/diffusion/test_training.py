import errno
import json
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny import changes

from sartor import SartorError
from sartor.dataset.store import PreparedSet
from sartor.diffusion.checkpoint import FILE, Checkpoint, read_tensors
from sartor.diffusion.config import Model, Training
from sartor.diffusion.examples import Examples, Item
from sartor.diffusion.run import split
from sartor.diffusion.training import Trainer, train
from sartor.vocabulary import VOCABULARY


@pytest.fixture
def fresh(run, tmp_path):
    """A new run's folder, with the cache filled."""
    return shutil.copytree(run, tmp_path / "run", ignore=shutil.ignore_patterns(FILE, "logs"))


def weights(run):
    return torch.cat([each.flatten() for _, each in sorted(read_tensors(run, "adapters").items())])


def test_a_checkpoint_carries_all_that_is_needed_to_use_it(run, synthetic):
    state = Checkpoint.read(run / FILE)
    assert (state.step, state.seen, state.config.model.size) == (3, 6, (128, 96))
    assert (state.vocabulary, state.statistics) == (VOCABULARY, PreparedSet(synthetic).statistics)
    assert all(each.any() for name, each in read_tensors(run, "adapters").items() if "gates" in name or "last" in name)


def test_tensorboard_has_both_losses_and_pictures(run):
    log = EventAccumulator(str(run / "logs")).Reload()
    assert [event.step for event in log.Scalars("loss/training")] == [1, 2, 3]
    assert 0 < log.Scalars("loss/held out")[0].value < 5
    assert log.Images(log.Tags()["images"][0])[0].width == 4 * 96


def test_a_stopped_run_is_saved_and_ends_with_the_same_weights_even_with_other_workers(
    run, synthetic, fresh, monkeypatch
):
    step = Trainer.step
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Trainer, "step", lambda self, batches: step(self, batches) if self.state.step < 2 else interrupt()
        )
        train([synthetic], fresh, changes(steps=3, check_every=1), device="cpu")
    assert Checkpoint.read(fresh).step == 2
    train([synthetic], fresh, {"training": {"workers": 2}}, device="cpu")
    assert weights(fresh).equal(weights(run))


def test_a_full_disk_under_the_log_ends_the_run_with_a_message(synthetic, fresh, monkeypatch):
    def full(path, *arguments, **options):
        if "tfevents" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return opened(path, *arguments, **options)

    opened = type(fresh).open
    monkeypatch.setattr(type(fresh), "open", full)
    with pytest.raises(SartorError, match=r"tfevents.*make room"):
        train([synthetic], fresh, changes(steps=3), device="cpu")


def interrupt():
    raise KeyboardInterrupt


def close(first, second):
    """Adam turns the rounding of a gradient near zero into a whole step of 0.003, so a few weights may differ."""
    return (weights(first) - weights(second)).abs().mean() < 1e-5


def test_a_smaller_batch_is_told_apart(run, synthetic, fresh):
    train([synthetic], fresh, changes(steps=3, batch=1), device="cpu")
    assert not close(fresh, run)


def test_accumulation_is_a_larger_batch(run, synthetic, fresh):
    train([synthetic], fresh, changes(steps=3, batch=1, accumulation=2), device="cpu")
    assert close(fresh, run)


def test_two_processes_are_a_larger_batch(run, synthetic, fresh, tmp_path, monkeypatch):
    lines = [
        f"{section}.{name} = {list(value) if name == 'size' else value}"
        for section, values in changes(batch=1).items()
        for name, value in values.items()
    ]
    (tmp_path / "run.toml").write_text("\n".join(lines))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", socket.if_indextoname(1))  # loopback
    launch = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} -m sartor train"
    options = [synthetic, "-o", fresh, "--config", tmp_path / "run.toml", "--steps", "3", "--device", "cpu"]
    done = subprocess.run([sys.executable, *launch.split(), *options], capture_output=True, text=True, timeout=200)
    assert done.stdout.count("is at step 3") == 1, done.stderr
    assert close(fresh, run)


def test_data_and_the_up_adapter_can_join_a_run_but_its_model_cannot_change(synthetic, fresh, tmp_path):
    assert train([synthetic], fresh, changes({"up": False}, steps=1), device="cpu").pairs == 4
    before = Checkpoint.read(fresh)
    assert not any(name.startswith("up.") for name in read_tensors(fresh, "adapters"))
    more = shutil.copytree(synthetic, tmp_path / "more")
    PreparedSet(more).finish(["000000", "000001", "000002"])
    assert train([synthetic, more], fresh, {"model": {"up": True}, "training": {"steps": 2}}, device="cpu").pairs == 6
    steps = read_tensors(fresh, "optimiser")
    assert (steps["mlp.last.bias.step"], steps["up.gates.gates.0.step"]) == (2, 1)
    assert Checkpoint.read(fresh).statistics == before.statistics
    with pytest.raises(SartorError, match=r"model\.hint = 'drape', which cannot change"):
        train([synthetic], fresh, {"model": {"hint": "flat"}}, device="cpu")


def test_the_other_options_train_together_in_mixed_precision(models, synthetic, tmp_path):
    options = {"hint": "flat", "plus": True, "injection": "attention", "sleeve": "classes", "up_resnets": 4}
    AcceleratorState._reset_state(True)  # a process has one precision
    try:
        outcome = train([synthetic], tmp_path, changes(options, steps=1, precision="bf16"), device="cpu")
    finally:
        AcceleratorState._reset_state(True)
    assert 0 < outcome.held_out_loss < 5
    assert weights(tmp_path).dtype == torch.float32


def test_a_loss_that_is_no_number_stops_the_run_and_keeps_the_checkpoint(run, synthetic, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    with pytest.raises(SartorError, match="learning_rate"):
        train([synthetic], copy, {"training": {"steps": 9, "learning_rate": 1e30}}, device="cpu")
    assert weights(copy).equal(weights(run))


def test_conditions_are_dropped_now_and_then_but_never_the_mask_flags(run, synthetic):
    state = Checkpoint.read(run)
    items = split([PreparedSet(synthetic)], run, state.config.model)[0]
    examples = Examples(items, state.conditions, state.config.training, torch.zeros(1, 1, 48), 1000)
    inputs = [examples[position].inputs for position in range(100)]
    negatives = [each for each in inputs if not (each.prompts or each.embedding.any() or each.conditions[:-3].any())]
    assert 0 < len(negatives) < 15
    assert any(each.conditions[-3:].any() for each in negatives)
    assert 50 < sum(bool(each.prompts) for each in inputs) < 85


def test_nothing_of_the_target_is_in_the_drape_hint(run, synthetic, tmp_path, tailor):
    prepared = PreparedSet(shutil.copytree(synthetic, tmp_path / "set"))
    key = next(iter(prepared.manifest))
    Image.new("RGB", (240, 320), "magenta").save(prepared.path(key, "person"))
    item = Item(prepared, key, tmp_path)
    item.cache_hint(tailor._network, (128, 96))
    hint = item.cached(".jpg")
    assert hint.read_bytes() == next(run.glob(f"cache/*/{hint.name}")).read_bytes()
    drawn, worn = (np.abs(np.asarray(Image.open(hint)) - 128.0) > 8).any(-1), item.framed((128, 96)).scene.garment
    assert (drawn & worn).sum() / (drawn | worn).sum() > 0.55


def test_a_folder_with_someone_elses_config_is_left_alone(models, synthetic, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(SartorError, match="other files"):
        train([synthetic], tmp_path, changes(), device="cpu")
    assert (tmp_path / "config.json").read_text() == "mine"


@pytest.mark.parametrize("file", ["tokenizer/vocab.json", "unet/diffusion_pytorch_model.safetensors"])
def test_a_missing_file_of_the_model_is_found_before_any_work(models, synthetic, tmp_path, file):
    base = shutil.copytree(models / Model().base, tmp_path / "base")
    (base / file).unlink()
    with pytest.raises(SartorError, match=file):
        train([synthetic], tmp_path / "run", changes({"base": str(base)}), device="cpu")
    assert not (tmp_path / "run").exists()


def test_the_cache_is_not_reused_for_other_joints_or_another_encoder(synthetic, tmp_path):
    prepared = PreparedSet(shutil.copytree(synthetic, tmp_path / "set"))
    paths = [split([prepared], tmp_path, Model(plus=plus))[0][0].cached("") for plus in (False, True)]
    key = split([prepared], tmp_path, Model())[0][0].key
    prepared.manifest.add(prepared.manifest[key] | {"joints": {}})
    assert len({*paths, split([prepared], tmp_path, Model())[0][0].cached("")}) == 3


def test_training_lowers_the_loss_on_its_own_pairs(run, synthetic, fresh):
    train([synthetic], fresh, changes(steps=30, loss="noise"), device="cpu")
    losses = [event.value for event in EventAccumulator(str(fresh / "logs")).Reload().Scalars("loss/training")]
    assert np.mean(losses[-8:]) < 0.95 * np.mean(losses[:8])


def test_a_checkpoint_of_format_1_opens_and_trains_on_as_it_was(synthetic, fresh):
    train([synthetic], fresh, changes({"steering": 0}, steps=1, loss="noise"), device="cpu")
    with safe_open(fresh / FILE, "pt") as file:
        stored, wanted = json.loads(file.metadata()["sartor"]), Checkpoint.read(fresh)
    model, training = stored["config"].values()
    del model["steering"], training["loss"], training["cool_down"]
    tensors = {name: each.clone() for name, each in load_file(fresh / FILE).items()}
    save_file(tensors, fresh / FILE, {"sartor": json.dumps(stored | {"format": 1})})
    assert Checkpoint.read(fresh) == wanted
    assert train([synthetic], fresh, {"training": {"steps": 2}}, device="cpu").step == 2


def test_the_learning_rate_rises_holds_and_falls():
    training = Training(steps=8, warm_up=2, cool_down=4, learning_rate=4)
    assert [training.rate(step) for step in range(8)] == [2, 4, 4, 4, 4, 3, 2, 1]


def test_a_damaged_checkpoint_is_named(run, tmp_path):
    (tmp_path / FILE).write_bytes((run / FILE).read_bytes()[:5000])
    with pytest.raises(SartorError, match="whole copy"):
        Checkpoint.read(tmp_path)
