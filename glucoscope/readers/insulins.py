"""Telling an insulin's kind from its name, and reading doses that are written as text, such as "Novolin R, 6 IU"."""

import re
from typing import NamedTuple

from glucoscope.core.kinds import Kind
from glucoscope.readers import limits

_MIXED = re.compile(
    r"mix|\d\d ?/ ?\d\d|\b[2-7][05] ?r\b|\b(aspart|lispro) [2-7][05]\b|\bm[345]\b|ryzodeg|biphasic|comb"
)
_LONG_ACTING = re.compile(
    r"\bl[oaå]ng|\blarga\b|\bslow|\blent[aeo]?\b|ultralente|prolong|intermediate|basal"
    r"|nph|isophan|(humulin|novolin|gansulin) [ni]\b|insulatard|protaphan"
    r"|glargin|lantus|toujeo|a?basaglar|semglee|rezvoglar|detemir|levemir|degludec|tresiba|icodec|awiqli"
)
_RAPID = re.compile(
    r"r[aá]pid|\bfast|\bshort|schnell|kurz|snel|snabb|hurtig|bolus|regular|(humulin|novolin|gansulin) [rs]\b"
    r"|aspart|nov[oa]log|fiasp|trurapi|lispro|humalog|liprolog|admelog|lyumjev|glulisin|apidra|afrezza"
)
_AMOUNT = re.compile(r"(?<![\w.])(\d{1,3}(?:[.,]\d+)?) ?(?:i?u|i\.?e|e|units?)\b", re.IGNORECASE)


def kind_of_insulin(name: str) -> Kind:
    """A premixed insulin is part rapid and part long-acting, so its kind stays open, like one that is not known."""
    name = name.lower().replace("_", " ")
    if _MIXED.search(name) and "bolus" not in name:
        return Kind.INSULIN
    if _LONG_ACTING.search(name):
        return Kind.LONG_ACTING
    if _RAPID.search(name):
        return Kind.BOLUS
    return Kind.INSULIN


def is_insulin(name: str) -> bool:
    return kind_of_insulin(name) is not Kind.INSULIN or bool(re.search(r"insul|mix|ryzodeg|[no]lin\b", name.lower()))


class WrittenDose(NamedTuple):
    name: str
    units: str


def doses_in(text: str, title: str) -> list[WrittenDose]:
    """Other medicines come in units too, so the dose's own name or the column's title must say insulin."""
    pieces = _AMOUNT.split(text)
    if len(pieces) // 2 > limits.DOSES_IN_A_CELL:
        return []
    names = pieces[0::2]
    amounts = pieces[1::2]
    names_come_after = not names[0].strip()
    if names_come_after:
        names = names[1:]
    doses = [WrittenDose(name, units) for name, units in zip(names, amounts, strict=False)]
    return [dose for dose in doses if is_insulin(dose.name) or is_insulin(title)]
