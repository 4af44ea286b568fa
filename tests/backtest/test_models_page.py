import json
import re

from dashboard.kit import HIDDEN, View

from dashboard.pages import models as across
from glucoscope.storage.workspace import open_in_place
from tests.making import table_text, wander


def test_the_page_fits_only_when_asked_and_a_cell_opens_that_persons_forecasts(read, tmp_path):
    files = [(tmp_path / f"p{seed}.csv", read(table_text(wander(2, seed)), f"p{seed}.csv")) for seed in range(3)]
    workspace = open_in_place(files)

    def view(**parameters):
        return View(workspace, {"compared": "ar2,smooth-ar", "ahead": "60"} | parameters)

    assert across.status(view()) is None
    assert "Compare" in across.headline(view()).words
    assert across.headline(view(started="1")).title == "Fitting the models to each person"
    assert across.person_map(view()) is HIDDEN
    for job in across.Comparison(view()).gathering.jobs:
        job.run()

    best = across.pooled_download(view()).rows.query("horizon_min == 60").iloc[0]
    assert f"{best.ratio:.3f}" in across.headline(view()).text
    assert f"{best.ratio:.3f}" in across.models(view()).words
    assert len(across.standings_download(view()).rows) == 3 * 2 * 7
    first_cell = re.search('data-go="(.*?)"', str(across.person_map.draw(view())))[1]
    destination = json.loads(first_cell.replace("&#34;", '"'))
    assert (destination["path"], destination["focus"], destination["horizon"]) == ("/forecast", best.model, "60")
    assert View(workspace, destination).person.name == best.worst_person
    assert across.headline(view(ahead="next")).text == "Nobody here has scores at this horizon."
