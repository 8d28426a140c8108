"""The study's small trained model, through the product's own engine."""

from pathlib import Path

import numpy as np
from PIL import Image

from sartor import Fit, Sampling, Tailor
from sartor.arrays import pick
from sartor.diffusion import engine
from sartor.sample import FOLDER, PERSON
from sartor.skeleton import Skeleton

WEIGHTS = Path(__file__).parents[2] / "tools" / "study" / "weights"


def test_a_longer_hem_comes_out_longer(tailor, monkeypatch):
    """With the flat hint only the MLP knows the hem. The model's own picture is read, before the drape can mend it."""
    monkeypatch.setenv("SARTOR_MODELS", str(WEIGHTS))
    trained, photo, hems = Tailor("diffusion", adapters=WEIGHTS / "flat"), Image.open(PERSON).resize((384, 512)), []
    trained._network, paste = tailor._network, engine.Engine._pasted

    def read_hem(self, job, crop, generated, *others, **options):
        hems.append(orange_to(generated, crop.skeleton) - 1)
        return paste(self, job, crop, generated, *others, **options)

    monkeypatch.setattr(engine.Engine, "_pasted", read_hem)
    asked = [-0.35, -0.1, 0.2]
    for hem in asked:
        trained.try_on(photo, FOLDER / "tee.jpg", Fit(hem=hem), sampling=Sampling(steps=8))
    assert (np.diff(hems) > 0.1).all()
    assert np.abs(np.subtract(hems, asked)).max() < 0.15


def orange_to(pixels, skeleton: Skeleton):
    """In torso lengths from the shoulders. Skin is far less red than the sample tee."""
    down = np.linspace(0.4, 1.5, 111)
    red, green, _ = pick(pixels, skeleton.at(np.array([[-0.12], [0.12]]), down)).mean(0).T
    return down[red > 1.7 * green].max()
