"""Sensor health."""

from dash import html

from dashboard.pages.panels import HIDDEN, Panel, card, panel
from dashboard.pages.view import View
from glucoscope.figures.flags import bland_altman, raw_signal_line, roughness_bars
from glucoscope.quality.old.sensor_health import agreement, raw_signal, roughness_around_gaps
from glucoscope.text.words import count


def cards() -> list[html.Section]:
    pairs = (
        "Each fingerstick is paired with a sensor reading within 8 minutes. "
        "MARD is their mean difference as a share of "
        "the fingerstick. The lines are Bland and Altman's: the mean difference and 1.96 SD to either side."
    )
    rough = (
        "Roughness is how far readings lie off the line between their neighbours. "
        "Before a gap, it hardly predicts a failing sensor."
    )
    return [
        card("agreement", "Sensor against meter", 4, height=250, method=pairs),
        card("roughness", "Roughness around gaps", 4, height=250, method=rough),
        card("isig", "Raw sensor signal", 4, height=250),
    ]


@panel("agreement", clicks=True)
def against_meter(view: View) -> Panel:
    if view.record.is_log:
        return HIDDEN
    found, unit = agreement(view.record, view.period), view.unit
    low, bias, high = (unit.number(limit, signed=True) for limit in found.limits)
    text = f"The MARD of {count(len(found.time), 'pair')}. The sensor's bias is {bias} {unit}, within {low} to {high}."
    return Panel(f"Sensor and meter differ by {found.mard:.1f}%", text, bland_altman(found, view.look))


@panel("roughness")
def roughness(view: View) -> Panel:
    if view.record.is_log:
        return HIDDEN
    found = roughness_around_gaps(view.person.original, view.period)
    since = found.since.dropna()
    title = (
        f"{since.iloc[0]:.1f} times as rough {since.index[0]} after a gap"
        if len(since)
        else "Few readings follow a gap"
    )
    return Panel(
        title,
        f"Around {count(found.attrs['gaps'], 'gap')} of two hours or more, before any exclusion.",
        roughness_bars(found),
    )


@panel("isig", clicks=True)
def isig(view: View) -> Panel:
    if view.record.rows.isig.isna().all():
        return HIDDEN
    time, signal, segment = raw_signal(view.record, view.period)
    text = (
        f"Over {count(len(time), 'reading')}. Its drift is shown for inspection; it hardly predicts a failing sensor."
    )
    return Panel(
        f"ISIG ran from {signal.min():.0f} to {signal.max():.0f} nA", text, raw_signal_line(time, signal, segment)
    )
