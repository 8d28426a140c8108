import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from tiny import changes

from sartor import Fit, Sampling, Tailor
from sartor.diffusion.checkpoint import Checkpoint, read_tensors
from sartor.diffusion.training import train
from sartor.sample import FOLDER, PERSON

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def test_the_drape_is_the_same_on_a_gpu():
    cpu, gpu = (Tailor(device=each).try_on(PERSON, FOLDER / "tee.jpg", Fit(hem=0.1)) for each in ("cpu", "cuda"))
    assert np.abs(np.asarray(cpu.image, float) - np.asarray(gpu.image)).mean() < 0.5
    assert gpu.report["hem_left"].achieved == pytest.approx(cpu.report["hem_left"].achieved, abs=0.01)


def test_offloading_changes_no_pixel(run):
    pictures = []
    for offload in (False, True):
        tailor = Tailor("diffusion", "cuda", adapters=run)
        frozen = tailor._diffusion.frozen
        frozen.offload = offload
        results = tailor.samples(PERSON, FOLDER / "tee.jpg", count=2, sampling=Sampling(steps=3, prompt="grey"))
        pictures.append(np.array([each.image for each in results]))
        assert frozen.denoiser.unet.device.type == ("cpu" if offload else "cuda")
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_training_in_half_precision_learns_and_resumes(models, synthetic, tmp_path, precision):
    AcceleratorState._reset_state(True)  # a process has one device and one precision
    try:
        for steps in (12, 14):
            outcome = train([synthetic], tmp_path, changes({"hint": "flat"}, steps=steps, precision=precision))
    finally:
        AcceleratorState._reset_state(True)
    assert np.isfinite(outcome.held_out_loss)
    assert read_tensors(tmp_path, "adapters")["mlp.last.weight"].any()
    assert bool(Checkpoint.read(tmp_path).scaler) == (precision == "fp16")
