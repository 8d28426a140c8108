"""Pretrained models by name: downloaded once, with progress, and read from the cache from then on."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HFValidationError

from sartor.errors import NO_ROOM, MachineError

FOLDER_VARIABLE = "SARTOR_MODELS"
UNWRITABLE = (*NO_ROOM, errno.EACCES, errno.EROFS)

T = TypeVar("T")


def pretrained(load: Callable[..., T], name: str, **options: Any) -> T:
    """`load` is a `from_pretrained`, or works like one. `name` is a folder, one in SARTOR_MODELS, or the hub's."""
    if os.environ.get(FOLDER_VARIABLE) and (folder := Path(os.environ[FOLDER_VARIABLE], name)).is_dir():
        name = str(folder)
    try:
        return load(name, **options)
    except HFValidationError:
        raise MachineError(f"{name} is neither a folder nor a model's name on the hub; check the path.") from None
    except OSError as error:
        if Path(name).is_dir():
            raise MachineError(f"Could not load the model in {name} ({str(error).splitlines()[0]}).") from error
        if error.errno in UNWRITABLE:
            raise MachineError(
                f"Could not store the model {name} ({error.strerror}); make room, or set HF_HOME to another folder."
            ) from error
        raise MachineError(
            f"Could not download the model {name} from huggingface.co; connect once, and Sartor works offline after, "
            f"or put its files in ${FOLDER_VARIABLE}/{name}."
        ) from error


def model_file(name: str, file: str) -> Path:
    """Once it is in the cache, the hub is not asked again."""

    def fetch(name: str) -> Path:
        if Path(name).is_dir():
            Path(name, file).stat()
            return Path(name, file)
        with suppress(OSError):
            return Path(hf_hub_download(name, file, local_files_only=True))
        return Path(hf_hub_download(name, file))

    return pretrained(fetch, name)
