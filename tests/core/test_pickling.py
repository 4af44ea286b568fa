import pickle
from dataclasses import replace
from functools import cached_property, partial

import pytest

from glucoscope.backtest.split import split_of
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Person
from tests.making import trace, wander

PARTS = {
    "person": lambda person: person,
    "record": lambda person: person.record,
    "trace": lambda person: person.record.sensor,
    "clock": lambda person: person.record.clock,
    "basal": lambda person: person.record.basal,
    "split": lambda person: split_of(person.record, Kind.SENSOR, None),
}


class Meanwhile:
    """Does what another thread could, in the middle of the pickling of whatever holds it."""

    def __init__(self, work):
        self.work = work

    def __reduce__(self):
        self.work()
        return str, ("pickled",)


def fill_cached_properties(shared):
    for name in dir(type(shared)):
        if isinstance(getattr(type(shared), name), cached_property):
            getattr(shared, name)


@pytest.mark.parametrize("part", PARTS)
def test_what_a_job_holds_can_be_sent_while_a_page_works_on_it(part):
    shared = replace(PARTS[part](Person("p1", "Anna", trace(wander(2, 1)))))
    vars(shared)["meanwhile"] = Meanwhile(partial(fill_cached_properties, shared))
    assert pickle.loads(pickle.dumps(shared)).meanwhile == "pickled"
