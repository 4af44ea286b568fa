import io

import pandas as pd
import pytest

from tests.making import wander


def printed(run, *arguments):
    return pd.read_csv(io.StringIO(run(*arguments).out))


def test_pooled_scores_are_the_mean_of_each_persons(run, cohort):
    ratios = 1 - printed(run, "backtest", cohort, "--model", "ar2").query("horizon_min == 60").skill / 100
    table = printed(run, "backtest", cohort, "--model", "ar2", "--pooled")
    assert ",".join(table).startswith("model,horizon_min,people,ratio,low95,high95,wins,worst")
    row = table.query("horizon_min == 60").iloc[0]
    assert [row.people, row.ratio, row.worst] == pytest.approx([3, ratios.mean(), ratios.max()], abs=2e-4)


@pytest.mark.parametrize(("name", "start"), [("earlier.csv", b"person"), ("earlier.csv.gz", b"\x1f\x8b")])
def test_earlier_predictions_are_scored_only_when_they_are_named(run, cohort, name, start):
    earlier = cohort / name
    alone = run("backtest", cohort, "--model", "ar2", "--predictions", earlier).out
    assert earlier.read_bytes().startswith(start)
    again = run("backtest", cohort, "--model", "ar2")
    assert again.out == alone
    assert "--outside" in again.err
    scores = printed(run, "backtest", cohort, "--outside", earlier, "--model", "ar2-outside", "--model", "last-value")
    assert set(scores.model) == {"ar2-outside", "last-value"}
    assert (
        "is one of the files to read" in run("backtest", "--outside", earlier, "--predictions", earlier, status=1).err
    )


def test_nights_are_listed_with_what_followed(run, cohort):
    nights = printed(run, "nights", cohort / "person-1.csv")
    values = wander(3, 1)
    assert nights.night.tolist() == ["2024-03-18", "2024-03-19", "2024-03-20"]
    assert nights.went_low[:2].tolist() == [values[277:361].min() < 70, values[565:649].min() < 70]
    assert nights.p_low.between(0, 1).all()
