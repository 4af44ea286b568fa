"""Sensor health."""

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.view import View
from dashboard.pages.outliers.controls import inspection_of
from glucoscope.presentation.figures.sensor_health import HEALTH_PX, bland_altman, raw_signal_line, roughness_bars
from glucoscope.presentation.messages.quality import sensor as words
from glucoscope.presentation.messages.translation import N_, _


@card("agreement", N_("Sensor against meter"), 4, height=HEALTH_PX, method=words.agreement_method)
def against_meter(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.is_of_sensor():
        return HIDDEN
    agreement = inspection.sensor.agreement_with_meter()
    text = words.agreement_text(agreement, view.unit)
    title = _("Sensor and meter differ by {mard:.1f}% on average", mard=agreement.mard)
    return Panel(title, text, bland_altman(agreement, view.look, _("Sensor − meter")))


@card("two-sensors", N_("Sensor against sensor"), 4, height=HEALTH_PX, method=words.streams_method, hidden=True)
def against_another_stream(view: View) -> Panel:
    if len(view.person.record.streams) < 2:
        return HIDDEN
    first, second, agreement = inspection_of(view).sensor.agreement_of_streams()
    text = words.streams_text(agreement, first, second, view.unit)
    title = _("The two sensors differ by {mard:.1f}% on average", mard=agreement.mard)
    return Panel(title, text, bland_altman(agreement, view.look, _("First − second")))


@card("roughness", N_("Uneven readings near gaps"), 4, height=HEALTH_PX, method=words.roughness_method)
def roughness(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.is_of_sensor():
        return HIDDEN
    around_gaps = inspection.sensor.roughness()
    return Panel(words.roughness_title(around_gaps), words.roughness_text(around_gaps), roughness_bars(around_gaps))


@card("isig", N_("Raw sensor signal"), 4, height=HEALTH_PX, hidden=True)
def raw_signal(view: View) -> Panel:
    sensor = inspection_of(view).sensor
    if not sensor.has_raw_signal():
        return HIDDEN
    signal = sensor.raw_signal()
    title = _(
        "The raw signal (ISIG) went from {lowest:.0f} to {highest:.0f} nA",
        lowest=signal.isig.min(),
        highest=signal.isig.max(),
    )
    return Panel(title, words.raw_signal_text(signal), raw_signal_line(signal, view.look))
