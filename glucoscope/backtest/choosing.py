"""From what a user names or hands over to the models that are run."""

from collections.abc import Sequence
from dataclasses import replace

from glucoscope.forecast.ladder import LADDER
from glucoscope.forecast.model import Model
from glucoscope.forecast.models.any_regressor import from_import_path, from_regressor
from glucoscope.forecast.reasons import Reason
from glucoscope.forecast.regression import Regressor
from glucoscope.model.errors import Unavailable

# A name on the ladder or a regressor's import path; a Model; or a regressor.
ModelChoice = str | Model | Regressor


def resolve_models(choices: Sequence[ModelChoice]) -> tuple[Model, ...]:
    """Each once, and each under a name of its own. An import path can import anything, so no page may pass one."""
    models: list[Model] = []
    for choice in _once_each(choices):
        models.append(_distinct(_model_for(choice), [model.name for model in models]))
    return tuple(models)


def _once_each(choices: Sequence[ModelChoice]) -> list[ModelChoice]:
    return list({choice if isinstance(choice, str) else id(choice): choice for choice in choices}.values())


def _model_for(choice: ModelChoice) -> Model:
    if isinstance(choice, Model):
        return choice
    if not isinstance(choice, str):
        return from_regressor(choice)
    ours = {model.name: model for model in LADDER}
    if choice in ours:
        return ours[choice]
    if "." in choice:
        return from_import_path(choice)
    raise Unavailable(Reason.UNKNOWN_MODEL, name=choice, names=", ".join(ours))


def _distinct(model: Model, taken: list[str]) -> Model:
    """Two regressors of one class, with different settings, are two models."""
    renamed = model
    number = 1
    while renamed.name in taken:
        number += 1
        renamed = replace(model, name=f"{model.name}-{number}", label=f"{model.label} {number}")
    return renamed
