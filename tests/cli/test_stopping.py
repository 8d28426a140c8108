"""A full disk and Ctrl-C, in each command that writes."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from itertools import count
from types import SimpleNamespace

import pytest
from PIL import Image
from stand_ins import Painter

import sartor
from sartor.cli import data, main
from sartor.dataset.labelling.run import Answer
from sartor.files import DRAFTS
from sartor.journal import Journal
from sartor.sample import FOLDER, PERSON

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file size limits")
TEE = FOLDER / "tee.jpg"


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    time.sleep(0.05)


@pytest.fixture(params=[(full_disk, 1, "make room"), (ctrl_c, 130, "Stopped")], ids=["full disk", "Ctrl-C"])
def stopped(request, monkeypatch, capsys, tmp_path):
    """Runs a command into the fault, at call number `at` of a function that writes, and gives a way to run it again."""
    fault, status, told = request.param
    monkeypatch.chdir(tmp_path)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)

    def run():
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code

    def stopped(*arguments, at=1, within=(os, "fsync")):
        monkeypatch.setattr(sys, "argv", ["sartor", *map(str, arguments)])
        calls, write = count(1), getattr(*within)
        monkeypatch.setattr(*within, lambda *given: (next(calls) == at and fault()) or write(*given))
        assert run() == status
        [message] = [line for line in capsys.readouterr().err.splitlines() if "%" not in line]
        assert told in message
        assert not list(tmp_path.rglob(f"{DRAFTS}*"))
        return run

    yield stopped
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def painter(monkeypatch):
    painter = Painter(SimpleNamespace(values={}, draw=lambda: Image.new("RGB", (8, 8))))
    monkeypatch.setattr(sartor, "Tailor", lambda **_: painter, raising=False)
    monkeypatch.setattr(painter, "samples", lambda person, garments, *_, **__: [painter.try_on(person, garments[0])])
    return painter


@pytest.mark.parametrize(
    "command",
    [
        ("demo", "-o"),
        ("try", PERSON, TEE, "-o"),
        ("sweep", PERSON, TEE, "--vary", "hem=0:1:2", "-o"),
        ("measure", PERSON, "--draw"),
    ],
)
def test_an_earlier_picture_stays(stopped, painter, tmp_path, command):
    (tmp_path / "out.jpg").write_bytes(b"old")
    stopped(*command, "out.jpg")
    assert (tmp_path / "out.jpg").read_bytes() == b"old"


def test_a_batch_goes_on(stopped, painter, tmp_path):
    again = stopped("batch", FOLDER, "--person", PERSON, "-o", "out", at=4)
    assert "pending" in (tmp_path / "out/results.csv").read_text()
    first, painter.calls = painter.calls[0][0], []
    assert again() == 0
    assert first not in [name for name, *_ in painter.calls]
    assert (tmp_path / "out/results.csv").read_text().count(",ok,") == 3


def test_a_set_is_made_whole(stopped, synthetic, tmp_path):
    shutil.copytree(synthetic, tmp_path / "set")
    (tmp_path / "set/people/000001.jpg").unlink()
    again = stopped("synth", "-o", "set", "--count", 5, "--height", 320, "--seed", 3)
    assert again() == 0
    for file in ("manifest.jsonl", "people/000001.jpg"):
        assert (tmp_path / "set" / file).read_bytes() == (synthetic / file).read_bytes()


def test_labelling_keeps_its_answers(stopped, synthetic, tmp_path, monkeypatch):
    shutil.copytree(synthetic, tmp_path / "set", ignore=shutil.ignore_patterns("labels.jsonl"))
    labeller = SimpleNamespace(name="stand-in", workers=1, answer=lambda photo: Answer({"tuck": "in"}))
    monkeypatch.setattr(data, "_labeller", lambda *_: labeller)
    again, answers = stopped("label", "set", at=2, within=(Journal, "add")), tmp_path / "set/labels.jsonl"
    assert 1 <= len(Journal(answers)) < 5
    assert again() == 0
    assert len(answers.read_text().splitlines()) == 5


CUT_SHORT = """
import resource, sys
from pathlib import Path
from PIL import Image
from sartor.errors import MachineError
from sartor.journal import Journal
from sartor.saving import save_plain

(journal := Journal(Path("lines"))).add({"id": "a"})
picture = Image.effect_noise((64, 64), 50)
Image.init()
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
for write in (lambda: journal.add({"id": "b" * 999}), lambda: save_plain(picture, Path("a.jpg"))):
    try:
        write()
    except MachineError as error:
        print(error)
"""


def test_a_write_that_the_disk_cuts_short_leaves_nothing(tmp_path):
    told = subprocess.check_output([sys.executable, "-B", "-c", CUT_SHORT], cwd=tmp_path, text=True)
    assert told.count("make room") == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"lines": '{"id": "a"}\n'}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_no_room_for_what_is_printed():
    full = os.open("/dev/full", os.O_WRONLY)
    run = subprocess.run([sys.executable, "-m", "sartor", "--version"], stdout=full, stderr=subprocess.PIPE, text=True)
    os.close(full)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "make room" in run.stderr
