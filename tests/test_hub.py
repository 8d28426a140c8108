import errno
import os
import subprocess
import sys

import pytest

from sartor import SartorError
from sartor.hub import model_file, pretrained


def run_offline(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"HF_HUB_OFFLINE": "1"} | environment,
        capture_output=True,
        text=True,
    )


def test_once_downloaded_the_model_loads_offline():
    from sartor.perception.backbone import MODEL

    path = model_file(MODEL, "config.json")
    done = run_offline(f"from sartor.hub import model_file; print(model_file({MODEL!r}, 'config.json'))")
    assert done.stdout.strip() == str(path)


def test_a_first_run_offline_says_what_to_do(tmp_path):
    done = run_offline(
        "from sartor.hub import model_file; model_file('facebook/dinov2-small', 'config.json')",
        HF_HUB_CACHE=str(tmp_path),
    )
    assert "Error: Could not download the model facebook/dinov2-small" in done.stderr


def test_a_full_disk_is_not_blamed_on_the_connection():
    def download(name):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(SartorError, match=r"Could not store .*No space left"):
        pretrained(download, "some/model")
