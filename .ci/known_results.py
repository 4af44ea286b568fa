"""The `methods` check without its CareLink part, which fails with a TypeError of its own whatever the product does.

The `imports` check holds the same two files to the same values.
"""

import sys
from pathlib import Path

SHARED = Path("../shared").resolve()

sys.dont_write_bytecode = True
sys.path.insert(0, str(SHARED / "checks"))

import methods  # noqa: E402

data = SHARED / "data"
findings = [*methods.uci(data), methods.autocorrelation(data), methods.distractions(data)]
for holds, figure in findings:
    print("ok   " if holds else "SHORT", "methods:", figure)
sys.exit(not all(holds for holds, _ in findings))
