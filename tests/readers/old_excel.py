"""A small writer of .xls workbooks (BIFF8 in a compound file), which no maintained library writes."""

import struct
from datetime import date, datetime, timedelta

SECTOR = 512
FREE, END, TABLE = -1, -2, -3
GENERAL, DATE, DATE_AND_TIME = range(3)


def record(code, body=b""):
    return struct.pack("<HH", code, len(body)) + body


def start(kind):
    return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 1997, 0, 6))


def cell(row, column, value):
    if isinstance(value, str):
        return record(0x204, struct.pack("<HHHHB", row, column, GENERAL, len(value), 1) + value.encode("utf-16-le"))
    style = GENERAL
    if isinstance(value, date):
        style = DATE_AND_TIME if isinstance(value, datetime) else DATE
        value = (datetime.fromisoformat(value.isoformat()) - datetime(1899, 12, 30)) / timedelta(days=1)
    return record(0x203, struct.pack("<HHHd", row, column, style, value))


def sheet(rows):
    cells = [cell(at, column, value) for at, row in rows for column, value in enumerate(row) if value is not None]
    return start(0x10) + b"".join(cells) + record(0xA)


def entry(name, kind, child, first_sector, size):
    encoded = f"{name}\0".encode("utf-16-le")
    return struct.pack("<64sHBBiii36xiI4x", encoded, len(encoded), kind, 1, FREE, FREE, child, first_sector, size)


def old_workbook(sheets, first_row=0):
    """Its last sector is short, as Diasend leaves it."""
    styles = b"".join(record(0xE0, struct.pack("<HHH14x", 0, number_format, 4)) for number_format in (0, 14, 22))
    head = start(5) + record(0x42, struct.pack("<H", 1200)) + styles
    bodies = {name: sheet(enumerate(rows, first_row)) for name, rows in sheets.items()}
    offset = len(head) + sum(12 + len(name) for name in sheets) + 4
    for name, body in bodies.items():
        head += record(0x85, struct.pack("<IHBB", offset, 0, len(name), 0) + name.encode())
        offset += len(body)
    stream = (head + record(0xA) + b"".join(bodies.values())).ljust(8 * SECTOR + 100, b"\0")

    last = 2 + (len(stream) - 1) // SECTOR
    table = struct.pack("<128i", TABLE, END, *range(3, last + 1), END, *[FREE] * (127 - last))
    directory = entry("Root Entry", 5, 1, END, 0) + entry("Workbook", 2, FREE, 2, len(stream))
    header = struct.pack(
        "<8s16xHHHHH10xiiiiiiii109i",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, END, 0, END, 0, 0, *[FREE] * 108),
    )
    return header + table + directory.ljust(SECTOR, b"\0") + stream
