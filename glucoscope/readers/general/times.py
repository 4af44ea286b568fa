"""Which columns of a general table give the time."""

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.general import names
from glucoscope.readers.general.layout import Doubt, Layout
from glucoscope.readers.roles import Role
from glucoscope.readers.tables.dates import has_clock, is_clock, is_date
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.stamps import is_counted_time
from glucoscope.readers.tables.table import squeeze


def assign_times(layout: Layout) -> None:
    for index in layout.having(Role.TIME):
        if layout.cells(index).mostly(is_clock):
            layout.assign(Role.CLOCK, index)
    if not layout.having(Role.TIME, Role.DAY_NUMBER):
        _assign_date(layout)
    if layout.doubts:
        return
    if not layout.having(Role.CLOCK):
        _assign_clock(layout)
    for index in layout.free():
        if layout.cells(index).mostly(lambda text: squeeze(text) in ("am", "pm")):
            layout.assign(Role.AM_PM, index)
    layout.assign(Role.OFFSET, *layout.free(names.OFFSET)[:1])


def clock_columns(layout: Layout) -> list[int]:
    """Among the columns that have no role yet."""
    clocks = [index for index in layout.free() if layout.cells(index).mostly(is_clock)]
    clocks = [index for index in clocks if "duration" not in squeeze(layout.title(index))]
    if clocks:
        return clocks
    named = [index for index in layout.free(names.CLOCK) if layout.cells(index).mostly(_may_be_clock)]
    return [index for index in named if not is_counted_time(layout.cells(index))]


def _may_be_clock(text: str) -> bool:
    """A spreadsheet may have made it a fraction of a day, or put a date before it."""
    return text[0].isdigit() and (not is_date(text) or has_clock(text))


def _assign_date(layout: Layout) -> None:
    dated = [index for index in layout.free() if layout.cells(index).mostly(is_date)]
    dated = [index for index in dated if not _is_about_the_person(layout.title(index))]
    stamped = [index for index in dated if _has_clock(layout, index)]
    day_numbers = [index for index in layout.free(names.DAY_NUMBER) if layout.cells(index).mostly(is_number)]
    counted = [index for index in layout.free(names.TIME) if is_counted_time(layout.cells(index))]
    dates_alone = [index for index in dated if index not in stamped]
    if dates_alone and clock_columns(layout) and all(names.is_secondary_time(layout.title(index)) for index in stamped):
        stamped = []

    candidates = _likeliest(layout, stamped or dates_alone or counted or day_numbers)
    if not candidates:
        raise UnreadableError(Message("No column holds dates that can be read. Write them like 2024-03-18 07:30."))
    if len(candidates) > 1:
        layout.doubts.append(
            Doubt(Message("Which column holds the local time of each reading?"), Role.TIME, tuple(candidates))
        )
    else:
        layout.assign(Role.DAY_NUMBER if candidates[0] in day_numbers else Role.TIME, candidates[0])


def _is_about_the_person(title: str) -> bool:
    return names.is_named(title, r".*(birth|geburt).*|dob") or names.is_an_id(title)


def _likeliest(layout: Layout, candidates: list[int]) -> list[int]:
    """Without copies, and without times that are mostly missing or are not the reading's own."""
    by_content: dict[tuple[str, ...], int] = {}
    for index in candidates:
        by_content.setdefault(tuple(layout.cells(index).sample()), index)
    candidates = list(by_content.values())
    if len(candidates) > 1:
        candidates = [index for index in candidates if layout.cells(index).filled.mean() > 0.5] or candidates
    return [index for index in candidates if not names.is_secondary_time(layout.title(index))] or candidates


def _assign_clock(layout: Layout) -> None:
    date = layout.having(Role.TIME, Role.DAY_NUMBER)[0]
    if _has_clock(layout, date):
        return
    clocks = clock_columns(layout)
    if clocks:
        layout.assign(Role.CLOCK, min(clocks, key=lambda index: abs(index - date - 1)))
    elif not is_counted_time(layout.cells(date)) and not layout.cells(date).matches(":").any():
        raise UnreadableError(
            Message("The column “{column}” holds dates, but no column holds a time of day.", column=layout.title(date))
        )


def _has_clock(layout: Layout, index: int) -> bool:
    return any(map(has_clock, layout.cells(index).sample()))
