"""A clinician without a browser, who makes the requests that their page would, also while they only read it."""

import json
import time
from urllib.parse import parse_qsl, urlencode

from tests.benchmarks.visitor import Visitor


class Clinician(Visitor):
    def __init__(self, url, name, password):
        self.sign_in_form = urlencode({"username": name, "password": password}).encode()
        self.look_seconds = []  # of the timer's callbacks, which draw nothing
        self.refusals = 0
        super().__init__(url)
        self.look_every_s = self.client.props("look-timer")["interval"] / 1000
        self.next_look = time.monotonic() + self.look_every_s

    def arrive(self):
        self.fetch("/login", self.sign_in_form)

    @property
    def parameters(self):
        return dict(parse_qsl(self.client.props("url")["search"].removeprefix("?")))

    def places(self, parameter):
        """Where the page's buttons lead that set this parameter."""
        places = [json.loads(props["id"]["go"]) for props in self.client.find() if "go" in props["id"]]
        return [place for place in places if parameter in place]

    def go(self, changes):
        """As address.js does, on the same page."""
        changes = {name: value for name, value in changes.items() if name != "scroll"}
        refresh = changes.pop("refresh", None)
        parameters = {name: value for name, value in (self.parameters | changes).items() if value}
        self.client.props("url")["search"] = search = f"?{urlencode(parameters)}"
        if refresh:
            self.client.set("refresh", "data", refresh)
        else:
            self.client.set("url", "search", search)
        self.client.draw_the_rest()

    def submit(self, action, button="", **typed):
        """Whether it was acknowledged."""
        for name, text in typed.items():
            self.client.find(action=action, field=name)[0]["value"] = text
        self.client.set(self.client.find(action=action, button=button)[0]["id"], "n_clicks", 1)
        if "go" not in self.client.side_updates:
            self.refusals += 1
            return False
        changes = self.client.side_updates["go"]["data"]
        self._look("go", "data", changes)
        self.go(changes)
        return True

    def read(self, seconds):
        """Meanwhile the page's timer looks for news, and the page is drawn again if a colleague has saved any."""
        until = time.monotonic() + seconds
        self._follow_progress()
        while self.next_look < until:
            time.sleep(max(0, self.next_look - time.monotonic()))
            self.next_look = time.monotonic() + self.look_every_s
            self._look("look-timer", "n_intervals", 1)
            self.fetch("/health")
            self._look("may-look", "data", time.time())
            self._draw_any_news()
            self._follow_progress()
        time.sleep(max(0, until - time.monotonic()))

    def _follow_progress(self):
        while timers := self.client.find(poll="timer"):
            time.sleep(timers[0]["interval"] / 1000)
            self.client.set(timers[0]["id"], "n_intervals", 1)
            self._draw_any_news()

    def _draw_any_news(self):
        if news := self.client.side_updates.get("refresh"):
            self.go({"refresh": news["data"]})

    def _look(self, *change):
        self.client.set(*change)
        self.look_seconds.append(self.seconds.pop())
        self.refusals += "shell" in self.client.side_updates
