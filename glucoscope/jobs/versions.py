"""Which code a cached answer depends on."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from importlib.resources import files
from itertools import islice
from pathlib import Path

# These packages only word and draw what the others compute. Whatever is not named here counts as computing.
_PRESENTATION = ("api", "cli", "presentation")
_LIBRARIES = (
    *("numpy", "pandas", "pyarrow", "scipy"),
    *("cmdstanpy", "prophet", "scikit-learn", "statsmodels", "xgboost", "xgboost-cpu"),
    *("python-calamine", "tzdata"),
)


def library_versions() -> dict[str, str]:
    """Of those that compute, as far as they are installed. Of two copies, the first is the one that is imported."""
    return {name: found.version for name in _LIBRARIES for found in islice(distributions(name=name), 1)}


@cache
def code_version() -> str:
    """Changes with the code that computes, its libraries, the bundled data and the model in use."""
    installed = [f"{name} {version}" for name, version in library_versions().items()]
    package = Path(str(files("glucoscope")))
    modules = [path for path in package.rglob("*.py") if path.relative_to(package).parts[0] not in _PRESENTATION]
    bundled = Path(str(files("glucoscope.data"))).glob("*.*")
    own_model = Path(os.environ.get("GLUCOSCOPE_MODEL", ""))
    return _digest([*sorted(modules), *sorted(bundled), own_model], " ".join(installed))


@cache
def wording_version() -> str:
    """A job whose answer holds sentences or drawings takes this as an argument, which puts it in the key."""
    package = Path(str(files("glucoscope")))
    paths = [path for name in _PRESENTATION for path in (package / name).rglob("*.*") if path.suffix != ".pyc"]
    return _digest(sorted(paths))


def _digest(paths: Iterable[Path], text: str = "") -> str:
    digest = hashlib.sha256(text.encode())
    for path in paths:
        with suppress(OSError):  # a missing model is reported by the forecast that needs it
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
