"""What a backup holds: a gzipped tar, whose names are paths in the home."""

MANIFEST = "backup.json"  # comes first, and has the release that made it
LIBRARY = "library"
INDEX = f"{LIBRARY}/index.sqlite"
ORIGINALS = f"{LIBRARY}/originals"
CLINIC = "clinic"
