"""Virtual try-on to a fit that you set, measured on the result."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sartor.errors import SartorError
    from sartor.fit import Fit
    from sartor.results import Result, Row, Seen
    from sartor.sampling import Sampling
    from sartor.sizes import Build, Size, read_chart
    from sartor.tailor import Tailor

__all__ = ["Build", "Fit", "Result", "Row", "Sampling", "SartorError", "Seen", "Size", "Tailor", "read_chart"]
_MODULES = {
    "errors": ("SartorError",),
    "fit": ("Fit",),
    "results": ("Result", "Row", "Seen"),
    "sampling": ("Sampling",),
    "sizes": ("Build", "Size", "read_chart"),
    "tailor": ("Tailor",),
}


def __getattr__(name: str) -> object:
    """Names load on first use, so that the command starts at once."""
    if name == "__version__":
        return import_module("importlib.metadata").version("sartor")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"sartor.{module}"), name)
    raise AttributeError(f"module 'sartor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
