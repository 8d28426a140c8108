"""On a real Ray instance, which listens on loopback only and contacts nothing else."""

import os
import secrets
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil
import pytest
import torch
from huggingface_hub.constants import HF_HOME
from PIL import Image

from sartor import SartorError, extras
from sartor.catalogue.run import batch
from sartor.dataset.prepare import prepare
from sartor.sample import FOLDER, PERSON

LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
START = """
import ray, sys
context = ray.init("local", num_cpus=4, include_dashboard=False, object_store_memory=10**8, _temp_dir=sys.argv[1])
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster():
    """Its address and its process. It runs in a folder of its own, where the tests' relative paths lead nowhere."""
    with TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        for name, value in (LOOPBACK | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}).items():
            patch.setenv(name, value)
        # Without this file, Ray asks the clouds' metadata services where it runs, even with usage reporting off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | {"HOME": home, "HF_HOME": HF_HOME, "OMP_NUM_THREADS": str(torch.get_num_threads())}
        environment["RAY_worker_niceness"] = "0"  # or tests that run alongside would starve the workers
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", START, home], cwd=home, env=environment, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address, psutil.Process(head.pid)


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in (PERSON, FOLDER / "tee.jpg", FOLDER / "knit.jpg"):
        Image.open(path).reduce(3).save(path.name)
    Path("broken.jpg").write_text("no picture")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.*")}


def kill_a_busy_worker(head, journal, over):
    while not over.wait(0.05):
        for child in head.children(recursive=True) if journal.exists() else ():
            with suppress(psutil.NoSuchProcess):
                if child.cmdline()[:1] == ["ray::_Host.call"]:
                    child.kill()
                    return True
    return False


def test_a_batch_that_loses_a_worker_equals_the_local_one(cluster, photos):
    rows = ["A,tee.jpg,", "B,tee.jpg,crop", "C,knit.jpg,", "D,knit.jpg,0.3", "E,broken.jpg,"]
    Path("feed.csv").write_text("\n".join(["sku,image,hem", *rows]))
    job, (address, head), over = (Path("feed.csv"), [Path("person.jpg")]), cluster, Event()
    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_a_busy_worker, head, Path("remote/done.jsonl"), over)
        try:
            outcome = batch(*job, Path("remote"), ray=address)
        finally:
            over.set()
    assert killed.result()
    assert outcome == batch(*job, Path("local"))
    assert (outcome.pictures, outcome.failed) == (4, 1)
    remote, local = files("remote"), files("local")
    assert sorted(remote.pop(Path("done.jsonl")).splitlines()) == sorted(local.pop(Path("done.jsonl")).splitlines())
    assert remote == local


def test_a_prepared_set_equals_the_local_one(cluster, photos):
    Path("pairs.csv").write_text("person,garment\nperson.jpg,tee.jpg\nbroken.jpg,tee.jpg\n")
    outcome = prepare(Path("pairs.csv"), Path("remote/set"), workers=1, ray=cluster[0])
    assert outcome == prepare(Path("pairs.csv"), Path("local/set"))
    assert (outcome.pairs, files("remote")) == (1, files("local"))


def test_an_address_with_no_cluster_is_refused_at_once(photos):
    with socket.socket() as deaf, pytest.raises(SartorError, match="Could not join"):
        deaf.bind(("127.0.0.1", 0))
        batch(Path(), [Path("person.jpg")], Path("out"), ray=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_without_ray_the_extra_is_named(photos, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(SartorError, match=r"sartor\[ray\]"):
        batch(Path(), [Path("person.jpg")], Path("out"), ray="127.0.0.1:1")
