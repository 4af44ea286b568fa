"""Deciding whom arriving files go to, and asking wherever that would be a guess or looks like a mistake."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.imports.incoming import Group, ReadFile, groups_of
from glucoscope.storage.imports.recognising import Evidence, Match, Owner, Recogniser
from glucoscope.storage.parsed import ParsedFiles

# Answers, beside a person's id and another group's key.
NEW_PERSON = ""
NAMED_PERSON = "named"  # the one whose name came with the files
NOBODY = "nobody"


class Doubt(StrEnum):
    MAY_BE_KNOWN = auto()
    FOOD_ALONE = auto()
    CONTRADICTS = auto()  # the readings of the person whom it was meant for
    BESIDE_A_CONTRADICTION = auto()  # it has no readings to check, and came with a file that contradicts them
    MATCHES_ANOTHER = auto()
    NAMES_ANOTHER = auto()


@dataclass(frozen=True)
class OwnerQuestion:
    group: Group
    doubt: Doubt
    matches: list[Match]
    intended: Owner | None = None
    others: list[Owner] = field(default_factory=list)  # everyone whom it could go to

    @property
    def key(self) -> str:
        return self.group.key

    @property
    def suggestion(self) -> str | None:
        """The answer that is ticked beforehand, where the evidence points one way."""
        if self.doubt is Doubt.FOOD_ALONE and self.intended:
            return self.intended.id
        if not self.matches or self.matches[0].evidence is Evidence.DAYS:
            return None
        best, *rest = self.matches
        is_tied = any(other.evidence is best.evidence and other.owner.is_stored for other in rest)
        return None if is_tied and not best.shared else best.owner.id


@dataclass
class Decisions:
    """What the user has said, by the key of each group."""

    owners: dict[str, str] = field(default_factory=dict)
    overruled: list[str] = field(default_factory=list)  # those that go to their owner in spite of a doubt

    def answer(self, question: OwnerQuestion, owner_id: str) -> None:
        self.owners[question.key] = owner_id
        if question.intended and owner_id == question.intended.id:
            self.overruled.append(question.key)


def owner_questions(
    parsed: ParsedFiles, files: Sequence[ReadFile], decisions: Decisions, to: str = "", is_watched: bool = False
) -> list[OwnerQuestion]:
    """What must be answered before the files are added. `to` is the name that came with them, or their folder's."""
    if to and any(len(file.contents.subjects) > 1 for file in files):  # adding them says why they cannot be
        return []
    groups = [group for group in groups_of(parsed.library, files) if not group.is_study]
    sorting = _Sorting(Recogniser(parsed), decisions, _named_owner(parsed, to), is_watched)
    questions = [question for group in sorted(groups, key=_turn) if (question := sorting.place(group))]
    everyone = list(sorting.recogniser.owners.values())
    return [replace(question, others=sorting.possible_owners(question.group, everyone)) for question in questions]


def _named_owner(parsed: ParsedFiles, name: str) -> Owner | None:
    if not name:
        return None
    person = parsed.library.named(name)
    return Owner(person.id, person.name) if person else Owner(NAMED_PERSON, name, is_stored=False)


def _turn(group: Group) -> tuple[bool, bool, list[int]]:
    """Readings first and in order of time, so that each export meets the one that it carries on."""
    return not len(group.readings), group.is_food_alone, group.readings[:1].tolist()


@dataclass
class _Sorting:
    recogniser: Recogniser
    decisions: Decisions
    named: Owner | None
    is_watched: bool
    owner_by_key: dict[str, Owner] = field(default_factory=dict)
    contradicted_ids: set[str] = field(default_factory=set)

    def place(self, group: Group) -> OwnerQuestion | None:
        answer = self.decisions.owners.get(group.key)
        meant_for = self.named or self.recogniser.owners.get(group.beside)
        if group.stored_under and (meant_for is None or meant_for.id in group.stored_under):
            return None
        is_contradicted = meant_for is not None and self._contradicts(group, meant_for)
        if meant_for and is_contradicted and group.key not in self.decisions.overruled:
            self.contradicted_ids.add(meant_for.id)
        if answer == NOBODY:
            return None
        owner = meant_for if answer is None else self._owner_of(answer)
        question = self._question(group, owner, is_answered=answer is not None and (bool(owner) or not answer))
        if question or owner is None:
            owner = Owner(group.key, group.name, is_stored=False)
        self.owner_by_key[group.key] = owner
        # Others may join files that wait for a word on a match, but not those whose owner is in real doubt.
        if question is None or question.doubt is Doubt.MAY_BE_KNOWN:
            self.recogniser.learn(group, owner)
        return question

    def possible_owners(self, group: Group, everyone: Sequence[Owner]) -> list[Owner]:
        """Of the arriving files, only those that came before it, so that no two can wait for each other."""
        keys = list(self.owner_by_key)
        not_earlier = set(keys[keys.index(group.key) :])
        return [owner for owner in everyone if owner.id not in not_earlier]

    def _owner_of(self, answer: str) -> Owner | None:
        if answer == NAMED_PERSON:
            return self.named
        return self.owner_by_key.get(answer) or self.recogniser.owners.get(answer)

    def _question(self, group: Group, owner: Owner | None, is_answered: bool) -> OwnerQuestion | None:
        exists = owner is not None and owner.id in self.recogniser.owners
        if group.is_food_alone and (not exists or (self.is_watched and not is_answered)):
            return OwnerQuestion(group, Doubt.FOOD_ALONE, self.recogniser.matches(group), owner if exists else None)
        if owner is None:
            matches = [] if is_answered else self.recogniser.matches(group)
            return OwnerQuestion(group, Doubt.MAY_BE_KNOWN, matches) if matches else None
        if group.key in self.decisions.overruled:
            return None
        doubt = self._doubt_about(group, owner, is_answered)
        if doubt is None:
            return None
        matches = [match for match in self.recogniser.matches(group) if match.owner != owner]
        return OwnerQuestion(group, doubt, matches, owner)

    def _doubt_about(self, group: Group, owner: Owner, is_answered: bool) -> Doubt | None:
        if self._contradicts(group, owner):
            return Doubt.CONTRADICTS
        if is_answered:
            return None
        if owner.id in self.contradicted_ids and not len(group.readings):
            return Doubt.BESIDE_A_CONTRADICTION
        if not owner.is_stored:
            return None
        matches = self.recogniser.matches(group)
        if any(match.owner == owner and match.evidence <= Evidence.NAME for match in matches):
            return None
        if any(match.owner.is_stored and match.evidence <= Evidence.NAME for match in matches):
            return Doubt.MATCHES_ANOTHER
        return Doubt.NAMES_ANOTHER if self.recogniser.names_another(group, owner.id) else None

    def _contradicts(self, group: Group, owner: Owner) -> bool:
        return clash_with(self.recogniser.subjects_of(owner.id, group), group.subjects) is not None
