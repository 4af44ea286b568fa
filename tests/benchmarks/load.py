"""Twenty visitors on the Procfile's server. Each uploads 90 days, runs every forecast, and browses for two minutes."""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from tests.benchmarks.records import record_file
from tests.benchmarks.visitor import Visitor
from tests.servers import hosted_server

VISITORS, BROWSING_S, JOBS_END_BY_S = 20, 120, 900
READING_A_PAGE_S = (2, 8)
PATHS = ("/", "/explore", "/forecast", "/outliers", "/distraction", "/report", "/data")


def browse(url, number, content):
    rng, started, visitor = random.Random(number), time.monotonic(), Visitor(url)
    person = visitor.upload(f"Visitor-{number}.csv", content.replace(b"Simulated", b"Visitor-%d" % number))
    visitor.values["choices"] = {"data": ["30", ["last-value"], "default", None]}
    with ThreadPoolExecutor(1) as waiting:
        job = waiting.submit(visitor.forecast, person, started + JOBS_END_BY_S)
        while time.monotonic() < started + BROWSING_S:
            visitor.values["view"] = {"data": {"person": person, "period": rng.choice(["7", "14", "30", "90"])}}
            visitor.open(rng.choice(PATHS))
            time.sleep(rng.uniform(*READING_A_PAGE_S))
        return visitor, *job.result()


def run():
    contents = [record_file(90, seed).read_bytes() for seed in range(VISITORS)]
    with tempfile.TemporaryDirectory() as folder, hosted_server(Path(folder) / "home") as server:
        started = time.monotonic()
        with ThreadPoolExecutor(VISITORS) as pool:
            outcomes = list(pool.map(browse, [server.url] * VISITORS, range(VISITORS), contents))
        visitors, ended, queued = zip(*outcomes, strict=True)
        seconds = np.concatenate([visitor.seconds for visitor in visitors])
        found = {
            "Requests": sum(len(visitor.statuses) for visitor in visitors),
            "Answers of 400 or more": sum(status >= 400 for visitor in visitors for status in visitor.statuses),
            "Unexpected errors in the log": server.log.read_text().count("Unexpected"),
            "Names in the log": server.log.read_text().count("Visitor-"),
            "Visitors who saw only their own name": sum(
                each.names == {f"Visitor-{n}"} for n, each in enumerate(visitors)
            ),
            "Jobs that ended well": sum(ended),
            "Jobs seen to queue": sum(queued),
            "Until the last job ended (s)": round(time.monotonic() - started),
            "Callbacks, median (ms)": round(1000 * np.median(seconds)),
            "Callbacks, 95th percentile (ms)": round(1000 * np.percentile(seconds, 95)),
        }
    return {f"{VISITORS} visitors": found}
