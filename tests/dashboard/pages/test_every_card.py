"""Each card really answers on the demo: a page on which every card refused would otherwise pass."""

import time
from collections import defaultdict

import pytest

from dashboard.components.cards import HIDDEN, Block
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages.menu import PAGES
from glucoscope.storage.workspace import owners_workspace

PEOPLE = ("demo-pens", "demo-pump", "demo-automated-pump", "demo-fingersticks")
FAILED = "This view failed"
LONGEST_JOBS_S = 600
# What a page needs in its address for all its cards to have something to say.
CHOICES = {
    "period": "30",
    "day": "2025-03-31",
    "beside": "before",
    "more": "1",
    "details": "1",
    "compared": "last-value,ar2",
    "started": "1",
}
# These are about things that the demo does not have. Their own tests give them those.
NOT_ON_THE_DEMO = {
    *("other-slots", "two-sensors", "streams", "basal-totals"),  # a sensor at times, two at once, a pump's own totals
    *("renaming", "deleting", "merging", "moving", "answer-again", "left-out", "watched-folder"),  # a stored file
    "who-opened",  # a clinic
}


def finished_view(page, workspace, parameters):
    """Once the page's slow work is done."""
    deadline = time.monotonic() + LONGEST_JOBS_S
    while time.monotonic() < deadline:
        view = View(workspace, parameters)
        for part in page.parts:
            if isinstance(part, Block):
                part.draw(view)
        if not view.progress:
            return view
        time.sleep(0.2)
    raise TimeoutError(page.name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_card_answers_for_someone_in_the_demo_and_fails_for_nobody(page, own_home):
    workspace = owners_workspace(own_home)
    unanswered = {card.name: card for card in page.cards if card.name not in NOT_ON_THE_DEMO}
    refusals = defaultdict(list)
    for person in PEOPLE if page.about_one_person else PEOPLE[:1]:
        view = finished_view(page, workspace, {"person": person, **CHOICES})
        for name, card in list(unanswered.items()):
            panel = card(view)
            assert panel.title != FAILED, name
            if panel is HIDDEN or panel.refused:
                refusals[name].append(panel.words)
            else:
                del unanswered[name]
        ids = [str(node.id) for node in walk([part.draw(view) for part in page.parts]) if hasattr(node, "id")]
        repeated = {name for name in ids if ids.count(name) > 1 and "'go'" not in name}
        assert not repeated
        if not unanswered:
            break
    assert {name: refusals[name] for name in unanswered} == {}
