"""One person's line in the list. Dash is slow for each component, so CSS draws the dots, the bar and the labels."""

from collections.abc import Sequence
from itertools import accumulate
from urllib.parse import quote

from dash import html

from dashboard.components.authorship import byline
from dashboard.components.controls import Parameter
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, flat, go_button, small_print
from dashboard.pages.people.cohort import COHORT, Everyone
from dashboard.pages.people.selection import REVERSED, SORT
from glucoscope.cohort.triage import SORT_KEYS, TriageResult
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.locales import locale_name
from glucoscope.core.period import DAY
from glucoscope.jobs.job import Job
from glucoscope.jobs.versions import wording_version
from glucoscope.presentation.figures.cohort_sketches import small_day
from glucoscope.presentation.messages.amounts import carb_unit
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.review.notation import NOTHING, signed, wear
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.presentation.reports.preview import Preview, preview_of
from glucoscope.review.glucose.ranges import BELOW_RANGE
from glucoscope.storage.annotations import Annotations
from glucoscope.storage.workspace import LIBRARY

# Translators: short column headings. TIR is time in range, and wear is how long the sensor was worn.
_NEW_PREVIEWS_A_DRAW = 7
_FIGURES = (N_("Time low"), N_("TIR change"), N_("Wear"), N_("Last data"))
# With what each sorts by.
_HEADINGS = {
    N_("Person"): "name",
    N_("Reason"): "urgency",
    N_("In range"): "in-range",
    N_("Typical day"): "",
    **dict(zip(_FIGURES, ("low", "change", "wear", "last-data"), strict=True)),
}

MEMBER = Parameter("member", cleared_by=[COHORT.name])


def header(view: View) -> html.Div:
    headings = [_sort_button(view, _(text), key) if key else html.Span(_(text)) for text, key in _HEADINGS.items()]
    return html.Div(headings, className="person heading")


def _sort_button(view: View, text: str, key: str) -> html.Button:
    """A second press turns the order round. CSS draws the arrow."""
    label = _("Sort by {column}", column=text)
    if view[SORT] != key:
        return go_button(text, "sorts", label, to={SORT.name: key})
    is_reversed = bool(view[REVERSED])
    look = "sorts falling" if SORT_KEYS[key][1] != is_reversed else "sorts rising"
    return go_button(text, look, label, to={REVERSED.name: None if is_reversed else "1"})


def lines_of(view: View, results: Sequence[TriageResult]) -> html.Ol:
    """Each preview loads a record, so a library's list comes with the first few and is polled for the rest."""
    everyone = Everyone.of(view)
    annotations = everyone.annotations_of(result.id for result in results)
    jobs = {result.id: _preview_job(view, result) for result in results if not result.problem}
    missing = [person_id for person_id, job in jobs.items() if job.finished() is None]
    later = missing[_NEW_PREVIEWS_A_DRAW:] if everyone.origin == LIBRARY else []
    if later:
        view.progress.append(len(later))
    previews = {result.id: Preview() if result.id in later else preview_for(view, result) for result in results}
    items = [_line(view, result, annotations[result.id], previews[result.id]) for result in results]
    return html.Ol(items, className="people")


def _line(view: View, result: TriageResult, annotations: Annotations, preview: Preview) -> html.Li:
    everyone = Everyone.of(view)
    name = go_button(translated(result.patient.name), "link name", to={MEMBER.name: result.id})
    cells = [
        html.Div(flat(name, _identity(result, everyone), _remarks(view, annotations))),
        reason(result, preview),
        in_range(result),
        typical_day(result, preview),
        *figures(result),
    ]
    return html.Li(cells, className="person")


def preview_for(view: View, result: TriageResult) -> Preview:
    """Only the people on screen need theirs, so it is no part of everyone's stats."""
    preview = None if result.problem else _preview_job(view, result).run()
    return preview if isinstance(preview, Preview) else Preview()


def _preview_job(view: View, result: TriageResult) -> Job[Preview | GlucoscopeError]:
    wording = f"{wording_version()} {locale_name.get()} {carb_unit.get()}"
    member = Everyone.of(view).by_id[result.id]
    return member.job(preview_of, result.period, bool(view.parameters.get("hour12")), wording)


def reason(result: TriageResult, preview: Preview) -> html.Div:
    notes = [small_print(note) for note in (words.disclosure(result), preview.finding) if note]
    return html.Div([words.reason(result), *notes], className=f"urgency {result.priority.group}")


def in_range(result: TriageResult) -> html.Div | None:
    shares = result.totals.shares
    if shares is None:
        return None
    stops = [f"var(--band-{band}) 0 {end:.2f}%" for band, end in enumerate(accumulate(shares.percents))]
    return html.Div(
        words.in_range(result),
        className="in-range",
        style={"--bands": ", ".join(stops)},
        role="img",
        title=words.bands(shares),
    )


def typical_day(result: TriageResult, preview: Preview) -> html.Img | None:
    if preview.typical_day is None:
        return None
    svg = small_day(preview.typical_day, result.target)
    return html.Img(src=f"data:image/svg+xml,{quote(svg, safe=' =/:')}", alt=_("Typical day"), className="small-day")


def figures(result: TriageResult) -> list[html.Span]:
    shares = result.totals.shares
    values = (
        words.share(shares.exact(*BELOW_RANGE) if shares else None),
        NOTHING if result.change is None else signed(result.change),
        wear(result.totals.wear),
        _last_data(result),
    )
    return [
        html.Span(value, className="figure", **attributes(data_label=_(label)))
        for label, value in zip(_FIGURES, values, strict=True)
    ]


def _last_data(result: TriageResult) -> str:
    """Any age is a second line. It belongs to the days that are judged, which a later fingerstick is no part of."""
    if result.age_days is not None:
        return f"{words.short_date(result.period.end - DAY)}\n{words.age_of_data(result)}"
    return NOTHING if result.last_data is None else words.short_date(result.last_data)


def _identity(result: TriageResult, everyone: Everyone) -> Node:
    patient = result.patient
    born = patient.birth_date and words.short_date(patient.birth_date)
    number = patient.record_number and _("No. {number}", number=patient.record_number)
    known = flat(number, born, result.id in everyone.archived and _("In the archive"))
    return small_print(" · ".join(known)) if known else None


def _remarks(view: View, annotations: Annotations) -> Node:
    shown = []
    if annotations.tags:
        shown.append(html.P([html.Span(tag) for tag in annotations.tags], className="person-tags"))
    if note := annotations.last_note:
        shown.append(html.P(note.text, className="note own-note", title=byline(view, note.authorship)))
    if review := annotations.last_review:
        shown.append(small_print(_("✓ Reviewed: {byline}", byline=byline(view, review.authorship))))
    return shown
