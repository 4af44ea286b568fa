"""Tidepool's records, as a JSON array or as a workbook with a sheet for each type."""

import numpy as np

from glucoscope.model.arrays import Array
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, has_names

FIELDS = (
    *("type", "time", "deviceTime", "timezoneOffset", "value", "units", "normal", "extended", "carbInput"),
    *("carbUnits", "rate", "duration", "deliveryType", "annotations", "nutrition", "dose", "formulation"),
)
# The later workbook export renames types and columns.
TYPES = {"cbg": "cbg|cgm", "smbg": "smbg", "wizard": "wizard|bolus calculator"}


def is_header(cells: list[str]) -> bool:
    named = has_names(cells, "type|tidepooldatatype", "time|zulutime")
    return named and has_names(cells, "uploadid|devicetime|timezoneoffset")


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s |= dict.fromkeys(("sensor", "meter", "bolus", "carbs", "basal_rate"), 0)
    # Records from phone apps have no device clock, only a UTC time and perhaps an offset.
    rows = draft.collect(table, table["devicetime|localtime"].or_else(table["time|zulutime"]))
    rows.state_offsets(table["timezoneoffset"].numbers)
    kind = table["type|tidepooldatatype"]

    def of_type(name: str) -> Array:
        return kind.matches(f"^({TYPES.get(name, name)})$")

    notes = table["annotations"]
    censored = notes.matches("bg/out-of-range")
    low, high = censored & notes.matches("['\"]low['\"]"), censored & notes.matches("['\"]high['\"]")
    rows.glucose("sensor", table["value"], of_type("cbg"), table["units"], low=low, high=high & ~low)
    rows.glucose("meter", table["value"], of_type("smbg"), table["units"])
    delivered = np.nansum([table["normal"].numbers, table["extended"].numbers], axis=0)
    rows.event("bolus", of_type("bolus") & (delivered > 0), value=delivered)
    rows.amount("carbs", table["carbinput"], of_type("wizard"))
    rows.amount("carbs", table["nutrition"].extract(r"net['\"]: *([\d.]+)"), of_type("food"))
    dose, acting = table["dose"].extract(r"total['\"]: *([\d.]+)"), table["formulation"]
    slow, fast = acting.matches("['\"](long|intermediate)['\"]"), acting.matches("['\"](rapid|short)['\"]")
    for name, where in (("long_acting", slow), ("bolus", fast & ~slow), ("insulin", ~fast & ~slow)):
        rows.amount(name, dose, of_type("insulin") & where)
    minutes = np.where(table["duration"].filled, table["duration"].numbers / 60_000, table["durationmins?"].numbers)
    stopped = table["deliverytype"].matches("^suspend$")
    rows.amount("basal_rate", table["rate"], of_type("basal") & ~stopped, duration_min=minutes)
    rows.event("basal_rate", of_type("basal") & stopped, value=0.0, duration_min=minutes, detail="suspended")


FORMAT = Format("Tidepool", read, is_header, json_fields=FIELDS)
