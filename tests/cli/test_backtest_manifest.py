import json

import pytest

from tests.making import table_text, wander

OWN = "tests.backtest.given.MEAN_CHANGE"


@pytest.fixture
def saved(run, tmp_path):
    (tmp_path / "people").mkdir()
    for seed in range(3):
        (tmp_path / f"people/{seed}.csv").write_text(table_text(wander(1, seed)))

    def save(*options):
        run("backtest", "people", "--jobs", "1", "--manifest", "m.json", *options)
        return json.loads((tmp_path / "m.json").read_text())

    return save


def test_folds_and_a_model_of_ones_own_are_reproduced_but_never_imported_unasked(run, saved):
    manifest = saved("--model", OWN, "--split", "people", "--folds", "2", "--seed", "4")
    assert manifest["seeds"]["folds"] == 4
    assert sorted(person["fold"] for person in manifest["people"]) == [1, 1, 2]
    assert "--model" in run("reproduce", "m.json", "people", status=1).err
    assert "are the same" in run("reproduce", "m.json", "people", "--model", f"mean-change={OWN}").err


def test_a_table_of_folds_and_a_table_of_predictions_are_reproduced(run, saved, tmp_path):
    (tmp_path / "folds.csv").write_text("person;fold\n0;A\n1;B\n2;train\n")
    run("backtest", "people", "--model", "ar2", "--split", "people", "--predictions", "p.csv")
    saved("--model", "last-value", "--split", "people", "--folds", "folds.csv", "--outside", "p.csv", "--differences")
    assert "ar2-outside" in run("reproduce", "m.json", "people", "--outside", "p.csv").out


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda manifest: manifest["results"][0].update(rmse=1), "numbers differ"),
        (lambda manifest: manifest.update(weights_sha256="0" * 64), "other weights"),
        (lambda manifest: manifest["people"][0].update(fold=9), "folds are not"),
        (lambda manifest: manifest.pop("seeds"), "not a manifest"),
    ],
)
def test_what_has_changed_is_named(run, saved, tmp_path, damage, said):
    manifest = saved("--model", "ar2", "--split", "people")
    damage(manifest)
    (tmp_path / "m.json").write_text(json.dumps(manifest))
    assert said in run("reproduce", "m.json", "people", status=1).err


def test_the_weights_and_the_libraries_are_on_record(run, saved, tmp_path):
    manifest = saved("--model", "default", "--test-from", "2024-03-18T15:00")
    assert len(manifest["weights_sha256"]) == 64
    manifest["versions"]["numpy"] = "1.0"
    (tmp_path / "m.json").write_text(json.dumps(manifest))
    said = run("reproduce", "m.json", "people").err
    assert "numpy 1.0" in said
    assert "are the same" in said
