"""Who is left out together. All the records of one person always are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from glucoscope.backtest.fingerprints import Fingerprints
from glucoscope.cohort.labels import comparable, groups_of, natural_order
from glucoscope.cohort.members import Member
from glucoscope.core.errors import Unavailable

USUAL_FOLDS = 5
FEWEST_FOLDS = 2
EACH = "each"  # one person at a time
ONLY_TRAINED_ON = "train"  # in a table of folds: never left out, and so never scored

Fold = int | str


class BadFolds(Enum):
    ONE_PERSON = auto()
    TOO_MANY = auto()
    NOT_GIVEN = auto()
    ONLY_ONE = auto()
    SAME_PERSON_APART = auto()


@dataclass(frozen=True)
class FoldPlan:
    """`folds` is a number, EACH, or a label for each member's id. None is the usual number, if there are so many."""

    folds: int | str | Mapping[str, str] | None = None
    seed: int = 0


@dataclass(frozen=True)
class Folds:
    fold_of: dict[str, Fold]  # by id
    same_as: dict[str, str]  # for each id, the one that stands for all the records of that person

    @property
    def tested(self) -> list[Fold]:
        return sorted(set(self.fold_of.values()) - {ONLY_TRAINED_ON}, key=lambda fold: natural_order(str(fold)))

    @property
    def tested_ids(self) -> set[str]:
        return {own for own, fold in self.fold_of.items() if fold != ONLY_TRAINED_ON}

    def repeats(self, members: Sequence[Member]) -> list[tuple[str, str]]:
        """The names of each further record of a person, and of their first."""
        names = {member.id: member.name for member in members}
        return [(names[own], names[first]) for own, first in self.same_as.items() if own != first]


def assign_folds(members: Sequence[Member], prints: Mapping[str, Fingerprints], plan: FoldPlan) -> Folds:
    """The order of the members plays no part."""
    by_name = sorted(members, key=lambda member: natural_order(member.name))
    same_as = _same_people(by_name, prints)
    people = list(dict.fromkeys(same_as.values()))
    if len(people) < FEWEST_FOLDS:
        raise Unavailable(BadFolds.ONE_PERSON)
    if isinstance(plan.folds, Mapping):
        return Folds(_given_folds(by_name, same_as, plan.folds), same_as)
    count = len(people) if plan.folds == EACH else int(plan.folds or min(USUAL_FOLDS, len(people)))
    if count > len(people):
        raise Unavailable(BadFolds.TOO_MANY, folds=count, people=len(people))
    if plan.folds != EACH:
        people = [people[place] for place in np.random.default_rng(plan.seed).permutation(len(people))]
        # Those with a sensor are dealt first, so that they spread evenly.
        people.sort(key=lambda person: person not in prints or not len(prints[person].apart))
    fold_of_person = {person: place % count + 1 for place, person in enumerate(people)}
    return Folds({own: fold_of_person[person] for own, person in same_as.items()}, same_as)


def _same_people(members: Sequence[Member], prints: Mapping[str, Fingerprints]) -> dict[str, str]:
    """Records are one person's if they have the same name, or share a run of readings, also by way of a third."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_named: dict[str, int] = {}
    links = {(place, first_named.setdefault(comparable(one.name), place)) for place, one in enumerate(members)}
    links |= _sharing_readings({place: prints[one.id] for place, one in enumerate(members) if one.id in prints})
    graph = coo_array((np.ones(len(links)), tuple(zip(*links, strict=True))), shape=(len(members), len(members)))
    first_of_group: dict[int, str] = {}
    groups = connected_components(graph, directed=False)[1]
    return {one.id: first_of_group.setdefault(group, one.id) for one, group in zip(members, groups, strict=True)}


def _sharing_readings(prints: Mapping[int, Fingerprints]) -> set[tuple[int, int]]:
    if not prints:
        return set()
    owners = pd.concat([pd.Series(place, each.apart) for place, each in prints.items()])
    first_owners = owners[~owners.index.duplicated()]
    return {
        (place, int(owner))
        for place, each in prints.items()
        for owner in first_owners.reindex(each.every).dropna().unique()
    }


def _given_folds(members: Sequence[Member], same_as: Mapping[str, str], given: Mapping[str, str]) -> dict[str, Fold]:
    labels = groups_of({member.id: given.get(member.id, "") for member in members})
    names = {member.id: member.name for member in members}
    for own, label in labels.items():
        if not label:
            raise Unavailable(BadFolds.NOT_GIVEN, person=names[own])
        if label != labels[same_as[own]]:
            raise Unavailable(BadFolds.SAME_PERSON_APART, person=names[own], other=names[same_as[own]])
    if len(set(labels.values())) < FEWEST_FOLDS:
        raise Unavailable(BadFolds.ONLY_ONE)
    return {own: ONLY_TRAINED_ON if comparable(label) == ONLY_TRAINED_ON else label for own, label in labels.items()}
