"""Virtual try-on to a fit that you set, measured on the result."""

from importlib import import_module
from typing import TYPE_CHECKING

from sartor.errors import SartorError
from sartor.fit import Fit
from sartor.sampling import Sampling
from sartor.sizes import Build, Size, read_chart

if TYPE_CHECKING:
    from sartor.results import Result, Row, Seen
    from sartor.tailor import Tailor

__all__ = ["Build", "Fit", "Result", "Row", "Sampling", "SartorError", "Seen", "Size", "Tailor", "read_chart"]


def __getattr__(name: str) -> object:
    """The heavy names load on first use, so that `sartor --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module 'sartor' has no attribute {name!r}")
    return getattr(import_module("sartor.tailor" if name == "Tailor" else "sartor.results"), name)
