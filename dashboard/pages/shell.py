"""What surrounds every page: the links, the toolbar, the notices and the footer."""

import dash_mantine_components as dmc
import htpy as h
from dash import html

from dashboard.kit import Page, View, block, go_button, notice
from dashboard.kit.serving import Contents
from dashboard.pages import data, distraction, explore, forecast, insulin, outliers, overview, report, toolbar, trends
from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.stream_question import stream_question
from glucoscope.text.quality.cautions import disclosure, doubt, fault_cautions

# A patient's pages come first. On a narrow screen, the other groups are behind "More".
PAGE_GROUPS = {
    "For patients": (overview.PAGE, insulin.PAGE, trends.PAGE, explore.PAGE, report.PAGE),
    "For clinicians": (forecast.PAGE,),
    "For researchers": (outliers.PAGE, distraction.PAGE),
    "Files and people": (data.PAGE,),
}
PAGES = tuple(page for pages in PAGE_GROUPS.values() for page in pages)

_THEME = {
    "primaryColor": "blue",
    "primaryShade": 8,
    "defaultRadius": "md",
    "fontFamily": "Inter, system-ui, -apple-system, Segoe UI, sans-serif",
    "respectReducedMotion": True,
}
_NOT_A_DEVICE = "Glucoscope reviews past data. It is not a medical device, raises no alarms and never suggests a dose."
_KEPT_BY_THE_OWNER = "Your data stay on this computer."
_KEPT_BY_THE_HOST = "Your files are private to this browser, and are erased after 24 idle hours."


@block("notices")
def notices(view: View) -> h.Node:
    try:
        person = view.person
    except GlucoscopeError as error:
        return notice(str(error), tone="warning")
    shown = [notice(f"{caution.title}.", caution.text, tone="warning") for caution in fault_cautions(person)]
    if question := stream_question(person.original):
        choose = go_button("Choose one", path="/data", scroll="streams")
        shown.append(notice("Two sensors disagree.", f"{question.text} ", choose, tone="warning"))
    if excluded := disclosure(person, view.period):
        shown.append(notice(excluded, go_button("Review", path="/outliers", scroll="exclusions")))
    if doubted := doubt(person, view.period):
        shown.append(notice("Worth checking.", f"{doubted} ", go_button("Review", path="/outliers"), tone="warning"))
    if not len(person.original.glucose):
        advice = "These files hold only doses, meals or notes. Add the sensor's or meter's export to the same person."
        shown.append(notice("No glucose readings.", advice, tone="warning"))
    return shown


@block("not-found")
def not_found(view: View) -> h.Node:
    return notice("There is no such page.", go_button("Go to the Overview", path="/"))


CONTENTS = Contents(
    pages=PAGES,
    not_found=Page("", "Not found", [not_found], about_one_person=False),
    notices=notices,
    toolbar=toolbar.state,
)


def layout(hosted: bool) -> dmc.MantineProvider:
    where_kept = _KEPT_BY_THE_HOST if hosted else _KEPT_BY_THE_OWNER
    main = [
        html.Div(id="trouble", className="notice warning", role="alert"),
        toolbar.layout(),
        html.Div(id="notices-place"),
        html.Div(id="content", tabIndex=-1),
    ]
    parts = [
        html.A("Skip to the content", href="#content", className="skip"),
        _header(),
        html.Main(main),
        html.Footer(f"{_NOT_A_DEVICE} {where_kept}", className="bottom"),
        dmc.NotificationContainer(id="toasts"),
        *CONTENTS.stores(),
    ]
    return dmc.MantineProvider(parts, theme=_THEME, defaultColorScheme="auto")


def _header() -> html.Header:
    logo = html.Img(src="/assets/logo.svg", alt="")
    brand = html.A([logo, "Glucoscope"], href="/", className="brand", **{"data-to": "/"})
    add_data = html.Button("Add data", className="button primary", **{"data-pick": ""})
    light_or_dark = dmc.ColorSchemeToggle(
        lightIcon=html.Span(className="icon sun"),
        darkIcon=html.Span(className="icon moon"),
        color="gray",
        **{"aria-label": "Switch between light and dark"},
    )
    return html.Header([brand, _navigation(), add_data, light_or_dark], className="top")


def _navigation() -> html.Nav:
    first, *others = (_links(title, pages) for title, pages in PAGE_GROUPS.items())
    opener = html.Button("More", **{"data-menu": "", "aria-expanded": "false", "aria-controls": "more-pages"})
    return html.Nav([first, opener, html.Div(others, id="more-pages")], **{"aria-label": "Pages"})


def _links(title: str, pages: tuple[Page, ...]) -> html.Div:
    links = [html.A(page.name, href=page.path, **{"data-to": page.path}) for page in pages]
    return html.Div(links, role="group", **{"aria-label": title})
