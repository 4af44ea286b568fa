import json
import threading

from dashboard.components.forms import Fields
from dashboard.components.widgets import walk
from dashboard.server import refreshing


def sent_by(drawn, **typed):
    """What the first form sends, once `typed` is filled in."""
    store = next(node for node in walk(drawn) if "'store': 'shown'" in str(getattr(node, "id", "")))
    fields = Fields(store.data | json.loads(store.id["form"]) | typed)
    fields.shown = store.data
    return fields


def form_fields(card, view, **typed):
    return sent_by(card.draw(view), **typed)


def wait_for_fetching():
    for thread in threading.enumerate():
        if thread.name == refreshing.THREAD_NAME:
            thread.join()
