import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tailor():
    from sartor import Tailor

    return Tailor()


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """Five small pairs, which no test changes."""
    from sartor.dataset.synth import synthesise

    folder = tmp_path_factory.mktemp("synthetic")
    synthesise(folder, 5, height=320, seed=3)
    return folder


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """Tiny seeded models in the place of SDXL and IP-Adapter."""
    from sartor.diffusion.config import Model
    from tools.random_models import TINY, write_lora, write_models

    folder = tmp_path_factory.mktemp("models")
    write_models(folder, TINY, Model(plus=True))
    write_lora(folder, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SARTOR_MODELS", str(folder))
        yield folder


@pytest.fixture(scope="session")
def run(models, synthetic, tmp_path_factory):
    from tiny import changes

    from sartor.diffusion.training import train

    folder = tmp_path_factory.mktemp("run")
    train([synthetic], folder, changes(steps=3), device="cpu")
    return folder
