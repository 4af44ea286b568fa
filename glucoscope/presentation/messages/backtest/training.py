"""What `train` says."""

from pathlib import Path

from glucoscope.presentation.messages.quality.cautions import fault_caution
from glucoscope.presentation.messages.words import count
from glucoscope.review.quality.trace_checks import Fault


def left_out(name: str, fault: Fault) -> str:
    return f"{name} is left out: {fault_caution(fault).title.lower()}."


def trained(readings: int, people: int, output: Path) -> str:
    return (
        f"Trained on {count(readings, 'reading')} of {count(people, 'person', 'people')}. "
        f"Set GLUCOSCOPE_MODEL={output} to use it."
    )
