"""What every use of a library starts with: finishing what a kill left undone, and erasing what has expired."""

import logging
from functools import partial

from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import logging_failed_erasure
from glucoscope.storage.batches import Batches, HasUploads
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.shared_files import check_old_originals
from glucoscope.storage.tidying import erase_leftovers

log = logging.getLogger("glucoscope")


def keep_up(workspace: HasUploads, parsed: ParsedFiles) -> None:
    """A chore that fails holds up neither the others nor the user, and is tried again next time."""
    chores = (
        partial(erase_leftovers, workspace.folder),
        Batches(workspace).expire,
        workspace.library.recover,
        partial(check_old_originals, parsed),
    )
    for chore in chores:
        try:
            with logging_failed_erasure():
                chore()
        except (OSError, GlucoscopeError) as error:  # its message may name someone
            log.warning("The library could not be tidied (%s). It will be tried again.", type(error).__name__)
