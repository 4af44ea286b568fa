"""All that a backtest's scores rest on, written so that one command can give them again."""

import json
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from glucoscope.backtest.across.ours import RETRAINED
from glucoscope.backtest.backtest import Backtest, recorded_in
from glucoscope.backtest.estimators.model_file import model_file_hash
from glucoscope.backtest.model import Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT, REGISTRY
from glucoscope.backtest.trained_on import fingerprints_of
from glucoscope.cohort.across_people import AcrossPeople
from glucoscope.cohort.cohort import Cohort
from glucoscope.cohort.folds import FoldPlan, Folds, assign_folds
from glucoscope.cohort.members import Member
from glucoscope.cohort.reasons import BadManifest
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.jobs.job import RunsJobs
from glucoscope.jobs.versions import library_versions
from glucoscope.storage.manifest import Reproduction, are_the_same, described_people, people_again
from glucoscope.storage.workspace import Workspace

_KIND = "backtest"
_LABELS = ["person", "model", "horizon_min"]
_RESULTS = [*_LABELS, "moments", "rmse", "mae", "skill", "held80", "held95"]
_MODELS_SEED = 0  # of every model of ours, and of resampling


class CannotReproduce(Enum):
    OTHER_WEIGHTS = auto()
    OTHER_FOLDS = auto()
    MISSING_MODEL = auto()


@dataclass(frozen=True)
class BacktestPlan:
    models: Sequence[Model] | None  # None is all of ours
    outside: Sequence[Model]  # those that join all of ours
    test_from: pd.Timestamp | None
    fold_plan: FoldPlan | None
    folds: Folds | None


def backtest_manifest(
    workspace: Workspace, members: Sequence[Member], plan: BacktestPlan, scores: pd.DataFrame
) -> dict[str, Any]:
    people = described_people(workspace, members)
    for member, described in zip(members, people, strict=True):
        described["entries"] = [_entry(note) for note in member.load().notes_of(NoteKind.MEAL, NoteKind.EXERCISE)]
        if plan.folds:
            described["fold"] = plan.folds.fold_of[member.id]
    has_default = DEFAULT in [model.name for model in plan.models or REGISTRY]
    folds = (plan.fold_plan.folds or len(plan.folds.tested)) if plan.fold_plan and plan.folds else None
    return {
        "kind": _KIND,
        "glucoscope_version": version("glucoscope"),
        "versions": _versions(),
        "weights_sha256": model_file_hash() if has_default else None,
        "models": plan.models and [model.name for model in plan.models],
        "outside": [model.name for model in plan.outside],
        "test_from": plan.test_from and plan.test_from.isoformat(),
        "split": "people" if plan.fold_plan else "time",
        "folds": "table" if isinstance(folds, Mapping) else folds,
        "seeds": {"folds": plan.fold_plan and plan.fold_plan.seed, "our_models": _MODELS_SEED},
        "people": people,
        "results": json.loads(_results(scores).to_json(orient="records", double_precision=12)),
    }


def is_of_a_backtest(content: bytes) -> bool:
    try:
        return bool(json.loads(content)["kind"] == _KIND)
    except (ValueError, KeyError, TypeError):  # a trial's has no kind
        return False


@dataclass(frozen=True)
class BacktestReproduction(Reproduction):
    other_versions: dict[str, str]  # of what was installed then, and is not now


def reproduce_backtest(
    content: bytes, workspace: Workspace, files: Sequence[Path], runner: RunsJobs, given: Sequence[Model] = ()
) -> BacktestReproduction:
    """A manifest may come from anyone, so nothing that it names is imported. Models not ours must be `given`."""
    try:
        manifest = json.loads(content)
        if manifest["weights_sha256"] and manifest["weights_sha256"] != model_file_hash():
            raise Unavailable(CannotReproduce.OTHER_WEIGHTS, sha256=manifest["weights_sha256"])
        people = _people(manifest["people"], workspace, files)
        plan = _plan(manifest, people, given)
        expected = _results(pd.DataFrame(manifest["results"]))
        today = _versions()
        other_versions = {name: then for name, then in dict(manifest["versions"]).items() if today.get(name) != then}
        written_by = manifest["glucoscope_version"]
    except (ValueError, KeyError, TypeError):
        raise Unavailable(BadManifest.NOT_A_MANIFEST) from None
    scores = _scores(Cohort.of(people, runner), plan)
    is_the_same = are_the_same(_results(scores)[expected.columns], expected, _LABELS)
    return BacktestReproduction(scores, is_the_same, written_by, other_versions)


def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **library_versions()}


def _results(scores: pd.DataFrame) -> pd.DataFrame:
    """In an order that does not depend on which model did best. The Models page has only `skill`."""
    scored = scores[scores["skill"].notna()].filter(_RESULTS)
    return scored.astype({"horizon_min": str}).sort_values(_LABELS, kind="stable")


def _entry(note: Note) -> dict[str, Any]:
    """Forecasts use it, but not its words."""
    period = note.period
    return {"kind": note.kind, "start": period.start.isoformat(), "end": period.end.isoformat(), "value": note.value}


def _people(described: Sequence[Mapping[str, Any]], workspace: Workspace, files: Sequence[Path]) -> list[Person]:
    def note(entry: Mapping[str, Any]) -> Note:
        period = Period(pd.Timestamp(entry["start"]), pd.Timestamp(entry["end"]))
        return Note("", period, "", "", NoteKind(entry["kind"]), entry["value"])

    return [
        replace(person, id=str(place), notes=tuple(map(note, described[place]["entries"])))
        for place, person in enumerate(people_again(described, workspace, files))
    ]


def _plan(manifest: Mapping[str, Any], people: Sequence[Person], given: Sequence[Model]) -> BacktestPlan:
    recorded = [model for person in people for model in recorded_in(person)]
    known = {model.name: model for model in (*REGISTRY, RETRAINED, *recorded, *given)}
    for name in (*(manifest["models"] or ()), *manifest["outside"]):
        if name not in known:
            raise Unavailable(CannotReproduce.MISSING_MODEL, name=name)
    models = manifest["models"] and [known[name] for name in manifest["models"]]
    outside = [known[name] for name in manifest["outside"]]
    test_from = manifest["test_from"] and pd.Timestamp(manifest["test_from"])
    if manifest["split"] == "time":
        return BacktestPlan(models, outside, test_from, None, None)
    stated = {person.id: described["fold"] for person, described in zip(people, manifest["people"], strict=True)}
    fold_plan = FoldPlan(stated if manifest["folds"] == "table" else manifest["folds"], manifest["seeds"]["folds"])
    prints = {person.id: fingerprints_of(person) for person in people}
    folds = assign_folds(Cohort.of(people).members, prints, fold_plan)
    if folds.fold_of != stated:
        raise Unavailable(CannotReproduce.OTHER_FOLDS)
    return BacktestPlan(models, outside, test_from, fold_plan, folds)


def _scores(cohort: Cohort, plan: BacktestPlan) -> pd.DataFrame:
    """Whoever had no scores then has none now."""
    backtests: list[Backtest | GlucoscopeError]
    if plan.folds:
        across = AcrossPeople(cohort.members, plan.folds, plan.models, plan.test_from, plan.outside)
        across.run(cohort.runner)
        backtests = [backtest for _, backtest in across.backtests()]
    else:
        backtests = [backtest for _, backtest in cohort.backtests(plan.models, plan.test_from)]
    tables = []
    for backtest in backtests:
        if isinstance(backtest, Backtest):
            with suppress(GlucoscopeError):
                tables.append(replace(backtest, outside=[*recorded_in(backtest.person), *plan.outside]).scores())
    if not tables:
        raise Unavailable(Reason.NOBODY_SCORED)
    return pd.concat(tables, ignore_index=True)
