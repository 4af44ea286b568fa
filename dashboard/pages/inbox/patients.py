"""What the Inbox's cards share."""

from datetime import UTC, datetime

from dashboard.components.authorship import time_text
from dashboard.components.view import View


def patient_names(view: View) -> dict[str, str]:
    """By id, with those who have no file yet."""
    people = view.shared("library people", view.workspace.library.people)
    return {person.id: person.name for person in people if not person.is_study}


def when(view: View, epoch_s: float) -> str:
    return time_text(view, datetime.fromtimestamp(epoch_s, UTC).isoformat())
