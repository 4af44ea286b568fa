"""Where things are kept, in folders that only their owner can read."""

import os
import shutil
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(
        os.environ.get("GLUCOSCOPE_HOME") or platformdirs.user_data_dir("glucoscope", appauthor=False)
    ).absolute()


def private(folder: Path) -> Path:
    """Make it, and any missing parents, with no access for anyone else."""
    if not folder.parent.exists():
        private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    return folder


def erase(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
