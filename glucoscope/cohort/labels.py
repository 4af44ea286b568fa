"""What people type for arms, visits and attributes: one thing is spelled in several ways, and "NA" is no value."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

_NO_VALUE = re.compile(r"#?n[/.]?a\.?|nan|null|missing|unknown|not (known|given|recorded|available)|[-–—.?]*")
_NUMBER = re.compile(r"((?:^-)?[0-9]+(?:[.,][0-9]+)?)")


def comparable(label: str) -> str:
    return " ".join(label.casefold().split())


def value_in(label: str) -> str:
    """Blank where it only says that there is none."""
    return "" if _NO_VALUE.fullmatch(comparable(label)) else label


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the commonest of those that differ from it only in case and spaces."""
    counts = Counter(labels)
    usual: dict[str, str] = {}
    for label, _ in counts.most_common():
        usual.setdefault(comparable(label), label)
    return {label: usual[comparable(label)] for label in counts}


def spelled_as_in(labels: Iterable[str], label: str) -> str:
    return next((known for known in labels if comparable(known) == comparable(label)), label)


def groups_of(labels: Mapping[str, str]) -> dict[str, str]:
    """The same keys, with one spelling for each group, and a blank for those in none."""
    groups = {label: value_in(usual) for label, usual in spellings(labels.values()).items()}
    return {key: groups[label] for key, label in labels.items()}


def natural_order(label: str) -> tuple[bool, list[str | float]]:
    """A sort key by which 9 comes before 10, "Site 9" before "Site 10", and a blank last."""
    parts = _NUMBER.split(comparable(label))
    return not label, [float(part.replace(",", ".")) if place % 2 else part for place, part in enumerate(parts)]
