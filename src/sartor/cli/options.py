"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from sartor.errors import SartorError
from sartor.fit import MASK_FLAGS, NUMBERS, TUCKS, Fit, control_of
from sartor.kinds import KINDS

MOST_STEPS = 24
ANSWERS = {"": True, "yes": True, "no": False}
DIFFUSION = "Diffusion"  # the panel of the help

Command = Callable[..., None]

# Sartor's own reader says what is wrong with a file.
PersonPhoto = Annotated[Path, typer.Argument(help="A photo of one adult, from the front.", readable=False)]
GarmentPhoto = Annotated[Path, typer.Argument(help="A photo of one garment, alone or on a person.", readable=False)]
GarmentPhotos = Annotated[
    list[Path], typer.Argument(help="A photo of a garment, or several: an outfit, from the inside out.", readable=False)
]
OwnFits = Annotated[
    list[str] | None,
    typer.Option(
        "--fit",
        metavar="N:FIELD=VALUE,...",
        help="For garment N of an outfit, as in 1:hem=knee,rise=high. The other flags are for the last garment.",
        rich_help_panel="Fit",
    ),
]
FitLike = Annotated[
    Path | None,
    typer.Option(
        metavar="PHOTO", help="Copy the fit of the clothes in this photo.", readable=False, rich_help_panel="Fit"
    ),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="The picture to write: JPEG, PNG, WebP or AVIF.")]
PersonIndex = Annotated[int | None, typer.Option(help="Which of several people, from 0 at the left.")]
Category = Annotated[
    str | None, typer.Option(help=f"One of bottom, {', '.join(KINDS)}, if the garment is taken for another.")
]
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


def parse_outfit(texts: list[str], count: int, last: Fit, category: str | None) -> tuple[list[Fit], list[str | None]]:
    """A fit and a category for each of `count` garments, from texts such as "1:hem=knee,category=skirt"."""
    fits, categories = [*[Fit()] * (count - 1), last], [*[None] * (count - 1), category]
    for text in texts:
        number, _, settings = text.partition(":")
        if number.strip() not in map(str, range(1, count + 1)):
            raise SartorError(
                f"--fit must start with a garment's number, from 1 to {count}, as in 1:hem=knee, not {text!r}."
            )
        place = int(number) - 1
        for setting in settings.split(","):
            name, _, value = (part.strip() for part in setting.partition("="))
            name, known = name.replace("-", "_"), (*NUMBERS, "tuck", "pushed_up", "category")
            if name not in known:
                raise SartorError(f"--fit takes {', '.join(known)}, not {name!r}.")
            if (categories[place] if name == "category" else getattr(fits[place], name)) is not getattr(
                Fit, name, None
            ):
                raise SartorError(f"{name} is set twice for garment {place + 1}; leave one out.")
            if name == "category":
                categories[place] = value
            else:
                fits[place] = fits[place].but(name, ANSWERS.get(value.lower(), value) if name == "pushed_up" else value)
    return fits, categories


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
