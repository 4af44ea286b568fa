"""Ten clinicians at once on `serve --clinic`, with 2,000 patients of 14 days each, for two minutes."""

import random
import secrets
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import psutil

from glucoscope.cohort.person_stats import stats_of
from glucoscope.cohort.triage import SORT_KEYS
from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.jobs.runner import Runner
from glucoscope.storage.case_notes import add_case_note, case_notes
from glucoscope.storage.clinic.accounts import Accounts
from glucoscope.storage.clinic.acting import Actor, acting_as
from glucoscope.storage.members import gather, members_of
from glucoscope.storage.patients.rows import store_patient
from glucoscope.storage.review_marks import DataSeen, mark_reviewed, review_marks
from glucoscope.storage.workspace import LIBRARY, owners_workspace
from tests.benchmarks.clinician import Clinician
from tests.benchmarks.commands import seconds as command_seconds
from tests.benchmarks.records import write_patients
from tests.servers import GLUCOSCOPE, ROOT, local_server

PATIENTS = 2000
DAYS = 14
CLINICIANS = [f"clinician-{number}" for number in range(10)]
PASSWORD = "a password for the benchmark"
ARRIVING_OVER_S = 10
WORKING_S = 120
BETWEEN_ACTIONS_S = (2, 8)
SHARED_PATIENTS = 3  # everyone's first notes are on these
HOME = ROOT / "build" / "benchmarks" / "clinic"  # made once

SAVE = "pages-people-member-save"
SEARCH = "pages-people-listing-search"


class Shift:
    """One clinician's work. Each task yields wherever they stop to read."""

    def __init__(self, clinician, chance):
        self.clinician = clinician
        self.chance = chance
        self.notes = []  # that were acknowledged, each with its patient's id
        self.reviewed_ids = []

    def actions(self):
        self.clinician.open("/people", {})
        yield
        yield from self.search(self.chance.randrange(SHARED_PATIENTS))
        while True:
            tasks = [self.turn_the_page, self.sort, self.filter, self.search, self.review, self.visit]
            yield from self.chance.choice(tasks)()

    def turn_the_page(self):
        self.clinician.go({"people-page": int(self.clinician.parameters.get("people-page", 1)) + 1})
        yield

    def sort(self):
        is_reversed = self.chance.random() < 0.5
        self.clinician.go({"sort": self.chance.choice(list(SORT_KEYS)), "reversed": is_reversed, "people-page": None})
        yield

    def filter(self):
        """To those who are new since their review, or back to everyone."""
        self.clinician.go({"only": None if "only" in self.clinician.parameters else "new", "people-page": None})
        yield

    def search(self, number=None):
        number = self.chance.randrange(PATIENTS) if number is None else number
        if "only" in self.clinician.parameters:
            yield from self.filter()
        self.clinician.submit(SEARCH, words=f"patient {number:04}")
        yield
        yield from self.review()
        self.clinician.submit(SEARCH, "clear")
        yield

    def review(self):
        person_id = self._someone_listed()
        self.clinician.go({"member": person_id})
        yield
        for button in ("", "reviewed"):
            note = f"Called them ({secrets.token_hex(8)})."
            if self.clinician.submit(SAVE, button, note=note):
                self.notes.append((person_id, note))
                self.reviewed_ids += [person_id] if button else []
            yield
        if "member" in self.clinician.parameters:  # the next person's
            self.clinician.go({"member": None})
            yield

    def visit(self):
        in_the_list = self.clinician.parameters
        person_id = self._someone_listed()
        for path in ("/", self.chance.choice(["/trends", "/explore", "/report"])):
            self.clinician.open(path, {"person": person_id})
            yield
        self.clinician.open("/people", in_the_list)
        yield

    def _someone_listed(self):
        return self.chance.choice(self.clinician.places("member"))["member"]


def work(url, name):
    number = CLINICIANS.index(name)
    chance = random.Random(number)
    time.sleep(ARRIVING_OVER_S * number / len(CLINICIANS))
    until = time.monotonic() + WORKING_S
    clinician = Clinician(url, name, PASSWORD)
    shift = Shift(clinician, chance)
    for _ in shift.actions():
        if time.monotonic() > until:
            break
        clinician.read(chance.uniform(*BETWEEN_ACTIONS_S))
    return {
        "seconds": clinician.seconds,
        "look_seconds": clinician.look_seconds,
        "failures": sum(status >= 400 for status in clinician.statuses) + clinician.failed_cards + clinician.refusals,
        "notes": shift.notes,
        "reviews": [(person_id, name) for person_id in shift.reviewed_ids],
    }


def make_clinic(home):
    """Everyone has details, a note and a review."""
    shutil.rmtree(home, ignore_errors=True)
    write_patients(home / "files", PATIENTS, DAYS)
    command_seconds(home, *GLUCOSCOPE, "import", home / "files", repeats=1)
    shutil.rmtree(home / "files")
    with owners_workspace(home).library.changing() as change:
        for number, person in enumerate(change.people()):
            name = CLINICIANS[number % len(CLINICIANS)]
            details = Patient(person.name, None, f"N{number + 10_000}", DiabetesType.TYPE_1, name)
            store_patient(change, person.id, details, filed_as=person.name)
            with acting_as(Actor(name, is_admin=False)):
                add_case_note(change, person.id, "Seen in the clinic. No change to the plan.")
                mark_reviewed(change, person.id, DataSeen.now(change, person.id, None))
    for name in reversed(CLINICIANS):
        Accounts(home).add(name, PASSWORD, is_admin=name == CLINICIANS[0])


def start_the_day(workspace):
    """The list has been worked out, but nothing else about anyone: no line's sketch, and no card."""
    members = members_of(workspace, LIBRARY)
    list(Runner().run(gather(workspace, members, stats_of).jobs, ""))
    gather(workspace, members, stats_of)
    for member in members:
        shutil.rmtree(workspace.caches / member.id, ignore_errors=True)


def run():
    if not Accounts(HOME).find(CLINICIANS[0]):  # who is added last
        make_clinic(HOME)
    workspace = owners_workspace(HOME)
    start_the_day(workspace)
    # A process each, or the clinicians would wait for one another here.
    with local_server(HOME, "--clinic") as server, ProcessPoolExecutor(len(CLINICIANS)) as pool:
        before = psutil.Process(server.process.pid).cpu_times()
        shifts = list(pool.map(partial(work, server.url), CLINICIANS))
        after = psutil.Process(server.process.pid).cpu_times()
        log = server.log.read_text()

    def everyones(name):
        return [each for shift in shifts for each in shift[name]]

    library = workspace.library
    seconds = everyones("seconds")
    with_timers = seconds + everyones("look_seconds")
    figures = {
        "Callbacks that draw or save": len(seconds),
        "Their median (ms)": 1000 * np.median(seconds),
        "Their 95th percentile (ms)": 1000 * np.percentile(seconds, 95),
        "The slowest (ms)": 1000 * max(seconds),
        "With the timers' callbacks, 95th percentile (ms)": 1000 * np.percentile(with_timers, 95),
        "Requests or cards that failed": sum(shift["failures"] for shift in shifts),
        "Unexpected errors in the log": log.count("Unexpected"),
        "Notes written": len(everyones("notes")),
        "Notes lost or doubled": sum(
            [note.text for note in case_notes(library, person_id)].count(text) != 1
            for person_id, text in everyones("notes")
        ),
        "Reviews lost": sum(
            name not in [mark.authorship.author for mark in review_marks(library, person_id)]
            for person_id, name in everyones("reviews")
        ),
        "The server's processor time (s)": after.user + after.system - before.user - before.system,
    }
    return {f"{len(CLINICIANS)} clinicians": {name: round(figure) for name, figure in figures.items()}}
