import json
import shutil

import numpy as np
import pytest
from PIL import Image

from sartor import SartorError
from sartor.dataset.overview import mask_sheet
from sartor.dataset.prepare import prepare
from sartor.dataset.store import PreparedSet
from sartor.measure import measure_all
from sartor.sample import FOLDER, PERSON


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, synthetic):
    root = tmp_path_factory.mktemp("catalogue")
    Image.open(PERSON).resize((1536, 2048)).save(root / "large.jpg")
    (root / "<b>broken.jpg").write_bytes(b"no picture")
    for number in "01":
        shutil.copy(synthetic / f"people/00000{number}.jpg", root / f"{number}.jpg")
    rows = [("0.jpg", "train"), ("<b>broken.jpg", "train"), ("1.jpg", "train"), ("large.jpg", "test")]
    (root / "pairs.csv").write_text(
        "person,garment,split\n" + "".join(f"{name},tee.jpg,{split}\n" for name, split in rows)
    )
    shutil.copy(FOLDER / "tee.jpg", root)
    return root, prepare(root / "pairs.csv", root / "set")


@pytest.fixture
def root(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "moved")


def test_a_bad_pair_is_skipped_with_its_reason(first_run):
    root, outcome = first_run
    assert outcome.pairs == len((root / "set/manifest.jsonl").read_text().splitlines()) == 3
    assert "broken.jpg is not a picture" in json.loads((root / "set/skipped.jsonl").read_text())["reason"]
    page = (root / "set/index.html").read_text()
    assert "&lt;b&gt;broken" in page
    assert "<b>" not in page


def test_statistics_are_the_training_splits(root):
    prepared = PreparedSet(root / "set")
    hems = [prepared.manifest[key]["measurements"]["hem_left"] for key in prepared.ids("train")]
    spread = prepared.statistics.spreads["hem_left"]
    assert (spread.mean, spread.count) == (pytest.approx(np.mean(hems), abs=1e-4), 2)


def test_a_large_photo_is_stored_reduced_with_regions_and_joints_to_match(root, tailor):
    prepared = PreparedSet(root / "set")
    worn = prepared.worn(*prepared.ids("test"))
    assert worn.pixels.shape[:2] == worn.regions.shape < (2048, 1536)
    again = {name: each.value for name, each in measure_all(worn.scene).items()}
    assert again == pytest.approx(worn.measurements, abs=0.02)
    assert worn.measurements == tailor.measure(root / "large.jpg").values


def test_a_killed_run_does_only_what_is_left(root):
    manifest = root / "set/manifest.jsonl"
    whole = [line["measurements"] for line in PreparedSet(root / "set").manifest.values()]
    manifest.write_bytes(manifest.read_bytes()[:-50])
    assert prepare(root / "pairs.csv", root / "set").new == 1
    assert [line["measurements"] for line in PreparedSet(root / "set").manifest.values()] == whole


def test_a_changed_photo_is_prepared_again(root):
    shutil.copy(root / "0.jpg", root / "1.jpg")
    assert prepare(root / "pairs.csv", root / "set").new == 1
    first, second, _ = PreparedSet(root / "set").manifest.values()
    assert first["digest"] == second["digest"]


def test_a_set_is_not_wiped_by_another_source_or_another_perception(root):
    (root / "other.csv").write_text("person,garment\nx.jpg,y.jpg")
    with pytest.raises(SartorError, match="other pairs"):
        prepare(root / "other.csv", root / "set")
    with pytest.raises(SartorError, match="perception heads"):
        prepare(root / "pairs.csv", root / "set", "grounded")
    assert len(PreparedSet(root / "set").manifest) == 3


def test_another_catalogue_with_the_same_file_names_is_refused(root, tmp_path):
    for name, text in {"pairs.csv": "person,garment\n0.jpg,tee.jpg", "0.jpg": "other", "tee.jpg": "other"}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(SartorError, match="other pairs"):
        prepare(tmp_path / "pairs.csv", root / "set")


def test_a_pair_that_left_the_catalogue_takes_its_photos_along(root):
    (root / "pairs.csv").write_text(f"person,garment,split\n0.jpg,tee.jpg,train\n{'x' * 300},tee.jpg,train")
    outcome = prepare(root / "pairs.csv", root / "set")
    assert (outcome.pairs, len(outcome.skipped), len(list(root.glob("set/people/*")))) == (1, 1, 1)


def test_a_newer_format_is_refused(root):
    (root / "set/dataset.json").write_text('{"format": 2, "made_by": {}}')
    with pytest.raises(SartorError, match="upgrade"):
        PreparedSet(root / "set")


def test_the_mask_sheet_shows_grey_masks(root):
    assert 0.2 < (np.asarray(mask_sheet(PreparedSet(root / "set"), 4, 0)) == 128).all(-1).mean() < 0.7
