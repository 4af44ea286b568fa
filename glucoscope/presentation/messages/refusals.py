"""Any refusal as a sentence."""

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, Unavailable
from glucoscope.core.language.message import Message
from glucoscope.presentation.messages import accounts
from glucoscope.presentation.messages.amounts import carbs
from glucoscope.presentation.messages.backtest import across
from glucoscope.presentation.messages.backtest import unavailable as backtest
from glucoscope.presentation.messages.cohort import unavailable as cohort
from glucoscope.presentation.messages.quality import unavailable as quality
from glucoscope.presentation.messages.response_times import unavailable as study
from glucoscope.presentation.messages.review import unavailable as review
from glucoscope.presentation.messages.translation import translated
from glucoscope.storage.clinic.account_errors import AccountError

SENTENCES = (
    review.SENTENCES | backtest.SENTENCES | quality.SENTENCES | study.SENTENCES | cohort.SENTENCES | across.SENTENCES
)


def explain(error: GlucoscopeError) -> str:
    """In the reader's language."""
    return accounts.refusal(error) if isinstance(error, AccountError) else translated(refusal_message(error))


def refusal_message(error: GlucoscopeError) -> str:
    """For a reader who is not known yet."""
    if isinstance(error, Unavailable):
        in_grams = {name: carbs(grams) for name, grams in error.facts.items() if name.endswith("_g")}
        return Message(SENTENCES[error.reason], **error.facts | in_grams)
    if isinstance(error, OpenQuestionError):
        return Message("{question} Answer with {option}.", question=error.question.text, option=error.question.option)
    return error.message
