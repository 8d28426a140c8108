"""How the diffusion engine draws a picture."""

from dataclasses import dataclass

from sartor.errors import SartorError

MOST_SAMPLES = 32
MOST_PROMPT = 1000  # characters
SCALES = ("image_scale", "label_scale", "down_scale", "up_scale")
RANGES = {
    "seed": (0, 2**32 - 1),
    "steps": (1, 1000),
    "guidance": (1, 30),
    "guided": (0, 1),
    "reuse": (1, 10),
    "best_of": (1, MOST_SAMPLES),
    "strength": (0.01, 1),
} | dict.fromkeys(SCALES, (0, 5))


@dataclass(frozen=True, kw_only=True)
class Sampling:
    prompt: str = ""  # asks for a change, so the colours are left as drawn and the result is marked altered
    seed: int = 0  # of the first sample; the next has the next number
    steps: int = 30
    guidance: float = 2.0  # 1 is none
    guided: float = 0.8  # the share of the steps, from the first, that are guided; each costs twice as much
    reuse: int = 2  # steps that share one pass through the UNet's deep levels
    fast: bool = False  # 8 unguided steps with a LoRA, in place of the four settings above
    compile: bool = False  # with torch.compile, which delays the first picture
    best_of: int = 1  # draw this many, and keep those whose measured fit is closest
    strength: float = 0.3  # without adapters: the share of the steps that is run over the drape
    image_scale: float = 1.0  # IP-Adapter
    label_scale: float = 1.0  # the MLP
    down_scale: float = 1.0
    up_scale: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.prompt, str) or len(self.prompt) > MOST_PROMPT:
            raise SartorError(f"prompt must be text of at most {MOST_PROMPT} characters.")
        for name, (least, most) in RANGES.items():
            value, whole = getattr(self, name), isinstance(getattr(Sampling, name), int)
            if not isinstance(value, int if whole else int | float) or not least <= value <= most:
                raise SartorError(f"{name} must be a {'whole ' * whole}number from {least} to {most}, not {value!r}.")
