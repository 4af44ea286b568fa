"""The OhioT1DM study: one XML file a person, with a section of events for each kind. Day-first and mg/dL."""

from typing import IO, Any
from xml.parsers import expat

from glucoscope.core.arrays import MINUTE
from glucoscope.core.errors import UnreadableError
from glucoscope.core.kinds import EXTENDED, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers import limits
from glucoscope.readers.answers import DAY_FIRST
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.archives import read_all
from glucoscope.readers.tables.cells import build_table
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import Table

ATTRIBUTES = ("ts", "ts_begin", "ts_end", "value", "dose", "carbs", "duration", "type", "bwz_carb_input", "intensity")


def is_start(start: bytes) -> bool:
    return b"<patient " in start and b"<glucose_level" in start


def table(source: str, stream: IO[bytes]) -> Table:
    parser = expat.ParserCreate()
    rows: list[tuple[int, list[Any]]] = []
    within = {"patient": "", "section": ""}

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "patient":
            within["patient"] = attributes.get("id", "")
        elif tag == "event":
            rows.append((parser.CurrentLineNumber, [*within.values(), *map(attributes.get, ATTRIBUTES)]))
        else:
            within["section"] = tag

    parser.StartElementHandler = start
    try:
        parser.Parse(read_all(stream, limits.DOCUMENT_BYTES), True)
    except (expat.ExpatError, LookupError, ValueError):
        raise UnreadableError(
            Message("The XML is damaged or was cut short, at line {line}.", line=parser.CurrentLineNumber)
        ) from None
    return build_table(source, rows, (*within, *ATTRIBUTES))


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = DAY_FIRST
    section = table["section"]
    value = table["value"]
    rows = draft.collect(table, table["ts"].or_else(table["tsbegin"]), person=table["patient"])
    rows.name_rest_by(section)
    minutes = (parse_stamps(table["tsend"]).day_first - rows.stamps.day_first) / MINUTE

    rows.glucose(Kind.SENSOR, value, section.matches("^glucose_level$"), Unit.MGDL)
    rows.glucose(Kind.METER, value, section.matches("^finger_stick$"), Unit.MGDL)
    is_bolus = section.matches("^bolus$")
    is_extended = minutes > 0
    rows.amount(Kind.BOLUS, table["dose"], is_bolus & ~is_extended)
    rows.amount(Kind.BOLUS, table["dose"], is_bolus & is_extended, detail=EXTENDED, duration_min=minutes)
    rows.amount(Kind.BASAL_RATE, value, section.matches("^basal$"))
    rows.amount(Kind.BASAL_RATE, value, section.matches("^temp_basal$"), duration_min=minutes)
    # The calculator's input repeats the meals, which hold those without a bolus too.
    rows.amount(Kind.CARBS, table["carbs"], section.matches("^meal$"))
    rows.event(Kind.EXERCISE, section.matches("^exercise$"), duration_min=table["duration"].numbers, note=table["type"])
    rows.event(Kind.SYMPTOM, section.matches("^hypo_event$"), detail="symptoms of a low")


FORMAT = Format("OhioT1DM", read)
