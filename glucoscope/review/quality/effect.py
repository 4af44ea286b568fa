"""What the exclusions do to the main figures."""

from dataclasses import dataclass, replace

from glucoscope.core.errors import Unavailable
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band
from glucoscope.review.review import Review


@dataclass(frozen=True)
class MainFigures:
    """Shares are in percent, by the person's own target. A figure that the data cannot give is None."""

    mean: float | None = None
    in_range: float | None = None
    low: float | None = None
    cv: float | None = None


def before_exclusions(review: Review) -> Review:
    return Review(replace(review.person, exclusions=()), review.period, review.part)


def has_lost_its_sensor(review: Review) -> bool:
    """Whether the exclusions take every sensor reading of the period."""
    return bool(review.person.exclusions) and not review.has_sensor and before_exclusions(review).has_sensor


def main_figures(review: Review) -> MainFigures:
    """Fingersticks never stand in for a sensor that was excluded, since the two cannot be compared."""
    if has_lost_its_sensor(review):
        return MainFigures()
    try:
        metrics = review.metrics
    except Unavailable:
        return MainFigures()
    shares = review.shares
    return MainFigures(
        metrics.figure("mean"), shares.exact(Band.IN_RANGE), shares.exact(*BELOW_RANGE), metrics.figure("cv")
    )
