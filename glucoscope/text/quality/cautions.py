"""What a reader of a person's figures should know about them."""

from glucoscope.model.period import Period
from glucoscope.model.person import Person
from glucoscope.quality.flags import doubt_about, implausible_entries
from glucoscope.text.words import count


def doubt(person: Person, period: Period) -> str:
    """A caution for wherever insulin and carbs are added up, or nothing."""
    entries = person.cache.remember(f"implausible:{person.record.digest}", lambda: implausible_entries(person.record))
    return doubt_about(entries, period)


def disclosure(person: Person, period: Period) -> str:
    """What the exclusions take out of the figures, or nothing if they take out nothing."""
    excluded = person.excluded_readings
    entries = len(person.original.rows) - len(person.record.rows) - excluded
    parts = [count(entries, "dose or other entry", "doses or other entries")] * bool(entries)
    if excluded:
        here = len(person.original.glucose.within(period)) - len(person.record.glucose.within(period))
        parts.insert(0, count(excluded, "reading") + f" ({here:,} in this period)" * (here != excluded))
    return f"Excluded from these figures: {' and '.join(parts)}." if parts else ""
