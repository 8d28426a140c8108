"""What a run builds and how it trains, as a TOML file gives it."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from sartor.errors import SartorError

# The adapters need a multiple of 16, and 32 also keeps the UNet off its path for odd sizes.
Side = Annotated[int, Field(ge=32, le=2048, multiple_of=32)]
Count = Annotated[int, Field(ge=1)]
Chance = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Model(_Section):
    base: str = "diffusers/stable-diffusion-xl-1.0-inpainting-0.1"
    ip_adapter: str = "h94/IP-Adapter"
    plus: bool = False  # IP-Adapter Plus: 16 tokens from all of the image encoder's patches
    size: tuple[Side, Side] = (1024, 768)  # height and width
    hint: Literal["drape", "flat"] = "drape"
    sleeve: Literal["continuous", "classes"] = "continuous"
    measurements: bool = True
    one_hot: bool = True
    mlp_width: Annotated[int, Field(ge=1, le=16384)] = 1024
    steering: Annotated[int, Field(ge=0, le=1024)] = 64  # its width; 0 is none, as in the report
    down: bool = True
    up: bool = True
    up_resnets: Annotated[int, Field(ge=1, le=12)] = 3  # in each of its blocks
    injection: Literal["blocks", "attention"] = "blocks"

    @field_validator("base", "ip_adapter")
    @classmethod
    def _from_anywhere(cls, name: str) -> str:
        return str(Path(name).resolve()) if Path(name).is_dir() else name


class Dropout(_Section):
    everything: Chance = 0.05  # prompt, image and labels at once: the negative that guidance moves away from
    prompt: Chance = 0.3
    image: Chance = 0.05
    measurement: Chance = 0.1  # each one
    labels: Chance = 0.3  # all the one-hot answers
    label: Chance = 0.3  # each of them


class Training(_Section):
    steps: Count = 20_000
    batch: Count = 2  # on each device
    accumulation: Count = 4
    learning_rate: Annotated[float, Field(gt=0)] = 1e-4
    warm_up: Count = 200  # steps
    cool_down: Annotated[int, Field(ge=0)] = 0  # the last steps, over which the rate falls to zero
    loss: Literal["velocity", "noise"] = "velocity"
    yoke_weight: Annotated[float, Field(ge=1, le=100)] = 1.0  # in the loss, of the neck and shoulders against the rest
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    precision: Literal["auto", "bf16", "fp16", "no"] = "auto"
    gradient_checkpointing: bool = True
    flips: bool = True
    seed: Annotated[int, Field(ge=0)] = 0
    workers: Annotated[int, Field(ge=0, le=64)] = 4
    save_every: Count = 500  # steps
    check_every: Count = 500  # steps between held-out losses and sample pictures
    sample_steps: Annotated[int, Field(ge=1, le=1000)] = 20
    dropout: Dropout = Dropout()

    def rate(self, step: int) -> float:
        """The learning rate of the step that follows `step` finished ones."""
        return self.learning_rate * min((step + 1) / self.warm_up, 1, (self.steps - step) / max(self.cool_down, 1))


class Config(_Section):
    model: Model = Model()
    training: Training = Training()

    def updated(self, changes: dict[str, Any], source: object) -> "Config":
        try:
            return Config.model_validate(merged(self.model_dump(), changes))
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"].lower()
            raise SartorError(f"{name} in {source} is wrong: {cause}.") from None


def merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: merged(old.get(name), value) for name, value in new.items()}


def read_changes(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SartorError(
            f"Could not read {path} as TOML in UTF-8 ({getattr(error, 'strerror', None) or error})."
        ) from error
