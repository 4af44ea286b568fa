"""Tandem's t:connect timeline, with its tables stacked, and Tandem Source, with a file for each."""

from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, has_names


def is_header(cells: list[str]) -> bool:
    is_bolus = has_names(cells, "completiondatetime", "insulindelivered")
    return is_bolus or has_names(cells, "eventdatetime", "serialnumber|iob|basalrate")


def read(table: Table, draft: Draft) -> None:
    time = table["completiondatetime"].or_else(table["eventdatetime"]).or_else(table["bolexstartdatetime"])
    rows = draft.collect(table, time)
    if has_names(table.header, "insulindelivered"):
        rows.amount("bolus", table["insulindelivered"])
        rows.amount("carbs", table["carbsize"])
        return
    glucose, description = table["readings.*|bg(mgdl|mmoll)"], table["description"]
    rows.glucose("sensor", glucose, description.matches("^EGV$"))
    rows.glucose("meter", glucose, description.matches("^BG$"))
    rows.amount("basal_rate", table["basalrate.*"])
    rows.amount("auto_basal", table["(commanded)?basaldose.*"])


FORMAT = Format(
    "Tandem", read, is_header, part_names=r"(?<![a-z])(cgm|bg|bolus|basal.doses|hourly.basal.delivery)(?![a-z])"
)
