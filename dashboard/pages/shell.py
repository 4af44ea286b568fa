"""What surrounds every page: the links, the toolbar, the notices and the footer."""

import json

import htpy as h

from dashboard.kit import PERSON, Page, View, block, go_button, notice
from dashboard.kit.serving import Contents
from dashboard.pages import (
    data,
    distraction,
    explore,
    forecast,
    insulin,
    outliers,
    overview,
    people,
    report,
    toolbar,
    trends,
    trial,
)
from dashboard.pages.forecast import across
from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.stream_question import stream_question
from glucoscope.store.holdups import holdups_of
from glucoscope.text import holdups as holdup_words
from glucoscope.text.quality.cautions import disclosure, doubt, fault_cautions

# A patient's pages come first. On a narrow screen, the other groups are behind "More".
PAGE_GROUPS = {
    "For patients": (overview.PAGE, insulin.PAGE, trends.PAGE, explore.PAGE, report.PAGE),
    "For clinicians": (people.PAGE, forecast.PAGE, across.PAGE),
    "For researchers": (outliers.PAGE, trial.PAGE, distraction.PAGE),
    "Files and people": (data.PAGE,),
}
PAGES = tuple(page for pages in PAGE_GROUPS.values() for page in pages)

_NOT_A_DEVICE = "Glucoscope reviews past data. It is not a medical device, raises no alarms and never suggests a dose."
_KEPT_BY_THE_OWNER = "Your data stay on this computer."
_KEPT_BY_THE_HOST = "Your files are private to this browser, and are erased after 24 idle hours."


@block("notices")
def notices(view: View) -> h.Node:
    shown = []
    try:
        shown += _holdup_notices(view)
        person = view.person
    except GlucoscopeError as error:
        return [*shown, notice(str(error), tone="warning")]
    shown += [notice(f"{caution.title}.", caution.text, tone="warning") for caution in fault_cautions(person)]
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


def _holdup_notices(view: View) -> list[h.Element]:
    person_id = view.workspace.entry(view.parameters.get(PERSON)).id
    holdups = holdups_of(view.workspace, person_id)

    def linked(message: tuple[str, str], label: str, card: str) -> h.Element:
        title, text = message
        link = go_button(label, path="/data", scroll=card, entry=person_id)
        return notice(title, f"{text} ", link, tone="warning")

    shown = []
    if holdups.site:
        shown.append(linked(holdup_words.site(holdups.site, holdups.refreshed_at), "See the connection", "nightscout"))
    if holdups.waiting_files:
        shown.append(linked(holdup_words.waiting(holdups.waiting_files), "Answer", "adding"))
    if holdups.refused_files:
        shown.append(linked(holdup_words.refused(holdups.refused_files), "See why", "adding"))
    if holdups.is_folder_missing:
        shown.append(linked(holdup_words.FOLDER_MISSING, "See the folder", "watched-folder"))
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


def body(hosted: bool, toolbar_place: h.Node) -> h.Node:
    where_kept = _KEPT_BY_THE_HOST if hosted else _KEPT_BY_THE_OWNER
    return [
        h.a(".skip", href="#content")["Skip to the content"],
        _header(),
        h.main[
            h.div("#trouble.notice.warning", role="alert"),
            h.div("#toolbar-place", aria_busy="true")[toolbar_place],
            notices.placeholder(),
            h.div("#content", tabindex=-1, data_outline=json.dumps(CONTENTS.outline())),
        ],
        h.footer(".bottom")[f"{_NOT_A_DEVICE} {where_kept}"],
        h.div("#toast", role="alert", popover="auto"),
        h.input("#file-input", type="file", aria_label="Export files", multiple=True, hidden=True),
    ]


def _header() -> h.Element:
    return h.header(".top")[
        h.a(".brand", href="/", data_to="/")[h.img(src="/assets/logo.svg", alt=""), "Glucoscope"],
        _navigation(),
        h.button(".button.primary", data_pick=True)["Add data"],
        h.button(".quiet.scheme", data_scheme=True, aria_label="Switch between light and dark")[h.span(".icon")],
    ]


def _navigation() -> h.Element:
    first, *others = (_links(title, pages) for title, pages in PAGE_GROUPS.items())
    opener = h.button(data_menu=True, aria_expanded="false", aria_controls="more-pages")["More"]
    return h.nav(aria_label="Pages")[first, opener, h.div("#more-pages")[others]]


def _links(title: str, pages: tuple[Page, ...]) -> h.Element:
    links = [h.a(href=page.path, data_to=page.path)[page.name] for page in pages]
    return h.div(role="group", aria_label=title)[links]
