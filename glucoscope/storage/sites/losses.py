"""Telling what someone deleted from a site, which goes here too, from history that the site has lost, which stays.

A site leaves no trace of either, so the evidence is how much is missing, and what is left around it.
"""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from glucoscope.folders import DAY_S
from glucoscope.storage.sites.paging import Timed

# A loss is at least this many documents, over more than this time, and this many times what is left of that time.
FEWEST_LOST = 10
SHORTEST_LOSS_S = DAY_S
LOST_TO_LEFT = 2

_LATELY_S = 2 * DAY_S


def lost_wholesale(
    missing: Sequence[Timed], on_site: Sequence[Timed], is_history_intact: Callable[[int], bool]
) -> list[Timed]:
    """Those of `missing` that are to be kept.

    `on_site` has the site's next document on either side of each, if there is one. `is_history_intact` says whether
    other evidence shows that the site still reaches back to a given time.
    """
    now_s = time.time()
    left_s = sorted(timed.time_s for timed in on_site)
    replacements = {_event(timed) for timed in on_site}
    doubtful = [timed for timed in missing if timed.time_s <= now_s and _event(timed) not in replacements]
    doubtful.sort(key=lambda timed: timed.time_s)
    lost: list[Timed] = []
    scattered: list[Timed] = []
    for older_left, group in groupby(doubtful, key=lambda timed: bisect_right(left_s, timed.time_s)):
        run = list(group)
        is_pruned = not older_left and not (_may_be_mistakes(run, now_s) and is_history_intact(run[0].time_s))
        if is_pruned or _is_wholesale(run, left_s):
            lost += run
        else:
            scattered += run
    for cluster in _clusters(scattered):  # as when only one type of treatment was pruned, or uploaded again
        if _is_wholesale(cluster, left_s):
            lost += cluster
    return lost


def _event(timed: Timed) -> tuple[int, str]:
    """The same for a document that was uploaded again under a new id."""
    return timed.time_s, str(timed.document.get("eventType") or timed.document.get("type"))


def _may_be_mistakes(run: Sequence[Timed], now_s: float) -> bool:
    """Pruning takes more than one, and does not take the last days."""
    return len(run) == 1 or (len(run) < FEWEST_LOST and run[0].time_s > now_s - _LATELY_S)


def _is_wholesale(run: Sequence[Timed], left_s: Sequence[int]) -> bool:
    first_s, last_s = run[0].time_s, run[-1].time_s
    left = bisect_right(left_s, last_s) - bisect_left(left_s, first_s)
    return last_s - first_s > SHORTEST_LOSS_S and len(run) >= max(FEWEST_LOST, LOST_TO_LEFT * left)


def _clusters(oldest_first: Sequence[Timed]) -> Iterator[list[Timed]]:
    cluster: list[Timed] = []
    for timed in oldest_first:
        if cluster and timed.time_s - cluster[-1].time_s > SHORTEST_LOSS_S:
            yield cluster
            cluster = []
        cluster.append(timed)
    if cluster:
        yield cluster
