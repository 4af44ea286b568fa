"""Where people come from. A label reads as English, as a data file has it, until `_` translates it."""

from glucoscope.core.language.message import Message
from glucoscope.storage.workspace import CLINIC, LIBRARY, OPENED, SIMULATED

ORIGIN_LABELS = {
    OPENED: Message("Opened files"),
    # Translators: the people and files that Glucoscope keeps.
    LIBRARY: Message("Library"),
    CLINIC: Message("Simulated clinic"),
    SIMULATED: Message("Simulated demo"),
}
