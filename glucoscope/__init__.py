"""Glucose exports in, DataFrames and figures out. Start with `read`, `library` or `demo`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glucoscope.core.errors import GlucoscopeError, GlucoscopeWarning
from glucoscope.version import __version__

if TYPE_CHECKING:
    from glucoscope.api.forecasts import Forecasts
    from glucoscope.api.people import People
    from glucoscope.api.reading import demo, library, read

__all__ = ["Forecasts", "GlucoscopeError", "GlucoscopeWarning", "People", "__version__", "demo", "library", "read"]

_MODULES = {"Forecasts": "forecasts", "People": "people", "demo": "reading", "library": "reading", "read": "reading"}


def __getattr__(name: str) -> Any:
    """pandas is imported on first use, so that `glucoscope --help` is instant."""
    if name not in _MODULES:
        raise AttributeError(f"module 'glucoscope' has no attribute {name!r}")
    return getattr(import_module(f"glucoscope.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
