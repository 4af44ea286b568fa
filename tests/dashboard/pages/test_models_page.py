import json
from dataclasses import replace

import numpy as np
import pytest

import glucoscope
from dashboard.components.cards import HIDDEN
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages import models as across
from glucoscope.cohort.pooled import standing_table
from glucoscope.jobs.job import InThisProcess
from glucoscope.storage.backtest_manifest import reproduce_backtest
from glucoscope.storage.workspace import open_in_place
from tests.making import table_text, wander
from tests.pseudo_language import in_pseudo_language, unmarked


@pytest.fixture
def view(read, tmp_path):
    files = [(tmp_path / f"p{seed}.csv", read(table_text(wander(2, seed)), f"p{seed}.csv")) for seed in range(3)]
    workspace = open_in_place(files)
    return lambda **parameters: View(workspace, {"compared": "ar2,smooth-ar", "ahead": "60"} | parameters)


def fit(view):
    return [job.run() for job in across.Comparison(view).fits.jobs]


def test_the_page_fits_only_when_asked_and_a_cell_opens_that_persons_forecasts(view):
    assert across.status(view()) is None
    assert "Compare" in across.headline(view()).words
    assert across.headline(view(started="1")).title == "Fitting the models to each person"
    assert across.person_map(view()) is HIDDEN
    assert across.headline(view(compared="none")).title == "Choose a model to compare"
    fit(view())

    best = across.pooled_download(view()).rows.query("horizon_min == 60").iloc[0]
    assert f"{best.ratio:.3f}" in across.headline(view()).text
    assert f"{best.ratio:.3f}" in across.models(view()).words
    assert len(across.standings_download(view()).rows) == 3 * 2 * 7
    first_cell = next(node for node in walk(across.person_map(view()).body) if hasattr(node, "id"))
    destination = json.loads(first_cell.id["go"])
    assert (destination["path"], destination["focus"], destination["horizon"]) == ("/forecast", best.model, "60")
    assert View(view().workspace, destination).person.name == best.worst_person
    assert across.headline(view(ahead="next")).text == "Nobody here has scores at this horizon."


def test_only_the_chosen_people_are_fitted_scored_and_downloaded(view):
    ids = {entry.name: entry.id for entry in view().workspace.entries()}
    chosen = {"compared-people": f"{ids['p0']},{ids['p2']},someone-deleted", "compared": "ar2"}
    assert across.headline(view(**chosen)).title == "Which forecast works across these 2 people?"
    assert len(fit(view(**chosen))) == 2

    def ratio(seed):
        values = wander(2, seed)
        logs = [np.log(values[383:-13] / 140), np.log(values[384:-12] / 140)]
        for _ in range(12):
            logs.append(1.716 * logs[-1] - 0.723 * logs[-2])
        real = values[396:]
        return np.linalg.norm(140 * np.exp(logs[-1]) - real) / np.linalg.norm(values[384:-12] - real)

    assert dict(across.person_map(view(**chosen)).tables[0][1:]) == {"p0": f"{ratio(0):.2f}", "p2": f"{ratio(2):.2f}"}
    assert across.models(view(**chosen)).tables[0][1][1] == f"{(ratio(0) + ratio(2)) / 2:.3f}"
    assert "no scores" not in across.headline(view(**chosen)).text
    download = across.standings_download(view(**chosen))
    assert (set(download.rows.person), download.settings["people_without_scores"]) == ({"p0", "p2"}, 0)
    assert "Compare" in across.headline(view(compared="ar2")).words


def test_leaving_people_out_gives_the_numbers_of_python_under_their_stages(view, tmp_path):
    chosen = {"trained-on": "each", "compared": "default,smooth-ar", "model": "default+tuned", "against": "default"}
    assert "not trained on" in across.headline(view(**chosen)).text
    assert [len(fit(view(**chosen))) for _phase in range(3)] == [3, 3, 0]

    for seed in range(3):
        (tmp_path / f"p{seed}.csv").write_text(table_text(wander(2, seed)))
    people = glucoscope.read(sorted(tmp_path.glob("p?.csv")), jobs=1)
    backtest = people.backtest(["default", "smooth-ar"], split="people", folds="each")
    ratios = backtest.pooled().query("horizon_min == 60").ratio
    panel = across.models(view(**chosen))
    assert [table[1][1] for table in panel.tables] == [f"{ratio:.3f}" for ratio in ratios]
    assert panel.words.index("Never saw") < panel.words.index("Then tuned") < panel.words.index("days alone")
    assert across.headline(view(**chosen)).title.startswith("Never saw this person: ")
    assert "3 people whom it never saw" in across.headline(view(**chosen)).words
    assert "trained on none" in across.headline(view(**chosen)).words
    assert f"{ratios.iloc[1] - ratios.iloc[0]:+.3f}" in across.difference(view(**chosen)).text.replace("−", "-")
    assert len(across.differences_download(view(**chosen)).rows) == 6 * 7
    assert across.person_map(view(**chosen)).tables[0][0][2] == "Glucoscope default, tuned"
    assert set(across.standings_download(view(**chosen)).rows.fold) == {1, 2, 3}


@pytest.mark.parametrize("split", ["own", "folds"])
def test_the_pages_manifest_gives_its_numbers_again(view, tmp_path, split):
    files = [tmp_path / f"p{seed}.csv" for seed in range(3)]
    for seed, file in enumerate(files):
        file.write_text(table_text(wander(2, seed)))
    chosen = {"trained-on": split, "compared": "ar2"}
    while fit(view(**chosen)):
        pass
    manifest = across.manifest_download(view(**chosen)).content
    assert len(json.loads(manifest)["results"]) == 3 * 7
    assert reproduce_backtest(manifest, open_in_place(), files, InThisProcess()).is_the_same


def test_one_person_cannot_be_left_out(view):
    chosen = {"trained-on": "folds", "compared-people": view().workspace.entries()[0].id, "started": "1"}
    fit(view(**chosen))
    assert "two different people" in across.headline(view(**chosen)).text
    assert across.status(view(**chosen)) is None
    assert across.difference(view(**chosen)) is HIDDEN


def test_scores_that_are_too_good_are_marked_on_every_card_in_the_readers_language(view):
    answers = fit(view())
    cards = (across.headline, across.models, across.difference, across.person_map)
    assert not any("good to be true" in card(view()).words for card in cards)

    def marked():
        scores = [score for scores in answers for score in scores]
        scores = [replace(score, too_good=(score.person, score.model) == ("p1", "ar2")) for score in scores]
        shown = view()
        across.Comparison.of(shown).__dict__["standings"] = standing_table(scores)
        return shown

    assert "Too good to be true: Nightscout AR(2)." in across.headline(marked()).words
    assert "Nightscout AR(2) (too good to be true for 1 person)" in across.models(marked()).words
    assert "For 1 person" in across.difference(marked()).words
    assert [row[0] for row in across.person_map(marked()).tables[0] if "Too good" in str(row)] == ["p1"]
    english = across.pooled_download(marked()).as_file()
    with in_pseudo_language():
        views = (marked(), view(ahead="next"), view(**{"trained-on": "folds"}), view(compared="none"))
        assert not unmarked([card.draw(each) for each in views for card in cards])
        assert across.pooled_download(marked()).as_file() == english
