"""A visitor without a browser, who makes the requests that a page would."""

import html
import http.cookiejar
import json
import re
import time
import urllib.request
from urllib.error import HTTPError

CARDS_IN_VIEW = 4
# As in assets/parts.js.
POLL_S = 0.15
RESTS_PER_ANSWER = 10
REST_SHARE_OF_SILENCE = 0.2
LONGEST_REST_S = 10
JSON = {"Content-Type": "application/json"}


class Visitor:
    def __init__(self, url):
        self.url = url
        self.seconds = []
        self.statuses = []
        self.failed_cards = 0
        self.names_seen = set()
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))
        outline = re.search('data-outline="([^"]*)"', self.fetch("/"))[1]
        self.pages = json.loads(html.unescape(outline))["pages"]

    def fetch(self, path, body=None, headers=None):
        try:
            answer = self.opener.open(urllib.request.Request(self.url + path, body, headers or {}), timeout=120)
        except HTTPError as error:
            answer = error
        text = answer.read().decode()
        self.statuses.append(answer.status)
        self.names_seen |= set(re.findall(r"Visitor-\d+", text))
        return text

    def draw(self, path, parts, parameters):
        call = {"path": path, "parts": parts, "parameters": parameters}
        started = time.perf_counter()
        text = self.fetch("/draw", json.dumps(call).encode(), JSON)
        self.seconds.append(time.perf_counter() - started)
        self.failed_cards += text.count("This view failed")
        return text

    def open(self, path, parameters):
        outside_dialogs = re.sub("<dialog.*?</dialog>", "", self.pages[path]["markup"])
        parts = re.findall(r'<[^>]*id="([\w-]+)"[^>]*data-part', outside_dialogs)
        self.draw(path, ["notices", *parts[:CARDS_IN_VIEW]], parameters)
        if parts[CARDS_IN_VIEW:]:
            self.draw(path, parts[CARDS_IN_VIEW:], parameters)

    def upload(self, name, content):
        batch = "/upload/0123456789abcdef"
        self.fetch(f"{batch}/start", json.dumps({"to": "", "files": [[name, len(content)]]}).encode(), JSON)
        self.fetch(batch, content, {"X-File-Name": name})
        return json.loads(self.fetch(f"{batch}/finish", b""))["person"]

    def wait_for_forecasts(self, person, deadline):
        """Whether they all arrived in time."""
        before, news_at = None, 0
        while time.monotonic() < deadline:
            status = self.draw("/forecast", ["job"], {"person": person})
            if "progress" not in status:
                return "notice" not in status
            if status != before:
                before, news_at = status, time.monotonic()
            silence_s = time.monotonic() - news_at
            rest_s = max(POLL_S, RESTS_PER_ANSWER * self.seconds[-1], REST_SHARE_OF_SILENCE * silence_s)
            time.sleep(min(rest_s, LONGEST_REST_S))
        return False
