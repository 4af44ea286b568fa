"""A visitor without a browser, who makes the requests that a page would."""

import http.cookiejar
import json
import re
import time
import urllib.request
from urllib.error import HTTPError
from urllib.parse import urlencode

from tests.dash_client import DashClient

JSON = {"Content-Type": "application/json"}


class Visitor:
    def __init__(self, url):
        self.url = url
        self.seconds = []
        self.statuses = []
        self.failed_cards = 0
        self.names_seen = set()
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))
        self.arrive()
        self.client = DashClient(self.call)
        self.pages = [link["id"]["menu"] for link in self.client.find() if "menu" in link["id"]]

    def arrive(self):
        self.fetch("/")

    def fetch(self, path, body=None, headers=None):
        try:
            answer = self.opener.open(urllib.request.Request(self.url + path, body, headers or {}), timeout=120)
        except HTTPError as error:
            answer = error
        text = answer.read().decode()
        self.statuses.append(answer.status)
        self.names_seen |= set(re.findall(r"Visitor-\d+", text))
        return text

    def call(self, path, body):
        started = time.perf_counter()
        text = self.fetch(path, body and json.dumps(body).encode(), JSON)
        if body:
            self.seconds.append(time.perf_counter() - started)
        self.failed_cards += text.count("This view failed")
        return json.loads(text) if self.statuses[-1] == 200 else None

    def open(self, path, parameters):
        self.client.open(path, f"?{urlencode(parameters)}")
        self.client.draw_the_rest()

    def upload(self, name, content):
        batch = "/upload/0123456789abcdef"
        self.fetch(f"{batch}/start", json.dumps({"to": "", "files": [[name, len(content)]]}).encode(), JSON)
        self.fetch(batch, content, {"X-File-Name": name})
        return json.loads(self.fetch(f"{batch}/finish", b""))["person"]

    def wait_for_forecasts(self, person, deadline):
        """Whether they all arrived in time."""
        self.open("/forecast", {"person": person})
        while timers := self.client.find(poll="timer"):
            if time.monotonic() > deadline:
                return False
            time.sleep(timers[0]["interval"] / 1000)
            self.client.set(timers[0]["id"], "n_intervals", 1)
        return "Run the rest" not in str(self.client.layout)
