"""Temporary rates, micro-doses and suspensions among Nightscout's treatments."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Delivery, Kind
from glucoscope.core.pump.delivery import MICRO_DOSE_MIN
from glucoscope.readers.draft import Collector
from glucoscope.readers.formats import nightscout_records as records
from glucoscope.readers.formats.pump_rows import UNUSABLE_RATE, first_number, labelled
from glucoscope.readers.tables.table import Table

FIELDS = ("absolute", "rate", "percent", "amount", "reason")

_LOOPS = f"loop|openaps|{records.TRIO}|{records.ANDROID_APS}"
_STOPPED_BY_PUMP = "low glucose|alarm suspend|auto suspend"
_DECIMALS = 4


def read(rows: Collector, table: Table, duration_min: Array) -> None:
    event = table["eventtype"]
    is_temporary = event.matches("^Temp Basal( Start)?$")
    is_micro_dose = is_temporary & _from_600_series(table, "MB", "microbolus")
    units = np.round(table["absolute"].numbers * MICRO_DOSE_MIN / 60, _DECIMALS)
    rows.event(Kind.AUTO_BASAL, is_micro_dose & (units >= 0), value=units)
    leaves_automation = event.matches("^Profile Switch$") & table["key600"].filled
    leaves_automation &= ~table["profile"].matches("^Auto Mode$")
    rows.event(Kind.BASAL_RESUME, leaves_automation, detail=Delivery.AUTOMATIC)

    is_suspension = _read_suspensions(rows, table, is_temporary, duration_min)
    _read_temporary_rates(rows, table, is_temporary & ~is_micro_dose & ~is_suspension, duration_min)


def is_bookkeeping(table: Table) -> Array:
    """Notes that say again, in words, what a basal row is."""
    is_basal = table["eventtype"].matches("^Temp Basal")
    return table["notes"].matches("^Pump(Suspend|Resume)$") | (is_basal & table["notes"].matches("^(microbolus|Pump )"))


def _read_suspensions(rows: Collector, table: Table, is_temporary: Array, duration_min: Array) -> Array:
    event = table["eventtype"]
    notes = table["notes"]
    is_zero_rate = table["reason"].matches("^suspend$") | table["type"].matches("PUMP_SUSPEND")
    is_zero_rate |= _from_600_series(table, "SUSPEND", "Pump suspended")
    stops = event.matches("^(Suspend Pump|Pump Suspend|Basal Suspension)$") | notes.matches("^PumpSuspend$")
    stops |= is_temporary & is_zero_rate
    by_pump = notes.matches(_STOPPED_BY_PUMP)
    cause = labelled(len(table), {Delivery.SUSPENDED_BY_PUMP: by_pump, Delivery.SUSPENDED: ~by_pump})
    rows.event(Kind.BASAL_RATE, stops, value=0.0, duration_min=duration_min, detail=cause)

    resumes = event.matches("^(Resume Pump|Pump Resume|Basal Resume)$") | notes.matches("^PumpResume$")
    resumes |= is_temporary & _from_600_series(table, "RESUME", "Pump resumed")
    rows.event(Kind.BASAL_RESUME, resumes, detail=Delivery.SUSPENDED)
    return stops


def _read_temporary_rates(rows: Collector, table: Table, is_temporary: Array, duration_min: Array) -> None:
    is_running = is_temporary & (duration_min > 0)
    said = table["automatic"]
    is_automatic = said.matches("^true$") | (records.is_written_by(table, _LOOPS) & ~said.matches("^false$"))
    detail = labelled(len(table), {Delivery.AUTOMATIC: is_automatic, Delivery.TEMPORARY: ~is_automatic})
    # Loop says what was delivered, which is less than the rate implies when the pump had no time for a pulse.
    delivered_rate = np.round(60 * table["amount"].numbers / duration_min, _DECIMALS)
    rate = first_number(delivered_rate, table["absolute"].numbers, table["rate"].numbers)
    percent = 100 + table["percent"].numbers
    rows.event(Kind.BASAL_RATE, is_running & (rate >= 0), value=rate, duration_min=duration_min, detail=detail)
    rows.skip(is_running & ~(rate >= 0) & ~(percent >= 0), UNUSABLE_RATE, fault=True)
    is_relative = is_running & np.isnan(rate) & (percent >= 0)
    rows.event(Kind.BASAL_PERCENT, is_relative, value=percent, duration_min=duration_min, detail=detail)
    cancels = (is_temporary & ~is_running) | table["eventtype"].matches("^Temp Basal End$")
    rows.event(Kind.BASAL_RESUME, cancels, detail=Delivery.TEMPORARY)


def _from_600_series(table: Table, key: str, english_note: str) -> Array:
    """Its uploader's keys are the same in every language, and its notes survive an export that drops the keys."""
    return table["key600"].matches(f"^{key}") | table["notes"].matches(f"^{english_note}")
