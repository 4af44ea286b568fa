"""What is double-clicked. It starts `glucoscope` with no terminal and ends, so that it can be double-clicked again."""

import subprocess
import sys
from pathlib import Path

from environment import restore_environment

restore_environment()
program = Path(sys.executable)
subprocess.Popen(
    [program.with_stem("glucoscope")],
    stdin=subprocess.DEVNULL,
    stdout=subprocess.DEVNULL,
    stderr=subprocess.DEVNULL,
    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    start_new_session=True,
)
