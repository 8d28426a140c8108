"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from sartor.errors import SartorError
from sartor.fit import MASK_FLAGS, NUMBERS, TUCKS, Fit, control_of

MOST_STEPS = 24
DIFFUSION = "Diffusion"  # the panel of the help

Command = Callable[..., None]

# Sartor's own reader says what is wrong with a file.
PersonPhoto = Annotated[Path, typer.Argument(help="A photo of one adult, from the front.", readable=False)]
GarmentPhoto = Annotated[Path, typer.Argument(help="A photo of one top, from the front.", readable=False)]
Output = Annotated[Path, typer.Option("--output", "-o", help="The picture to write: JPEG, PNG, WebP or AVIF.")]
PersonIndex = Annotated[int | None, typer.Option(help="Which of several people, from 0 at the left.")]
Category = Annotated[str | None, typer.Option(help="top or dress, if the garment is taken for something else.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps. By default a GPU, if there is one.")]
Prepared = Annotated[Path, typer.Argument(metavar="DIR", help="A set from `sartor prepare` or `sartor synth`.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def flag(name: str, kind: Any, default: Any, *names: str, **option: Any) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(*names, **option)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_flags(
    parameter: str, flags: list[inspect.Parameter], build: Callable[..., Any]
) -> Callable[[Command], Command]:
    """Give a command `flags` in place of one `parameter`, which `build` makes of them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            built = build(**{each.name: arguments.pop(each.name) for each in flags})
            command(**arguments, **{parameter: built})

        parameters = [each for each in inspect.signature(command).parameters.values() if each.name != parameter] + flags
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _length_flag(name: str) -> inspect.Parameter:
    control, side = control_of(name), name.rpartition("_")[2]
    text = f"On the wearer's {side} only." if side in ("left", "right") else f"{control.unit}: {control.choices}."
    return flag(name, str | None, None, help=text[0].upper() + text[1:], metavar="VALUE", rich_help_panel="Fit")


def _fit(labels: list[str] | None, **values: Any) -> Fit:
    return Fit(labels=dict(text.partition("=")[::2] for text in labels or ()), **values)


with_fit_flags = with_flags(
    "fit",
    [
        *map(_length_flag, NUMBERS),
        flag("tuck", str | None, None, help=f"One of {', '.join(TUCKS)}.", rich_help_panel="Fit"),
        flag("pushed_up", bool, False, "--pushed-up", help="Push long sleeves up the arm.", rich_help_panel="Fit"),
        *(
            flag(name, bool, True, help="Free this edge from the mask's.", rich_help_panel=DIFFUSION)
            for name in MASK_FLAGS
        ),
        flag(
            "labels",
            list[str] | None,
            None,
            "--label",
            metavar="QUESTION=ANSWER",
            help="As in tuck=in; may be repeated.",
            rich_help_panel="Fit",
        ),
    ],
    _fit,
)


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    """A field of `Fit` and its values, from "hem=-0.3:0.3:5" or "hem=-2sd:2sd:5"."""
    name, _, values = text.partition("=")
    name, parts = name.strip().replace("-", "_"), values.split(":")
    if name not in NUMBERS:
        raise SartorError(f"--vary must start with one of {', '.join(NUMBERS)}, not {name!r}.")
    if len(parts) != 3 or parts[2].strip() not in map(str, range(2, MOST_STEPS + 1)):
        raise SartorError(
            f"--vary takes FIELD=FIRST:LAST:STEPS with 2 to {MOST_STEPS} steps, as in hem=-0.3:0.3:5, not {text!r}."
        )
    ends, steps = [getattr(Fit().but(name, end), name) for end in parts[:2]], int(parts[2])
    if isinstance(ends[0], str) != isinstance(ends[1], str):
        raise SartorError(f"--vary needs both ends in sd, or neither, not {text!r}.")
    first, last = (float(str(end).removesuffix("sd")) for end in ends)
    numbers = [round(first + (last - first) * step / (steps - 1), 6) + 0.0 for step in range(steps)]
    return name, [f"{number:g}sd" if isinstance(ends[0], str) else number for number in numbers]
