PYTHON ?= python3
BIN := .venv/bin
BIOME := 2.6.12
APP_BIN := build/app-venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: install run app app-test messages test lint unit-tests browser-tests firefox-tests bench screenshots browser node

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	grep == requirements.txt > .venv/constraints.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c .venv/constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q glucoscope dashboard
	touch $@

run: install
	$(BIN)/glucoscope serve

# From an environment of its own, so that no development tool ends up in the app.
app:
	$(PYTHON) -m venv build/app-venv
	grep == requirements.txt > build/app-venv/constraints.txt
	$(APP_BIN)/python -m pip install --quiet --disable-pip-version-check -c build/app-venv/constraints.txt '.[app]'
	$(APP_BIN)/pyinstaller --noconfirm --log-level WARN --workpath build/app packaging/glucoscope.spec

app-test:
	$(APP_BIN)/python packaging/smoke_test.py

# Brings every catalogue up to date with the source. NEW=it starts one for another language.
messages: install
	$(BIN)/python -m tests.catalogues $(NEW)

test: browser
	$(MAKE) --no-print-directory --jobs=3 lint unit-tests browser-tests

lint: install node
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	npx --yes @biomejs/biome@$(BIOME) lint --error-on-warnings assets/*.js
	$(BIN)/lint-imports
	$(BIN)/mypy

unit-tests: install
	$(BIN)/pytest --quiet --ignore=tests/browser --cov --numprocesses=2 --dist=loadfile

browser-tests: browser
	$(BIN)/pytest --quiet tests/browser

# With a Firefox from PATH. Later Playwrights send it a command that it does not have yet.
firefox-tests: install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --upgrade --target build/firefox 'playwright==1.59.*'
	PYTHONPATH=build/firefox TEST_BROWSER=firefox $(BIN)/pytest --quiet tests/browser

bench: browser
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c .venv/constraints.txt -e '.[bench]'
	$(BIN)/python -m tests.benchmarks $(ONLY)

screenshots: browser
	$(BIN)/python -m tests.browser.screenshots

# Only the JavaScript's linter needs it.
node:
	@command -v npx || { apt-get update -qq && apt-get install -y -qq npm; }

# A Chromium on PATH, else Playwright's own, else the system's package where Playwright's cannot be fetched.
browser: install
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium \
		|| { apt-get update -qq && apt-get install -y -qq chromium; }
