"""Uses the built app as someone with no Python would, and prints its size and its time to the first page."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

ROOT = Path(__file__).parent.parent
IS_MAC = sys.platform == "darwin"
BUILT = ROOT / "dist" / ("Glucoscope.app" if IS_MAC else "Glucoscope")
SENSOR_FILE = ROOT / "data" / "simulated-15-minute.csv.gz"
MODELS = ("default", "prophet", "arima", "boosted-trees")
PATIENCE_S = 120
BYTES_A_MB = 1_000_000

# Stands in for the browser, and writes down the address that it is given.
_BROWSER = "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a'))"


class App:
    """A copy of the built folder, with a home of its own and no Python on the PATH."""

    def __init__(self, scratch: Path) -> None:
        self.folder = scratch / "my apps" / BUILT.name
        self.opened = scratch / "opened.txt"
        self.opened.touch()
        browser = [Path(sys.executable).as_posix(), "-c", _BROWSER, self.opened.as_posix()]
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.environment |= {
            "PATH": os.path.expandvars(r"%SystemRoot%\System32") if sys.platform == "win32" else str(scratch),
            "GLUCOSCOPE_HOME": str(scratch / "home"),
            "BROWSER": f"{shlex.join(browser)} %s",
        }

    def install(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(BUILT, self.folder, symlinks=True)

    def run(self, *arguments: object, program: str = "glucoscope") -> str:
        path = self.folder / ("Contents/MacOS" if IS_MAC else "") / program
        command = [path, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, cwd=self.folder.parent, encoding="utf-8")

    def double_click(self) -> str:
        """Gives the address that the browser is sent to."""
        before = self.opened.read_text()
        self.run(program="Start Glucoscope")
        wait_until(lambda: self.opened.read_text() != before, "No browser was opened.")
        return self.opened.read_text().split()[-1]


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(fault)


def wait_until(is_done: Callable[[], bool], fault: str) -> None:
    until = time.monotonic() + PATIENCE_S
    while not is_done():
        require(time.monotonic() < until, fault)
        time.sleep(0.05)


class Browser:
    """A new one, which keeps the cookie that its first address gives it."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.fetch(address)

    def fetch(self, path: str, posted: bytes | None = None) -> str:
        request = Request(urljoin(self._address, path), posted, {"Content-Type": "application/json"})
        return self._opener.open(request, timeout=PATIENCE_S).read().decode()


def first_screen(browser: Browser, path: str) -> str:
    """What Dash's router answers for a page."""
    outputs = [{"id": "_pages_content", "property": "children"}, {"id": "_pages_store", "property": "data"}]
    location = {"pathname": path, "search": ""}
    callback = {
        "output": ".._pages_content.children..._pages_store.data..",
        "outputs": outputs,
        "inputs": [{"id": "_pages_location", "property": name, "value": value} for name, value in location.items()],
    }
    return browser.fetch("/_dash-update-component", json.dumps(callback).encode())


def has_stopped(address: str) -> bool:
    with suppress(OSError):
        Browser(urljoin(address, "/health"))
        return False
    return True


def try_the_dashboard(app: App) -> None:
    started = time.monotonic()
    first = app.double_click()
    browser = Browser(first)
    layout = browser.fetch("/_dash-layout")
    print(f"From the double-click to the first page: {time.monotonic() - started:.1f} s")
    require("Overview" in layout, "The first page has no menu.")
    for path in re.findall(r'"menu": "(.*?)"', json.dumps(json.loads(layout))):
        screen = first_screen(browser, path)
        require("card" in screen and "This view failed" not in screen, f"A card of {path} failed.")
    second = app.double_click()
    require(urlsplit(second).port == urlsplit(first).port, "A second start did not find the first.")
    Browser(second).fetch("/quit", b"")
    wait_until(lambda: has_stopped(first), "Quit did not stop it.")


def try_the_commands(app: App) -> None:
    options = [word for model in MODELS for word in ("--model", model)]
    scores = csv.DictReader(io.StringIO(app.run("backtest", "--person", "Test", *options)))
    scored = {row["model"] for row in scores if row["rmse"]}
    require(scored >= set(MODELS), f"Only these models were scored: {scored}")
    app.run("report", "--person", "Test", "--language", "de", "-o", "report.pdf")
    require((app.folder.parent / "report.pdf").read_bytes().startswith(b"%PDF"), "The report is no PDF.")


def main() -> None:
    size = sum(path.lstat().st_size for path in BUILT.rglob("*"))
    print(f"Size: {size / BYTES_A_MB:.0f} MB")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        app = App(Path(scratch))
        app.install()
        app.run("import", SENSOR_FILE, "--to", "Test", "--timezone", "Berlin")
        app.install()  # replacing the folder keeps the library
        try_the_commands(app)
        try_the_dashboard(app)
    print("The app works.")


if __name__ == "__main__":
    main()
