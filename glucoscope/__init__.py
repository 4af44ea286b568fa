"""Glucose exports in, DataFrames and figures out. Start with `read`, `library` or `demo`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glucoscope.core.errors import GlucoscopeError, GlucoscopeWarning

if TYPE_CHECKING:
    from glucoscope.api import Forecasts, People, demo, library, read

__version__ = "0.3.0"
__all__ = ["Forecasts", "GlucoscopeError", "GlucoscopeWarning", "People", "demo", "library", "read"]


def __getattr__(name: str) -> Any:
    """pandas is imported on first use, so that `glucoscope --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'glucoscope' has no attribute {name!r}")
    return getattr(import_module("glucoscope.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
