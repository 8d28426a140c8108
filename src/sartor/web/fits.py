"""A `Fit` as JSON, as a command's flags, and as the controls that a page should offer."""

import codecs
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, get_type_hints

from fastapi import UploadFile
from pydantic import ConfigDict, ValidationError, create_model

from sartor.drape.plan import ONLY_ON_TOPS
from sartor.errors import SartorError
from sartor.fit import CONTROLS, STYLES, TUCKS, Control, Fit, both_of
from sartor.kinds import SEAT
from sartor.skeleton import SIDES
from sartor.web.refusals import Refusal

MOST_FIT = 8192  # characters
UNSET = vars(Fit())
FIELDS: dict[str, Any] = {name: (kind, UNSET[name]) for name, kind in get_type_hints(Fit).items()}
FitJson = create_model("Fit", __config__=ConfigDict(extra="forbid", strict=True), **FIELDS)


def parse_fit(sent: str | UploadFile | None) -> Fit:
    text = sent if isinstance(sent, str | None) else sent.file.read(MOST_FIT + 1).removeprefix(codecs.BOM_UTF8)
    if len(text or "") > MOST_FIT:
        raise Refusal("InvalidFit", f"fit is longer than {MOST_FIT} characters.")
    try:
        return Fit(**dict(FitJson.model_validate_json(text or "{}")))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"It has no such field; use {', '.join(UNSET)}" if first["type"] == "extra_forbidden" else first["msg"]
        raise Refusal("InvalidFit", f"{'.'.join(map(str, ['fit', *first['loc'][:1]]))}: {cause}.") from None
    except SartorError as error:
        raise Refusal("InvalidFit", str(error)) from None


def command(files: list[str], fit: Fit, options: Mapping[str, Any], output: str) -> str:
    """For a POSIX shell, in the folder that holds the files."""
    chosen = {name: value for name, value in vars(fit).items() if value != UNSET[name]} | dict(options)
    paths = [f"./{file}" if file.startswith("-") else file for file in files]
    return shlex.join(["sartor", "try", *paths, *_flags(chosen), "-o", output])


def _flags(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        flag = name.replace("_", "-")
        if isinstance(value, Mapping):
            yield from (f"--label={question}={reply}" for question, reply in value.items())
        elif isinstance(value, list):
            yield from (f"--{flag}={each}" for each in value)
        elif isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif value is not None:
            yield f"--{flag}={value}"


def offered(category: str) -> dict[str, dict[str, Any]]:
    """The controls and styles that a garment of this category takes."""
    bottom = category == "bottom"
    unusable = set(map(both_of, ONLY_ON_TOPS)) if bottom else {"rise"}
    controls = CONTROLS | ({"hem": replace(CONTROLS["hem"], least=SEAT)} if bottom else {})
    tucks = [tuck for tuck in TUCKS if not (bottom and tuck == "front")]
    styles = {"tuck": tucks, **{name: [True] for name in STYLES if UNSET[name] is False}}
    return {
        "controls": {name: _described(name, control) for name, control in controls.items() if name not in unusable},
        "styles": {name: values for name, values in styles.items() if name not in unusable},
    }


def _described(name: str, control: Control) -> dict[str, Any]:
    sides = [field for side in SIDES if (field := f"{name}_{side}") in UNSET]
    names = {word: value for word, value in control.names.items() if control.held(value) == value}
    return vars(control) | {"names": names, "rows": [] if name in STYLES else sides or [name]}
