import numpy as np
import pytest

from glucoscope.backtest.trained_on import fingerprints_of
from glucoscope.cohort.folds import BadFolds, FoldPlan, assign_folds
from glucoscope.cohort.members import Member
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from tests.making import trace, wander


def person(name, values, person_id=""):
    return Person(person_id or name, name, trace(values))


SEVEN = [person(name, wander(2, seed)) for seed, name in enumerate("abcdefg")]


def dealt(people, *plan):
    prints = {each.id: fingerprints_of(each) for each in people}
    return assign_folds([Member.of(each) for each in people], prints, FoldPlan(*plan))


def test_folds_are_even_and_go_by_the_seed_and_not_the_order():
    folds = dealt(SEVEN, 3).fold_of
    assert np.bincount(list(folds.values())).tolist() == [0, 3, 2, 2]
    assert dealt(SEVEN[::-1], 3).fold_of == folds
    assert dealt(SEVEN, 3, 1).fold_of != folds
    assert [len(dealt(people).tested) for people in (SEVEN, SEVEN[:3])] == [5, 3]


def test_one_person_is_never_on_both_sides():
    long = wander(6, 20)
    chain = [person("x", long[:700]), person("y", long[400:1300]), person("z", np.round(long[1000:] / 18, 1) * 18)]
    namesake = person(" A", wander(2, 21), "another file")
    folds = dealt([*SEVEN, *chain, namesake], "each")
    assert len(folds.tested) == 8
    assert folds.fold_of["x"] == folds.fold_of["y"] == folds.fold_of["z"]
    assert folds.fold_of["a"] == folds.fold_of["another file"]


def test_a_table_may_keep_people_for_training_only():
    folds = dealt(SEVEN[:4], {"a": "Site 10", "b": "site 10", "c": "Site 9", "d": "Train"})
    assert folds.tested == ["Site 9", "Site 10"]


@pytest.mark.parametrize(
    ("folds", "reason"),
    [
        (3, BadFolds.TOO_MANY),
        ({"a": "1", "b": "2", "copy": "2"}, BadFolds.SAME_PERSON_APART),
        ({"a": "1", "b": "NA", "copy": "1"}, BadFolds.NOT_GIVEN),
        ({"a": "1", "b": "1", "copy": "1"}, BadFolds.ONLY_ONE),
    ],
)
def test_folds_that_cannot_be_are_refused(folds, reason):
    with pytest.raises(Unavailable, match=reason.name):
        dealt([*SEVEN[:2], person("copy", wander(2, 0))], folds)


def test_one_person_under_two_names_is_too_few():
    with pytest.raises(Unavailable, match="ONE_PERSON"):
        dealt([SEVEN[0], person("copy", wander(2, 0))])
