"""How much one file may hold. All are above ten years of readings at one a minute, which are 5.3 million rows."""

MB = 1_000_000

FILE_BYTES = 4_000 * MB  # on disk, and again once unpacked; only streamed XML can be this large
TEXT_BYTES = 1_000 * MB
JSON_BYTES = 2_000 * MB
WORKBOOK_BYTES = 1_000 * MB  # unpacked
RECORD_BYTES = 2 * MB  # one record of a JSON list, or of Apple Health
DOCUMENT_BYTES = 100 * MB  # JSON or XML that is held in memory whole
LINE_CHARACTERS = 100_000
ROWS = 8_000_000
COLUMNS = 300
CELLS = 200_000_000
SHEET_CELLS = 40_000_000  # from A1 to the last cell in use, empty ones included
PEOPLE = 2_000
JSON_DEPTH = 200
ARCHIVE_MEMBERS = 20_000
ARCHIVE_DEPTH = 2
# Real exports unpack to 5 to 40 times their size. Small archives are let off, since they can do no harm.
PACKING_RATIO = 400
HARMLESS_BYTES = 20 * MB
