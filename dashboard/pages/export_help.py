"""Where each vendor keeps its export."""

from datetime import UTC, datetime, timedelta

from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.view import View
from dashboard.components.widgets import Node, small_print, stack
from glucoscope.presentation.messages.translation import N_, _

NIGHTSCOUT = "nightscout"
NIGHTSCOUT_DAYS = 90
NOT_DEVICES = ("table", "study")

# Each device's name and steps, by its key in the URL.
DEVICES = {
    "dexcom": (
        N_("Dexcom"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("Sign in to Clarity on a computer, choose the dates, and click the Export icon above the reports."),
    ),
    "libre": (
        N_("FreeStyle Libre"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("Sign in to LibreView, open Glucose History, and choose Download glucose data."),
    ),
    "medtronic": (
        N_("Medtronic"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("In CareLink, open Reports, choose the dates, and click Data Export (CSV)."),
    ),
    "tandem": (
        N_("Tandem"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("In Tandem Source, open the Daily Timeline report and export it as CSV."),
    ),
    "glooko": (
        N_("Omnipod and Glooko"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("In Glooko on the web, choose Export to CSV. Keep the zip as it is."),
    ),
    "tidepool": (
        N_("Tidepool"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("Open your profile, choose Export Data, and pick Excel or JSON."),
    ),
    "xdrip": (
        N_("xDrip+"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("In the menu, choose Import / Export features, then Export CSV (SiDiary format)."),
    ),
    "mysugr": (
        N_("mySugr"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("Open Reports, and choose CSV as the file format."),
    ),
    "apple": (
        N_("Apple Health"),
        # Translators: the names of menus are the vendor's. Use the vendor's own translation only if you know it.
        N_("Tap your picture in the Health app, then Export All Health Data. This makes export.zip."),
    ),
    "other": (
        N_("Another app or meter"),
        N_("Export CSV or Excel. Any table with times and glucose works."),
    ),
    "table": (
        N_("Your own table"),
        N_("Any CSV or Excel sheet with times and glucose. Person, insulin and carbs are optional."),
    ),
    "study": (N_("A response-time study"), N_("A row for each trial, with the participant and the response time.")),
    NIGHTSCOUT: (
        N_("Nightscout"),
        N_(
            "To get the last {days} days, put each of these lines after your site's address, and open it. "
            "Save the three pages and add them together. A closed site also needs &token= and a "
            "read-only token at the end."
        ),
    ),
}


@card("export-help", N_("Help"), by_period=False)
def export_help(view: View) -> Panel:
    items = {device: html.Li([html.H3(device_name(device)), *export_steps(device)]) for device in DEVICES}
    nightscout = items.pop(NIGHTSCOUT)  # its addresses need the whole width
    body = stack(html.Ul(list(items.values()), className="items columns"), html.Ul(nightscout, className="items"))
    return Panel(_("How to export from your device"), _("Menus may have changed. Look for CSV, not PDF."), body=body)


def device_name(device: str) -> str:
    return _(DEVICES[device][0])


def export_steps(device: str) -> list[Node]:
    addresses = [html.Code(path, className="note address") for path in export_addresses(device)]
    return [small_print(export_sentence(device)), *addresses]


def export_sentence(device: str) -> str:
    return _(DEVICES[device][1], days=NIGHTSCOUT_DAYS)


def export_addresses(device: str) -> list[str]:
    if device != NIGHTSCOUT:
        return []
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    return nightscout_paths(today - timedelta(days=NIGHTSCOUT_DAYS))


def nightscout_paths(since: datetime) -> list[str]:
    """Without both a date and a count, a site gives ten entries of the last four days."""
    everything = "count=1000000"
    return [
        f"/api/v1/entries.json?find[date][$gte]={since.timestamp() * 1000:.0f}&{everything}",
        f"/api/v1/treatments.json?find[created_at][$gte]={since:%Y-%m-%d}&{everything}",
        "/api/v1/profile.json?count=1000",
    ]
