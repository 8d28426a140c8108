import json
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from sartor import Sampling, Tailor
from sartor.cli.app import app
from sartor.evaluation import evaluate
from sartor.evaluation.metrics import Metrics


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """Inception and AlexNet come from other hosts than the hub."""

    def absent(*arguments, **options):
        raise ModuleNotFoundError

    module = sys.modules[Metrics.__module__]
    monkeypatch.setattr(module, "LearnedPerceptualImagePatchSimilarity", absent)
    for name in ("FrechetInceptionDistance", "KernelInceptionDistance"):
        kind = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda feature=None, kind=kind: absent() if feature is None else kind(feature)
        )
    monkeypatch.setattr(evaluate, "SWEEPS", {"hem": (-0.3, 0.1)})


def test_metrics_tell_a_copy_from_a_wrong_picture_and_name_what_is_missing(synthetic):
    photos, scores = [Image.open(path) for path in sorted(synthetic.glob("people/*"))[:3]], []
    for change in (Image.Image.copy, lambda image: image.rotate(90).point(lambda level: level // 2)):
        metrics = Metrics()
        for photo in photos:
            metrics.add(photo, np.ones((320, 240), bool), change(photo), change(photo))
        scores.append(metrics.values(3))
    same, wrong = scores
    assert (same["colour"], same["ssim"], same["fid_dinov2"]) == pytest.approx((0, 1, 0), abs=0.05)
    assert (wrong["colour"] > 10, wrong["ssim"] < 0.8, wrong["fid_dinov2"] > 100) == (True, True, True)
    assert wrong["kid_dinov2"] > same["kid_dinov2"]
    assert (same["lpips"], same["fid"], set(metrics.missing)) == (None, None, {"lpips", "fid", "kid"})


def test_the_drape_is_scored_from_the_command_line(synthetic, tmp_path):
    done = CliRunner().invoke(app, ["eval", str(synthetic), "-o", str(tmp_path), "--limit", "2"])
    assert "torchmetrics[image]" in done.stdout
    summary = json.loads((tmp_path / "metrics.json").read_text())
    assert summary["fit_error"]["hem_left"]["mean"] < 0.1
    assert summary["metrics"]["ssim"] > 0.7
    assert "asked -0.3, measured -0." in (tmp_path / "index.html").read_text()


def test_adapters_get_the_ablation_grid(run, synthetic, tmp_path):
    summary = evaluate.evaluate(Tailor("diffusion", adapters=run), synthetic, tmp_path, Sampling(steps=1), 1)
    assert (summary["pairs"], summary["missing"]["kid_dinov2"]) == (1, "needs two pairs or more")
    assert "no IP-Adapter" in (tmp_path / "index.html").read_text()
