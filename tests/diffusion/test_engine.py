"""The tiny models paint noise. Where a test needs a picture that makes sense, it stands in for their decoder."""

import json
import logging

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from shapes import skeleton
from typer.testing import CliRunner

from sartor import Fit, Sampling, SartorError, Tailor
from sartor.arrays import pick, pixel_grid, shrink
from sartor.cli.app import app
from sartor.diffusion import engine
from sartor.diffusion.denoising import as_picture
from sartor.diffusion.frame import Frame
from sartor.sample import FOLDER, PERSON
from sartor.skeleton import Skeleton
from sartor.view import View

PHOTO, TEE = Image.open(PERSON).resize((384, 512)), FOLDER / "tee.jpg"
QUICK = {"steps": 2}


@pytest.fixture(scope="module")
def trained(run, tailor):
    trained = Tailor("diffusion", adapters=run)
    trained._network = tailor._network
    return trained


@pytest.fixture(scope="module")
def joints(tailor):
    return Skeleton({name: np.array(point) for name, point in tailor.measure(PHOTO).keypoints.items()})


def dress(tailor, fit=None, **sampling):
    return tailor.try_on(PHOTO, TEE, fit, sampling=Sampling(**QUICK | sampling))


def pixels(result):
    return np.asarray(result.image).astype(int)


@pytest.mark.filterwarnings("error::DeprecationWarning:diffusers")
def test_diffusers_has_nothing_to_warn_of(trained, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("diffusers"), "propagate", True)
    trained._diffusion.frozen.release("denoiser")
    with caplog.at_level(logging.WARNING, "diffusers"):
        dress(trained)
        trained._diffusion.frozen.ready_denoiser(Sampling(fast=True))
    assert not caplog.text


def painting(monkeypatch, tailor, *pictures):
    """Make the samples be these pictures, at a size at which they can be read."""
    frozen, crops, waiting = tailor._diffusion.frozen, [], list(pictures)
    monkeypatch.setattr(frozen, "config", frozen.config.model_copy(update={"size": (384, 288)}))
    make = engine._Crop
    monkeypatch.setattr(engine, "_Crop", lambda *given: crops.append(make(*given)) or crops[-1])
    monkeypatch.setattr(
        frozen, "pictures", lambda _: as_picture(torch.tensor(crops[-1].frame.of(np.uint8(waiting.pop(0))))[None])
    )


def test_only_the_masked_pixels_change_and_never_the_face_or_hands(trained, joints):
    result = dress(trained)
    changed = (pixels(result) != np.asarray(PHOTO)).any(-1)
    assert result.image.size == PHOTO.size
    assert not changed[np.asarray(result.mask) == 0].any()
    hand = joints["left_wrist"] + 0.35 * (joints["left_wrist"] - joints["left_elbow"])
    assert not pick(changed, np.array([joints["nose"], hand, (5, 250)])).any()
    assert (result.engine, result.seed, result.altered) == ("diffusion", 0, False)


def test_each_control_reaches_the_model(trained, monkeypatch):
    samples, draw = [], engine.sample
    monkeypatch.setattr(engine, "sample", lambda *given: samples.append(draw(*given)) or samples[-1])
    monkeypatch.setattr(trained._diffusion, "_garments_in", lambda picture: None)
    monkeypatch.setattr(trained, "_achieved", lambda *given: {})
    steering = [{}, {}, {"seed": 1}, {"prompt": "grey"}, {"guidance": 1}, {"steps": 3}]
    for sampling in steering + [{f"{part}_scale": 0} for part in ("image", "label", "down", "up")]:
        dress(trained, **sampling)
    for fit in (Fit(hem="9sd"), Fit(hem="10sd"), Fit(waist_mask=False), Fit(labels={"tuck": "out"}), Fit(sleeve=1)):
        dress(trained, fit)
    assert samples[0].equal(samples[1])
    assert len(torch.cat(samples).unique(dim=0)) == len(samples) - 1


def test_a_bare_sample_leaves_the_chest_and_the_pelvis_clothed(trained, tailor, joints, monkeypatch):
    seen, bare = tailor.measure(PHOTO).regions, np.array(PHOTO)
    bare[seen["top"] | seen["bottom"]] = np.median(bare[seen["skin"]], 0)
    painting(monkeypatch, trained, bare)
    result = dress(trained, Fit(hem="-10sd", neck_depth="10sd"), prompt="no top")
    assert result.report["hem_left"].asked < -0.5
    drape = pixels(tailor.try_on(PHOTO, TEE, Fit(hem=-0.5, neck_depth=0.25)))
    for down in (np.linspace(0.28, 0.45, 9), np.linspace(0.87, 1.2, 9)):
        zone = joints.at(*np.meshgrid(np.linspace(-0.2, 0.2, 21), down))
        assert (pick(pixels(result), zone) == pick(drape, zone)).all()


def test_drifted_colour_is_put_right_unless_a_prompt_asked_for_it(trained, tailor, joints, monkeypatch):
    drape = tailor.try_on(PHOTO, TEE)
    top, purple = tailor.measure(drape.image).regions["top"], pixels(drape)
    purple[top] = np.clip(purple[top] + [-60, -20, 110], 0, 255)
    painting(monkeypatch, trained, purple, purple)
    belly = joints.at(*np.meshgrid(np.linspace(-0.1, 0.1, 9), np.linspace(0.55, 0.75, 9)))
    for prompt, wanted in (("", pixels(drape)), ("purple", purple)):
        result = dress(trained, prompt=prompt)
        assert pick(pixels(result), belly).mean((0, 1)) == pytest.approx(pick(wanted, belly).mean((0, 1)), abs=10)
        assert result.altered == bool(prompt)


def test_trousers_and_background_keep_their_pixels_though_they_were_masked(trained, tailor, joints, monkeypatch):
    painting(monkeypatch, trained, 0.9 * pixels(tailor.try_on(PHOTO, TEE, Fit(hem=-0.1))))
    changed = np.asarray(dress(trained, Fit(hem=-0.1)).mask) > 0
    assert pick(changed, joints.at(np.array([0, 0.15, 0.45]), np.array([0.6, 1.16, -0.35]))).tolist() == [
        True,
        False,
        False,
    ]


def test_the_best_sample_is_the_one_measured_closest(trained, tailor, monkeypatch):
    knit = FOLDER / "knit.jpg"  # the tee's cream cuff is read as skin
    painting(monkeypatch, trained, *(pixels(tailor.try_on(PHOTO, knit, Fit(sleeve=each))) for each in (1, 0.6, 0.2)))
    best = dress(trained, Fit(sleeve=0.6), best_of=3, seed=5)
    assert best.seed == 6
    assert best.report["sleeve"].achieved == pytest.approx(0.6, abs=0.05)


def test_without_adapters_the_drape_is_refined_and_keeps_its_print(models, tailor):
    public = Tailor("diffusion")
    public._network, frozen = tailor._network, public._diffusion.frozen
    frozen.config = frozen.config.model_copy(update={"size": (128, 96)})
    drape = tailor.try_on(PHOTO, TEE)
    cloth, refined = shrink(tailor.measure(drape.image).regions["top"], 3), pixels(dress(public))
    assert (refined != pixels(drape))[cloth].mean() > 0.2
    detail = [np.diff(each[..., 1], append=0)[cloth] for each in (refined, pixels(drape))]
    assert np.corrcoef(detail)[0, 1] > 0.97
    with pytest.raises(SartorError, match="tuck needs"):
        dress(public, Fit(labels={"tuck": "in"}))


def test_the_command_writes_several_samples_marked_as_generated(run, tmp_path):
    PHOTO.save(tmp_path / "me.jpg")
    options = (
        f"--engine diffusion --adapters {run} --samples 2 --steps 1 --hem=10sd --label tuck=out --no-waist-mask --json"
    )
    done = CliRunner().invoke(
        app, ["try", str(tmp_path / "me.jpg"), str(TEE), "-o", str(tmp_path / "out.png"), *options.split()]
    )
    assert [(each["seed"], each["styling"]) for each in json.loads(done.stdout)["samples"]] == [
        (seed, {"tuck": "out"}) for seed in (0, 1)
    ]
    assert b"compositeWithTrainedAlgorithmicMedia" in (tmp_path / "out-2.png").read_bytes()


def test_what_the_adapters_never_learned_is_refused(trained):
    with pytest.raises(SartorError, match="no picture with the label collar=hood"):
        dress(trained, Fit(labels={"collar": "hood"}))
    with pytest.raises(SartorError, match="strength does nothing"):
        dress(trained, strength=0.5)
    with pytest.raises(SartorError, match="steps does nothing with fast"):
        dress(trained, fast=True)


def test_the_drape_refuses_the_other_engines_options(tailor):
    with pytest.raises(SartorError, match="prompt is for the diffusion engine"):
        tailor.try_on(PHOTO, TEE, sampling=Sampling(prompt="grey"))
    with pytest.raises(SartorError, match="--engine diffusion"):
        Tailor(adapters="run")


@given(st.integers(40, 300), st.integers(300, 900), st.integers(300, 900))
def test_a_frame_keeps_proportions_and_goes_back_where_it_came_from(torso, height, width):
    joints, photo = skeleton(torso), pixel_grid((height, width))
    frame = Frame.around(joints, np.zeros((0, 2)), photo.shape, (256, 192))
    assert frame.view.scale[0] == pytest.approx(frame.view.scale[1], rel=0.02)
    assert np.abs(frame.back(frame.of(photo)) - photo[frame.view.box])[4:-4, 4:-4].max() < 0.6
    point = np.minimum(joints["right_shoulder"], [width - 9, height - 9])
    labels = np.uint8(np.abs(photo - point).max(-1) < 6)
    assert pick(frame.of_labels(labels, View.whole(photo.shape)), frame.from_photo(point))
