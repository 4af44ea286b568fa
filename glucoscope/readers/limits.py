"""How much one file may hold. All are above ten years of readings at one a minute, which are 5.3 million rows."""

MB = 1_000_000

FILE_BYTES = 4_000 * MB  # on disk, and again once unpacked; only streamed XML can be this large
TEXT_BYTES = 1_000 * MB
JSON_BYTES = 2_000 * MB
WORKBOOK_BYTES = 1_000 * MB  # unpacked
RECORD_BYTES = 2 * MB  # one record of a JSON list, or of Apple Health
DOCUMENT_BYTES = 100 * MB  # JSON or XML that is held in memory whole
LINE_CHARACTERS = 100_000
TELLING_CHARACTERS = 500  # of a heading or a cell, by which a column is recognised
BLANK_LINES = 100_000  # before a table
DOSES_IN_A_CELL = 20
ROWS = 8_000_000
COLUMNS = 300
CELLS = 200_000_000
SHEET_CELLS = 40_000_000  # from A1 to the last cell in use, empty ones included
EMPTY_WORKBOOK_CELLS = 80_000_000  # the same over all the sheets, without the filled ones
OLD_WORKBOOK_BYTES = 200 * MB
OLD_WORKBOOK_ROWS = 4_000_000  # over all the sheets, empty ones included
PEOPLE = 2_000
JSON_DEPTH = 200
JSON_KEYS = 2_000  # of one record
ARCHIVE_MEMBERS = 20_000
# Each table costs some milliseconds however small it is, so a file may hold more of them only by being larger.
FREE_MEMBERS = 2_000
BYTES_A_MEMBER = 1_000
FREE_INNER_TABLES = 500  # files in inner archives, sheets, lists in JSON, and tables below a sheet's first
BYTES_AN_INNER_TABLE = 5_000
ARCHIVE_DEPTH = 2
# Real exports unpack to 5 to 40 times their size. Small archives are let off, since they can do no harm.
PACKING_RATIO = 100
HARMLESS_BYTES = 20 * MB
