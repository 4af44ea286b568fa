import numpy as np

from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.messages.review import trends
from tests.making import at, trace
from tests.review.making import DAY, days, review_of


def test_tagged_days_against_the_others():
    glucose = np.full((12, 288), 100.0)
    glucose[:4, :144] = 200
    notes = (
        Note("1", days(0, 3), "ill", ""),
        Note("2", Period(at(3 * DAY + 300), at(3 * DAY + 330)), "ill", "a bit"),
        Note("3", days(5, 6), "sport", ""),
        Note("4", days(6, 7), "", "no tag"),
        Note("5", days(30, 31), "travel", ""),
    )
    review = review_of(trace(glucose.ravel()), notes=notes)
    ill, sport = review.tags
    assert (ill.tagged.days, ill.tagged.mean_mgdl, ill.others.days, ill.others.mean_mgdl) == (4, 150, 8, 100)
    answer = trends.tags(review.tags)
    assert answer.title == "Days tagged “ill” were 50% in range, and the others 100%"
    assert (answer.text, trends.chance(sport)) == (
        "That is unlikely to be chance.",
        "Too few days to tell whether that is chance.",
    )
    assert trends.tags(review.over(days(0, 2)).tags).title == "Every day of this period is tagged “ill”"
