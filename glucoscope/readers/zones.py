"""Time zones, under the names by which people look for them."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.locales import locale_name, parsed
from glucoscope.core.language.message import Message
from glucoscope.readers.place_names import OTHER_COUNTRY_NAMES, PLACES
from glucoscope.readers.tables.table import squeeze

_MOST_CANDIDATES = 8
_LANGUAGE = "en"
# Zones whose clocks agree on all these days are as good as one.
_FIRST_DAY_COMPARED = datetime(2000, 1, 1, tzinfo=UTC)
_DAYS_COMPARED = 36 * 365


@dataclass(frozen=True)
class Zone:
    """A zone under the name of one place in it."""

    name: str  # such as Europe/Berlin
    place_names: tuple[str, ...] = ()
    country_names: tuple[str, ...] = ()
    country_code: str = ""

    @property
    def label(self) -> str:
        """Such as "Munich / München, Germany (Europe/Berlin)", with the names that the reader would type."""
        if not self.country_code:
            return self.name
        own = self.for_reader()
        return f"{' / '.join(own.place_names)}, {' / '.join(own.country_names)} ({self.name})"

    def for_reader(self) -> "Zone":
        language = locale_name.get().partition("_")[0]
        return self if language == _LANGUAGE or not self.country_code else _in_language(self, language)

    def __str__(self) -> str:
        return self.label


@cache
def zone_options() -> tuple[Zone, ...]:
    """A list is searched by any part of its labels, so it is in the order that puts the likely answer first.

    Countries with short names lead, or "UK" would find Ukraine and "Niger" Nigeria. A country's minor zones trail, or
    "India" would find Indiana.
    """
    zones = list(_all_zones())
    rank = {name: place for place, name in enumerate(PLACES)}
    countries_with_major_zones = {zone.country_names for zone in zones if zone.name in PLACES}

    def order(zone: Zone) -> tuple[bool, int, tuple[str, ...], bool, int]:
        is_minor = zone.country_names in countries_with_major_zones and zone.name not in PLACES
        is_other_place = _city_of(zone.name) not in zone.place_names
        shortest_name = min(map(len, zone.country_names))
        return is_minor, shortest_name, zone.country_names, is_other_place, rank.get(zone.name, 0)

    return (Zone("UTC"), *sorted(zones, key=order))


def zone_named(name: str) -> ZoneInfo | None:
    """By its official name, in any letter case, with spaces for underscores or not."""
    official = _official_names().get(name.strip().lower().replace(" ", "_"))
    return ZoneInfo(official) if official else None


def check_zone(text: str) -> ZoneInfo:
    """The one zone of this name, city or country. Anything else is refused: a guess would move every night."""
    if zone := zone_named(text):
        return zone
    candidates = _candidates(text)
    if len(candidates) == 1:
        return ZoneInfo(candidates[0])
    if candidates:
        raise UnreadableError(
            Message(
                "“{text}” has more than one time zone. Use a city, or one of {zones}.",
                text=text,
                zones=_listed(candidates),
            )
        )
    examples = _listed(_suggestions(text) or ["Europe/London", "America/New_York"])
    raise UnreadableError(
        Message(
            "“{text}” is not a time zone. Use a large city nearby, or a name such as {zones}.",
            text=text,
            zones=examples,
        )
    )


def _candidates(text: str) -> list[str]:
    """The zones that the whole text names, less those that keep the same time as an earlier one."""
    wanted = _plain(text)
    named = _zone_names(lambda zone: wanted in map(_plain, _spellings(zone))) if wanted else []
    candidates: list[str] = []
    for name in named:
        if len(candidates) <= _MOST_CANDIDATES and not any(_keep_same_time(name, other) for other in candidates):
            candidates.append(name)
    return candidates


def _spellings(zone: Zone) -> Iterator[str]:
    yield zone.label
    for named in {zone, zone.for_reader()}:
        yield from named.country_names
        for place in named.place_names:
            yield place
            yield place.partition(" (")[0]  # "Portland (Oregon)"
            yield from (f"{place}, {country}" for country in named.country_names)


def _suggestions(text: str) -> list[str]:
    """The zones in whose label each word of the text begins a word."""

    def is_like(zone: Zone) -> bool:
        return all(any(word.startswith(wanted) for word in _words(zone.label)) for wanted in _words(text))

    return _zone_names(is_like) if _words(text) else []


def _zone_names(is_wanted: Callable[[Zone], bool]) -> list[str]:
    return list(dict.fromkeys(zone.name for zone in zone_options() if is_wanted(zone)))


def _listed(names: list[str]) -> str:
    return (
        Message("{names} and others", names=names[:_MOST_CANDIDATES])
        if len(names) > _MOST_CANDIDATES
        else ", ".join(names)
    )


def _keep_same_time(first: str, second: str) -> bool:
    one, other = ZoneInfo(first), ZoneInfo(second)
    days = (_FIRST_DAY_COMPARED + timedelta(days=day) for day in range(_DAYS_COMPARED))
    return all(day.astimezone(one).utcoffset() == day.astimezone(other).utcoffset() for day in days)


def _all_zones() -> Iterator[Zone]:
    from babel import Locale
    from babel.dates import get_timezone_location

    countries = Locale(_LANGUAGE).territories
    for line in files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        code, _coordinates, name, *_remarks = line.split("\t")
        country_names = (countries[code], *OTHER_COUNTRY_NAMES.get(code, ()))
        city = get_timezone_location(ZoneInfo(name), locale=_LANGUAGE, return_city=True)
        places = [tuple(dict.fromkeys([_city_of(name), city]))]
        places += [tuple(place.split("/")) for place in PLACES.get(name, "").split(", ") if place]
        for place_names in places:
            yield Zone(name, place_names, country_names, code)


@cache
def _in_language(zone: Zone, language: str) -> Zone:
    from babel.dates import get_timezone_location

    place_names = zone.place_names
    if _city_of(zone.name) in place_names:
        city = get_timezone_location(ZoneInfo(zone.name), locale=language, return_city=True)
        place_names = tuple(dict.fromkeys([city, *place_names]))
    return Zone(zone.name, place_names, (parsed(language).territories[zone.country_code],), zone.country_code)


@cache
def _official_names() -> dict[str, str]:
    return {name.lower(): name for name in files("tzdata").joinpath("zones").read_text("utf-8").split()}


def _city_of(name: str) -> str:
    return name.rpartition("/")[2].replace("_", " ")


def _words(text: str) -> list[str]:
    return [word for word in map(_plain, text.replace("/", " ").split()) if word]


def _plain(text: str) -> str:
    """So that "São Paulo" finds Sao_Paulo."""
    return squeeze(unicodedata.normalize("NFKD", text))
