"""Sensor health."""

from dashboard.kit import HIDDEN, Panel, View, card
from dashboard.pages.outliers.controls import inspection_of
from glucoscope.presentation.figures.sensor_health import HEALTH_PX, bland_altman, raw_signal_line, roughness_bars
from glucoscope.presentation.messages.quality import sensor as words


@card("agreement", "Sensor against meter", 4, height=HEALTH_PX, method=words.AGREEMENT_METHOD)
def against_meter(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.is_of_sensor():
        return HIDDEN
    agreement = inspection.agreement()
    text = words.agreement_text(agreement, view.unit)
    return Panel(words.agreement_title(agreement), text, bland_altman(agreement, view.look))


@card("two-sensors", "Sensor against sensor", 4, height=HEALTH_PX, method=words.STREAMS_METHOD, hidden=True)
def against_another_stream(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.has_two_streams():
        return HIDDEN
    first, second, agreement = inspection.agreement_of_streams()
    text = words.streams_text(agreement, first, second, view.unit)
    return Panel(words.streams_title(agreement), text, bland_altman(agreement, view.look, "First − second"))


@card("roughness", "Roughness around gaps", 4, height=HEALTH_PX, method=words.ROUGHNESS_METHOD)
def roughness(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.is_of_sensor():
        return HIDDEN
    around_gaps = inspection.roughness()
    return Panel(words.roughness_title(around_gaps), words.roughness_text(around_gaps), roughness_bars(around_gaps))


@card("isig", "Raw sensor signal", 4, height=HEALTH_PX, hidden=True)
def raw_signal(view: View) -> Panel:
    inspection = inspection_of(view)
    if not inspection.has_raw_signal():
        return HIDDEN
    signal = inspection.raw_signal()
    return Panel(words.raw_signal_title(signal), words.raw_signal_text(signal), raw_signal_line(signal, view.look))
