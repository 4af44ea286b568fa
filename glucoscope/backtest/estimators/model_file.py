"""The file that holds the population model: half-precision weights and the names of their inputs. No pickle."""

import hashlib
import os
import zlib
from collections.abc import Collection, Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from glucoscope.backtest.estimators.network import HORIZONS, Outputs, Weights
from glucoscope.backtest.estimators.population import Encoding, NightNetworks, Population
from glucoscope.backtest.features.unnamed import UNNAMED_FILE_FEATURES
from glucoscope.backtest.reasons import Reason
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable

_NIGHT = "night_"  # before the names of the night networks' arrays
_BYTE_SHIFTS = np.arange(0, 64, 8, dtype=np.uint64)[:, None]


def shipped_path() -> Path:
    return Path(str(files("glucoscope.data") / "population.npz"))


def model_path() -> Path:
    """The shipped model, unless GLUCOSCOPE_MODEL names one made by `glucoscope train`."""
    return Path(os.environ.get("GLUCOSCOPE_MODEL") or shipped_path())


def model_file_version() -> str:
    """Changes when another file is named, or the same one is written again."""
    path = model_path()
    try:
        status = path.stat()
    except OSError:  # the model that needs the file says so
        return ""
    return f"{path} {status.st_size} {status.st_mtime_ns}"


def model_file_hash() -> str:
    try:
        return hashlib.sha256(model_path().read_bytes()).hexdigest()
    except OSError:
        raise Unavailable(Reason.MODEL_FILE_UNREADABLE) from None


def save(
    path: Path, population: Population, nights: NightNetworks | None = None, fingerprints: Array | None = None
) -> None:
    arrays = _arrays_of(population.members, population.encoding.feature_names)
    arrays["paced"] = np.array(population.encoding.paced)
    if fingerprints is not None:
        # A row for each byte, since the high ones of sorted numbers then compress to almost nothing.
        arrays["fingerprints"] = (fingerprints >> _BYTE_SHIFTS).astype(np.uint8)
    if nights:
        arrays |= {_NIGHT + name: array for name, array in _arrays_of(nights.members, nights.feature_names).items()}
    with path.open("wb") as target:
        np.savez_compressed(target, allow_pickle=False, **arrays)


def load_population(known_features: Collection[str]) -> Population:
    arrays = _read(model_path())
    names = tuple(arrays["features"].tolist()) if "features" in arrays else UNNAMED_FILE_FEATURES
    return Population(_members(arrays, names, known_features), Encoding(names, bool(arrays.get("paced", False))))


def load_night_networks(known_features: Collection[str]) -> NightNetworks:
    """The shipped ones, where a file was trained on too few nights to have its own."""
    arrays = _night_arrays(model_path()) or _night_arrays(shipped_path())
    names = tuple(arrays["features"].tolist()) if "features" in arrays else ()
    return NightNetworks(_members(arrays, names, known_features), names)


def load_fingerprints() -> Array | None:
    """Of the people whom it was trained on. Older files have none."""
    return _fingerprints(model_file_version())


@lru_cache(maxsize=1)
def _fingerprints(version: str) -> Array | None:
    """The argument is there for the key."""
    stored = _read(model_path()).get("fingerprints")
    return None if stored is None else (stored.astype(np.uint64) << _BYTE_SHIFTS).sum(axis=0)


def _arrays_of(members: list[Weights], feature_names: tuple[str, ...]) -> dict[str, Any]:
    layers = enumerate(zip(*members, strict=True))
    arrays = {f"layer_{depth}": np.stack(of_members).astype(np.float16) for depth, of_members in layers}
    return arrays | {"features": np.array(feature_names)}


def _read(path: Path) -> dict[str, Array]:
    try:
        with path.open("rb") as source, np.load(source, allow_pickle=False) as stored:
            return dict(stored)
    except (OSError, EOFError, ValueError, TypeError, BadZipFile, zlib.error):
        raise Unavailable(Reason.MODEL_FILE_UNREADABLE) from None


def _night_arrays(path: Path) -> dict[str, Array]:
    return {name.removeprefix(_NIGHT): array for name, array in _read(path).items() if name.startswith(_NIGHT)}


def _members(arrays: Mapping[str, Array], names: tuple[str, ...], known_features: Collection[str]) -> list[Weights]:
    layers: list[Array] = []
    while (name := f"layer_{len(layers)}") in arrays:
        layers.append(arrays[name].astype(np.float32))
    outputs = len(Outputs._fields) * HORIZONS
    if not layers or layers[0].shape[1:2] != (len(names),) or layers[-1].shape[1:] != (outputs,):
        raise Unavailable(Reason.MODEL_FILE_UNREADABLE)
    for feature in names:
        if feature not in known_features:
            raise Unavailable(Reason.MODEL_FILE_FEATURES, feature=feature)
    return [list(member) for member in zip(*layers, strict=True)]
