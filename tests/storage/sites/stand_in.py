"""A stand-in for a Nightscout site, on loopback, with the habits of the real one.

With no bound on the time field it gives only the last four days. It ignores `skip`, sorts and filters `created_at` as
text, answers `null` to a bound that is not a date, and forgets a deleted document without a trace. With
`de_normalizes`, it moves `utcOffset` into `created_at` after sorting and filtering, as DE_NORMALIZE_DATES does.
"""

import gzip
import hashlib
import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

TOKEN = "reader-5ec2e7c0de5ec2e7"
ADMIN_TOKEN = "boss-0123456789abcdef"
SECRET = "An-Invented-Secret"
HASHED_SECRET = hashlib.sha1(SECRET.encode()).hexdigest()  # the only form that a site takes
NOW_S = int(time.time()) // 300 * 300

_TIME_FIELDS = {"entries": "date", "treatments": "created_at", "devicestatus": "created_at"}
_DEFAULT_COUNTS = {"entries": 10, "treatments": 100, "devicestatus": 10, "profile": 10}
_IMPLICIT_S = 4 * 86_400
_ids = count()


def iso(epoch_s):
    return f"{datetime.fromtimestamp(epoch_s, UTC):%Y-%m-%dT%H:%M:%S}.000Z"


def document(**fields):
    return {"_id": f"{next(_ids):024x}", **fields}


def reading(epoch_s, mgdl):
    return document(type="sgv", date=epoch_s * 1000, dateString=iso(epoch_s), sgv=mgdl, device="invented", utcOffset=0)


def bolus(epoch_s, units):
    return document(eventType="Correction Bolus", created_at=iso(epoch_s), insulin=units, carbs=None)


def profile(timezone, start_s=NOW_S - 400 * 86_400):
    basal = [{"time": "00:00", "timeAsSeconds": 0, "value": 0.8}]
    store = {"Default": {"timezone": timezone, "units": "mg/dl", "basal": basal}}
    return document(defaultProfile="Default", startDate=iso(start_s), store=store)


@dataclass
class Request:
    method: str
    path: str
    token: str | None


@dataclass
class StandIn:
    url: str = ""
    token: str | None = None  # None for an open site
    entries: list = field(default_factory=list)
    treatments: list = field(default_factory=list)
    devicestatus: list = field(default_factory=list)
    profile: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    documents_sent: int = 0
    de_normalizes: bool = False
    # Given the handler, it may answer in the site's place, and says whether it did.
    fault: object = None

    def answer(self, name, query):
        if name == "status":
            return {"status": "ok", "name": "nightscout", "version": "15.0.7", "settings": {"units": "mg/dl"}}
        documents = getattr(self, name)
        time_field = _TIME_FIELDS.get(name, "startDate")
        if name != "profile":
            try:
                low, high = _bounds(time_field, query)
            except ValueError:
                return None
            documents = [one for one in documents if low <= one[time_field] <= high]
        newest_first = sorted(documents, key=lambda one: one[time_field], reverse=True)
        page = newest_first[: int(query.get("count", _DEFAULT_COUNTS[name])) or None]
        self.documents_sent += len(page)
        return [_de_normalized(one) for one in page] if self.de_normalizes else page


def _de_normalized(one):
    if "utcOffset" not in one:
        return one
    field = "created_at" if "created_at" in one else "dateString"
    local = datetime.fromisoformat(one[field]).astimezone(timezone(timedelta(minutes=one["utcOffset"])))
    rest = {name: value for name, value in one.items() if name != "utcOffset"}
    return {**rest, field: local.isoformat(timespec="milliseconds")}


def _bounds(time_field, query):
    low, high = (query.get(f"find[{time_field}][${name}]") for name in ("gte", "lte"))
    if low is None and high is None:
        low = str((NOW_S - _IMPLICIT_S) * 1000) if time_field == "date" else iso(NOW_S - _IMPLICIT_S)
    if time_field == "date":
        return int(float(low or 0)), int(float(high or 1e15))
    bounds = (low or "1971-01-01", high or "2999-01-01")
    return tuple(iso(datetime.fromisoformat(bound).timestamp()) for bound in bounds)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        token = self.headers.get("api-secret")
        site.requests.append(Request(self.command, self.path, token))
        if site.fault and site.fault(self):
            return
        address = urlsplit(self.path)
        name = address.path.removeprefix("/api/v1/").removesuffix(".json")
        is_admin = token in (ADMIN_TOKEN, HASHED_SECRET)
        is_allowed = is_admin or token == site.token
        if name == "verifyauth":
            said = "OK" if is_allowed and token else "UNAUTHORIZED"
            rights = {"canRead": is_allowed, "canWrite": is_admin, "isAdmin": is_admin, "message": said}
            self.send(200, json.dumps({"status": 200, "message": rights}))
        elif not is_allowed:
            self.send(401, json.dumps({"status": 401, "message": "Unauthorized", "description": "Invalid/Missing"}))
        elif name in ("status", *_DEFAULT_COUNTS):
            self.send(200, json.dumps(site.answer(name, dict(parse_qsl(address.query)))))
        else:
            self.send(404, "<html>Cannot GET</html>")

    def send(self, status, text, **headers):
        body = gzip.compress(text.encode(), 1)
        self.send_response(status)
        for name, value in {"Content-Encoding": "gzip", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return True

    def handle(self):
        with suppress(OSError):  # the client has given up
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def serving(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.site = site
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
