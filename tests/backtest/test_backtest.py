import pickle
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.estimators.trees import trees_load
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.scoring.slices import SliceBy
from glucoscope.cohort.pooled import standings_in
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Exclusion, Person
from glucoscope.presentation.messages.refusals import explain
from glucoscope.review.day_part import NIGHT
from tests.backtest.given import backtest, rule
from tests.making import at, record, rows, trace, wander

SCORING_ROUTES = {
    "scores": lambda tested: tested.scores(),
    "leaderboard": lambda tested: tested.leaderboard(),
    "score": lambda tested: tested.score("ar2"),
    "verdict": lambda tested: tested.verdict(),
    "by horizon": lambda tested: tested.errors_by(SliceBy.HORIZON),
    "by hour": lambda tested: tested.errors_by(SliceBy.HOUR),
    "bands": lambda tested: tested.band_by_situation("ar2"),
    "misses": lambda tested: tested.worst_misses("ar2"),
    "grid": lambda tested: tested.grid_zones("ar2", "clarke"),
    "distributions": lambda tested: tested.distributions("ar2"),
    "lows": lambda tested: tested.low_risk(),
    "band warnings": lambda tested: tested.band_warnings("ar2"),
    "nights": lambda tested: tested.night_scores(),
    "pooled": standings_in,
}


def filled_in(values):
    return np.interp(np.arange(len(values)), np.arange(0, len(values), 6), values[::6])


def refusal(ask):
    with pytest.raises(Unavailable) as raised:
        ask()
    return explain(raised.value)


@pytest.mark.parametrize("route", SCORING_ROUTES)
def test_interpolated_data_are_not_scored_by_any_route(route):
    tested = backtest(trace(filled_in(wander(3, 0))), "ar2")
    assert "forecast scores are not shown" in refusal(lambda: SCORING_ROUTES[route](tested))
    assert len(tested.predictions()) == 288 * 7


def test_a_real_past_does_not_hide_an_interpolated_test_part_or_period():
    values = wander(24, 0)
    assert "scores are not shown" in refusal(
        backtest(trace(np.r_[values[:4608], filled_in(values[4608:])]), "ar2").scores
    )
    last_days = trace(np.r_[values[:-576], filled_in(values[-576:])])
    assert "scores are not shown" in refusal(backtest(last_days, "ar2", period=last_days.span.last_days(2)).scores)


def test_two_traces_in_one_are_not_scored():
    mixed = np.column_stack([wander(2, 0, 90, 0.05), wander(2, 1, 220, 0.05)]).ravel()
    assert "two different traces" in refusal(backtest(trace(mixed), "ar2").scores)


def test_scores_and_predictions_have_the_commands_columns():
    values = wander(3, 0)
    tested = backtest(trace(values), "last-value")
    score = tested.scores().query("horizon_min == 30").iloc[0]
    assert list(score.index[:5]) == ["person", "model", "horizon_min", "moments", "rmse"]
    assert (score.moments, score.rmse) == (282, pytest.approx(np.sqrt(np.mean((values[582:] - values[576:-6]) ** 2))))
    forecasts = tested.predictions()
    assert ",".join(forecasts) == "person,model,origin,horizon_min,forecast,low80,high80,low95,high95,p_low,too_good"
    assert forecasts.query("horizon_min == 60").forecast.tolist() == values[576:].tolist()


def test_the_period_and_the_part_of_the_day_choose_what_is_scored_and_share_the_forecasts():
    values = wander(6, 0)
    whole = backtest(trace(values), "last-value")
    one_night = replace(whole, period=Period.day_of(at(4 * 1440)), part=NIGHT)
    night = slice(4 * 288, 4 * 288 + 72)
    assert one_night.score("last-value").mae == pytest.approx(np.abs(np.roll(values, -6) - values)[night].mean())
    assert whole.score("last-value").moments == 570
    assert len(one_night.predictions()) == 72 * 7
    assert one_night.jobs()[0].key == whole.jobs()[0].key
    too_early = replace(whole, period=Period.day_of(at(0)))
    assert "starts on Fri, 22 Mar 2024. This has 0." in refusal(too_early.scores)


def test_months_with_only_fingersticks_are_backtested_as_a_log():
    both = trace(wander(2, 0), rows("meter", 1440 * (10 + np.arange(30)), 100 + np.arange(30)))
    log = backtest(both, "last-value", period=both.span.last_days(14))
    assert log.scores()[["horizon_min", "moments", "mae"]].to_numpy().tolist() == [["next", 10, 1]]
    assert backtest(both, "last-value").scores().horizon_min[0] == 5
    assert "these are fingersticks" in refusal(log.low_risk)


def test_a_cached_answer_is_never_that_of_other_data():
    values = wander(3, 0)
    person = Person("one", "One", trace(values), cache=Cache())
    hour = Exclusion("x", "", "", (Stretch(at(3000), at(3060)),))
    variants = [
        Backtest(person, ["ar2"]),
        Backtest(replace(person, original=trace(np.r_[values[:-1], 333])), ["ar2"]),
        Backtest(replace(person, exclusions=(hour,)), ["ar2"]),
        Backtest(person, ["ar2"], test_from=at(2000)),
        Backtest(person, ["smooth-ar"]),
    ]
    for variant in variants:
        alone = replace(variant, person=replace(variant.person, cache=Cache()))
        assert variant.predictions().equals(alone.predictions())
        assert variant.scores().equals(alone.scores())
    assert len({variant.jobs()[0].key for variant in variants}) == len(variants)
    with_a_dose = replace(person, original=trace(values, rows("bolus", [100], [4])))
    assert Backtest(with_a_dose, ["ar2"]).jobs()[0].key != variants[0].jobs()[0].key


def test_another_model_file_is_another_job(tmp_path, monkeypatch):
    before = backtest(trace([100] * 18), "default").jobs()[0].key
    (tmp_path / "own.npz").write_bytes(b"")
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))
    assert backtest(trace([100] * 18), "default").jobs()[0].key != before


def test_only_the_models_that_have_run_are_ready():
    tested = backtest(trace(wander(2, 0)))
    jobs = tested.jobs()
    assert [job.label for job in jobs[:2]] == ["Stays the same", "Glucoscope default"]
    assert refusal(tested.ready) == "Each model shows here as soon as it has run."
    function, arguments = pickle.loads(pickle.dumps((jobs[3].function, jobs[3].arguments)))
    tested.cache.keep(jobs[3].key, lambda: function(*arguments))
    assert set(tested.ready().scores().model) == {"ar2"}
    assert len(tested.waiting()) == len(jobs) - 1
    assert refusal(lambda: tested.ready().result("arima")) == "The model “arima” has not run."


def test_regressors_of_your_own_are_copied_and_kept_apart():
    loose = Ridge(alpha=1)
    tested = backtest(trace(wander(2, 0)), loose, Ridge(alpha=1e12), "ar2", "ar2")
    errors = tested.scores().query("horizon_min == 5").set_index("model").rmse
    assert sorted(errors.index) == ["Ridge", "Ridge-2", "ar2"]
    assert errors["Ridge"] != errors["Ridge-2"]
    assert not hasattr(loose, "coef_")
    assert [job.label for job in tested.jobs()] == ["Nightscout AR(2)"]


def test_a_changed_model_of_your_own_is_run_again():
    person = Person.of(trace([100] * 60))
    for mgdl in (110, 120):
        model = rule("mine", lambda task, mgdl=mgdl: task.at_every_horizon(task.now * 0 + mgdl))
        assert Backtest(person, [model]).score("mine").mae == mgdl - 100


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("arma", "There is no model called “arma”. Choose from: last-value, default,"),
        ("no.such.Thing", "The regressor no.such.Thing cannot be imported"),
        ("pathlib.Path", "pathlib.Path is not a regressor"),
        (3, "int is not a regressor"),
    ],
)
def test_what_is_no_model_is_refused(choice, words):
    assert refusal(lambda: resolve_models([choice])).startswith(words)


def test_one_models_failure_leaves_the_others():
    tested = backtest(trace(wander(1, 0)[:60]), "arima", "ar2")
    assert list(tested.failures()) == ["arima"]
    assert set(tested.scores().model) == {"ar2"}
    assert "It needs 100 readings" in refusal(lambda: tested.score("arima"))
    assert refusal(replace(tested, models=["arima"]).scores) == "No forecast could be made."


@pytest.mark.parametrize(
    ("readings", "test_from", "words"),
    [
        (12, None, "Forecasts need 18 readings, two thirds to learn from and the rest to test on. This has 12."),
        (30, at(40), "This record has 8 before it, of 30 in all."),
        (30, at(500), "the test part starts after the last one."),
    ],
)
def test_a_short_record_is_told_its_own_count(readings, test_from, words):
    assert refusal(backtest(trace([100] * readings), test_from=test_from).jobs).endswith(words)


def test_the_fewest_readings_that_are_asked_for_are_enough():
    assert backtest(trace(100 + np.arange(18) ** 2), "ar2").scores().moments.tolist() == [5]
    assert refusal(backtest(record(rows("bolus", [0], [1]))).jobs) == "There are no glucose readings to forecast."


def test_without_openmp_the_default_runs_and_tree_models_say_what_to_install(tmp_path, monkeypatch):
    person = Person.of(trace(wander(5, 0)))
    (tmp_path / "xgboost.py").write_text("raise ValueError('libomp is missing')")
    with monkeypatch.context() as broken:
        broken.syspath_prepend(tmp_path)
        broken.delitem(sys.modules, "xgboost", raising=False)
        trees_load.cache_clear()
        tested = Backtest(person, ["default", "window-trees", "boosted-trees"])
        failures = tested.failures()
        trees_load.cache_clear()
    reasons = {name: failure.reason for name, failure in failures.items()}
    assert reasons == {"window-trees": Reason.NO_TREES, "boosted-trees": Reason.NO_TREES}
    assert "brew install libomp" in explain(failures["window-trees"])

    installed = Backtest(person, ["default", "window-trees"])
    assert [model.name for model in installed.waiting()] == ["window-trees"]


def test_a_moment_is_replayed_with_its_outcome_and_its_neighbours():
    values = wander(3, 0)
    tested = backtest(trace(values, rows("carbs", [3000], [40])), "last-value")
    moment = tested.moment(at(3001))
    said = tested.forecast_at("last-value", moment, 60)
    assert (moment.time, said.mgdl, said.real) == (at(3000), values[600], values[612])
    assert moment.on_board() == (None, pytest.approx(40))
    assert moment.steps_around(1) == [at(2985), at(3000), at(3015)]
    assert tested.moment(at(0)).steps_around(1) == [at(2880), at(2895)]
    assert tested.moment().time == at(3 * 1440 - 125)


def test_stepping_through_an_hour_that_repeats_never_leads_back():
    minutes = np.r_[np.arange(0, 3060, 5), np.arange(3000, 4000, 5)]
    fold = np.repeat([0, 1, 0], [612, 12, 188])
    tested = backtest(record(rows("sensor", minutes, wander(3, 0)[:812], fold=fold)), "last-value")
    assert tested.moment(at(3045)).steps_around(1) == [at(3030), at(3045), at(3060)]
