"""A small simulated clinic, whose patients are also in a two-arm trial. Their readings are made when asked for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.language.message import Message
from glucoscope.core.record import Record
from glucoscope.core.rows import make_rows
from glucoscope.simulator.habits import START, Habits
from glucoscope.simulator.wearer import simulate

CONTROL = "Usual care"
ACTIVE = "Coaching"
FIRST_DATE = pd.Timestamp(START).date()
VISIT_DAYS = 14
FIRST_DAYS = {"Baseline": 1, "Week 6": 29}  # of each visit

_DAYS = 42


@dataclass(frozen=True)
class Patient:
    habits: Habits
    arm: str
    age: int
    unworn_days: range = range(0)

    @property
    def name(self) -> str:
        return self.habits.name

    def record(self) -> Record:
        table = simulate(self.habits)
        day = (table.time - START).dt.days
        worn = table[~np.isin(day, self.unworn_days)]
        return Record.of(self.name, make_rows({"time": worn.time, "kind": worn.kind, "value": worn.value}))


def _patient(
    number: int,
    arm: str,
    age: int,
    level_mgdl: float,
    change_mgdl: float,
    night_low_share: float = 0.05,
    unworn_days: range = range(0),
) -> tuple[str, Patient]:
    habits = Habits(
        Message("Patient {number} (simulated)", number=f"{number:02}"),
        seed=100 + number,
        days=_DAYS,
        level_mgdl=level_mgdl,
        night_low_share=night_low_share,
        last_fortnight_mgdl=change_mgdl,
    )
    return f"clinic-{number:02}", Patient(habits, arm, age, unworn_days)


PATIENTS = dict(
    [
        _patient(1, CONTROL, age=34, level_mgdl=165, change_mgdl=0),
        _patient(2, ACTIVE, age=52, level_mgdl=170, change_mgdl=-25),
        _patient(3, CONTROL, age=19, level_mgdl=105, change_mgdl=0, night_low_share=0.8),
        _patient(4, ACTIVE, age=41, level_mgdl=150, change_mgdl=-20),
        _patient(5, CONTROL, age=63, level_mgdl=205, change_mgdl=5),
        _patient(6, ACTIVE, age=27, level_mgdl=195, change_mgdl=-30),
        _patient(7, CONTROL, age=45, level_mgdl=135, change_mgdl=15),
        _patient(8, ACTIVE, age=38, level_mgdl=122, change_mgdl=-20, night_low_share=0.4),
        _patient(9, CONTROL, age=57, level_mgdl=135, change_mgdl=0, unworn_days=range(31, 39)),
        _patient(10, ACTIVE, age=23, level_mgdl=160, change_mgdl=-20),
        _patient(11, CONTROL, age=30, level_mgdl=150, change_mgdl=-5),
        _patient(12, ACTIVE, age=68, level_mgdl=155, change_mgdl=0, unworn_days=range(24, _DAYS)),
        _patient(13, CONTROL, age=49, level_mgdl=175, change_mgdl=-5),
        _patient(14, ACTIVE, age=36, level_mgdl=180, change_mgdl=-25),
    ]
)
