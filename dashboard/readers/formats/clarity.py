"""Dexcom Clarity. Names and event types are translated; the order of the columns is not."""

from collections import Counter

from dashboard.readers.draft import Draft
from dashboard.readers.format import Format
from dashboard.readers.table import Table

TIME, TYPE, SUBTYPE, GLUCOSE, INSULIN, CARBS, DURATION, TRANSMITTER_TIME = 1, 2, 3, 7, 8, 9, 10, 12


def read(table: Table, draft: Draft) -> None:
    rows = draft.collect(table, table[TIME])
    event, subtype, glucose = table[TYPE], table[SUBTYPE], table[GLUCOSE]
    dated, calibration = table[TIME].filled, event.matches("[ck]alibr|[eé]talon")
    is_sensor = event.matches("^EGV$")
    if not is_sensor.any():  # translated: by far the most common kind of row with a glucose value
        commonest = Counter(event.text[dated & glucose.filled & ~calibration]).most_common(1)
        is_sensor = event.text == (commonest[0][0] if commonest else None)
    rows.skip(~dated & ~is_sensor & ~calibration & ~table[INSULIN].filled, "Name, device or alert setting")
    rows.glucose("sensor", glucose, is_sensor, device_s=table[TRANSMITTER_TIME].numbers)
    rows.glucose("meter", glucose, calibration)
    slow, fast = subtype.matches("l[oaå]ng|lent"), subtype.matches("fast|schnell|kurz|r[aá]pid|snel|snabb|hurtig")
    rows.amount("long_acting", table[INSULIN], slow)
    rows.amount("bolus", table[INSULIN], fast & ~slow)
    rows.amount("insulin", table[INSULIN], ~fast & ~slow)
    rows.amount("carbs", table[CARBS])
    rows.event("exercise", event.matches("exerci|sport|aktivit|ejercicio"), note=subtype)
    rows.notes(subtype, event.matches("health|gesundheit|salud|santé"))


FORMAT = Format("Dexcom Clarity", read, lambda cells: len(cells) >= 11 and "hh:mm:ss" in cells[TIME].lower())
