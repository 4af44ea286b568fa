"""People and Trial on the simulated clinic. The server is shared, so each test writes about people of its own."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import address, choose, downloaded, held_answers, segment, settle, until_held, visit

PEOPLE = "/people?cohort=clinic"
TRIAL = "/trial?cohort=clinic"
LOOK_MS = 1000  # for a window to see whether another has stored something


def open_line(page, number):
    """Gives the dialog, and the names from that line on."""
    visit(page, PEOPLE)
    names = page.locator(".people .name").all_inner_texts()[number:]
    page.get_by_role("button", name=names[0]).click()
    expect(page.locator("#member-details h2")).to_have_text(names[0])
    settle(page)
    return page.get_by_role("dialog"), names


def line_of(page, name):
    return page.locator(".people > li", has_text=name)


def press(dialog, name):
    dialog.get_by_role("button", name=name, exact=True).click()


def search(page, words):
    settle(page)
    page.get_by_role("textbox", name="Search").fill(words)
    page.keyboard.press("Enter")


def by_menu(page, name):
    page.locator("#menu").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def give_file(page, button, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": "sheet.csv", "mimeType": "text/csv", "buffer": text.encode()})


def test_a_clinician_reviews_one_person_and_goes_on_to_the_next(page):
    dialog, (first, second, *_) = open_line(page, 0)
    dialog.get_by_label("Note").fill("<i>Ring</i> on Friday")
    press(dialog, "Reviewed, next")
    expect(dialog.locator("#member-details h2")).to_have_text(second)
    expect(dialog.get_by_label("Note")).to_have_value("")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)

    search(page, "friday")
    expect(page.locator(".people > li")).to_have_count(1)
    expect(page.locator(".people")).to_contain_text("<i>Ring</i> on Friday")
    assert "friday" not in page.url.lower()

    page.get_by_role("button", name=first).click()
    press(dialog, "Overview")
    expect(page).to_have_url(re.compile(r"/\?.*person=clinic-"))
    expect(page.locator("h1")).to_have_text(first)
    page.go_back()
    expect(page.locator(".people > li")).to_have_count(1)
    settle(page)
    expect(dialog).to_have_count(0)


@pytest.mark.parametrize(("number", "pause_ms"), [(1, 0), (3, 400)])
def test_a_double_click_stores_nothing_empty_and_skips_nobody(page, number, pause_ms):
    dialog, (first, second, *_) = open_line(page, number)
    dialog.get_by_label("Tags").fill("twice")
    dialog.get_by_role("button", name="Save").dblclick(delay=pause_ms)
    expect(line_of(page, first)).to_contain_text("twice")
    settle(page)
    dialog.get_by_label("Note").fill("Seen once")
    dialog.get_by_role("button", name="Reviewed, next").dblclick(delay=pause_ms)
    expect(line_of(page, first)).to_contain_text(re.compile("twice.*Seen once.*Reviewed"))
    settle(page)
    expect(dialog.locator("#member-details h2")).to_have_text(second)
    expect(line_of(page, second)).not_to_contain_text("Reviewed")


def test_presses_while_the_answer_is_late_store_nothing_empty_and_skip_nobody(page):
    dialog, (first, second, *_) = open_line(page, 5)
    dialog.get_by_label("Note").fill("Slow day")
    with held_answers(page, newest_first=True) as held:
        press(dialog, "Save")
        until_held(page, held, 1)
        press(dialog, "Reviewed, next")
        until_held(page, held, 2)
        page.keyboard.press("Enter")
    settle(page)
    expect(dialog.locator("#member-details h2")).to_have_text(second)
    expect(line_of(page, first)).to_contain_text(re.compile("Slow day.*Reviewed"))
    expect(line_of(page, second)).not_to_contain_text(re.compile("Slow day|Reviewed"))


def test_a_draft_survives_next_a_notice_and_a_drag_past_the_edge(page):
    dialog, names = open_line(page, 7)
    title, note = dialog.locator("#member-details h2"), dialog.get_by_label("Note")
    note.fill("Draft")
    note.hover()
    page.mouse.down()
    page.mouse.move(5, 500)
    page.mouse.up()
    expect(note).to_have_value("Draft")

    with held_answers(page, newest_first=True) as held:
        for presses in (1, 2):
            press(dialog, "Next person")
            until_held(page, held, presses)
    expect(title).to_have_text(names[2])
    expect(note).to_have_value("")
    with held_answers(page) as held:  # its notice and its redraw come after the draft is back
        press(dialog, "Save")
        until_held(page, held, 1)
        press(dialog, "Previous person")
        press(dialog, "Previous person")
    expect(page.get_by_text("Saved.")).to_be_visible()
    settle(page)
    expect(title).to_have_text(names[0])
    expect(note).to_have_value("Draft")


def test_a_second_tab_does_not_overwrite_a_newer_note_or_tags(page, usual_context):
    dialog, (name, *_) = open_line(page, 10)
    dialog.get_by_label("Note").fill("Older")
    other = usual_context.new_page()
    newer, _ = open_line(other, 10)
    newer.get_by_label("Note").fill("Newer")
    newer.get_by_label("Tags").fill("fresh")
    press(newer, "Save")
    expect(line_of(other, name)).to_contain_text("Newer")

    press(dialog, "Save")
    expect(line_of(page, name)).to_contain_text(re.compile("fresh.*Older"))
    expect(dialog.locator(".case-notes > li > p")).to_have_text(["Older", "Newer"])
    other.close()


def test_searching_keeps_the_filter_and_choices_survive_the_menu(page):
    visit(page, PEOPLE)
    choose(page, "Filter", "arm: Coaching")
    expect(page.locator(".people > li")).to_have_count(7)
    search(page, "patient 1")
    expect(page.get_by_role("button", name="Clear the search")).to_be_visible()
    segment(page, "Days", "30 d")
    settle(page)
    expect(page.get_by_role("textbox", name="Search")).to_have_value("patient 1")
    found = page.locator(".people .name").all_inner_texts()
    assert sorted(name[8:10] for name in found) == ["04", "10", "12", "14"]  # the first is aged 41

    by_menu(page, "Trial")
    segment(page, "Part of the day", "Night")
    choose(page, "Reference arm", "Coaching")
    by_menu(page, "People")
    expect(page.locator(".people .name")).to_have_text(found)
    expect(page.get_by_role("radio", name="30 d")).to_be_checked()
    search(page, "patient 12")
    expect(page.locator(".people > li")).to_have_count(1)
    page.get_by_role("button", name="Clear the search").click()
    expect(page.locator(".people > li")).to_have_count(7)
    expect(page.get_by_role("textbox", name="Search")).to_have_value("")
    by_menu(page, "Trial")
    expect(page.locator("#result h2")).to_contain_text("At night")
    expect(page.get_by_label("Reference arm").first).to_have_value("Coaching")


def test_a_group_that_has_emptied_hides_nobody(page):
    visit(page, PEOPLE)
    chip = page.locator(".urgencies label", has_text="No data")
    for people in (1, 14, 1):
        settle(page)
        chip.click()
        expect(page.locator(".people > li")).to_have_count(people)
    settle(page)
    page.get_by_label("As of").fill("19 Jan 2025")
    page.keyboard.press("Enter")
    expect(chip).to_have_count(0)
    expect(page.locator(".people > li")).to_have_count(14)


def test_a_roster_is_shown_then_saved_and_its_groups_filter_the_list(page):
    visit(page, "/people?cohort=demo")
    names = page.locator(".people .name").all_inner_texts()
    give_file(page, "Choose a roster file", f'person,ward\n"{names[1]}",East\nZed,West')
    expect(page.get_by_role("dialog")).to_contain_text("no data here: row 3")
    press(page, "Save these changes")
    expect(page.locator("#roster h2")).to_have_text("2 groups by ward")
    press(page, "East")
    expect(page.locator(".people .name")).to_have_text([names[1]])


def test_windows_are_built_or_uploaded_and_their_dialog_does_not_come_back(page):
    visit(page, TRIAL)
    dialog = page.get_by_role("dialog")
    press(page, "Change the windows")
    dialog.get_by_label("Name of visit 2").fill("Later")
    give_file(page, "Choose a windows file", "person,visit\nNobody,only")
    expect(dialog).to_contain_text("No column is headed “start”")
    press(dialog, "Build the windows")
    expect(page.locator("#result .lead")).to_contain_text("At Later, adjusted for Baseline. People: 6 in")

    press(page, "Change the windows")
    lines = [
        f"Patient {number:02} (simulated),only,2025-01-06,2025-01-19,{arm}" for number, arm in enumerate("AABB", 1)
    ]
    give_file(page, "Choose a windows file", "\n".join(["person,visit,start,end,arm", *lines, "Zed,only,,,A"]))
    expect(page.locator("#result .lead")).to_contain_text("not adjusted. People: 2 in A and 2 in B")
    expect(page.locator("#sufficiency")).to_contain_text("no data here: row 6")
    assert b"Patient 04" in downloaded(page, "[data-download=trial-manifest]")
    page.go_back()
    settle(page)
    assert "windows" not in address(page)
    expect(dialog).to_have_count(0)
