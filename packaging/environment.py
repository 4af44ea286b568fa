"""What the app's programs pass on to the programs that they start."""

import os


def restore_environment() -> None:
    """PyInstaller points Linux at the app's own libraries, with which the user's browser may not start."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own programs set it up again for themselves
