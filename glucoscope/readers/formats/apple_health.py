"""Apple Health's export.xml, streamed: only glucose, insulin, carbohydrate and workouts are kept.

Some versions of iOS write XML that is not well formed outside those records, and a person cannot export differently.
So the wanted records are cut out first, and only they go to the XML parser.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import IO
from xml.etree import ElementTree

import numpy as np

from glucoscope.core.arrays import MINUTE, Array, nearest
from glucoscope.core.errors import UnreadableError
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.draft import SENSOR_OR_METER, Collector, Draft
from glucoscope.readers.durations import plausible_length
from glucoscope.readers.format import Format
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.tables.cells import NumberedRow, build_table
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import Table, words_of
from glucoscope.readers.zones import zone_named

ATTRIBUTES = ("type", "sourceName", "unit", "startDate", "endDate", "value")
METADATA = {
    "HKInsulinDeliveryReason": "reason",
    "HKFoodType": "food",
    "HKTimeZone": "zone",
    "com.loopkit.InsulinKit.MetadataKeyAutomaticallyIssued": "automatic",
}
BASAL_REASON = 1
BOLUS_REASON = 2
TWO_APPS_S = 30

_WANTED_TYPES = {
    b"HKQuantityTypeIdentifierBloodGlucose",
    b"HKQuantityTypeIdentifierInsulinDelivery",
    b"HKQuantityTypeIdentifierDietaryCarbohydrates",
}
_RECORD_START = b"<Record"
_WORKOUT_START = b"<Workout workoutActivityType="
_WORKOUT = "HKWorkoutActivityType"
_TYPE = re.compile(rb"""<Record\b[^<]*?\stype=["'](\w*)""")
_EXPORT_DATE = re.compile(rb"""<ExportDate value=["']([-+: \d]*)""")
_CONTROL_CHARACTERS = bytes(range(9)) + bytes([11, 12]) + bytes(range(14, 32))
_TYPES_NAMED = 5
# Clocks change between these days, as month * 100 + day, in the countries where most exports are made.
_SEASON_CHANGES = ((308, 407), (924, 1107))


def is_start(start: bytes) -> bool:
    return bool(re.search(rb"<(!DOCTYPE )?HealthData\b", start))


def table(source: str, stream: IO[bytes], left_out: LeftOut) -> Table:
    scanner = _Scanner()
    records = build_table(source, scanner.records(stream), (*ATTRIBUTES, *METADATA.values()))
    left_out.add(source, np.array(scanner.damaged_lines), Message("The record is damaged (not valid XML)"), fault=True)
    if scanner.other_types:
        commonest = [
            re.sub(r"HK\w+?Identifier", "", name.decode()) for name, _ in scanner.other_types.most_common(_TYPES_NAMED)
        ]
        left_out.asides.append(
            Message(
                "Records of other types were not read: {records:,}, such as {types}.",
                records=scanner.other_types.total(),
                types=commonest,
            )
        )
    return replace(records, above=(scanner.export_date,))


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s |= {Kind.SENSOR: TWO_APPS_S, Kind.METER: TWO_APPS_S, Kind.BOLUS: 0, Kind.CARBS: 0}
    record_type = table["type"]
    value = table["value"]
    rows = draft.collect(table, table["startdate"], device=table["sourcename"])
    minutes = (parse_stamps(table["enddate"]).day_first - rows.stamps.day_first) / MINUTE
    _put_on_local_clock(rows, table["zone"])

    rows.glucose(SENSOR_OR_METER, value, record_type.matches("Glucose"), table["unit"])
    rows.amount(Kind.CARBS, value, record_type.matches("Carbo") & table["unit"].matches("^g$"), note=table["food"])
    sport = record_type.rewrite(lambda name: " ".join(words_of(name.removeprefix(_WORKOUT))).capitalize())
    rows.event(Kind.EXERCISE, record_type.matches(_WORKOUT), note=sport, duration_min=plausible_length(minutes))

    is_insulin = record_type.matches("Insulin")
    is_bolus = is_insulin & (table["reason"].numbers == BOLUS_REASON)
    is_basal = is_insulin & (table["reason"].numbers == BASAL_REASON)
    is_pumped = minutes > 0
    rows.amount(Kind.BOLUS, value, is_bolus, detail=table["automatic"].translate({"1": AUTOMATIC}))
    rows.amount(Kind.AUTO_BASAL, value, is_basal & is_pumped, duration_min=minutes)
    rows.amount(Kind.LONG_ACTING, value, is_basal & ~is_pumped)
    rows.amount(Kind.INSULIN, value, is_insulin & ~is_bolus & ~is_basal)


def _put_on_local_clock(rows: Collector, zones: Column) -> None:
    """Every time carries the phone's offset on the day of the export, which may not have been the offset then."""
    has_zone = zones.map(zone_named, bool)
    if has_zone.any():
        rows.state_zones(zones.take(_nearest_with_zone(rows, has_zone)))
    elif len(np.unique(rows.stamps.offset_min)) > 1 or not _spans_a_change_of_season(rows):
        rows.state_offsets(rows.stamps.offset_min)
    else:
        rows.assume_utc()


def _nearest_with_zone(rows: Collector, has_zone: Array) -> Array:
    """Only some apps write the zone. It is taken to hold for the records of the others around it."""
    seconds = rows.stamps.day_first.astype(np.int64).astype(float)
    zoned = np.flatnonzero(has_zone)
    zoned = zoned[np.argsort(seconds[zoned], kind="stable")]
    return np.where(has_zone, np.arange(len(seconds)), zoned[nearest(seconds[zoned], seconds, np.inf)])


def _spans_a_change_of_season(rows: Collector) -> bool:
    """From the first record to the export. Workouts may go back years before the readings, and raise no question."""
    is_workout = rows.table["type"].matches(_WORKOUT)
    times = np.append(rows.stamps.day_first[~is_workout], parse_stamps(Column.of(rows.table.above)).day_first)
    days = times[~np.isnat(times)].astype("datetime64[D]")
    if not len(days):
        return False
    later_days = np.arange(days.min(), days.max() + np.timedelta64(1, "D"), np.timedelta64(1, "D"))[1:].tolist()
    return any(first <= 100 * day.month + day.day <= last for day in later_days for first, last in _SEASON_CHANGES)


class _Scanner:
    def __init__(self) -> None:
        self.other_types: Counter[bytes] = Counter()
        self.damaged_lines: list[int] = []
        self.export_date = ""
        self._line = 1

    def records(self, stream: IO[bytes]) -> Iterator[NumberedRow]:
        pending = b""
        while block := stream.read(limits.MB):
            if not self.export_date and (match := _EXPORT_DATE.search(block)):
                self.export_date = match[1].decode()
            *pieces, pending = _cut_before_records(pending + block)
            if len(pending) > limits.RECORD_BYTES:  # a long run of daily summaries or the like follows the last record
                pieces.append(pending[: -limits.MB])
                pending = pending[-limits.MB :]
            yield from self._rows(pieces)
        if b"</HealthData>" not in pending:
            last_line = self._line + pending.count(b"\n")
            raise UnreadableError(Message("The XML is damaged or was cut short, at line {line}.", line=last_line))
        yield from self._rows([pending])

    def _rows(self, pieces: list[bytes]) -> Iterator[NumberedRow]:
        """Each piece runs from the start of one record to that of the next."""
        wanted = []
        for piece in pieces:
            match = _TYPE.match(piece)
            if match and match[1] in _WANTED_TYPES:
                wanted.append((self._line, _first_element(piece)))
            elif match and match[1].startswith(_WORKOUT.encode()):
                wanted.append((self._line, _start_tag(piece)))
            elif match:
                self.other_types[match[1]] += 1
            self._line += piece.count(b"\n")
        return self._parse(wanted)

    def _parse(self, records: list[tuple[int, bytes]]) -> Iterator[NumberedRow]:
        """All at once, or if that fails, one at a time."""
        xml = b"".join(text for _, text in records).translate(None, _CONTROL_CHARACTERS).decode(errors="replace")
        try:
            elements = list(ElementTree.fromstring(f"<Records>{xml}</Records>"))
        except ElementTree.ParseError:
            elements = []
        if len(elements) == len(records):
            yield from zip((line for line, _ in records), map(_cells, elements), strict=True)
        elif len(records) == 1:
            self.damaged_lines.append(records[0][0])
        else:
            for record in records:
                yield from self._parse([record])


def _cut_before_records(xml: bytes) -> list[bytes]:
    """A workout is made a record whose type is its sport."""
    before, *records = xml.replace(_WORKOUT_START, _RECORD_START + b" type=").split(_RECORD_START)
    return [before, *(_RECORD_START + record for record in records)]


def _first_element(piece: bytes) -> bytes:
    content, end_tag, _ = piece.partition(b"</Record>")
    if end_tag:
        return content + end_tag
    return b"<" + piece.split(b"<", 2)[1]


def _start_tag(piece: bytes) -> bytes:
    """As an empty element. What is inside a workout is not needed, and is not well formed in iOS 16."""
    return b"<" + piece.split(b"<", 2)[1].rstrip().removesuffix(b">").removesuffix(b"/") + b"/>"


def _cells(record: ElementTree.Element) -> list[str | None]:
    metadata = {entry.get("key"): entry.get("value") for entry in record}
    return [*map(record.get, ATTRIBUTES), *map(metadata.get, METADATA)]


FORMAT = Format("Apple Health", read)
