"""The population model: several networks, the names of their inputs, and the file that holds them."""

import os
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from glucoscope.forecast.features import Features
from glucoscope.forecast.features.unnamed import UNNAMED_FILE_FEATURES
from glucoscope.forecast.network import Examples, Outputs, Weights
from glucoscope.forecast.reasons import Reason
from glucoscope.forecast.task import HORIZONS_MIN, SensorTask
from glucoscope.model.arrays import Array
from glucoscope.model.errors import Unavailable
from glucoscope.model.readings import Readings

# The usual size of a change at each horizon in type 1 diabetes, so that every output is of about unit size.
_USUAL_CHANGE_MGDL = (2.1 * HORIZONS_MIN**0.7).astype(np.float32)
_PRIOR_EXAMPLES = 20
_LEAST_USUAL_SQUARE = 0.05
_HEAVIEST = 5


@dataclass(frozen=True)
class Coding:
    """How a record becomes a network's inputs, and in what unit the network gives a change."""

    feature_names: tuple[str, ...]
    paced: bool  # whether that unit follows the person's own pace

    def inputs(self, features: Features, origins: Array) -> Array:
        return features.at(origins, self.feature_names)

    def unit_mgdl(self, features: Features, origins: Array) -> Array:
        pace = features.history.pace[origins] if self.paced else np.ones(len(origins))
        return pace[:, None] * _USUAL_CHANGE_MGDL

    def examples(self, features: Features, task: SensorTask, known: Readings) -> Examples:
        """Errors are weighed against the person's own usual change, so that steady and swinging people count alike."""
        every_horizon = SensorTask(task.record, task.origins, HORIZONS_MIN)
        change_mgdl = every_horizon.outcomes_in(known) - task.now
        seen = np.isfinite(change_mgdl)
        change_mgdl = np.nan_to_num(change_mgdl)
        squares = (change_mgdl / _USUAL_CHANGE_MGDL) ** 2
        usual_square = squares.sum(axis=0) / (seen.sum(axis=0) + _PRIOR_EXAMPLES) + _LEAST_USUAL_SQUARE
        unit_mgdl = self.unit_mgdl(features, task.origins)
        weight = np.minimum((unit_mgdl / _USUAL_CHANGE_MGDL) ** 2 / usual_square, _HEAVIEST)
        return Examples(
            features=self.inputs(features, task.origins),
            change=(change_mgdl / unit_mgdl).astype(np.float32),
            weight=np.where(seen, weight, 0).astype(np.float32),
            low=every_horizon.lows_in(known).astype(np.float32),
        )


@dataclass(frozen=True)
class Population:
    members: list[Weights]
    coding: Coding

    def save(self, path: Path) -> None:
        layers = {}
        for depth, arrays in enumerate(zip(*self.members, strict=True)):
            layers[f"layer_{depth}"] = np.stack(arrays).astype(np.float16)
        names = np.array(self.coding.feature_names)
        with path.open("wb") as target:
            np.savez_compressed(target, allow_pickle=False, features=names, paced=self.coding.paced, **layers)

    @classmethod
    def load(cls, path: Path, known_features: Collection[str]) -> Self:
        try:
            population = cls._read(path)
            population._check_shapes()
        except (OSError, EOFError, ValueError, LookupError, TypeError, BadZipFile, zlib.error):
            raise Unavailable(Reason.MODEL_FILE_UNREADABLE) from None
        unknown = [name for name in population.coding.feature_names if name not in known_features]
        if unknown:
            raise Unavailable(Reason.MODEL_FILE_FEATURES, feature=unknown[0])
        return population

    @classmethod
    def _read(cls, path: Path) -> Self:
        with path.open("rb") as source, np.load(source, allow_pickle=False) as stored:
            depth = sum(name.startswith("layer_") for name in stored.files)
            layers = [stored[f"layer_{index}"].astype(np.float32) for index in range(depth)]
            if "features" in stored:
                coding = Coding(tuple(stored["features"].tolist()), bool(stored["paced"]))
            else:
                coding = Coding(UNNAMED_FILE_FEATURES, paced=False)
        return cls([list(member) for member in zip(*layers, strict=True)], coding)

    def _check_shapes(self) -> None:
        weights = self.members[0]
        inputs = len(self.coding.feature_names)
        outputs = len(Outputs._fields) * len(HORIZONS_MIN)
        if len(weights[0]) != inputs or len(weights[-1]) != outputs:
            raise ValueError("The weights do not fit their names.")


def model_path() -> Path:
    """The shipped model, unless GLUCOSCOPE_MODEL names one made by `glucoscope train`."""
    return Path(os.environ.get("GLUCOSCOPE_MODEL") or str(files("glucoscope.data") / "population.npz"))


def model_file_version() -> str:
    """Changes when another file is named, or the same one is written again."""
    path = model_path()
    try:
        status = path.stat()
    except OSError:  # the model that needs the file says so
        return ""
    return f"{path} {status.st_size} {status.st_mtime_ns}"
