import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

from sartor.extras import MODULES
from sartor.sample import PERSON

ROOT = Path(__file__).parents[1]
UNBUILT = shutil.ignore_patterns("__pycache__", "*.egg-info")


def files_in(package):
    return {path.relative_to(package) for path in package.rglob("*") if path.is_file()}


def test_the_wheel_is_whole_and_dresses_someone_without_any_extra(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "src", source / "src", ignore=UNBUILT)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site, source]
    subprocess.run(pip, check=True, capture_output=True)
    assert files_in(site / "sartor") == files_in(source / "src/sartor")

    shutil.rmtree(source)
    Image.open(PERSON).resize((240, 320)).save(tmp_path / "me.jpg")
    absent = {name for names in MODULES.values() for name in names} - {"pydantic"}  # FastAPI brings it
    (site / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({absent}))")
    command = [site / "bin/sartor", "try", "me.jpg", site / "sartor/assets/sample/tee.jpg", "-o", "out.jpg", "--json"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["category"] == "top"
    assert Image.open(tmp_path / "out.jpg").size == (240, 320)
