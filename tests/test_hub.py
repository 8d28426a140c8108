import os
import subprocess
import sys


def run_offline(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"HF_HUB_OFFLINE": "1"} | environment,
        capture_output=True,
        text=True,
    )


def test_once_downloaded_the_model_loads_offline():
    from sartor.hub import model_folder
    from sartor.perception.backbone import MODEL

    folder = model_folder(MODEL)
    assert run_offline(f"from sartor.hub import model_folder; print(model_folder({MODEL!r}))").stdout.strip() == str(
        folder
    )


def test_a_first_run_offline_says_what_to_do(tmp_path):
    done = run_offline(
        "from sartor.hub import model_folder; model_folder('facebook/dinov2-small')", HF_HUB_CACHE=str(tmp_path)
    )
    assert "SartorError: Could not download the model facebook/dinov2-small" in done.stderr
