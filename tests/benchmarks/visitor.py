"""A visitor without a browser: it makes the requests that a page would, with every control at its default."""

import http.cookiejar
import json
import re
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlencode

CONNECTIONS = 6  # as a browser has


class Visitor:
    def __init__(self, url):
        self.url, self.values, self.seconds, self.statuses, self.names = url, {}, [], [], set()
        self.opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))
        self.page_id = re.search(r'"end_id":\s*"([^"]+)"', self.fetch("/"))[1]
        self.callbacks = json.loads(self.fetch("/_dash-dependencies"))

    def fetch(self, path, body=None, headers=None):
        try:
            answer = self.opener.open(urllib.request.Request(self.url + path, body, headers or {}), timeout=120)
        except HTTPError as error:
            answer = error
        text = answer.read().decode()
        self.statuses.append(answer.status)
        self.names |= set(re.findall(r"Visitor-\d+", text))
        return text

    def call(self, output, timed=True, **query):
        """The callback that has this output."""
        found = next(each for each in self.callbacks if output in each["output"].strip(".").split("..."))
        outputs = [
            dict(zip(("id", "property"), each.split("."), strict=True))
            for each in found["output"].strip(".").split("...")
        ]
        body = {"output": found["output"], "outputs": outputs if len(outputs) > 1 else outputs[0], "changedPropIds": []}
        for part in ("inputs", "state"):
            body[part] = [each | {"value": self.value(each["id"], each["property"])} for each in found[part]]
        path, started = f"/_dash-update-component?{urlencode({'endId': self.page_id} | query)}", time.perf_counter()
        text = self.fetch(path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        if timed:
            self.seconds.append(time.perf_counter() - started)
        return json.loads(text) if text.startswith("{") else {"response": {}}

    def value(self, name, prop):
        return self.values.get(name.removesuffix("-later"), {}).get(prop)

    def open(self, path):
        self.values["_pages_location"] = {"pathname": path, "search": ""}
        cards = []
        for props in components(self.call("_pages_content.children")["response"]["_pages_content"]["children"]):
            self.values[props["id"]] = props | self.values.get(props["id"], {})
            if props.get("className") in ("card loading", "card hidden") and props["id"] != "waiting":
                cards.append(f"{props['id']}.className")
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            list(pool.map(self.call, ["shown.data", *cards]))

    def upload(self, name, content):
        self.fetch("/upload/0123abcd", content, {"X-File-Name": name})
        self.values |= {"upload": {"data": {"batch": "0123abcd", "refused": []}}, "given": {"data": []}}
        return self.call("outcome.children", timed=False)["sideUpdate"]["go"]["data"]["person"]

    def forecast(self, person, deadline):
        """Whether the job ended well in time, and whether it was seen to queue."""
        self.values["job-request"] = {"data": {"person": person, "nonce": time.time()}}
        handles, queued = {}, False
        while time.monotonic() < deadline:
            answer = self.call("job-outcome.data", timed=False, **handles)
            handles = handles or {key: answer[key] for key in ("cacheKey", "job") if key in answer}
            queued |= "Queued" in str(answer.get("progress"))
            if "response" in answer:
                return answer["response"] == {"job-outcome": {"data": {"error": ""}}}, queued
            time.sleep(0.4)
        return False, queued


def components(tree):
    if isinstance(tree, list):
        for child in tree:
            yield from components(child)
    elif isinstance(tree, dict) and "props" in tree:
        if "id" in tree["props"]:
            yield tree["props"]
        yield from components([tree["props"].get("children"), tree["props"].get("data")])
