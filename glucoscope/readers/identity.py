"""The names and serial numbers that a file gives. They are evidence of whose it is, and are never shown or stored."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.rows import names_in
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject, stem
from glucoscope.readers.finder import Sheet, may_hold_sheets, recognise, sheets_in
from glucoscope.readers.formats import clarity, libre
from glucoscope.readers.limits import MB
from glucoscope.readers.tables.archives import Allowance, members
from glucoscope.readers.tables.table import clean_cells, squeeze, words_of

_HEAD_BYTES = 32_000
_HEAD_ROWS = 80
_LARGEST_WORKBOOK_BYTES = 2 * MB  # a workbook cannot be opened in part
_MOST_SERIALS = 50
_FEWEST_SERIAL_CHARACTERS = 5
_CLARITY_NAME_COLUMN = 4
_LIBREVIEW_AUTHOR_COLUMN = 4

_NAME_LABEL = re.compile(r"(patient|full|patienten)?(name|naam|namn|navn|nom|nome|nombre|nimi)|patient|pa[cz]iente")
_NAME_PART_LABEL = re.compile(r"(first|last|sur|vor|nach)name|(voor|achter)naam|prénom|nom|nombre|apellidos?")
_SERIAL_LABEL = re.compile(r".*(serial|serie|série).*|transmitter.*id|sender.*id|sn")
_MANY_DIGITS = re.compile(r"(\D*\d){6}")  # more than a model's number has
_WORD = re.compile(r"[a-z]{3}")
_PLACEHOLDER = re.compile(r"[0x]*")
_MONTHS = "january|february|march|april|june|july|august|september|october|november|december"
# What changes from one export's name to the next: dates, times and the number of a second download.
_DATES_IN_A_NAME = re.compile(
    r"(?<!\d)(\d{4}[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]\d{4}|20\d\d[01]\d[0-3]\d)"
    r"([-_T ]?\d\d([-_.:]?\d\d){1,2})?(?!\d)"
    rf"|(?<!\d)20\d\d[-_.][01]\d(?!\d)|(?<![a-z])({_MONTHS})(?![a-z])([-_ ]?20\d\d)?|\(\d{{1,3}}\)",
    re.IGNORECASE,
)
_NAMES_NOBODY = re.compile(
    r"\d+|.|x+|[a-z]\d+|(id|patient|participant|subject|user|sample|file|data|export)\d*"
    r"|name|me|my|unknown|unnamed|anonymous|default|none|null|copy|of|to|and|new|old|all|csv"
    r"|glucose|blood|sugar|bg|cgm|sensor|meter|pump|insulin|bolus|basal|food|diary|meals?|log|logbook|readings|report"
    r"|table|sheet|book|download|entries|treatments|profiles?|devicestatus|sgv|diabetes|health|apple|mg|dl|mmol"
    r"|clarity|dexcom|libre|libreview|view|freestyle|care|link|carelink|glooko|diasend|tandem|tidepool|nightscout|mysugr"
)


@dataclass(frozen=True)
class Identity:
    """Names are keys, as `name_key` makes them."""

    names: frozenset[str] = frozenset()
    serials: frozenset[str] = frozenset()


def identities_in(path: Path, contents: FileContents) -> dict[str, Identity]:
    """By subject. What stands above a table that names its people may be about anyone, so it is not used."""
    holders: dict[str, list[str]] = {}
    for subject in contents.subjects:
        for source in [] if subject.is_study or _is_named(subject) else names_in(subject.rows.file):
            holders.setdefault(source, []).append(subject.key)
    names = {subject.key: [subject.name] if _is_named(subject) else [] for subject in contents.subjects}
    serials = {subject.key: _device_serials(subject) for subject in contents.subjects}
    with suppress(GlucoscopeError, OSError):  # the file is then recognised by its rows alone
        for sheet in _heads(path, contents.name) if holders else []:
            if len(keys := holders.get(sheet.source, [])) == 1:
                sheet_names, sheet_serials = _in_head(sheet)
                names[keys[0]] += sheet_names
                serials[keys[0]] += sheet_serials
    return {key: Identity(_keys(names[key]), _usable_serials(serials[key])) for key in names}


def name_key(name: str) -> str:
    """The same for "Kim Lee", "LEE, Kim" and "KimLee". Empty for what names nobody, such as "Patient 2"."""
    words = words_of(name)
    return "" if all(map(_NAMES_NOBODY.fullmatch, words)) else " ".join(sorted(words))


def file_name_key(file_name: str) -> str:
    """The same for exports whose names differ only in their dates."""
    return name_key(_DATES_IN_A_NAME.sub(" ", stem(file_name)))


def names_within(file_name: str) -> set[str]:
    """The key of every run of words in a file's name."""
    words = words_of(_DATES_IN_A_NAME.sub(" ", stem(file_name)))
    runs = (words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1))
    return {name_key(" ".join(run)) for run in runs} - {""}


def _is_named(subject: Subject) -> bool:
    return subject.belongs_to.startswith("person:")


def _keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, names)) - {""}


def _device_serials(subject: Subject) -> list[str]:
    devices = [] if subject.is_study else names_in(subject.rows.device)
    return [device for device in devices if _MANY_DIGITS.match(device)]


def _usable_serials(texts: Iterable[str]) -> frozenset[str]:
    serials = dict.fromkeys(squeeze(text) for text in texts if _is_serial(text))
    return frozenset(islice(serials, _MOST_SERIALS))


def _is_serial(text: str) -> bool:
    """Glooko's column of serials can hold a product's name, such as "Insulet Omnipod 5"."""
    serial = squeeze(text)
    is_product = bool(_WORD.search(text)) and not _MANY_DIGITS.match(text)
    has_digit = any(map(str.isdigit, serial))
    return len(serial) >= _FEWEST_SERIAL_CHARACTERS and has_digit and not (is_product or _PLACEHOLDER.fullmatch(serial))


def _heads(path: Path, file_name: str) -> Iterator[Sheet]:
    with path.open("rb") as stream:
        for member in filter(may_hold_sheets, members(stream, Allowance())):
            data = member.stream.read(_LARGEST_WORKBOOK_BYTES if member.is_workbook else _HEAD_BYTES)
            yield from sheets_in(member.source_in(file_name), member, data)


def _in_head(sheet: Sheet) -> tuple[list[str], list[str]]:
    """Names and serials, from the rows above the table and the first rows of the table."""
    try:
        recognised = recognise(sheet, Answers())
    except GlucoscopeError:
        return [], []
    rows = [(line, cleaned) for line, cells in sheet.first_rows(_HEAD_ROWS) if (cleaned := clean_cells(cells))]
    above = [cells for line, cells in rows if line < recognised.first_line]
    header, *body = [cells for line, cells in rows if line >= recognised.first_line]
    serials = _labelled(above, _SERIAL_LABEL) + [cell for cells in above for cell in cells if cell.startswith("#")]
    for index, title in enumerate(header):
        if _SERIAL_LABEL.fullmatch(squeeze(title)):
            serials += _column(body, index)
    if recognised.format is clarity.FORMAT:
        undated = [cells for cells in body[:2] if not any(cells[1:2])]
        return [" ".join(_column(undated, _CLARITY_NAME_COLUMN))], serials
    if recognised.format is libre.DESKTOP:
        return _column(above[:1], 0), serials
    if recognised.format is libre.LIBREVIEW:  # a clinic's report names the patient below its author
        return _column(above[1:], 0) or _column(above, _LIBREVIEW_AUTHOR_COLUMN), serials
    return _name_in_parts(above) or _labelled(above, _NAME_LABEL), serials


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [cells[index] for cells in rows if index < len(cells)]


def _labelled(rows: list[list[str]], label: re.Pattern[str]) -> list[str]:
    """What follows a label: after a colon, or else in the next cell."""
    values = []
    for cells in rows:
        for cell, next_cell in pairwise([*cells, ""]):
            title, _, value = cell.partition(":")
            if label.fullmatch(squeeze(title)):
                values.append(value or next_cell)
    return values


def _name_in_parts(rows: list[list[str]]) -> list[str]:
    """Such as "Last Name;First Name", with the two in the row below."""
    return [
        " ".join(below[:2])
        for cells, below in pairwise(rows)
        if len(cells) > 1 and all(_NAME_PART_LABEL.fullmatch(squeeze(cell)) for cell in cells[:2])
    ]
