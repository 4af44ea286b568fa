"""Real servers on loopback, and a real browser, for tests and benchmarks."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).parent.parent
GLUCOSCOPE = [sys.executable, "-m", "glucoscope"]
TOKEN = "a-token-for-the-tests"

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",  # where there is none, imitating one is slower than drawing without
    "--disable-sync",
    "--no-first-run",
]


@dataclass
class Server:
    url: str
    home: Path
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, home, port):
    home.mkdir(parents=True, exist_ok=True)
    log, url = home.with_suffix(".log"), f"http://127.0.0.1:{port}"
    with log.open("w") as output:
        environment = os.environ | {"GLUCOSCOPE_HOME": str(home), "GLUCOSCOPE_TOKEN": TOKEN}
        process = subprocess.Popen(command, env=environment, cwd=ROOT, stdout=output, stderr=output)
    try:
        _wait_for(url, process, log)
        yield Server(url, home, process, log)
    finally:
        process.terminate()
        process.wait(40)


def local_server(home, *paths):
    port = free_port()
    return running([*GLUCOSCOPE, "serve", *map(str, paths), "--port", str(port), "--no-browser"], home, port)


def hosted_server(home):
    """The Procfile's own command, bound to loopback."""
    port = free_port()
    line = (ROOT / "Procfile").read_text().removeprefix("web:").replace("0.0.0.0:$PORT", f"127.0.0.1:{port}")
    return running([sys.executable, "-m", *shlex.split(line)], home, port)


def launch_chromium(playwright):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return playwright.chromium.launch(executable_path=path, args=[*_QUIET, "--process-per-site"])


def _wait_for(url, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return urlopen(f"{url}/health", timeout=60).close()
        except OSError:
            time.sleep(0.03)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
