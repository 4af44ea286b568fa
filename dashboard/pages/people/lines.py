"""One person's line in the list."""

from datetime import date

import htpy as h
import pandas as pd

from dashboard.kit import Parameter, View, go_button
from dashboard.pages.people.cohort import COHORT, Everyone
from glucoscope.cohort.triage import TriageResult
from glucoscope.core.members import Member
from glucoscope.core.period import Period
from glucoscope.jobs.versions import wording_version
from glucoscope.presentation.figures.cohort_sketches import band_bar, small_day
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.review.notation import NOTHING, signed, wear
from glucoscope.presentation.reports.glance import Glance, glance_at
from glucoscope.review.glucose.ranges import BELOW_RANGE
from glucoscope.storage.annotations import Annotations

_FIGURES = ("Time low", "Change", "Wear", "Last data")

MEMBER = Parameter("member", cleared_by=[COHORT.name])
HEADER = h.div(".person.heading", aria_hidden="true")[
    [h.span[title] for title in ("Person", "Why", "In range", "Typical day")],
    h.div(".person-figures")[[h.span[title] for title in _FIGURES]],
]


def line(view: View, everyone: Everyone, standing: TriageResult, period: Period) -> h.Element:
    kept = everyone.annotations[standing.id]
    glance = glance_of(view, everyone.by_id[standing.id], standing, period)
    return h.li(".person")[
        h.div[go_button(standing.name, "link name", to={MEMBER.name: standing.id}), remarks(kept)],
        h.div[reason(standing), glance.finding and h.p(".note")[glance.finding]],
        in_range(standing),
        h.div[typical_day(glance, standing)],
        figures(standing),
    ]


def glance_of(view: View, member: Member, standing: TriageResult, period: Period) -> Glance:
    """Only the people on screen need theirs, so it is no part of everyone's outline."""
    if standing.problem:
        return Glance()
    glance = member.job(glance_at, period, bool(view.parameters.get("hour12")), wording_version()).run()
    return glance if isinstance(glance, Glance) else Glance()


def reason(standing: TriageResult) -> h.Node:
    group = standing.placing.group
    excluded = h.p(".note")[words.disclosure(standing)] if standing.excluded_readings else None
    return [h.p[h.i(class_=["swatch", group.value]), words.reason(standing)], excluded]


def in_range(standing: TriageResult) -> h.Node:
    shares = standing.totals.shares
    if shares is None:
        return h.div
    return h.div(".in-range")[band_bar(shares, words.bands(shares)), h.span[words.in_range(standing)]]


def typical_day(glance: Glance, standing: TriageResult) -> h.Node:
    if glance.typical_day is None:
        return None
    return small_day(glance.typical_day, standing.target, "Typical day")


def figures(standing: TriageResult) -> h.Node:
    shares = standing.totals.shares
    values = (
        words.share(shares.exact(*BELOW_RANGE) if shares else None),
        NOTHING if standing.change is None else signed(standing.change),
        wear(standing.totals.wear),
        NOTHING if standing.last_data is None else _short_date(standing.last_data),
    )
    pairs = [h.div[h.dt[title], h.dd[value]] for title, value in zip(_FIGURES, values, strict=True)]
    return h.dl(".person-figures")[pairs]


def remarks(kept: Annotations) -> h.Node:
    reviewed = None
    if kept.reviewed_on:
        reviewed = h.p(".note")[f"✓ Reviewed on {_short_date(date.fromisoformat(kept.reviewed_on))}"]
    tags = h.p(".tags")[[h.span[tag] for tag in kept.tags]] if kept.tags else None
    return [tags, kept.note and h.p(".note.own-note")[kept.note], reviewed]


def _short_date(day: date | pd.Timestamp) -> str:
    return f"{day.day} {day:%b %Y}"
