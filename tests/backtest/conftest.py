import pytest

from dashboard.components.view import View
from dashboard.pages.forecast.choices import backtest_of
from glucoscope.storage.workspace import open_in_place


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
