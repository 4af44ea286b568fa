"""Any refusal as a sentence."""

from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, Unavailable
from glucoscope.text.backtest import unavailable as backtest
from glucoscope.text.cohort import unavailable as cohort
from glucoscope.text.quality import unavailable as quality
from glucoscope.text.review import unavailable as review
from glucoscope.text.study import unavailable as study

SENTENCES = review.SENTENCES | backtest.SENTENCES | quality.SENTENCES | study.SENTENCES | cohort.SENTENCES


def explain(error: GlucoscopeError) -> str:
    if isinstance(error, Unavailable):
        return SENTENCES[error.reason].format(**error.facts)
    if isinstance(error, OpenQuestionError):
        return f"{error.question.text} Answer with {error.question.option}."
    return str(error)
