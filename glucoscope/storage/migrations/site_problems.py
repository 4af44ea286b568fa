"""From index version 3 to 4: a site's last problem was English text, and becomes a Message.

Only those that last until the owner acts are known here. The next try replaces any other.
"""

from glucoscope.storage.queries import Change
from glucoscope.storage.sites.client import SITE_CLOSED, TOKEN_REFUSED
from glucoscope.storage.sites.connection import connections
from glucoscope.storage.sites.fetching import STOPPED

_BY_BEGINNING = {"The site refused the token": TOKEN_REFUSED, "The site is closed": SITE_CLOSED, "Stopped.": STOPPED}


def make_site_problems_translatable(change: Change) -> None:
    for connection in connections(change):
        for beginning, message in _BY_BEGINNING.items():
            if connection.progress.problem.startswith(beginning):
                connection.progress.problem = message
                connection.save(change)
