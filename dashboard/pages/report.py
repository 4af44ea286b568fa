"""Report: one page to print for a visit."""

from typing import Any

from dash import Input, Output, callback, dcc, html

from dashboard.pages.panels import Panel, card, in_browser, markup, panel
from dashboard.pages.view import VIEW, VIEW_STATE, View
from dashboard.pages.widgets import page
from glucoscope.report.visit import report, report_file


def layout(**_: str) -> html.Div:
    controls = [
        html.Button("Save as a file", id="save-report", className="button"),
        html.Button("Print", className="button primary", **{"data-print": ""}),
        dcc.Download(id="report-file"),
    ]
    return page("Report", card("printing", "Visit report", controls=controls), markup("report"))


@panel("printing", graph=False, blank={"report": {"data": ""}}, view=VIEW)
def printing(view: View) -> Panel:
    sheet = {"report": {"data": report(view.person, view.period, view.look)}}
    return Panel("One page to take along", "It fits A4 and Letter. To get a PDF, choose Print.", others=sheet)


@callback(Output("report-file", "data"), Input("save-report", "n_clicks"), VIEW_STATE, prevent_initial_call=True)
def save(_: int, parameters: dict[str, Any]) -> dict[str, str]:
    view = View(parameters)
    content = report_file(view.person, view.period, view.look)
    return {"content": content, "filename": "glucoscope-report.html", "type": "text/html"}


in_browser("showMarkup", Input("report", "data"))
