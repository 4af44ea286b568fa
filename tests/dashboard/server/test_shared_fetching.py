import pytest

from dashboard.server import refreshing
from dashboard.server.shared_fetching import SharedFetching
from glucoscope.storage.sites.fetching import BusyError, Fetching


def test_a_fetch_in_another_process_is_seen_and_can_be_cancelled():
    elsewhere, fetching = SharedFetching("p1"), Fetching("entries", documents=40)
    with elsewhere.held():
        elsewhere.publish(fetching, is_shown=False)
        assert refreshing.under_way("p1") is None
        elsewhere.publish(fetching, is_shown=True)
        assert (refreshing.under_way("p1").documents, refreshing.under_way("p2")) == (40, None)
        with pytest.raises(BusyError), SharedFetching("p1").held():
            pass
        refreshing.cancel("p1")
        elsewhere.publish(fetching, is_shown=True)
        assert fetching.is_cancelled
    assert refreshing.under_way("p1") is None
    with elsewhere.held():
        elsewhere.publish(following := Fetching(), is_shown=True)
        assert not following.is_cancelled


def test_what_a_dead_process_left_is_not_under_way():
    with SharedFetching("p1").held():
        pass
    SharedFetching("p1").publish(Fetching(), is_shown=True)
    assert refreshing.under_way("p1") is None
