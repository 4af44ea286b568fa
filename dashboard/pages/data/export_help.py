"""Where each vendor keeps its export."""

from datetime import UTC, datetime, timedelta

import htpy as h

from dashboard.kit import Panel, View, card

NIGHTSCOUT_DAYS = 90

_STEPS = {
    "Dexcom": "Sign in to Clarity on a computer, choose the dates, and click the Export icon above the reports.",
    "FreeStyle Libre": "Sign in to LibreView, open Glucose History, and choose Download glucose data.",
    "Medtronic": "In CareLink, open Reports, choose the dates, and click Data Export (CSV).",
    "Tandem": "In Tandem Source, open the Daily Timeline report and export it as CSV.",
    "Omnipod and Glooko": "In Glooko on the web, choose Export to CSV. Drop the zip as it is.",
    "Tidepool": "Open your profile, choose Export Data, and pick Excel or JSON.",
    "xDrip+": "In the menu, choose Import / Export features, then Export CSV (SiDiary format).",
    "mySugr": "Open Reports, and choose CSV as the file format.",
    "Apple Health": "Tap your picture in the Health app, then Export All Health Data. Drop export.zip.",
    "Another app or meter": "Export CSV or Excel. If its columns are not clear, you will be shown them and asked.",
    "Your own table": "Any CSV or Excel sheet with times and glucose. Person, insulin and carbs are optional.",
    "A response-time study": "A row for each trial, with the participant and the response time.",
}


@card("export-help", "Help", by_period=False)
def export_help(view: View) -> Panel:
    vendors = [h.li[h.h3[name], h.p(".note")[steps]] for name, steps in _STEPS.items()]
    body = h.div(".stack")[h.ul(".items.columns")[vendors], h.ul(".items")[_nightscout()]]
    return Panel("How to export from your device", "Menus change; look for CSV, not PDF.", body=body)


def nightscout_paths(since: datetime) -> list[str]:
    """Without both a date and a count, a site gives ten entries of the last four days."""
    everything = "count=1000000"
    return [
        f"/api/v1/entries.json?find[date][$gte]={since.timestamp() * 1000:.0f}&{everything}",
        f"/api/v1/treatments.json?find[created_at][$gte]={since:%Y-%m-%d}&{everything}",
        "/api/v1/profile.json?count=1000",
    ]


def _nightscout() -> h.Element:
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    paths = nightscout_paths(today - timedelta(days=NIGHTSCOUT_DAYS))
    return h.li[
        h.h3["Nightscout"],
        h.p(".note")[
            f"For the last {NIGHTSCOUT_DAYS} days, put each of these after your site's address, save the three pages "
            "and drop them together. A closed site also needs &token= and a read-only token at the end."
        ],
        [h.p(".note.address")[h.code[path]] for path in paths],
    ]
