"""The options that choose an engine and steer its sampling."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sartor
from sartor.cli.options import DIFFUSION, flag, with_flags
from sartor.sampling import Sampling

if TYPE_CHECKING:
    from sartor.tailor import Tailor

Hire = Callable[[], "Tailor"]  # so that a command can check its other arguments before torch is imported

SAMPLING_HELP = {
    "prompt": "Ask for a change in words. It marks the result altered.",
    "seed": "Of the first sample.",
    "steps": "Denoising steps.",
    "guidance": "1 is none.",
    "guided": "The share of the steps, from the first, that are guided.",
    "reuse": "Steps that share one pass through the UNet's deep levels. 1 runs them at each step.",
    "fast": "Take 8 unguided steps with a LoRA.",
    "compile": "Use torch.compile, which delays the first picture.",
    "best_of": "Draw this many, and keep the one whose measured fit is closest.",
    "strength": "Without adapters: the share of the steps that is run over the drape.",
    "image_scale": "Of IP-Adapter.",
    "label_scale": "Of the label MLP.",
    "down_scale": "Of the down-block adapter.",
    "up_scale": "Of the up-block adapter.",
}


def _hire(**options: Any) -> Hire:
    return lambda: sartor.Tailor(**options)


_flag = partial(flag, rich_help_panel=DIFFUSION)
with_engine_flags = with_flags(
    "hire",
    [
        flag("engine", str, "drape", help="drape, or diffusion, which needs a GPU."),
        flag("device", str | None, None, help="cpu, cuda or mps. By default a GPU, if there is one."),
        _flag("adapters", Path | None, None, metavar="RUN", help="The folder that `sartor train` wrote."),
    ],
    _hire,
)
with_sampling_flags = with_flags(
    "sampling",
    [_flag(name, type(value), value, help=SAMPLING_HELP[name]) for name, value in vars(Sampling()).items()],
    Sampling,
)
