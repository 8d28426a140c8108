import shutil

import numpy as np
import pytest

from sartor import SartorError
from sartor.arrays import pick
from sartor.dataset.store import PreparedSet
from sartor.dataset.synth import synthesise
from sartor.dataset.synthetic_fit import random_fit
from sartor.measure import measure_all
from sartor.perception.person import REGION
from sartor.skeleton import both_sides
from sartor.vocabulary import VOCABULARY


def test_the_measuring_code_finds_what_was_sewn(synthetic):
    prepared, errors = PreparedSet(synthetic), {}
    for worn in map(prepared.worn, prepared.manifest):
        for name, measurement in measure_all(worn.scene).items():
            if None not in (measurement.value, worn.measurements[name]):
                errors.setdefault(name, []).append(abs(measurement.value - worn.measurements[name]))
    assert len(errors) == 7
    assert np.concatenate(list(errors.values())).mean() < 0.025
    assert max(map(min, errors.values())) < 0.035


def test_every_figure_is_labelled_and_has_trousers_on(synthetic):
    prepared = PreparedSet(synthetic)
    for key in prepared.manifest:
        worn, labels = prepared.worn(key), prepared.labels(key)
        assert VOCABULARY.checked(labels).keys() >= {"tuck", "chest_fit", "type"}
        pelvis = worn.pose.skeleton.at(*np.meshgrid(np.linspace(-0.1, 0.1, 9), np.linspace(1, 1.1, 5)))
        hands = np.array([worn.pose.skeleton[name] for name in both_sides("hand")])
        clear = np.linalg.norm(pelvis[..., None, :] - hands, axis=-1).min(-1) > 0.25 * worn.pose.skeleton.torso
        assert (pick(worn.regions, pelvis)[clear] != REGION["skin"]).all()


def test_fits_are_drawn_independently():
    rng = np.random.default_rng(0)
    fits = [random_fit(rng) for _ in range(2000)]
    values = [
        [*(asked[name] for name in ("hem_left", "neck_depth", "neck_width", "sleeve")), style.ease]
        for asked, style in fits
    ]
    assert np.abs(np.corrcoef(np.transpose(values)) - np.eye(5)).max() < 0.08
    assert 0.2 < np.mean([style.tucked for _, style in fits]) < 0.3


def test_a_lost_pair_is_rendered_the_same_again(synthetic, tmp_path):
    folder = shutil.copytree(synthetic, tmp_path / "set")
    (folder / "people/000002.jpg").unlink()
    assert synthesise(folder, 1, height=320, seed=3) == 5
    assert (folder / "manifest.jsonl").read_text() == (synthetic / "manifest.jsonl").read_text()
    with pytest.raises(SartorError, match="seed 3"):
        synthesise(folder, 6, height=320, seed=4)
