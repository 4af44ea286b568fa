"""Short views of what was read."""

import io

import openpyxl
import pytest

from glucoscope.core.errors import OpenQuestionError


def taken(contents, subject=0):
    """Each row's kind and value, in the order of time."""
    rows = contents.subjects[subject].rows.sort_values("time", kind="stable").dropna(subset="value")
    return [(kind, round(value, 2)) for kind, value in zip(rows.kind, rows.value, strict=True)]


def times(contents):
    return sorted(f"{time:%Y-%m-%d %H:%M}" for time in contents.subjects[0].rows.time)


def asked(read, content, **answers):
    with pytest.raises(OpenQuestionError) as error:
        read(content, **answers)
    return error.value.question


def timed(header, *rows, minutes=5):
    """A table with a time before each row."""
    lines = [
        f"2024-03-18 {7 + step * minutes // 60:02}:{step * minutes % 60:02},{row}" for step, row in enumerate(rows)
    ]
    return "\n".join([f"time,{header}", *lines, ""])


def workbook_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()
