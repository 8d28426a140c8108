"""Pretrained models by name: downloaded once, with progress, and read from the cache from then on."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError

from sartor.errors import SartorError

FILES = ("config.json", "model.safetensors")


def model_folder(name: str) -> Path:
    with suppress(LocalEntryNotFoundError):
        return _fetch(name, local_files_only=True)
    try:
        return _fetch(name, local_files_only=False)
    except OSError as error:
        raise SartorError(
            f"Could not download the model {name} from huggingface.co; connect once, and Sartor works offline after."
        ) from error


def _fetch(name: str, local_files_only: bool) -> Path:
    paths = [hf_hub_download(name, file, local_files_only=local_files_only) for file in FILES]
    return Path(paths[-1]).parent
