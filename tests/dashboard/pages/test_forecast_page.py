import gzip
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages.forecast import PAGE, errors, nights, ranking, replay, trust
from dashboard.pages.forecast.choices import backtest_of
from dashboard.server.runs import Run
from glucoscope.backtest.registry import REGISTRY
from glucoscope.cohort.pooled import standings_in
from glucoscope.core.own_uncertainty import in_notes
from glucoscope.presentation.figures.replay import forecast_figure
from glucoscope.presentation.figures.scores import error_figure
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.storage.workspace import open_in_place, owners_workspace
from tests.backtest.given import backtest, fingersticks, pump_days
from tests.making import at, rows, table_text, trace, wander
from tests.pseudo_language import in_pseudo_language, unmarked

CARDS = PAGE.cards
GRID_NAMES = ("Clarke", "Parkes", "DTS")
VALUES = wander(3, 0)


@pytest.fixture
def view_of(read, tmp_path):
    """From a file's text and the models that have run, to a function from URL parameters to a View."""

    def open_file(text, *models):
        workspace = open_in_place([(tmp_path / "export.csv", read(text))])

        def view(**parameters):
            return View(workspace, {"period": "all", "more": "1"} | parameters)

        for model in models:
            backtest_of(view()).result(model)
        return view

    return open_file


def controls_in(drawn):
    """The value of each widget, by its parameter."""
    ids = [(getattr(node, "id", None), node) for node in walk(drawn)]
    return {key["control"]: node.value for key, node in ids if isinstance(key, dict) and "control" in key}


def panels(view):
    """A card that fails raises here."""
    made = {card.name: card.make(view) for card in CARDS}
    return {name: panel for name, panel in made.items() if panel is not HIDDEN}


def test_every_card_answers_for_a_pump_and_the_details_are_folded(view_of):
    view = view_of(to_csv(plain_table(pump_days(5))), "last-value", "default", "insulin-carbs", "prophet")
    assert list(panels(view())) == [card.name for card in CARDS]
    assert all(card.method() for card in CARDS if card.method)
    assert list(panels(view(more="")))[:3] == ["verdict", "replay", "parts"]
    assert "grid" not in panels(view(more=""))
    assert ranking.verdict(view()).title.startswith("So far, after 4 of 10 models: Glucoscope default is best")
    for cut in ("hour", "meal", "range"):
        assert errors.slices(view(slice=cut)).title.startswith("Error is largest")
    assert "at a 90% chance of going under 3.9 mmol/L" in trust.warnings(view(threshold="90", unit="mmol")).text
    with in_pseudo_language():
        assert not unmarked([card.draw(view()) for card in CARDS], own_words=GRID_NAMES)


def test_a_log_is_forecast_at_its_next_reading(view_of):
    view = view_of(to_csv(plain_table(fingersticks(90))), "last-value", "default")(horizon="60", slice="range")
    shown = panels(view)
    assert "at the next reading" in shown["verdict"].title
    assert "for the next reading" in shown["replay"].title
    assert "warnings" not in shown
    assert set(controls_in(ranking.verdict.draw(view))) == {"focus", "models"}
    with in_pseudo_language():
        assert not unmarked([card.draw(view) for card in CARDS], own_words=GRID_NAMES)


def test_the_cards_follow_the_horizon_the_focus_and_the_moment_in_the_address(view_of):
    view = view_of(table_text(VALUES), "last-value", "ar2")(horizon="60", focus="last-value", at="2024-03-20T02:00")
    then, real = VALUES[600], VALUES[612]
    shown = panels(view)
    assert (
        shown["replay"].title
        == f"On Wed 20 Mar 02:00, Stays the same forecast {then:g} mg/dL for 1 h later. It was {real:g}"
    )
    rmse = np.sqrt(np.mean((VALUES[588:] - VALUES[576:-12]) ** 2))
    assert ["Stays the same", f"{rmse:.1f}"] in [row[:2] for row in shown["leaderboard"].tables[0]]
    assert shown["misses"].title == f"The largest error was {np.abs(VALUES[588:] - VALUES[576:-12]).max():g} mg/dL"


def test_a_control_shows_what_its_card_shows_when_the_address_asks_for_something_else(view_of):
    view = view_of(table_text(VALUES[::3], step=15), "last-value", "ar2")(horizon="5", focus="arima")
    values = controls_in(ranking.verdict.draw(view))
    assert (values["horizon"], values["focus"]) == ("30", "last-value")
    assert re.search("Stays the same forecast .* 30 min later", replay.replay(view).title)


def test_nothing_is_computed_for_a_model_that_has_not_run(view_of):
    view = view_of(table_text(VALUES))()
    assert [panel.title for panel in panels(view).values()] == ["No forecasts to compare yet"]
    assert len(backtest_of(view).waiting()) == len(REGISTRY)


def test_interpolated_data_are_replayed_but_never_scored(view_of):
    filled_in = np.interp(np.arange(864), np.arange(0, 864, 6), VALUES[::6]).round(2)
    view = view_of(table_text(filled_in), "last-value", "default")()
    assert [card.name for card in CARDS if card(view) is not HIDDEN] == ["verdict", "replay"]
    assert "forecast scores are not shown" in ranking.verdict(view).text
    with pytest.raises(Exception, match="INTERPOLATED"):
        ranking.scores(view)


def test_downloads_and_the_leaderboard_say_which_models_are_missing(view_of):
    view = view_of(table_text(VALUES[:90]), "last-value", "ar2")()
    next(job for job in backtest_of(view).jobs() if job.label == "ARIMA").run()
    for download in (ranking.scores(view), ranking.predictions(view)):
        assert set(download.rows.model) == {"last-value", "ar2"}
        assert download.settings["glucose"] == "mg/dL"
        assert download.settings["missing_models"].startswith("default (not run yet), ")
        assert download.settings["missing_models"].endswith("arima (gave no forecast)")
    assert "ARIMA gave no forecast. It needs 100 readings" in ranking.leaderboard(view).words


def test_the_manuals_own_model_works_on_the_page(view_of, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/models.md").read_text()
    example = {"__name__": __name__}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[-1], example)
    monkeypatch.setattr(
        "glucoscope.backtest.backtest.REGISTRY", (REGISTRY[0], replace(example["MODEL"], version="ours"))
    )
    shown = panels(view_of(table_text(VALUES), "last-value", "drift")(focus="drift", at="2024-03-20T02:00"))
    expected = VALUES[600] + (VALUES[:576].mean() - VALUES[600]) / 8
    assert f"Drift forecast {expected:.0f} mg/dL" in shown["replay"].title
    for card in ("replay", "slices"):
        assert "Drift" in [line["name"] for line in shown[card].figure["data"]]


def test_the_figures_for_notebooks_draw_each_model():
    tested = backtest(trace(VALUES), "last-value", "ar2")
    lines = {line["name"]: line for line in forecast_figure(tested, tested.split.test_from)["data"]}
    assert lines["Stays the same"]["y"] == [VALUES[576]] * 8
    assert {"Nightscout AR(2)", "80% band"} <= set(lines)
    baseline, _ = error_figure(tested)["data"]
    assert baseline["y"][0] == round(np.sqrt(np.mean(np.diff(VALUES[576:]) ** 2)), 1)


def test_sixty_readings_get_forecasts_and_no_band(view_of):
    view = view_of(table_text(VALUES[:60]), "last-value", "ar2")()
    shown = {card.name: card.make(view) for card in CARDS if card.name != "nights"}
    for name in ("replay", "leaderboard"):
        assert "There is no band yet" in shown[name].text
    assert shown.pop("calibration") is HIDDEN
    assert not [drawn for drawn in shown["replay"].figure["data"] if "band" in drawn.get("name", "")]
    assert not [name for name, panel in shown.items() if re.search(r"\bnan\b", panel.words)]
    assert ranking.predictions(view).rows.low80.isna().all()
    assert ranking.scores(view).rows.held80.isna().all()
    assert {standing.days for standing in standings_in(backtest_of(view).ready())} == {0}


def test_nights_are_shown_for_a_period_before_the_test_part(view_of):
    early = {"period": "", "from": "2024-03-18T00:00", "to": "2024-03-21T00:00"}
    view = view_of(table_text(wander(9, 0).clip(80)), "last-value", "default")(**early)
    assert trust.warnings(view) is HIDDEN
    assert nights.nights(view).title.startswith("0 of 3 nights had a low on the sensor")


def with_a_loop():
    """It runs two minutes after each of the last 100 readings but six, and always says 10 too much."""
    origins = np.arange(758, 858)
    said = rows("forecast", 5 * origins + 2, VALUES[origins + 6] + 10, duration_min=30, detail="openaps")
    later_run = rows("forecast", 5 * origins + 4, [400] * 100, duration_min=30, detail="openaps")
    return trace(VALUES, said, later_run)


def test_a_loop_is_scored_from_the_reading_before_it_ran_and_ours_on_the_same_moments(view_of):
    view = view_of(to_csv(plain_table(with_a_loop())), "last-value", "ar2")
    scores = ranking.scores(view()).rows.set_index(["horizon_min", "model"])
    baseline = np.sqrt(np.mean((VALUES[764:864] - VALUES[758:858]) ** 2))
    assert scores.loc[30].moments.tolist() == [100] * 3
    assert scores.loc[30].rmse[["openaps", "last-value"]].tolist() == [10, pytest.approx(baseline, abs=1e-3)]
    assert scores.loc[30].width80.isna().to_dict() == {"openaps": True, "last-value": False, "ar2": False}
    assert scores.loc[60].moments.to_dict() == {"last-value": 276, "ar2": 276}

    verdict = ranking.verdict(view()).words
    assert "changes its doses because of its own forecast" in verdict
    assert "left out for all: 182" in verdict
    assert "282 moments" in ranking.verdict(view(elsewhere="none")).words
    assert "made no forecast 30 min ahead" in replay.replay(view(focus="openaps", at=at(3000).isoformat())).title
    assert f"forecast {VALUES[806] + 10:g} mg/dL" in replay.replay(view(focus="openaps", at=at(4000).isoformat())).title


def test_the_verdict_says_that_fitting_was_stopped(view_of, monkeypatch):
    monkeypatch.setattr("dashboard.server.runs.Run.is_stopped", True)
    view = view_of(table_text(VALUES), "last-value")()
    assert ranking.verdict(view).title == "Stopped before there were forecasts to compare"
    backtest_of(view).result("ar2")
    assert ranking.verdict(View(view.workspace)).title.startswith("Stopped after 2 of 10 models")


def test_a_table_that_is_too_good_is_marked_gets_no_verdict_and_shows_its_own_band(view_of):
    origins = np.arange(600, 800)
    real = VALUES[origins + 6]
    notes = [f"low80={value - 4} high80={value + 4}" for value in real]
    said = rows("forecast", 5 * origins, real + 1, duration_min=30, detail="mine", note=notes)
    view = view_of(to_csv(plain_table(trace(VALUES, said))), "last-value", "ar2")()
    shown = panels(view)
    assert "Too good to be true: mine." in shown["verdict"].words
    assert "mine" not in shown["verdict"].title
    errors, further = shown["leaderboard"].tables
    assert errors[1][:2] == ["mine (too good to be true)", "1.0"]
    assert further[1] == ["mine (too good to be true)", "+1.0", "1.0", "30"]
    assert shown["own-uncertainty"].tables[0][1][:4] == ["mine (too good to be true), as given", "100.0%", "8", "8"]
    assert set(ranking.scores(view).rows.query("too_good").model) == {"mine"}


def test_the_predictions_download_is_packed_says_its_settings_once_and_reads_back(view_of, read):
    download = ranking.predictions(view_of(table_text(VALUES), "ar2")())
    file = download.as_file()
    assert (file.extension, gzip.decompress(file.content).count(b"missing_models")) == ("csv.gz", 1)
    contents = read(file.content, "predictions.csv.gz")
    assert contents.subjects[0].rows.value.tolist() == download.rows.forecast.tolist()
    assert in_notes(contents.subjects[0].rows.note)["high95"].tolist() == download.rows.high95.tolist()
    assert not contents.left_out.unread_lines()


def test_the_page_is_drawn_as_soon_as_the_default_has_run_and_seldom_for_other_models(
    dash_client, own_home, monkeypatch
):
    monkeypatch.setattr(Run, "_start", lambda *arguments: None)
    monkeypatch.setattr("dashboard.components.page._LEAST_BETWEEN_REFRESHES_S", float("inf"))
    backtest = backtest_of(View(owners_workspace(own_home), {"person": "demo-fingersticks"}))
    dash_client.open("/forecast", "?person=demo-fingersticks")

    def is_drawn_after(model):
        backtest.result(model)
        dash_client.set(dash_client.find(poll="timer")[0]["id"], "n_intervals", 1)
        return "refresh" in dash_client.side_updates

    assert [is_drawn_after(model) for model in ("last-value", "default", "running-median")] == [False, True, False]
    dash_client.set("refresh", "data", 1)
    assert "Glucoscope default forecast" in str(dash_client.props("replay"))
