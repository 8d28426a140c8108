import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sartor
from sartor.cli import main
from sartor.cli.options import parse_outfit, parse_sweep
from sartor.sample import FOLDER, PERSON

TEE = FOLDER / "tee.jpg"


@pytest.fixture
def run(tailor, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sartor, "Tailor", lambda **options: tailor, raising=False)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sartor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_try_writes_the_picture_without_the_photos_gps_and_prints_the_table(run):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    Image.open(PERSON).save("me.jpg", exif=exif, quality=95)
    code, out, _ = run("try", "me.jpg", TEE, "--hem", "hip", "--sleeve", "0.5", "--neck-depth", "0.1", "-o", "out.jpg")
    assert code == 0
    assert next(line for line in out.splitlines() if "sleeve" in line).split()[1::3] == ["0.50", "altered"]
    with Image.open("out.jpg") as saved:
        assert saved.size == (768, 1024)
        assert b"DigitalSourceType" in saved.info["xmp"]
        assert "exif" not in saved.info


def test_json_is_all_that_is_printed(run):
    report = json.loads(run("try", PERSON, TEE, "--hem-left", "-0.2", "-o", "out.png", "--json")[1])["report"]
    assert (report["hem_left"]["asked"], report["hem_right"]["asked"]) == (-0.2, None)


def test_measure_finds_the_samples_short_sleeves_and_draws_them(run):
    seen = json.loads(run("measure", PERSON, "--draw", "drawn.png", "--json")[1])
    assert seen["measurements"]["sleeve"] == pytest.approx(0.28, abs=0.06)
    assert (np.asarray(Image.open("drawn.png")) != np.asarray(Image.open(PERSON))).any(-1).mean() > 0.005


def test_sweep_draws_one_picture_for_each_step(run):
    steps = json.loads(run("sweep", PERSON, TEE, "--vary", "hem=-0.3:0.3:3", "-o", "strip.jpg", "--json")[1])["steps"]
    assert [step["report"]["hem_left"]["achieved"] for step in steps] == pytest.approx([-0.3, 0, 0.3], abs=0.07)
    assert Image.open("strip.jpg").width == 3 * 768


def test_demo_shows_the_photo_and_three_tops(run):
    assert run("demo")[0] == 0
    assert Image.open("sartor-demo.jpg").width == 4 * 768


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("try", "[b]gone.jpg", TEE), "[b]gone.jpg"),
        (("try", PERSON, TEE, "--hem", "-0.9"), "from -0.5"),
        (("try", PERSON, "https://shop.example/tee.jpg"), "download"),
        (("try", PERSON, TEE, "--size", "M"), "--chart"),
        (("try", PERSON, TEE, "--category", "hat"), "category"),
        (("try", "out.jpg", TEE), "never replaces"),
        (("try", TEE, TEE), "no person"),
        (("sweep", PERSON, TEE, "--vary", "hem=0:1"), "FIRST:LAST:STEPS"),
        (("sweep", PERSON, TEE, "--vary", "hem=0:1:3", "--hem", "0"), "both set and varied"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_the_output_alone(run, tmp_path, arguments, told):
    (tmp_path / "out.jpg").write_bytes(b"old")
    code, out, error = run(*arguments, "-o", "out.jpg")
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert told in error
    assert (tmp_path / "out.jpg").read_bytes() == b"old"


@given(st.floats(-0.5, 1), st.floats(-0.5, 1), st.integers(2, 24))
def test_a_sweep_runs_evenly_from_first_to_last(first, last, steps):
    name, values = parse_sweep(f"hem-left={first}:{last}:{steps}")
    assert name == "hem_left"
    assert values == pytest.approx(np.linspace(first, last, steps), abs=1e-6)


def test_each_garment_of_an_outfit_has_its_own_fit():
    fits, categories = parse_outfit(["1:hem=knee, category=skirt", "2:pushed-up"], 2, sartor.Fit(tuck="in"), None)
    assert fits == [sartor.Fit(hem=1), sartor.Fit(tuck="in", pushed_up=True)]
    assert categories == ["skirt", None]
    for text, told in (("3:hem=0", "from 1 to 2"), ("1:hat=0", "not 'hat'"), ("2:tuck=out", "twice")):
        with pytest.raises(sartor.SartorError, match=told):
            parse_outfit([text], 2, sartor.Fit(tuck="in"), None)


def test_sizes_are_drawn_side_by_side(run):
    Image.open(PERSON).reduce(3).save("me.png")
    sizes = ("--size", "S:length=58,chest=80", "--size", "L:length=72,chest=112")
    code, out, _ = run(
        "try", "me.png", TEE, "--height", "5ft7", "--chest", "90", *sizes, "--chart-widths", "girth", "-o", "out.jpg"
    )
    assert (code, Image.open("out.jpg").width) == (0, 2 * 256)
    assert "too small at the chest" in out


def test_the_version_is_printed(run):
    assert run("--version")[:2] == (0, f"Sartor {sartor.__version__}\n")


def test_help_imports_no_torch():
    code = "import sys; from sartor.cli.app import app; app(['try', '--help'], standalone_mode=False); "
    code += "print('torch' in sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "hem" in out
    assert out.endswith("False\n")
