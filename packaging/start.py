"""What is double-clicked. It starts `glucoscope` with no terminal and ends, so that it can be double-clicked again."""

import os
import subprocess
import sys
from pathlib import Path

program = Path(sys.executable)
subprocess.Popen(
    [program.with_stem("glucoscope")],
    stdin=subprocess.DEVNULL,
    stdout=subprocess.DEVNULL,
    stderr=subprocess.DEVNULL,
    env=os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"},  # it outlives this program
    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    start_new_session=True,
)
