"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.presentation.messages.translation import N_
from glucoscope.response_times.reasons import NoStudyAnswer

SENTENCES: dict[Enum, str] = {
    NoStudyAnswer.NO_SUCH_PARTICIPANT: N_("There is no such participant in this study."),
    NoStudyAnswer.NO_SCORES: N_("This study has no scores."),
    NoStudyAnswer.FEW_PEOPLE: N_("Telling groups apart needs at least two groups, with {needed} people on each side."),
}
