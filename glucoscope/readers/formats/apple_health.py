"""Apple Health's export.xml, streamed: only glucose, insulin, carbohydrate and workouts are kept.

Some versions of iOS write XML that is not well formed outside those records, and a person cannot export differently.
So the wanted records are cut out first, and only they go to the XML parser.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from typing import IO
from xml.parsers import expat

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
from glucoscope.readers.tables.cells import TableBuilder, as_texts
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
_WORKOUT_TYPE = _WORKOUT.encode()
_RECORD = re.compile(
    rb"""<Record\b[^<]*?\stype=["'](\w*)[^<]*+  # the start tag
    (?: (?:<(?!Record|/Record>)[^<]*+)*+ </Record> )?  # the rest, if it ends before the next record starts""",
    re.VERBOSE,
)
_EXPORT_DATE = re.compile(rb"""<ExportDate value=["']([-+: \d]*)""")
_CONTROL_CHARACTERS = bytes(range(9)) + bytes([11, 12]) + bytes(range(14, 32))
_BLOCK_BYTES = 200_000  # the memory of larger ones is handed back to the system, and asked for again, each time
_TYPES_NAMED = 5
# Clocks change between these days, as month * 100 + day, in the countries where most exports are made.
_SEASON_CHANGES = ((308, 407), (924, 1107))

_Record = dict[str, str]  # its attributes, and the wanted metadata by key


def is_start(start: bytes) -> bool:
    return bool(re.search(rb"<(!DOCTYPE )?HealthData\b", start))


def table(source: str, stream: IO[bytes], left_out: LeftOut) -> Table:
    scanner = _Scanner()
    builder = TableBuilder()
    for lines, records in scanner.blocks(stream):
        if records:
            columns = [as_texts(list(map(dict.get, records, repeat(name)))) for name in (*ATTRIBUTES, *METADATA)]
            builder.add_columns(columns, lines)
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
    return replace(builder.table(source, (*ATTRIBUTES, *METADATA.values())), above=(scanner.export_date,))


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

    def blocks(self, stream: IO[bytes]) -> Iterator[tuple[Array, list[_Record]]]:
        """The wanted records of each block of the file, with their line numbers."""
        pending = b""
        while block := stream.read(_BLOCK_BYTES + len(pending)):  # so what waits is searched only a few times
            if not self.export_date and (match := _EXPORT_DATE.search(block)):
                self.export_date = match[1].decode()
            # A workout is made a record whose type is its sport.
            xml = (pending + block).replace(_WORKOUT_START, _RECORD_START + b" type=")
            cut = max(xml.rfind(_RECORD_START), 0)
            if len(xml) - cut > limits.RECORD_BYTES:  # a long run of daily summaries or the like follows the last one
                cut = len(xml) - limits.MB
            pending = xml[cut:]
            yield self._records_in(xml[:cut])
        if b"</HealthData>" not in pending:
            last_line = self._line + pending.count(b"\n")
            raise UnreadableError(Message("The XML is damaged or was cut short, at line {line}.", line=last_line))
        yield self._records_in(pending)

    def _records_in(self, xml: bytes) -> tuple[Array, list[_Record]]:
        """They are parsed all at once, or if that fails, one at a time."""
        elements, starts = self._cut_out(xml)
        line_ends = np.flatnonzero(np.frombuffer(xml, np.uint8) == ord("\n"))
        lines = self._line + np.searchsorted(line_ends, starts)
        self._line += len(line_ends)
        if records := _parse(elements):
            return lines, records
        each_alone = [_parse([element]) for element in elements]
        is_whole = np.array(list(map(bool, each_alone)), bool)
        self.damaged_lines += lines[~is_whole].tolist()
        return lines[is_whole], [parsed[0] for parsed in each_alone if parsed]

    def _cut_out(self, xml: bytes) -> tuple[list[bytes], list[int]]:
        """The wanted records and where they start. The others are counted."""
        elements, starts, other_types = [], [], []
        for match in _RECORD.finditer(xml):
            record_type = match[1]
            if record_type in _WANTED_TYPES:
                elements.append(match[0])
            elif record_type.startswith(_WORKOUT_TYPE):
                elements.append(_start_tag(match[0]))
            else:
                other_types.append(record_type)
                continue
            starts.append(match.start())
        self.other_types.update(other_types)
        return elements, starts


def _parse(elements: list[bytes]) -> list[_Record]:
    """A record for each, or none if any is damaged. Inside an element, no entity can be declared."""
    records: list[_Record] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "Record":
            records.append(attributes)
        elif (key := attributes.get("key")) in METADATA and records:
            records[-1][key] = attributes.get("value", "")

    xml = b"".join(elements).translate(None, _CONTROL_CHARACTERS).decode(errors="replace")
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    try:
        parser.Parse(f"<Records>{xml}</Records>", True)
    except expat.ExpatError:
        return []
    return records if len(records) == len(elements) else []


def _start_tag(piece: bytes) -> bytes:
    """As an empty element. What is inside a workout is not needed, and is not well formed in iOS 16."""
    return b"<" + piece.split(b"<", 2)[1].rstrip().removesuffix(b">").removesuffix(b"/") + b"/>"


FORMAT = Format("Apple Health", read)
