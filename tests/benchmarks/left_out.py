"""The default on people whom it never saw: python -m tests.benchmarks.left_out DATA MODELS [MODULE.MODEL]

DATA holds a folder for each cohort below, with a plain table named for each person. The population model is trained as
the model card says, three times, each without every third person, who is then scored. MODELS is the folder that keeps
those files; one that is there is used again. A model of your own is trained on the same other people, and is also
blended with the default.
"""

import os
import pkgutil
import sys
from pathlib import Path

from glucoscope.threads import one_thread_a_fit

one_thread_a_fit()

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from sklearn.metrics import roc_auc_score  # noqa: E402

import glucoscope  # noqa: E402
from glucoscope.backtest.nights import Nights  # noqa: E402
from glucoscope.backtest.training.trainer import Trainer  # noqa: E402

FOLDS = 3
ALWAYS_TRAINED_ON = "bris"
SHORT = ("azt1d", "bigideas", "hall", "physio")
LONG = "uom"
NEVER_TRAINED_ON = "shanghai"
WITH_MANY_NIGHTS = (LONG, "azt1d", "physio")
HORIZONS_MIN = (30, 60)
DEFAULT = "default+tuned"
BLEND_SHARES = (0.1, 0.25, 0.5)


def split(cohorts, fold):
    """Each cohort's people who are left out, and those who are trained on."""
    left_out = {name: cohorts[name][fold::FOLDS] for name in (*SHORT, LONG, NEVER_TRAINED_ON)}
    others = {
        name: [person for place, person in enumerate(cohorts[name]) if place % FOLDS != fold] for name in (*SHORT, LONG)
    }
    return left_out, others | {ALWAYS_TRAINED_ON: cohorts[ALWAYS_TRAINED_ON]}


def trainer_of(others):
    return Trainer.of(others[ALWAYS_TRAINED_ON], [person for name in SHORT for person in others[name]], others[LONG])


def forecast_scores(data, left_out, others, own_models):
    cohort_of = {person.name: cohort for cohort, people in left_out.items() for person in people}
    fold_of = {person.name: "train" for people in others.values() for person in people} | dict.fromkeys(cohort_of, "1")
    folds = pd.DataFrame(fold_of.items(), columns=["person", "fold"])
    paths = [path for path in sorted(data.glob("*/*")) if path.name.split(".")[0] in fold_of]
    forecasts = glucoscope.read(paths, jobs=1).backtest(["default", *own_models], split="people", folds=folds)
    rows = [row for rows in forecasts.scored(rows_of) for row in rows]
    return pd.DataFrame(rows).assign(cohort=lambda table: table.person.map(cohort_of))


def rows_of(backtest):
    assert not backtest.trained_on_person(DEFAULT)
    rows = []
    for horizon_min in HORIZONS_MIN:
        key = {"person": backtest.person.name, "horizon_min": horizon_min}
        for score in backtest.leaderboard(horizon_min):
            columns = score.columns()
            rows.append(key | columns | {"model": score.name, "ratio": 1 - columns["skill"] / 100})
        rows += [key | blend for blend in blends(backtest, backtest.split.horizons_min.index(horizon_min))]
    return rows


def blends(backtest, column):
    outcomes = backtest.split.outcomes[:, column]
    default = backtest.result(DEFAULT).mgdl[:, column]
    last_value = np.nanmean((backtest.split.tested.now[:, 0] - outcomes) ** 2)
    for result in backtest.results:
        for share in BLEND_SHARES if not result.name.startswith("default") else ():
            blend = default + share * (result.mgdl[:, column] - default)
            ratio = np.sqrt(np.nanmean((blend - outcomes) ** 2) / last_value)
            yield {"model": f"{share:.0%} {result.name}", "ratio": ratio}


def nights_of(person):
    nights = Nights.of(person.record)
    nights = nights.take(nights.covered)
    in_last_third = nights.origin >= len(person.record.sensor) * 2 // 3
    return pd.DataFrame({"low": nights.had_low, "ours": nights.p_low, "own": nights.own_rate, "last": in_last_third})


def print_forecasts(scores):
    ratios = scores.pivot_table(index="model", columns="cohort", values="ratio")
    worst = scores.groupby(["model", "person"]).ratio.max()
    ratios["five"] = ratios.drop(columns=LONG).mean(axis=1)
    ratios["people"] = worst.groupby("model").size()
    ratios["losing"] = (worst > 1).groupby("model").sum()
    ratios["worst"] = worst.groupby("model").max()
    print(ratios.round(4).to_string())
    figures = ["ratio", "rmse", "zone_a", "interval_score80"]
    print(scores[scores.model == DEFAULT].groupby(["cohort", "horizon_min"])[figures].mean().round(3).to_string())


def print_nights(nights):
    for label, some in (("all", nights), ("in last thirds", nights[nights["last"]])):
        ours, own = (roc_auc_score(some.low, some[column]) for column in ("ours", "own"))
        said = some.ours.sum() / some.low.sum()
        print(f"{len(some)} nights, {label}: AUC {ours:.3f}, own rate {own:.3f}; lows expected over seen {said:.2f}")


def main(data, models, own_models):
    names = (ALWAYS_TRAINED_ON, *SHORT, LONG, NEVER_TRAINED_ON)
    cohorts = {name: list(glucoscope.read(data / name, jobs=1).loaded) for name in names}
    models.mkdir(parents=True, exist_ok=True)
    scores = []
    nights = []
    for fold in range(FOLDS):
        left_out, others = split(cohorts, fold)
        path = models / f"fold-{fold + 1}.npz"
        if not path.exists():
            trainer = trainer_of(others)
            trainer.save([train() for train in trainer.trainings()], path)
        os.environ["GLUCOSCOPE_MODEL"] = str(path)
        scores.append(forecast_scores(data, left_out, others, own_models))
        nights += [nights_of(person) for name in WITH_MANY_NIGHTS for person in left_out[name]]
    scores = pd.concat(scores)
    scores.to_csv(models / "scores.csv", index=False)
    print_forecasts(scores)
    print_nights(pd.concat(nights))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [pkgutil.resolve_name(name) for name in sys.argv[3:]])
