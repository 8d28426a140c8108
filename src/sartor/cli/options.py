"""Options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from sartor.errors import SartorError
from sartor.fit import Fit, control_of

MOST_STEPS = 24

# Sartor's own reader says what is wrong with a file.
PersonPhoto = Annotated[Path, typer.Argument(help="A photo of one adult, from the front.", readable=False)]
GarmentPhoto = Annotated[Path, typer.Argument(help="A photo of one top, from the front.", readable=False)]
Output = Annotated[Path, typer.Option("--output", "-o", help="The picture to write: JPEG, PNG, WebP or AVIF.")]
PersonIndex = Annotated[int | None, typer.Option(help="Which of several people, from 0 at the left.")]
Category = Annotated[str | None, typer.Option(help="top or dress, if the garment is taken for something else.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def _flag(name: str) -> inspect.Parameter:
    control, side = control_of(name), name.rpartition("_")[2]
    text = f"On the wearer's {side} only." if side in ("left", "right") else f"{control.unit}: {control.choices}."
    option = typer.Option(help=text[0].upper() + text[1:], metavar="VALUE", rich_help_panel="Fit")
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, option]
    )


def with_fit_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one flag for each field of `Fit`, in place of its `fit` parameter."""
    flags = [_flag(field.name) for field in fields(Fit)]

    @wraps(command)
    def run(**arguments: Any) -> None:
        fit = Fit(**{flag.name: arguments.pop(flag.name) for flag in flags})
        command(fit=fit, **arguments)

    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "fit"] + flags
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def parse_sweep(text: str) -> tuple[str, list[float]]:
    """A field of `Fit` and its values, from "hem=-0.3:0.3:5"."""
    name, _, values = text.partition("=")
    name, parts = name.strip().replace("-", "_"), values.split(":")
    names = [field.name for field in fields(Fit)]
    if name not in names:
        raise SartorError(f"--vary must start with one of {', '.join(names)}, not {name!r}.")
    if len(parts) != 3 or parts[2].strip() not in map(str, range(2, MOST_STEPS + 1)):
        raise SartorError(
            f"--vary takes FIELD=FIRST:LAST:STEPS with 2 to {MOST_STEPS} steps, as in hem=-0.3:0.3:5, not {text!r}."
        )
    first, last = (getattr(Fit(**{name: end}), name) for end in parts[:2])
    steps = int(parts[2])
    return name, [round(first + (last - first) * step / (steps - 1), 6) + 0.0 for step in range(steps)]
