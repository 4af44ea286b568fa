"""How much one file may hold. All are above ten years of real use."""

MB = 1_000_000

FILE_BYTES = 4_000 * MB  # on disk, and again once unpacked; only streamed XML can be this large
TEXT_BYTES = 400 * MB
JSON_BYTES = 800 * MB
WORKBOOK_BYTES = 1_000 * MB  # unpacked
RECORD_BYTES = 2 * MB  # one JSON record or XML tag
LINE_CHARACTERS = 100_000
ROWS = 3_000_000
COLUMNS = 300
CELLS = 150_000_000
PEOPLE = 2_000
XML_DEPTH = 32
ARCHIVE_MEMBERS = 20_000
ARCHIVE_DEPTH = 2
# Real exports unpack to 5 to 40 times their size. Small archives are let off, since they can do no harm.
PACKING_RATIO = 400
HARMLESS_BYTES = 20 * MB
