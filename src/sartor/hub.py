"""Pretrained models by name: downloaded once, with progress, and read from the cache from then on."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import hf_hub_download

from sartor.errors import SartorError

FOLDER_VARIABLE = "SARTOR_MODELS"

T = TypeVar("T")


def pretrained(load: Callable[..., T], name: str, **options: Any) -> T:
    """`load` is a `from_pretrained`, or works like one. `name` is a folder, one in SARTOR_MODELS, or the hub's."""
    if os.environ.get(FOLDER_VARIABLE) and (folder := Path(os.environ[FOLDER_VARIABLE], name)).is_dir():
        name = str(folder)
    with suppress(OSError):
        return load(name, local_files_only=True, **options)
    try:
        return load(name, local_files_only=False, **options)
    except OSError as error:
        if Path(name).is_dir():
            raise SartorError(f"Could not load the model in {name} ({str(error).splitlines()[0]})") from error
        raise SartorError(
            f"Could not download the model {name} from huggingface.co; connect once, and Sartor works offline after, "
            f"or put its files in ${FOLDER_VARIABLE}/{name}."
        ) from error


def model_file(name: str, file: str) -> Path:
    def fetch(name: str, local_files_only: bool) -> Path:
        if Path(name).is_dir():
            Path(name, file).stat()
            return Path(name, file)
        return Path(hf_hub_download(name, file, local_files_only=local_files_only))

    return pretrained(fetch, name)
