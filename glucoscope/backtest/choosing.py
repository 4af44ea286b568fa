"""From what a user names or hands over to the models that are run."""

from collections.abc import Sequence
from dataclasses import replace

from glucoscope.backtest.estimators.regression import Regressor
from glucoscope.backtest.model import Model
from glucoscope.backtest.models.any_regressor import from_import_path, from_regressor
from glucoscope.backtest.outside import table_models
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import REGISTRY
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.readers.contents import FileContents

# A name in the registry or a regressor's import path; a Model; or a regressor.
ModelChoice = str | Model | Regressor


def resolve_models(choices: Sequence[ModelChoice], outside: Sequence[Model] = ()) -> tuple[Model, ...]:
    """Each once, and each under a name of its own. `outside` holds further models that may be named.

    An import path can import anything, so no page may pass one.
    """
    models: list[Model] = []
    for choice in _once_each(choices):
        models.append(_distinct(_model_for(choice, outside), [model.name for model in models]))
    return tuple(models)


def models_in_table(contents: FileContents) -> list[Model]:
    """From a table of predictions that has been read."""
    if any((subject.is_study or (subject.rows.kind != Kind.FORECAST).any()) for subject in contents.subjects):
        raise Unavailable(Reason.NOT_A_TABLE, name=contents.name)
    return table_models({subject.name: subject.rows for subject in contents.subjects})


def _once_each(choices: Sequence[ModelChoice]) -> list[ModelChoice]:
    return list({choice if isinstance(choice, str) else id(choice): choice for choice in choices}.values())


def _model_for(choice: ModelChoice, outside: Sequence[Model]) -> Model:
    if isinstance(choice, Model):
        return choice
    if not isinstance(choice, str):
        return from_regressor(choice)
    known = {model.name: model for model in (*REGISTRY, *outside)}
    if choice in known:
        return known[choice]
    if "." in choice:
        return from_import_path(choice)
    raise Unavailable(Reason.UNKNOWN_MODEL, name=choice, names=", ".join(known))


def _distinct(model: Model, taken: list[str]) -> Model:
    """Two regressors of one class, with different settings, are two models."""
    renamed = model
    number = 1
    while renamed.name in taken:
        number += 1
        renamed = replace(model, name=f"{model.name}-{number}", label=f"{model.label} {number}")
    return renamed
