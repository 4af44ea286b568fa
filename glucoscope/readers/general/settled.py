"""A general table as index version 1 read it. The files that were stored then keep this reading."""

from glucoscope.core.errors import UnreadableError
from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.readers.dates import has_clock, is_clock, is_date
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.general.header import Start, count_below_headers, headerless_start, holds_a, is_dated
from glucoscope.readers.numbers import is_number
from glucoscope.readers.stamps import is_counted_time
from glucoscope.readers.table import Table, find_names, squeeze

GLUCOSE = (
    r"(?!.*(rate|change|trend|target|unit$|type|source))"
    r"(.*(gluco|gluko|glyc[eé]m|gl[iu]cem|sugar|zucker|suiker|sukker|socker|bgvalue).*|(gl|bg|sg|sgv|cgm|cbg|egv|bgl|bz)"
    r"(value|level|reading)?(mgdl|mmoll?)?)"
)
_VAGUE_GLUCOSE = r"value|reading|result|level|wert|valeur|valor|waarde|(?!.*keton).*(mgdl|mmoll?)"
_TIME = r".*(time|date|zeit|datum|fecha|heure|tijd|dato|epoch).*|ts"
_NEWER_SPELLINGS = r"\d-\d\d-\d\d-\d|[a-z]{3}\d+:"  # that were not taken for dates
_CLOCK = r"time|zeit|uhrzeit|tid|tijd|heure|hora"
_PERSON = r"(person|patient|subject|participant|user|usubj)(id|name)?|ptid|pid|id|name"
_AMOUNTS = {
    Kind.BASAL_RATE: r"basalrate(uh|uhr|unitsh)",
    Kind.LONG_ACTING: r".*(longacting|nph|glargine|lantus|levemir|tresiba).*|basal(insulin|dose)(u|units)?",
    Kind.BOLUS: r"(?!.*(type|selected|estimate|duration|total|number))(.*bolus.*|(rapid|fast).*)",
    Kind.INSULIN: r"insuline?a?(dose|value|delivered)?(u|iu|ie|e|units?)?",
    Kind.CARBS: r"(?!.*ratio)(carb.*|cho|kohlenhydrat.*|glucides.*|koolhydra.*|mealg)",
}


def locate(rows: list[list[str]]) -> Start | None:
    is_data = [is_dated(cells) and holds_a(cells, is_number) for cells in rows]
    data_below = count_below_headers(rows, is_data)
    timed = [index for index, count in data_below.items() if count or find_names(rows[index], _TIME)]
    candidates = [index for index in timed if _glucose_columns(rows[index])]
    candidates = candidates or [index for index, count in data_below.items() if count]
    if candidates:
        return Start(max(candidates, key=data_below.__getitem__), True)
    return headerless_start(is_data)


def read(table: Table, draft: Draft) -> None:
    dates, clocks = _time_columns(table, draft)
    person = _person_column(table)
    taken = {dates, clocks, person}
    amounts = {}
    for kind, pattern in _AMOUNTS.items():
        named = [index for index in find_names(table.header, pattern) if index not in taken]
        amounts[kind] = [index for index in named if table.peek(index).mostly(is_number)]
        taken.update(amounts[kind])
    if amounts[Kind.BOLUS]:
        amounts[Kind.INSULIN] = []
    glucose = _glucose_column(table, draft, [index for index in range(table.width) if index not in taken])

    rows = draft.collect(table, table[dates], None if clocks is None else table[clocks], person=table[person])
    rows.skip(table["controltest"].filled, "Control-solution test")
    rows.glucose(SENSOR_OR_METER, table[glucose], unit=table["(glucose)?units?|einheit|unité|unidad"])
    for kind, columns in amounts.items():
        if columns:
            rows.amount(kind, table[columns[0]])
    rows.notes(table["notes?|comments?|remarks?|notiz(en)?"])


def _time_columns(table: Table, draft: Draft) -> tuple[int, int | None]:
    columns = {index: table.peek(index) for index in range(table.width)}
    dated = [
        index for index, column in columns.items() if column.mostly(is_date) and "birth" not in squeeze(column.title)
    ]
    dated = [index for index in dated if not columns[index].matches(_NEWER_SPELLINGS).any()]
    counted = [index for index in find_names(table.header, _TIME) if is_counted_time(table.peek(index))]
    stamped = [index for index in dated if any(map(has_clock, columns[index].sample()))]
    clocks = [index for index, column in columns.items() if column.mostly(is_clock)]
    clocks = [index for index in clocks if index not in dated and "duration" not in squeeze(table.title(index))]
    clocks = clocks or [index for index in find_names(table.header, _CLOCK) if index not in dated + counted]

    chosen = draft.answers.column("time", table)
    candidates = (stamped or dated or counted) if chosen is None else [chosen]
    if len({tuple(columns[index].sample()) for index in candidates}) != 1:
        raise _was_not_read()
    date = candidates[0]
    if date in stamped or (date in counted and not clocks):
        return date, None
    if not clocks:
        raise _was_not_read()
    return date, min(clocks, key=lambda index: abs(index - date - 1))


def _person_column(table: Table) -> int | None:
    for index in find_names(table.header, _PERSON):
        column = table.peek(index)
        count = len(column.distinct())
        if column.filled.any() and (count == 1 or 2 * count <= len(table)):
            return index
    return None


def _glucose_column(table: Table, draft: Draft, free: list[int]) -> int:
    chosen = draft.answers.column("glucose", table)
    if chosen is not None:
        return chosen
    numeric = [index for index in free if table.peek(index).mostly(is_number)]
    named = [index for index in _glucose_columns(table.header) if index in free]
    named = [index for index in named if index in numeric] or named
    if len(named) == 1:
        return named[0]
    if len(numeric) == 1 and not table.header:
        return numeric[0]
    by_unit = {Unit.named_in(table.title(index)): index for index in named}
    if len(named) == 2 and by_unit.keys() == set(Unit):
        return by_unit[Unit.MGDL]
    raise _was_not_read()


def _glucose_columns(header: list[str]) -> list[int]:
    timed = find_names(header, _TIME)
    named = [index for index in find_names(header, GLUCOSE) if index not in timed]
    return named or [index for index in find_names(header, _VAGUE_GLUCOSE) if index not in timed]


def _was_not_read() -> UnreadableError:
    return UnreadableError("This table was not read when the file was added. Add the file again to have it read.")
