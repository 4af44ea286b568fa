"""What is stored comes to equal the site, but for history that the site has lost wholesale."""

import gzip
import json
import random
from datetime import datetime, timedelta, timezone

import pytest
from click.testing import CliRunner

from dashboard.server.refreshing import EVERY_S
from glucoscope.cli.main import glucoscope
from glucoscope.folders import DAY_S
from glucoscope.storage.sites import fetching, paging
from glucoscope.storage.sites.connecting import connect
from glucoscope.storage.sites.connection import connection_of
from glucoscope.storage.sites.fetching import ask_for_whole_fetch, refresh
from glucoscope.storage.sites.losses import FEWEST_LOST
from tests.servers import ROOT
from tests.storage.sites.stand_in import NOW_S, StandIn, bolus, document, iso, profile, reading, serving

DAYS = 70
A_DAY = 8
PAGE = 60
A_ROUND = 4  # refreshes that recheck every reading: 40 days of them, at two pages a turn, and one to spare


def ago(number):
    return NOW_S - number * DAY_S // A_DAY


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", PAGE)


@pytest.fixture
def site():
    numbers = range(DAYS * A_DAY)
    entries = [reading(ago(number), 100 + number % 97) for number in numbers]
    treatments = [bolus(ago(number) + 60, 1 + number % 7) for number in numbers[1:]]
    profiles = [profile("Asia/Tokyo", NOW_S - days * DAY_S) for days in range(3, DAYS, 3)]
    with serving(StandIn(entries=entries, treatments=treatments, profile=profiles)) as site:
        yield site


class Kim:
    def __init__(self, workspace, site):
        self.library = workspace.library
        self.id = connect(workspace, site.url, "", "Kim", "UTC").person_id
        self.refresh()

    def refresh(self, times=1, **options):
        for _ in range(times):
            refresh(self.library, self.id, **options)

    def refresh_all(self):
        ask_for_whole_fetch(self.library, self.id)
        self.refresh()

    def stored(self, collection):
        files = [file for file in self.library.files(self.id) if file.site_part.split(":")[1] == collection]
        packed = [self.library.originals.path(file.original).read_bytes() for file in files]
        return by_id(one for content in packed for one in json.loads(gzip.decompress(content)))

    def turn_clock_on(self, seconds):
        with self.library.changing() as change:
            connection = connection_of(change, self.id)
            connection.progress.cursors.rechecked_at -= seconds
            connection.progress.cursors.profiles_rechecked_at -= seconds
            connection.save(change)


@pytest.fixture
def kim(workspace, site):
    return Kim(workspace, site)


def by_id(documents):
    return sorted((dict(one) for one in documents), key=lambda one: one["_id"])


def change_history(site):
    site.treatments[5 * A_DAY]["insulin"] = 12
    site.treatments[60 * A_DAY]["insulin"] = 13
    site.entries[66 * A_DAY]["sgv"] = 333
    del site.treatments[45 * A_DAY], site.treatments[10 * A_DAY]
    del site.entries[50 * A_DAY : 51 * A_DAY]  # a whole day
    site.treatments.append(bolus(ago(20 * A_DAY) + 999, 14))
    site.entries.append(reading(ago(400 * A_DAY), 55))  # from before all that is stored


def test_late_edits_deletions_and_back_fills_arrive_in_turn(shelf, site, kim):
    change_history(site)
    for _ in range(A_ROUND):
        site.requests.clear()
        kim.refresh()
        assert len(site.requests) <= 4 + 2 * (2 + 3)  # the recent pages, and two rounds' turns
    assert (kim.stored("entries"), kim.stored("treatments")) == (by_id(site.entries), by_id(site.treatments))
    assert shelf.person("Kim").record.events("bolus").value.sum() == sum(one["insulin"] for one in site.treatments)


def test_the_rounds_start_again(site, kim):
    kim.refresh(A_ROUND + 1)
    change_history(site)
    kim.refresh(A_ROUND)
    assert (kim.stored("entries"), kim.stored("treatments")) == (by_id(site.entries), by_id(site.treatments))


def test_routine_refreshes_recheck_by_the_hour(site, kim):
    change_history(site)
    site.requests.clear()
    kim.refresh(3, is_routine=True)
    assert len(site.requests) == 3 * 4
    kim.turn_clock_on(A_ROUND * fetching.TURN_EVERY_S)
    kim.refresh(is_routine=True)
    assert (kim.stored("entries"), kim.stored("treatments")) == (by_id(site.entries), by_id(site.treatments))
    site.requests.clear()
    kim.refresh(is_routine=True)
    assert len(site.requests) == 4


@pytest.mark.parametrize("command", [("connect", "{url}", "--name", "Kim"), ("refresh", "--all")])
def test_connecting_again_brings_every_change_at_once(site, kim, command):
    change_history(site)
    site.profile[15]["store"]["Default"]["basal"][0]["value"] = 1.5
    del site.profile[12]
    assert CliRunner().invoke(glucoscope, [word.format(url=site.url) for word in command]).exit_code == 0
    for collection in ("entries", "treatments", "profile"):
        assert kim.stored(collection) == by_id(getattr(site, collection))


def test_a_few_old_profiles_are_rechecked_at_every_turn(site, kim):
    site.profile[15]["store"]["Default"]["basal"][0]["value"] = 1.5
    site.profile.append(profile("Asia/Tokyo", 0))
    kim.refresh()
    assert kim.stored("profile") == by_id(site.profile)


def test_many_old_profiles_are_rechecked_daily(site, kim):
    site.profile += [profile("Asia/Tokyo", NOW_S - 3600 * hours) for hours in range(fetching.FEW_PROFILES)]
    kim.refresh()
    site.profile[15]["store"]["Default"]["basal"][0]["value"] = 1.5
    kim.refresh()
    assert kim.stored("profile") != by_id(site.profile)
    kim.turn_clock_on(DAY_S)
    kim.refresh(is_routine=True)
    assert kim.stored("profile") == by_id(site.profile)


def test_a_dose_that_is_moved_to_today_never_counts_twice(site, kim):
    site.treatments[65 * A_DAY]["created_at"] = iso(NOW_S - 5)
    kim.refresh(is_routine=True)
    assert kim.stored("treatments") == by_id(site.treatments)


def test_the_oldest_dose_can_be_deleted_while_the_site_has_older_readings(site, kim):
    del site.treatments[-1]
    kim.refresh_all()
    assert kim.stored("treatments") == by_id(site.treatments)


LOSSES = {
    "emptied": lambda documents: [],
    "pruned to a day": lambda documents: documents[:A_DAY],
    "pruned to six weeks": lambda documents: documents[: 42 * A_DAY],
    "pruned by three": lambda documents: documents[:-3],
    "pruned but for a stray": lambda documents: [*documents[: 3 * A_DAY], documents[-1]],
    "put back from a backup": lambda documents: documents[5 * A_DAY :],
    "a hole": lambda documents: [*documents[: 29 * A_DAY], *documents[33 * A_DAY :]],
    "thinned": lambda documents: [*documents[: 9 * A_DAY], *documents[9 * A_DAY :: A_DAY]],
}


@pytest.mark.parametrize("loss", LOSSES)
def test_history_that_the_site_has_lost_is_kept_while_new_changes_arrive(site, kim, loss):
    new_reading, new_dose = reading(NOW_S + 1, 222), bolus(NOW_S + 1, 9)
    expected = (by_id([new_reading, *site.entries]), by_id([new_dose, *site.treatments]))
    site.entries = LOSSES[loss](site.entries)
    site.treatments = LOSSES[loss](site.treatments)
    kim.refresh()
    site.entries.append(new_reading)
    site.treatments.append(new_dose)
    kim.refresh(A_ROUND)
    kim.refresh_all()
    assert (kim.stored("entries"), kim.stored("treatments")) == expected
    assert "Your library keeps it" in CliRunner().invoke(glucoscope, ["refresh"]).stderr


def test_a_site_that_prunes_a_little_at_a_time_takes_nothing(site, kim):
    expected = (by_id(site.entries), by_id(site.treatments))
    for _ in range(3):
        del site.entries[-1], site.treatments[-1]
        kim.refresh_all()
    assert (kim.stored("entries"), kim.stored("treatments")) == expected


def test_what_is_uploaded_again_to_an_emptied_site_does_not_count_twice(site, kim):
    older = site.treatments[7 * A_DAY :]
    site.treatments = [{**one, **document()} for one in site.treatments[: 7 * A_DAY]]
    kim.refresh()
    assert kim.stored("treatments") == by_id([*site.treatments, *older])


def test_readings_dated_in_the_future_go_when_the_site_removes_them(site, kim):
    site.entries += [reading(ago(-number), 100) for number in range(A_DAY, 5 * A_DAY)]
    kim.refresh()
    del site.entries[DAYS * A_DAY :]
    kim.refresh()
    assert kim.stored("entries") == by_id(site.entries)


@pytest.mark.parametrize(("left", "new_start_s"), [(0, NOW_S), (0, 0), (2, NOW_S)])
def test_profiles_that_the_site_has_lost_are_kept(workspace, site, left, new_start_s):
    before = site.profile = site.profile[:5]
    kim = Kim(workspace, site)
    new = profile("Europe/Paris", new_start_s)
    site.profile = [new, *before[:left]]
    kim.refresh()
    assert kim.stored("profile") == by_id([new, *before])


def test_every_field_of_an_old_profile_switch_is_stored(workspace, site):
    switch = document(
        eventType="Profile Switch", created_at=iso(NOW_S - 3000 * DAY_S), utcOffset=-300, profileJson="{}", notes="a"
    )
    site.treatments.append(switch)
    assert switch in Kim(workspace, site).stored("treatments")


def dose_with_offset(time_s, offset_min, is_held_as_written):
    if not is_held_as_written:
        return {**bolus(time_s, 1), "utcOffset": offset_min}
    local = datetime.fromtimestamp(time_s, timezone(timedelta(minutes=offset_min)))
    return {**bolus(time_s, 1), "created_at": local.isoformat()}


@pytest.mark.parametrize("held_as_written", [0, 0.5, 1])
@pytest.mark.parametrize("offsets", [(-420,), (780,), (-720, 0, 330, 840)])
def test_random_changes_arrive_whatever_the_offsets_and_however_the_site_sorts_them(
    workspace, offsets, held_as_written
):
    chance = random.Random(str((offsets, held_as_written)))

    def dose():
        time_s = NOW_S - int(35 * DAY_S * chance.random() ** 2)
        return dose_with_offset(time_s, chance.choice(offsets), chance.random() < held_as_written)

    def amounts(documents):
        return [(one["_id"], one["insulin"]) for one in by_id(documents)]

    oldest = bolus(NOW_S - 40 * DAY_S, 1)
    with serving(StandIn(treatments=[oldest, *(dose() for _ in range(500))], de_normalizes=True)) as site:
        kim = Kim(workspace, site)
        assert amounts(kim.stored("treatments")) == amounts(site.treatments)
        for catch_up in (lambda: kim.refresh(5), kim.refresh_all):
            site.treatments = [oldest, *chance.sample(site.treatments[1:], 450), *(dose() for _ in range(50))]
            for one in chance.sample(site.treatments, 50):
                one["insulin"] += 1
            catch_up()
            assert amounts(kim.stored("treatments")) == amounts(site.treatments)


def test_the_manual_has_the_numbers_of_the_code():
    manual = " ".join((ROOT / "docs" / "nightscout.md").read_text("utf-8").split())
    entries, treatments, statuses = (1_000 * collection.recheck_pages for collection in paging.COLLECTIONS)
    for said in (
        f"every {EVERY_S // 60} minutes",
        f"from {fetching.REPLACED_S // DAY_S} days before",
        f"the last {fetching.LAST_MONTH_S // DAY_S} days",
        f"{entries:,} entries, {treatments:,} treatments and {statuses:,} statuses",
        f"Up to {fetching.MOST_TURNS} turns",
        f"{FEWEST_LOST} or more records",
    ):
        assert said in manual
