"""Medtronic CareLink's current export, Guardian Connect included: sections whose columns are found by name."""

from typing import Any

from glucoscope.readers.column import Column
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, has_names

SAME_FINGERSTICK_S = 600


def read(table: Table, draft: Draft) -> None:
    rows = draft.collect(table, table[1], table[2])
    rows.skip(table[0].matches("^---"), "Section divider")
    rows.glucose("sensor", table["sensorglucose.*"], isig=table["isigvalue"].numbers)
    read_fingersticks(rows, table["bgreading.*"], table["sensorcalibrationbg.*"])
    source, delivered = table["bolussource"], table["bolusvolumedelivered.*"]
    micro_dose, daily = source.matches("AUTO_BASAL|MICRO_BOLUS"), source.matches("AUTO_INSULIN")
    automatic = source.rewrite(lambda text: "automatic" if "AUTO_BOLUS" in text.upper() else "")
    rows.amount("bolus", delivered, ~micro_dose & ~daily, detail=automatic)
    rows.amount("auto_basal", delivered, micro_dose)
    rows.amount("auto_total", delivered, daily)
    rows.amount("carbs", table["bwzcarbinput(g|grams)?"])
    rows.event("meal", table["bwzcarbinputexch.*"].numbers > 0)
    rows.amount("basal_rate", table["basalrate.*"])
    read_suspensions(rows, table["suspend"])
    rows.clock_changes(table["newdevicetime"])
    marker = table["eventmarker"]
    if marker.matches(r"^(Insulin|Meal):").any():  # Guardian Connect writes some of its markers twice
        draft.repeats_s |= {"insulin": 0, "carbs": 0}
    rows.amount("insulin", marker.extract(r"^Insulin: *([\d.,]+)"))
    rows.amount("carbs", marker.extract(r"^Meal: *([\d.,]+)"))
    rows.event("exercise", marker.matches("^Exercise"))


def read_fingersticks(rows: Collector, *columns: Column) -> None:
    """One test is written on up to three rows, as a reading and as a calibration."""
    rows.draft.repeats_s["meter"] = SAME_FINGERSTICK_S
    for column in columns:
        rows.glucose("meter", column)


def read_suspensions(rows: Collector, state: Column, where: Any = True) -> None:
    rows.event("basal_rate", where & state.matches("suspend"), value=0.0, detail="suspended")
    rows.event("basal_resume", where & state.matches("normal_pumping"))


FORMAT = Format("CareLink", read, lambda cells: has_names(cells, "bolusvolumedelivered.*", "sensorglucose.*", "index"))
