"""Models across people."""

import math
from collections.abc import Mapping
from typing import Any

from glucoscope.presentation.messages.backtest.phrases import Finding
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.words import count

METHOD = (
    "Each person's models learn from the first two thirds of their readings, and are scored on the rest. "
    "The ratio is a model's RMSE over that of “stays the same”, so lower is better and 1 is no gain. "
    "Each person counts once, and the 95% interval comes from resampling people. "
    "A model wins a person if no other here does better. "
    "A low is warned of if the model's 80% band reached into the low range within the horizon before it began."
)
NOT_STARTED = Finding(
    "Which forecast works across these people?",
    "Each chosen model is fitted to each person. That takes some seconds a person, and the results are kept.",
)
NO_MODEL = Finding("Choose a model to compare", "")
WAITING = Finding("Fitting the models to each person", "The comparison shows here when all have run.")
NO_GROUP = "Not given"


def pooled_finding(best: Mapping[str, Any], label: str, when: str, unscored: int) -> Finding:
    """`best` is the first row of the pooled table."""
    gain = 100 * (1 - best["ratio"])
    people = count(best["people"], "person", "people")
    if gain <= 0:
        title = f"No model beats “stays the same” {when}, on average"
    else:
        title = f"{label} is best {when}, with {gain:.0f}% less error than “stays the same” over {people}"
    if math.isnan(best["low95"]):
        chance = "They are too few to tell whether that holds for others."
    else:
        chance = f"Its ratio is {best['ratio']:.3f}, and resampling people gives {interval(best)}."
    left_out = f"People with no scores at this horizon: {unscored:,}." if unscored else ""
    return Finding(title, paragraph(chance, left_out))


def map_finding(label: str, worse: int, people: int) -> Finding:
    return Finding(
        f"{label} loses to “stays the same” for {worse:,} of {count(people, 'person', 'people')}",
        "Each cell is an error ratio: under 1 is better than “stays the same”. "
        "Choose one to open that person's forecasts.",
    )


def interval(row: Mapping[str, Any]) -> str:
    return "–" if math.isnan(row["low95"]) else f"{row['low95']:.3f} to {row['high95']:.3f}"
