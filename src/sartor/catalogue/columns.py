"""The columns that any feed may add, and what their cells mean."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from sartor.errors import SartorError
from sartor.fit import Fit, both_of
from sartor.spreadsheet import plain_header

FIT_FIELDS = tuple(each.name for each in fields(Fit))
COLUMNS = {name: (plain_header(name),) for name in (*FIT_FIELDS, "category")}
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def fit_of(cells: Mapping[str, str], defaults: Fit) -> Fit:
    """A cell wins over the default, and a cell for both sides over the default for one."""
    values = {name: _value(name, cells[name]) for name in FIT_FIELDS if name in cells}
    cleared: dict[str, Any] = {name: None for name in FIT_FIELDS if both_of(name) in values}
    return replace(defaults, **cleared | values)


def _value(name: str, text: str) -> Any:
    match getattr(Fit(), name):
        case bool():
            if text.lower() not in TRUTHS:
                raise SartorError(f"{name} must be yes or no, not {text!r}.")
            return TRUTHS[text.lower()]
        case Mapping():
            pairs = (pair.partition("=") for pair in re.split("[;,]", text) if pair.strip())
            return {question.strip(): answer.strip() for question, _, answer in pairs}
    return text.replace(",", ".")  # no value reaches a thousand, so a comma is a decimal one
