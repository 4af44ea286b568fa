"""Dexcom Clarity. Names and event types are translated; the order of the columns is not."""

from collections import Counter

from glucoscope.model.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, find_name, moved_columns


def is_header(cells: list[str]) -> bool:
    time, glucose = _anchors(cells)
    return 0 <= time <= 1 and time < glucose and len(cells) >= 7


def _anchors(header: list[str]) -> tuple[int, int]:
    """The other columns are counted from these two, so that those with names and serials can be deleted."""
    time = next((at for at, name in enumerate(header) if "hh:mm:ss" in name.lower()), -1)
    return time, next((at for at, name in enumerate(header) if Unit.named_in(name)), -1)


def read(table: Table, draft: Draft) -> None:
    time, value = _anchors(table.header)
    event, subtype, glucose, insulin, carbs = (table[at] for at in (time + 1, time + 2, value, value + 1, value + 2))
    if value - time < 3 or "sub" in event.title.lower() or "hh:mm" in (insulin.title + carbs.title).lower():
        raise moved_columns(FORMAT.name)
    if find_name(table.header, ".*insul.*") not in (value + 1, None):
        raise moved_columns(FORMAT.name)
    rows = draft.collect(table, table[time])
    dated, calibration = table[time].filled, event.matches("[ck]alibr|[eé]talon")
    is_sensor = event.matches("^EGV$")
    if not is_sensor.any():  # translated: by far the most common kind of row with a glucose value
        commonest = Counter(event.text[dated & glucose.filled & ~calibration]).most_common(1)
        is_sensor = event.text == (commonest[0][0] if commonest else None)
    rows.skip(~dated & ~is_sensor & ~calibration & ~insulin.filled, "Name, device or alert setting")
    rows.glucose("sensor", glucose, is_sensor, device_s=table[value + 5].numbers)
    rows.glucose("meter", glucose, calibration)
    slow, fast = subtype.matches("l[oaå]ng|lent"), subtype.matches("fast|schnell|kurz|r[aá]pid|snel|snabb|hurtig")
    rows.amount("long_acting", insulin, slow)
    rows.amount("bolus", insulin, fast & ~slow)
    rows.amount("insulin", insulin, ~fast & ~slow)
    rows.amount("carbs", carbs)
    rows.event("exercise", event.matches("exerci|sport|aktivit|ejercicio"), note=subtype)
    rows.notes(subtype, event.matches("health|gesundheit|salud|santé"))


FORMAT = Format("Dexcom Clarity", read, is_header)
