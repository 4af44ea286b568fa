"""Filling a library, and looking at what it holds."""

import io
import json
import os
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from glucoscope.jobs import memory
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.importing import add_files
from glucoscope.storage.imports.incoming import ReadFile
from glucoscope.storage.workspace import Workspace, open_in_place
from tests.making import at, table_text

AMBIGUOUS_DATES = "time,glucose (mg/dL)\n03/04/2024 07:00,110\n03/04/2024 07:05,112\n04/04/2024 07:00,120\n"


@dataclass
class Shelf:
    workspace: Workspace
    folder: Path

    def read(self, content, name="first.csv", **answers):
        self.folder.mkdir(exist_ok=True)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ReadFile(path, Answers(**answers), read_file(path, Answers(**answers)))

    def add(self, content, name="first.csv", to="", **answers):
        return add_files(self.workspace, [self.read(content, name, **answers)], to)

    def open(self, **contents):
        files = [self.read(content, f"{name}.csv") for name, content in contents.items()]
        workspace = open_in_place((file.path, file.contents) for file in files)
        return [workspace.person(entry) for entry in workspace.entries()[: len(files)]]

    def drop(self, files, to="", batch_id="0123abcd"):
        """As the browser does."""
        batches = Batches(self.workspace)
        contents = [(name, text.encode()) for name, text in files.items()]
        for place in batches.announce(batch_id, [(name, len(data)) for name, data in contents], to):
            name, data = contents[place]
            batches.receive(batch_id, name, io.BytesIO(data), len(data))
        return uploads.go_on(self.workspace, batch_id)

    def person(self, name):
        """As a new run of the program finds them."""
        memory.forget()
        return self.workspace.person(self.workspace.named(name))

    def values(self, name):
        return self.person(name).record.glucose.mgdl.tolist()

    def id_of(self, name):
        return self.workspace.named(name).id

    def names(self):
        return [person.name for person in self.workspace.library.people()]

    def exclude(self, person_id, *stretches, note=""):
        with self.workspace.library.changing() as change:
            change.exclude(person_id, "A stretch", note, stretches)


def everything_in(folder):
    return b"".join(path.read_bytes() + path.name.encode() for path in folder.rglob("*") if path.is_file())


def make_old(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def varied(first, last):
    """Readings number `first` to `last` of one person, who is never at one level for long."""
    return table_text([100 + 7 * (number % 13) for number in range(first, last)], start=5 * first)


def with_doses(values, units, start=0):
    """Readings, and a bolus of so many units every eight hours, each at a minute of its own."""
    readings = [f"{at(start + 5 * step)},sensor,{value},mg/dL\n" for step, value in enumerate(values)]
    doses = [f"{at(start + minute + 20 * units)},bolus,{units},U\n" for minute in range(0, 5 * len(values), 480)]
    return "time,kind,value,unit\n" + "".join(readings + doses)


def food_diary(*minutes):
    return "time,kind,value,unit\n" + "".join(f"{at(minute)},carbs,40,g\n" for minute in minutes)


def several_people(**values):
    lines = [f"{name},{at(5 * step)},{value}\n" for name, own in values.items() for step, value in enumerate(own)]
    return "id,time,glucose (mg/dL)\n" + "".join(lines)


def utc_entries(*minutes):
    """Nightscout's, at these minutes after midnight UTC on Monday."""
    epoch_ms = [(at(minute) - pd.Timestamp(0)) // pd.Timedelta(milliseconds=1) for minute in minutes]
    return json.dumps([{"type": "sgv", "date": date, "sgv": 100 + 10 * step} for step, date in enumerate(epoch_ms)])


def utc_doses(*minutes):
    times = [f"{at(minute).isoformat()}Z" for minute in minutes]
    return json.dumps([{"eventType": "Correction Bolus", "created_at": time, "insulin": 2} for time in times])
