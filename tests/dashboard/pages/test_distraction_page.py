import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.view import View
from dashboard.pages.distraction import PAGE, groups, participants, study
from glucoscope.storage.workspace import open_in_place
from tests.pseudo_language import in_pseudo_language, unmarked


def demo(**parameters):
    return View(open_in_place(), {name.replace("_", "-"): value for name, value in parameters.items()})


def test_every_card_answers_on_the_demo():
    assert [card.name for card in PAGE.cards if card(demo()).empty or card(demo()) is HIDDEN] == []


@pytest.mark.parametrize("setting", [{"rule_k": "2.5"}, {"rule_spread": "test"}, {"rule_robust": "1"}])
def test_each_setting_in_the_address_changes_the_cards_and_the_downloads(setting):
    assert study.counts(demo(**setting)).title != study.counts(demo()).title
    points = study.trial_table(demo(**setting)).rows.distraction.sum()
    assert study.counts(demo(**setting)).title.startswith(f"{points:,} distraction points")
    assert study.table_of_tests(demo(**setting)).rows.distractions.sum() == points


def test_the_participant_the_page_and_the_group_are_in_the_address():
    assert "P03" in participants.panels(demo(participant="3")).title
    assert participants.rates(demo(participant="3")).grid.chosen == "3"
    assert "Page 2 of 21" in participants.panels(demo(participant="all", tests_page="2")).words
    first_group = groups.group_table(demo()).rows.group[0]
    assert groups.separation(demo(sought="1")).text.startswith(f"Group to find: {first_group}.")


def test_a_study_without_scores_or_groups(read, tmp_path):
    text = "participant,trial,response_ms\n" + "".join(f"a,{trial},{900 + trial}\n" for trial in range(1, 30))
    view = View(open_in_place([(tmp_path / "export.csv", read(text))]))
    assert (groups.scores(view), groups.scores_against_points(view)) == (HIDDEN, HIDDEN)
    assert "Score" not in participants.rates(view).tables[0][0]
    assert "at least two groups" in groups.separation(view).words
    assert participants.panels(view).title.endswith("0 distraction points (1 test)")


def test_the_simulated_study_leaves_the_picker_and_keeps_its_address(read, tmp_path):
    simulated = demo()[study.STUDY]
    text = "participant,trial,response_ms\n" + "".join(f"a,{trial},{900 + trial}\n" for trial in range(1, 30))
    workspace = open_in_place([(tmp_path / "export.csv", read(text))])
    assert simulated not in str(study.STUDY.widget(View(workspace)).data)
    assert study.counts(View(workspace, {"study": simulated})).title == study.counts(demo()).title


def test_every_word_is_translated_and_no_download_is(read, tmp_path):
    text = "participant,trial,response_ms\n" + "".join(f"a,{trial},{900 + trial}\n" for trial in range(1, 30))
    bare = View(open_in_place([(tmp_path / "export.csv", read(text))]))
    view = demo(rule_k="2.5", rule_robust="1")
    english = groups.group_table(view)
    own_words = [
        *english.rows.group,
        english.settings["study"],
        "export",
        *study.trial_table(view).rows.symbol.unique(),
    ]
    with in_pseudo_language():
        assert not unmarked([card.draw(each) for each in (view, bare) for card in PAGE.cards], own_words=own_words)
        assert groups.group_table(view).as_file() == english.as_file()
