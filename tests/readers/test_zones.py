import pytest

from glucoscope.core.errors import UnreadableError
from glucoscope.readers.answers import Answers
from glucoscope.readers.place_names import PLACES
from glucoscope.readers.zones import check_zone, zone_options


def listed(typed):
    """As the zone field searches."""
    return [zone for zone in zone_options() if typed.lower() in zone.label.lower()]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("New York", "America/New_York"),
        ("são paulo", "America/Sao_Paulo"),
        ("Sao Paulo", "America/Sao_Paulo"),
        ("europe/london", "Europe/London"),
        ("utc", "UTC"),
        ("Germany", "Europe/Berlin"),  # Büsingen has a zone of its own, with the same clock
        ("UK", "Europe/London"),
        ("Munich", "Europe/Berlin"),
        ("münchen", "Europe/Berlin"),
        ("India", "Asia/Kolkata"),
        ("Seattle, United States", "America/Los_Angeles"),
        ("Portland (Maine)", "America/New_York"),
    ],
)
def test_a_zone_is_found_by_its_city_or_country(text, name):
    assert (listed(text)[0].name, check_zone(text).key, Answers.of(timezone=text).timezone) == (name, name, name)


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("USA", "America/New_York, America/Chicago, America/Denver, America/Los_Angeles, .* and others"),
        ("Spain", "Europe/Madrid, Atlantic/Canary"),
        ("Portland", "America/New_York, America/Los_Angeles"),
        ("Georgia", "America/New_York, Asia/Tbilisi"),
    ],
)
def test_a_name_with_several_clocks_is_refused_with_the_candidates(text, candidates):
    with pytest.raises(UnreadableError, match=rf"more than one time zone.* one of {candidates}\.$"):
        check_zone(text)


@pytest.mark.parametrize(
    ("text", "offered"), [("Germ", "Europe/Berlin"), ("", "Europe/London"), ("?", "Europe/London")]
)
def test_anything_else_is_refused_with_an_offer(text, offered):
    with pytest.raises(UnreadableError, match=f"not a time zone.*such as {offered}"):
        check_zone(text)


def test_the_usa_fills_the_list_before_any_word_that_only_holds_those_letters():
    found = listed("USA")
    assert {zone.country_names[0] for zone in found[:50]} == {"United States"}
    assert "Asia/Famagusta" not in [zone.name for zone in found]


def test_typing_a_country_lists_that_country_first():
    countries = {name for zone in zone_options() for name in zone.country_names} - {"Georgia"}
    assert [country for country in countries if country not in listed(country)[0].country_names] == []


def test_every_place_is_in_a_real_zone_and_is_listed_once():
    zones = zone_options()
    assert set(PLACES) <= {zone.name for zone in zones}
    assert len({zone.label for zone in zones}) == len(zones)
    assert [zone for zone in zones[::25] if check_zone(zone.label).key != zone.name] == []
