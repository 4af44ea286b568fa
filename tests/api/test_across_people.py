from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope.api.forecasts import pooled_scores
from glucoscope.backtest import Forecast, window_model
from glucoscope.backtest.across.fold import whole_record
from glucoscope.backtest.across.regressors import AcrossRegressor
from glucoscope.backtest.estimators import model_file
from glucoscope.backtest.fingerprints import fingerprints_to_keep
from glucoscope.backtest.models import window_trees
from glucoscope.backtest.training import forecasts
from glucoscope.cohort.pooled import PooledScore
from tests.making import at, table_text, trace, wander

NAMES = ["ann", "bob", "cy", "di"]
TRAINING_COUNT = 2 * 288 * 2 // 3


@pytest.fixture
def people(tmp_path):
    folder = tmp_path / "people"
    folder.mkdir()
    for seed, name in enumerate(NAMES):
        (folder / f"{name}.csv").write_text(table_text(wander(2, seed)))
    return glucoscope.read(folder, jobs=1)


class Line:
    """A regressor on the first inputs."""

    def fit(self, inputs, targets):
        self.slopes = np.linalg.lstsq(inputs[:, :12], targets)[0]

    def predict(self, inputs):
        return inputs[:, :12] @ self.slopes


@dataclass
class Counting:
    """Forecasts 100, plus the windows that it was tuned on, or 300 for someone whom it was trained on."""

    trained_on: set
    tuned_on: int = 0

    @classmethod
    def fit(cls, windows):
        return cls(set(windows.index.person))

    def tuned(self, windows):
        assert np.isnan(windows.targets[-1]).all()
        self.tuned_on += len(windows)
        return self

    def predict(self, windows):
        knows = windows.index.person[0] in self.trained_on
        return np.full(windows.targets.shape, 300 if knows else 100 + len(self.trained_on) + self.tuned_on / 4)


def test_each_is_forecast_by_a_model_of_the_others_and_then_by_a_tuned_copy(people):
    models = [window_model("mine", Counting.fit, steps=1, channels="glucose"), "ar2", "smooth-ar"]
    backtest = people.backtest(models, split="people", folds=2)
    table = backtest.predictions()
    assert table.groupby("model").stage.agg(set).to_dict() == {
        "mine": {"unseen"},
        "mine+tuned": {"tuned"},
        "ar2": {"unseen"},
        "smooth-ar": {"personal"},
    }
    assert set(table[table.model == "mine"].forecast) == {102}
    assert set(table[table.model == "mine+tuned"].forecast) == {102 + TRAINING_COUNT / 4}
    assert table[["person", "fold"]].drop_duplicates().to_numpy().tolist() == backtest.folds().to_numpy().tolist()
    assert not backtest.scores().trained_on_person.any()
    assert backtest.pooled().stage[:4].tolist() == ["unseen", "unseen", "tuned", "personal"]


def test_a_model_gets_the_windows_that_people_windows_gives(people):
    seen = []

    class Keeping:
        def __init__(self, windows):
            seen.append(windows)

        def predict(self, windows):
            seen.append(windows)
            return Forecast(windows.now + 0 * np.array(windows.horizons_min))

    shape = {"steps": 6, "step_min": 10, "channels": ["glucose", "day_cosine"]}
    table = pd.DataFrame({"Person": NAMES, "Fold": ["test", "train", "train", "train"]})
    scores = people.backtest([window_model("mine", Keeping, **shape)], split="people", folds=table).scores()
    assert set(scores.person) == {"ann"}
    everyones = people.windows(**shape)
    is_ann = (everyones.index.person == "ann").to_numpy()
    np.testing.assert_array_equal(seen[0].values, everyones.values[~is_ann])
    np.testing.assert_array_equal(seen[0].targets, everyones.targets[~is_ann])
    asked = max(seen[1:], key=len)
    np.testing.assert_array_equal(asked.values, everyones.values[is_ann])
    assert np.isnan(asked.targets).all()
    assert people.windows(every=12).index.origin[1] == at(60)


def test_a_model_trained_across_people_cannot_look_ahead_either(people):
    class Peeking(Counting):
        def predict(self, windows):
            return np.roll(windows.now, -3, axis=0) + 0 * np.array(windows.horizons_min)

    with pytest.warns(glucoscope.GlucoscopeWarning, match="peek.* looks ahead"):
        scores = people.backtest(
            [window_model("peek", Peeking.fit, steps=1, channels="glucose"), "ar2"], split="people", folds=2
        ).scores()
    assert set(scores.model) == {"ar2"}


def test_a_fit_that_fails_is_named_and_the_others_go_on(people):
    with pytest.warns(glucoscope.GlucoscopeWarning, match="ZeroDivisionError"):
        scores = people.backtest([window_model("bad", lambda _: 1 / 0), "ar2"], split="people").scores()
    assert set(scores.model) == {"ar2"}


def test_regressors_learn_from_the_others(people, monkeypatch):
    monkeypatch.setitem(window_trees.make_trees.keywords, "rounds", 20)
    table = pd.DataFrame({"person": NAMES, "fold": ["test", "train", "train", "train"]})
    pooled = people.backtest([Line(), "window-trees"], split="people", folds=table).pooled().query("horizon_min == 15")
    assert set(pooled.model) == {"Line", "Line+tuned", "window-trees", "window-trees+tuned"}
    assert (pooled.ratio < 0.9).all()


def test_horizons_that_no_training_sensor_has_lie_on_the_line_to_the_next():
    class Thirty:
        def fit(self, inputs, targets):
            pass

        def predict(self, inputs):
            return np.full(len(inputs), 30.0)

    sparse = whole_record(trace(wander(2, 0)[::3], step=15))
    task = whole_record(trace(wander(1, 1))).task.take([50])
    forecast = AcrossRegressor(Thirty).fit([sparse]).predict(task)
    assert (forecast.mgdl - task.now)[0] == pytest.approx([10, 30, 30, 30, 30, 30, 30])


def test_a_model_that_lacks_the_hard_people_is_not_ranked_first_for_it():
    ratios = [("a", "some", 0.7), ("a", "all", 0.6), ("b", "all", 1.0)]
    scores = [PooledScore(who, who, model, "", 30, ratio, stage="unseen", same_as=who) for who, model, ratio in ratios]
    assert pooled_scores([scores]).model.tolist() == ["all", "some"]


def test_the_difference_of_two_models_is_paired_by_person(people):
    backtest = people.backtest(["ar2", "last-value"])
    skill = backtest.scores().query("model == 'ar2' and horizon_min == 30").skill
    row = backtest.differences().query("model == 'last-value' and horizon_min == 30").iloc[0]
    assert (row.other, row.people, row.worse) == ("ar2", 4, (skill > 0).sum())
    assert row.difference == pytest.approx(skill.mean() / 100)
    assert skill.min() / 100 <= row.low95 < row.difference < row.high95 <= skill.max() / 100


def test_a_second_record_of_someone_counts_once(people, tmp_path):
    (tmp_path / "people/zed.csv").write_text(table_text(wander(2, 0), start=7 * 1440))
    with pytest.warns(glucoscope.GlucoscopeWarning, match="zed and ann"):
        pooled = glucoscope.read(tmp_path / "people").backtest("ar2", split="people", folds="each").pooled()
    assert set(pooled.people) == {4}


@pytest.fixture
def weights(tmp_path, monkeypatch):
    """Uses the shipped weights with other fingerprints."""
    population = model_file.load_population(np.load(model_file.shipped_path())["features"].tolist())

    def use(fingerprints):
        model_file.save(tmp_path / "own.npz", population, fingerprints=fingerprints)
        monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))

    return use


def test_the_default_has_no_unseen_score_for_someone_whom_it_was_trained_on(people, weights):
    weights(fingerprints_to_keep([trace(wander(2, 0)).sensor]))
    two = replace(people, entries=people.entries[:2])
    with pytest.warns(glucoscope.GlucoscopeWarning, match="trained on 1 of these"):
        scores = two.backtest("default", split="people").scores()
    assert scores.groupby(["person", "model"]).trained_on_person.all().to_dict() == {
        ("ann", "default+tuned"): True,
        ("bob", "default"): False,
        ("bob", "default+tuned"): False,
    }


def test_a_model_file_without_fingerprints_says_unknown(people, weights):
    weights(None)
    backtest = people[0].backtest(["default", "ar2"])
    assert backtest.scores().groupby("model").trained_on_person.count().to_dict() == {"ar2": 7, "default": 0}
    assert backtest.pooled().query("model == 'default'").trained_on_people.isna().all()


def test_the_default_can_be_trained_again_without_each_fold(people, monkeypatch):
    schedule = replace(forecasts.DESIGN.schedule, steps=30, batch=64)
    monkeypatch.setattr(forecasts, "DESIGN", replace(forecasts.DESIGN, members=1, hidden=(8,), schedule=schedule))
    table = pd.DataFrame({"person": NAMES[:2], "fold": ["1", "train"]})
    two = replace(people, entries=people.entries[:2])
    scores = two.backtest(["default-retrained", "default"], split="people", folds=table).scores()
    assert scores.query("horizon_min == 30").rmse.nunique() == 4
    assert not scores.trained_on_person.any()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"folds": 3}, "need split to be people"),
        ({"split": "person"}, "split takes"),
        ({"split": "people", "folds": 1}, "folds takes"),
        ({"split": "people", "folds": 2.5}, "folds takes"),
        ({"split": "people", "seed": -1}, "seed takes"),
        ({"split": "people", "folds": 9}, "there are 4"),
        ({"split": "people", "folds": "missing.csv"}, "cannot be opened"),
        ({"split": "people", "folds": pd.DataFrame({"person": NAMES, "site": 1})}, "fold"),
        ({"split": "people", "folds": pd.DataFrame({"person": NAMES[:3], "fold": [1, 2, 2]})}, "no fold for di"),
    ],
)
def test_bad_keywords_are_named(people, keywords, cause):
    with pytest.raises(glucoscope.GlucoscopeError, match=cause):
        people.backtest("ar2", **keywords).scores()


def test_the_manuals_model_beats_the_last_value_under_both_splits(people):
    manual = (Path(__file__).parents[2] / "docs/across-people.md").read_text()
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    for split, models in {"time": {"trend"}, "people": {"trend", "trend+tuned"}}.items():
        pooled = people.backtest([names["MODEL"]], split=split).pooled().query("horizon_min == 15")
        assert set(pooled.model) == models
        assert (pooled.ratio < 0.95).all()


def test_logs_and_filled_in_traces_give_no_windows_and_teach_nothing(people, tmp_path):
    filled_in = np.interp(np.arange(864), np.arange(0, 864, 6), wander(3, 9)[::6])
    (tmp_path / "people/filled.csv").write_text(table_text(filled_in))
    log = "".join(f"{at(400 * n)},meter,{value},mg/dL\n" for n, value in enumerate(wander(6, 8)[::40]))
    (tmp_path / "people/log.csv").write_text("time,kind,value,unit\n" + log)
    everyone = glucoscope.read(tmp_path / "people", jobs=1)
    model = window_model("mine", Counting.fit, steps=1, channels="glucose")
    table = pd.DataFrame({"person": everyone.names}).assign(fold=lambda rows: rows.person.isin(["ann", "log"]))
    backtest = everyone.backtest([model, Line()], split="people", folds=table.replace({False: "train"}))
    with pytest.warns(glucoscope.GlucoscopeWarning):
        assert set(everyone.windows().index.person) == set(NAMES)
    with pytest.warns(glucoscope.GlucoscopeWarning, match="not made for fingerstick"):
        predictions = backtest.predictions()
    assert set(predictions.query("model == 'mine'").forecast) == {103}
    assert set(predictions.query("person == 'log'").stage) == {"personal"}
