"""Time zones, under the names by which people look for them."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from glucoscope.core.errors import UnreadableError
from glucoscope.readers.table import squeeze

_SUGGESTIONS = 3


@dataclass(frozen=True)
class Zone:
    name: str  # such as America/New_York
    label: str  # such as "New York, United States (America/New_York)"

    @property
    def city(self) -> str:
        return _city_of(self.name)


@cache
def zone_options() -> tuple[Zone, ...]:
    """One for each place that keeps its own time, by city, and UTC."""
    countries = {code: country for code, country, *_ in _table("iso3166.tab")}
    zones = [Zone("UTC", "UTC")]
    for code, _, name, *remarks in _table("zone.tab"):
        parts = [_city_of(name), countries[code], *remarks]
        zones.append(Zone(name, f"{', '.join(dict.fromkeys(parts))} ({name})"))
    return tuple(sorted(zones, key=lambda zone: zone.label))


def search_zones(text: str) -> list[Zone]:
    """The zones whose city, country or name holds every word of the text, with an exact city first."""
    words = [_plain(word) for word in text.replace("/", " ").split()]
    matching = [zone for zone in zone_options() if all(word in _plain(zone.label) for word in words)]
    return sorted(matching, key=lambda zone: _plain(zone.city) != _plain(text))


def zone_named(name: str) -> ZoneInfo | None:
    """By its official name, in any letter case, with spaces for underscores or not."""
    official = _official_names().get(name.strip().lower().replace(" ", "_"))
    return ZoneInfo(official) if official else None


def check_zone(text: str) -> ZoneInfo:
    """The zone of this name or city. Anything else is refused: a guess would move every night."""
    if zone := zone_named(text):
        return zone
    matching = search_zones(text) if _plain(text) else []
    cities = [zone for zone in matching if _plain(text) in (_plain(zone.city), _plain(zone.label))]
    if len(cities) == 1:
        return ZoneInfo(cities[0].name)
    examples = [zone.name for zone in matching[:_SUGGESTIONS]] or ["Europe/London", "America/New_York"]
    raise UnreadableError(f"“{text}” is not a time zone. Use a name such as {' or '.join(examples)}.")


@cache
def _official_names() -> dict[str, str]:
    return {name.lower(): name for name in files("tzdata").joinpath("zones").read_text("utf-8").split()}


def _table(name: str) -> list[list[str]]:
    text = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def _city_of(name: str) -> str:
    return name.rpartition("/")[2].replace("_", " ")


def _plain(text: str) -> str:
    """So that "São Paulo" finds Sao_Paulo."""
    return squeeze(unicodedata.normalize("NFKD", text))
