"""What `train` says."""

from pathlib import Path

from glucoscope.presentation.messages.quality.cautions import fault_caution
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.review.quality.trace_checks import Fault


def left_out(name: str, fault: Fault) -> str:
    return _("{name} is left out. {fault}.", name=name, fault=fault_caution(fault).title)


def trained(readings: int, people: int, output: Path) -> str:
    return ngettext(
        "Trained on {readings:,} readings of {n} person. Set GLUCOSCOPE_MODEL={output} to use it.",
        "Trained on {readings:,} readings of {n} people. Set GLUCOSCOPE_MODEL={output} to use it.",
        people,
        readings=readings,
        output=output,
    )
