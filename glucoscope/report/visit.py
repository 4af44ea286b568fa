"""The one-page visit report, as HTML."""

from contextlib import suppress
from importlib.resources import files

import numpy as np

from glucoscope import __version__
from glucoscope.analysis.episodes import episodes
from glucoscope.analysis.findings import findings
from glucoscope.analysis.headline import MAIN, MAIN_FOR_LOGS, headlines, length_of, metrics_before, shortfall
from glucoscope.analysis.logbook import by_slot, slotted
from glucoscope.analysis.metrics import Metrics
from glucoscope.analysis.profile import Profile, profile
from glucoscope.analysis.ranges import describe_bands
from glucoscope.analysis.treatment import daily_amounts
from glucoscope.figures.sketches import TEMPLATES, TOP_MGDL, day_sketches, path
from glucoscope.figures.theme import Look
from glucoscope.model.arrays import DAY_MIN, runs
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import VERY_HIGH
from glucoscope.model.period import Period
from glucoscope.model.person import Person
from glucoscope.review import Review
from glucoscope.text.quality.cautions import disclosure, doubt
from glucoscope.text.words import count, duration

_SKETCHED_DAYS = 14
_LEFT, _WIDTH, _TOP, _HEIGHT = 30, 670, 6, 170


def report(person: Person, period: Period, look: Look) -> str:
    record, target, unit = person.record, look.target, look.unit
    metrics = Metrics.of(record, period)
    before = metrics_before(record, metrics)
    drawn = None
    if not record.is_log:
        with suppress(TooLittleDataError):
            drawn = _profile(profile(metrics.readings), look)
    return TEMPLATES.get_template("report.html").render(
        person=person,
        period=period,
        length=length_of(period),
        target=target,
        unit=unit,
        metrics=metrics,
        compared=before and before.period,
        bands_before=before and describe_bands(before.shares(target), target, unit),
        cautions=[text for text in (shortfall(metrics), disclosure(person, period), doubt(person, period)) if text],
        bands=describe_bands(metrics.shares(target), target, unit),
        headlines=headlines(MAIN_FOR_LOGS if record.is_log else MAIN, metrics, before, unit),
        episodes=None if record.is_log else episodes(metrics.readings, target).side.value_counts(),
        amounts=daily_amounts(record, period),
        profile=drawn,
        slots=by_slot(slotted(record, period), target) if record.is_log else None,
        findings=findings(record, period, target, unit),
        days=day_sketches(metrics.readings, period.last_days(_SKETCHED_DAYS), target, record.is_log)[-_SKETCHED_DAYS:],
        top=TOP_MGDL,
        version=__version__,
        count=count,
        duration=duration,
    )


def report_file(person: Person, period: Period, look: Look) -> str:
    """A whole document, which asks for nothing outside itself."""
    styles = (files("dashboard.assets") / "report.css").read_text(encoding="utf-8")
    return TEMPLATES.get_template("document.html").render(styles=styles, report=report(person, period, look))


def _profile(found: Profile, look: Look) -> dict[str, object]:
    highest = max(300, 1.03 * float(np.nanmax(found.mgdl)))

    def y(mgdl: float) -> float:
        return _TOP + _HEIGHT * (1 - (mgdl - 20) / (highest - 20))

    x, lines = _LEFT + _WIDTH * found.minute / DAY_MIN, np.vectorize(y)(found.mgdl)
    pieces = [slice(start, stop) for start, stop in zip(*runs(np.isfinite(lines[2])), strict=True)]

    def band(low: int, high: int) -> str:
        return "".join(path(np.r_[x[p], x[p][::-1]], np.r_[lines[low, p], lines[high, p][::-1]]) for p in pieces)

    limits = (look.target.low, look.target.high)
    ticks = [tick for tick in (*limits, VERY_HIGH, 350) if tick < highest]
    return {
        "days": found.days,
        "outer": band(0, 4),
        "inner": band(1, 3),
        "median": path(x, lines[2]),
        "levels": [(round(y(tick), 1), look.unit.number(tick), tick in limits) for tick in ticks],
        "hours": [(round(_LEFT + _WIDTH * hour / 24), f"{hour:02}:00") for hour in range(0, 25, 3)],
    }


def report_document(review: Review, look: Look) -> str:
    return report_file(review.person, review.period, look)
