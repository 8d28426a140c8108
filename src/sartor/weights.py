"""The weight files that Sartor ships. docs/model-card.md describes each."""

from importlib.resources import files
from typing import TYPE_CHECKING, TypeVar

from safetensors.numpy import load

from sartor.arrays import Array

if TYPE_CHECKING:
    from torch.nn import Module

Model = TypeVar("Model", bound="Module")


def shipped_arrays(name: str) -> dict[str, Array]:
    return load((files("sartor") / f"assets/{name}.safetensors").read_bytes())


def with_shipped_weights(model: Model, name: str) -> Model:
    from torch import from_numpy  # the body is used without torch

    model.load_state_dict({key: from_numpy(value) for key, value in shipped_arrays(name).items()})
    return model.eval()
