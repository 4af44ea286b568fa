"""Any table with a time and a glucose column, and optionally person, insulin, carbs and notes."""

from collections.abc import Callable

from glucoscope.model.errors import UnreadableError
from glucoscope.model.units import Unit
from glucoscope.readers.answers import ask_column
from glucoscope.readers.column import is_number, parse_number
from glucoscope.readers.dates import has_clock, is_clock, is_date
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, find_names, squeeze

GLUCOSE = (
    r"(?!.*(rate|change|trend|target|unit$|type|source))"
    r"(.*(gluco|gluko|glyc[eé]m|gl[iu]cem|sugar|zucker|suiker|sukker|socker|bgvalue).*|(gl|bg|sg|sgv|cgm|cbg|egv|bgl|bz)"
    r"(value|level|reading)?(mgdl|mmoll?)?)"
)
VAGUE_GLUCOSE = r"value|reading|result|level|wert|valeur|valor|waarde|(?!.*keton).*(mgdl|mmoll?)"
TIME = r".*(time|date|zeit|datum|fecha|heure|tijd|dato|epoch).*|ts"
PERSON = r"(person|patient|subject|participant|user|usubj)(id|name)?|ptid|pid|id|name"
AMOUNTS = {
    "basal_rate": r"basalrate(uh|uhr|unitsh)",
    "long_acting": r".*(longacting|nph|glargine|lantus|levemir|tresiba).*|basal(insulin|dose)(u|units)?",
    "bolus": r"(?!.*(type|selected|estimate|duration|total|number))(.*bolus.*|(rapid|fast).*)",
    "insulin": r"insuline?a?(dose|value|delivered)?(u|iu|ie|e|units?)?",
    "carbs": r"(?!.*ratio)(carb.*|cho|kohlenhydrat.*|glucides.*|koolhydra.*|mealg)",
}


def locate(rows: list[list[str]]) -> tuple[int, bool] | None:
    """The row where the table starts, and whether it is a header: the line of words above the most dated rows."""
    is_data = [_has(cells, is_date) and _has(cells, is_number) for cells in rows]
    headers = [at for at, cells in enumerate(rows) if is_words(cells)]
    below = {at: sum(is_data[at:stop]) for at, stop in zip(headers, [*headers[1:], len(rows)], strict=False)}
    named = [at for at in headers if _glucose_columns(rows[at]) and (below[at] or find_names(rows[at], TIME))]
    if candidates := named or [at for at in headers if below[at]]:
        return max(candidates, key=lambda at: below[at]), True
    return (is_data.index(True), False) if sum(is_data) > 0.6 * len(rows) else None


def is_words(cells: list[str]) -> bool:
    return sum(map(bool, cells)) >= 2 and not _has(cells, is_date) and not _has(cells, is_number)


def read(table: Table, draft: Draft) -> None:
    dates, clocks = _time_columns(table, draft)
    person = _person_column(table)
    taken = {dates, clocks, person}
    amounts = {}
    for kind, pattern in AMOUNTS.items():
        amounts[kind] = [
            at for at in find_names(table.header, pattern) if at not in taken and table[at].mostly(is_number)
        ]
        taken |= set(amounts[kind])
    glucose = _glucose_column(table, draft, [at for at in range(table.width) if at not in taken])
    rows = draft.collect(table, table[dates], None if clocks is None else table[clocks], person=table[person])
    rows.skip(table["controltest"].filled, "Control-solution test")
    rows.glucose(SENSOR_OR_METER, table[glucose], unit=table["(glucose)?units?|einheit|unité|unidad"])
    for kind, columns in amounts.items():
        # A general insulin column beside itemised ones is their total.
        if not (kind == "insulin" and amounts["bolus"]):
            for at in columns[:1]:
                rows.amount(kind, table[at])
    rows.notes(table["notes?|comments?|remarks?|notiz(en)?"])


def _time_columns(table: Table, draft: Draft) -> tuple[int, int | None]:
    everything = range(table.width)
    dated = [at for at in everything if table[at].mostly(is_date) and "birth" not in squeeze(table.title(at))]
    counted = [
        at for at in find_names(table.header, TIME) if table[at].mostly(lambda text: parse_number(text) > 20_000)
    ]
    stamped = [at for at in dated if any(map(has_clock, table[at].sample()))]
    clocks = [at for at in everything if table[at].mostly(is_clock) and "duration" not in squeeze(table.title(at))]
    clocks = [at for at in clocks if at not in dated] or [
        at for at in find_names(table.header, "time|zeit|uhrzeit|tid|tijd|heure|hora") if at not in dated + counted
    ]
    chosen = draft.answers.column("time", table)
    candidates = [chosen] if chosen is not None else stamped or dated or counted
    candidates = list({tuple(table[at].sample()): at for at in reversed(candidates)}.values())[::-1]
    if not candidates:
        raise UnreadableError("No column holds dates that can be read. Write them like 2024-03-18 07:30.")
    if len(candidates) > 1:
        raise ask_column("time", "Which column holds the local time of each reading?", table, candidates)
    if candidates[0] in stamped or (candidates[0] in counted and not clocks):
        return candidates[0], None
    if not clocks:
        raise UnreadableError(
            f"The column “{table.title(candidates[0])}” holds dates, but no column holds a time of day."
        )
    return candidates[0], min(clocks, key=lambda at: abs(at - candidates[0] - 1))


def _person_column(table: Table) -> int | None:
    """A column called id that differs on nearly every row numbers the rows and names nobody."""
    for at in find_names(table.header, PERSON):
        names = table[at].category
        if table[at].filled.any() and (names.unique().size == 1 or names.unique().size * 2 <= len(table)):
            return at
    return None


def _glucose_column(table: Table, draft: Draft, free: list[int]) -> int:
    if (chosen := draft.answers.column("glucose", table)) is not None:
        return chosen
    numeric = [at for at in free if table[at].mostly(is_number)]
    named = [at for at in _glucose_columns(table.header) if at in free]
    named = [at for at in named if at in numeric] or named
    if len(named) == 1 or (len(numeric) == 1 and not table.header):
        return (named or numeric)[0]
    if len(named) == 2 and {Unit.named_in(table.title(at)) for at in named} == set(Unit):
        return next(at for at in named if Unit.named_in(table.title(at)) is Unit.MGDL)
    if not named and not numeric:
        raise UnreadableError("The table has times, but no column of numbers that could be glucose.")
    raise ask_column("glucose", "Which column holds the glucose readings?", table, named or numeric)


def _glucose_columns(header: list[str]) -> list[int]:
    timed = find_names(header, TIME)
    for pattern in (GLUCOSE, VAGUE_GLUCOSE):
        if found := [at for at in find_names(header, pattern) if at not in timed]:
            return found
    return []


def _has(cells: list[str], test: Callable[[str], bool]) -> bool:
    return any(map(test, cells))


FORMAT = Format("Table", read)
