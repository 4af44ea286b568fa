"""Visitors on the Procfile's server. Each uploads 90 days, browses for two minutes, and runs every forecast."""

import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.records import record_file
from tests.benchmarks.visitor import Visitor
from tests.servers import hosted_server

VISITORS = int(os.environ.get("VISITORS", "50"))
ARRIVING_OVER_S = 30
BROWSING_S = 120
FORECASTS_END_BY_S = 900
READING_A_PAGE_S = (2, 8)
PERIODS = ("7", "14", "30", "90")


def browse(url, number, content):
    chance = random.Random(number)
    time.sleep(ARRIVING_OVER_S * number / VISITORS)
    started = time.monotonic()
    visitor = Visitor(url)
    person = visitor.upload(f"Visitor-{number}.csv", content.replace(b"Simulated", b"Visitor-%d" % number))
    while time.monotonic() < started + BROWSING_S:
        visitor.open(chance.choice(list(visitor.pages)), {"person": person, "period": chance.choice(PERIODS)})
        time.sleep(chance.uniform(*READING_A_PAGE_S))
    browsing_seconds = list(visitor.seconds)  # the polls that follow are quick, and would flatter the figures
    return visitor, browsing_seconds, visitor.wait_for_forecasts(person, started + FORECASTS_END_BY_S)


def run():
    contents = [record_file(90, seed).read_bytes() for seed in range(VISITORS)]
    with tempfile.TemporaryDirectory() as folder, hosted_server(Path(folder) / "home") as server:
        started = time.monotonic()
        with ThreadPoolExecutor(VISITORS) as pool:
            outcomes = list(pool.map(browse, [server.url] * VISITORS, range(VISITORS), contents))
        log = server.log.read_text()
        web_workers = psutil.Process(server.process.pid).children()
        processor_s = sum(times.user + times.system for times in (worker.cpu_times() for worker in web_workers))
    visitors, browsing_seconds, forecasts_arrived = zip(*outcomes, strict=True)
    seconds = np.concatenate(browsing_seconds)
    saw_only_their_own = [visitor.names_seen == {f"Visitor-{number}"} for number, visitor in enumerate(visitors)]
    figures = {
        "Requests": sum(len(visitor.statuses) for visitor in visitors),
        "Answers of 400 or more": sum(status >= 400 for visitor in visitors for status in visitor.statuses),
        "Cards that failed": sum(visitor.failed_cards for visitor in visitors),
        "Unexpected errors in the log": log.count("Unexpected"),
        "Names in the log": log.count("Visitor-"),
        "Visitors who saw only their own name": sum(saw_only_their_own),
        "Visitors who got every forecast": sum(forecasts_arrived),
        "Until the last of them (s)": round(time.monotonic() - started),
        "Callbacks while browsing, median (ms)": round(1000 * np.median(seconds)),
        "The same, 95th percentile (ms)": round(1000 * np.percentile(seconds, 95)),
        "The web workers' processor time (s)": round(processor_s),
    }
    return {f"{VISITORS} visitors": figures}
