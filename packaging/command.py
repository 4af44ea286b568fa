"""The app's `glucoscope`. Worker processes start the same program, with arguments that are meant for Python."""

import multiprocessing
import os
import re
import runpy
import sys

from environment import restore_environment

_LOKY_WORKER = "loky.backend.popen_loky_posix"
_LOKY_TRACKER = re.compile(r"from loky\.backend\.resource_tracker import main; main\((\d+), .*")


def run() -> None:
    """Unlike multiprocessing, loky has no `freeze_support`."""
    arguments = sys.argv[1:]
    if arguments[:2] == ["-m", _LOKY_WORKER]:
        sys.argv = arguments[1:]
        runpy.run_module(_LOKY_WORKER, run_name="__main__")
    elif arguments[-2:-1] == ["-c"] and (tracker := _LOKY_TRACKER.fullmatch(arguments[-1])):
        from loky.backend import resource_tracker

        resource_tracker.main(int(tracker[1]))
    elif arguments[:1] == ["--multiprocessing-fork"] and arguments[-1].isdigit():
        from loky.backend import popen_loky_win32

        popen_loky_win32.main(int(arguments[-1]), parent_pid=os.getppid())
    else:
        multiprocessing.freeze_support()
        restore_environment()
        from glucoscope.cli.main import main

        main()


run()
