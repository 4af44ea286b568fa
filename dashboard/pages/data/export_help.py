"""Where each vendor keeps its export."""

from dash import html

_STEPS = {
    "Dexcom": "Sign in to Clarity on a computer, choose the dates, and click the Export icon above the reports.",
    "FreeStyle Libre": "Sign in to LibreView, open Glucose History, and choose Download glucose data.",
    "Medtronic": "In CareLink, open Reports, choose the dates, and click Data Export (CSV).",
    "Tandem": "In Tandem Source, open the Daily Timeline report and export it as CSV.",
    "Omnipod and Glooko": "In Glooko on the web, choose Export to CSV. Drop the zip as it is.",
    "Tidepool": "Open your profile, choose Export Data, and pick Excel or JSON.",
    "Nightscout": "Save entries.json and treatments.json from your site's API, and drop them together.",
    "xDrip+": "In the menu, choose Import / Export features, then Export CSV (SiDiary format).",
    "mySugr": "Open Reports, and choose CSV as the file format.",
    "Apple Health": "Tap your picture in the Health app, then Export All Health Data. Drop export.zip.",
    "Your own table": (
        "Any CSV or Excel sheet with a time and a glucose column. Person, insulin and carbs are optional."
    ),
    "A response-time study": "A row for each trial, with the participant and the response time.",
}


def help_card() -> html.Section:
    steps = [html.Li([html.H3(name), html.P(text, className="note")]) for name, text in _STEPS.items()]
    head = [
        html.P("Help", className="topic"),
        html.H2("How to export from your device"),
        html.P("Menus change; look for CSV, not PDF.", className="lead"),
    ]
    return html.Section([html.Header(head), html.Ul(steps, className="items columns")], className="card")
