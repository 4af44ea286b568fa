"""Apple Health's export.xml, streamed: only glucose, insulin and carbohydrate records are kept."""

from collections.abc import Iterator
from typing import IO, Any
from xml.parsers import expat

from glucoscope.model.arrays import MINUTE
from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.dates import parse_stamps
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import NumberedRow, Table, build_table

TYPES = {f"HKQuantityTypeIdentifier{name}" for name in ("BloodGlucose", "InsulinDelivery", "DietaryCarbohydrates")}
FIELDS = ("type", "sourceName", "unit", "startDate", "value")
TWO_APPS_S = 30


def table(source: str, stream: IO[bytes]) -> Table:
    return build_table(source, _Scanner().records(stream), (*FIELDS, "endDate", "reason"))


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s |= dict.fromkeys(("sensor", "meter"), TWO_APPS_S) | dict.fromkeys(("bolus", "carbs"), 0)
    rows = draft.collect(table, table["startdate"])
    # The export writes the phone's offset. Where that is zero, as in Britain, the times are still local.
    if not draft.answers.timezone:
        rows.state_offsets(rows.stamps.offset_min)
    kind, value, reason = table["type"], table["value"], table["reason"].numbers
    rows.glucose(SENSOR_OR_METER, value, kind.matches("Glucose"), table["unit"], device=table["sourcename"])
    rows.amount("carbs", value, kind.matches("Carbo") & table["unit"].matches("^g$"))
    insulin = kind.matches("Insulin")
    minutes = (parse_stamps(table["enddate"]).day_first - rows.stamps.day_first) / MINUTE
    rows.amount("bolus", value, insulin & (reason == 2))
    rows.amount("auto_basal", value, insulin & (reason == 1) & (minutes > 0), duration_min=minutes)
    rows.amount("long_acting", value, insulin & (reason == 1) & ~(minutes > 0))
    rows.amount("insulin", value, insulin & (reason != 1) & (reason != 2))


class _Scanner:
    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.EntityDeclHandler = self.refuse_entity
        self.depth = self.tags = 0
        self.open: tuple[int, list[Any]] | None = None
        self.finished: list[NumberedRow] = []

    def records(self, stream: IO[bytes]) -> Iterator[NumberedRow]:
        since_tag = 0
        try:
            while block := stream.read(limits.MB):
                self.tags = 0
                self.parser.Parse(block)
                since_tag = 0 if self.tags else since_tag + len(block)
                if since_tag > limits.RECORD_BYTES or self.tags * 20 > limits.MB:
                    raise UnreadableError("The XML's tags are not those of an Apple Health export.")
                yield from self.finished
                self.finished.clear()
            self.parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError):
            raise UnreadableError(
                f"The XML is damaged or was cut short, at line {self.parser.CurrentLineNumber}."
            ) from None
        yield from self.finished

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.tags += 1
        # Records inside a Correlation are copies of records at the top level.
        if self.depth == 2 and attributes.get("type") in TYPES:
            end = attributes.get("endDate") if "Insulin" in attributes["type"] else ""
            self.open = self.parser.CurrentLineNumber, [*map(attributes.get, FIELDS), end, ""]
        elif self.open and attributes.get("key") == "HKInsulinDeliveryReason":
            self.open[1][-1] = attributes.get("value")
        elif self.depth == 1 and tag != "HealthData":
            raise UnreadableError("This XML or HTML is not Apple Health's export.xml.")
        elif self.depth > limits.XML_DEPTH:
            raise UnreadableError("The XML is nested too deeply to be an export.")

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self.open and self.depth == 1:
            self.finished.append(self.open)
            self.open = None

    def refuse_entity(self, *_: object) -> None:
        raise UnreadableError(
            "The XML declares entities, which no export does and which can be made to fill the memory."
        )


FORMAT = Format("Apple Health", read)
