"""Any refusal as a sentence."""

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, Unavailable
from glucoscope.presentation.messages.backtest import unavailable as backtest
from glucoscope.presentation.messages.cohort import unavailable as cohort
from glucoscope.presentation.messages.quality import unavailable as quality
from glucoscope.presentation.messages.response_times import unavailable as study
from glucoscope.presentation.messages.review import unavailable as review

SENTENCES = review.SENTENCES | backtest.SENTENCES | quality.SENTENCES | study.SENTENCES | cohort.SENTENCES


def explain(error: GlucoscopeError) -> str:
    if isinstance(error, Unavailable):
        return SENTENCES[error.reason].format(**error.facts)
    if isinstance(error, OpenQuestionError):
        return f"{error.question.text} Answer with {error.question.option}."
    return str(error)
