"""What is typed is kept, nothing is done twice, and a late answer changes nothing, in whatever order they come."""

import pytest
from playwright.sync_api import expect

from tests.browser.acting import address, choose_person, held_answers, segment, settle, until_held, visit

PUMP = "/insulin?person=demo-pump"


def open_day(page, days_before_the_end):
    """Each test takes a day of its own."""
    visit(page, PUMP)
    day = page.evaluate("n => document.querySelector('#doses .js-plotly-plot').data[0].x.at(-n)", days_before_the_end)
    visit(page, f"{PUMP}&day={day[:10]}")
    return page.get_by_role("dialog"), day[:10]


def add_note(dialog, text):
    dialog.get_by_label("Note", exact=True).fill(text)
    dialog.get_by_label("Note", exact=True).press("Enter")
    expect(dialog.locator(".tags")).to_contain_text(text)
    settle(dialog.page)


@pytest.mark.parametrize(("day", "pause_ms"), [(2, 0), (3, 250)])
def test_a_double_click_saves_once_and_removes_once(page, day, pause_ms):
    dialog, _ = open_day(page, day)
    add_note(dialog, "first")
    expect(dialog.get_by_label("Note", exact=True)).to_have_value("")
    dialog.get_by_label("Note", exact=True).fill("second")
    dialog.get_by_role("button", name="Add note").dblclick(delay=pause_ms)
    settle(page)
    expect(dialog.locator(".tags li")).to_have_count(2)
    expect(dialog.locator(".problem")).to_be_hidden()
    dialog.get_by_role("button", name="Remove").first.dblclick(delay=pause_ms)
    settle(page)
    expect(dialog.locator(".tags li")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(dialog.locator(".tags li")).to_have_count(2)


def test_enter_again_and_again_saves_once_and_the_focus_stays(page):
    dialog, _ = open_day(page, 4)
    note = dialog.get_by_label("Note", exact=True)
    note.fill("once")
    with held_answers(page) as held:
        note.press("Enter")
        until_held(page, held, 1)
        note.press("Enter")
    settle(page)
    expect(dialog.locator(".tags li")).to_have_count(1)
    note.fill("by button")
    dialog.get_by_role("button", name="Add note").click()
    expect(dialog.locator(".tags li")).to_have_count(2)
    expect(dialog.locator("#entries:focus-within")).to_be_attached()


def test_quick_presses_of_next_all_count_and_a_draft_waits_for_its_day(page):
    dialog, day = open_day(page, 8)
    title = dialog.locator("#one-day h2").inner_text()
    dialog.get_by_label("Note", exact=True).fill("draft")
    with held_answers(page, newest_first=True) as held:
        for press in range(3):
            dialog.get_by_role("button", name="Next day").click()
            until_held(page, held, press + 1)
    settle(page)
    expect(dialog.get_by_role("button", name="Next day")).to_be_focused()
    expect(dialog.get_by_label("Note", exact=True)).to_have_value("")
    for _ in range(3):
        dialog.get_by_role("button", name="Previous day").click()
    expect(dialog.locator("#one-day h2")).to_have_text(title)
    assert address(page)["day"] == day
    expect(dialog.get_by_label("Note", exact=True)).to_have_value("draft")


def test_a_dialog_outlasts_stray_clicks_and_is_no_step_in_the_history(page):
    dialog, _ = open_day(page, 10)
    note = dialog.get_by_label("Note", exact=True)
    note.fill("kept")
    note.hover()
    page.mouse.down()
    page.mouse.move(5, 500)
    page.mouse.up()
    page.mouse.click(5, 500)
    expect(note).to_have_value("kept")
    dialog.get_by_role("button", name="Explore this day").click()
    expect(page.locator("#trace h2")).to_be_visible()
    page.go_back()
    expect(page.locator("#doses h2")).to_be_visible()
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_typing_survives_a_redraw_and_a_refusal(page):
    visit(page, "/explore?person=demo-pump")
    page.get_by_text("Notes and tags").or_(page.get_by_text("Add a note or a tag")).click()
    note = page.get_by_label("Note", exact=True)
    with held_answers(page) as held:
        segment(page, "Unit", "mmol/L")
        until_held(page, held, 1)
        note.fill("typed while waiting")
    expect(page.locator("#trace h2")).to_contain_text("mmol/L")
    expect(note).to_have_value("typed while waiting")
    page.get_by_label("Until", exact=True).fill("1 Jan 1999")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator("#entries-and-notes .problem")).to_contain_text("an end after it")
    expect(note).to_have_value("typed while waiting")


def test_dates_can_be_typed_and_escape_leaves_the_period_as_it_was(page):
    visit(page, "/explore?person=demo-pump&period=all")
    first, last = page.get_by_label("First date"), page.get_by_label("Last date")
    before = last.input_value()
    last.click()
    page.keyboard.press("Escape")
    expect(last).to_have_value(before)
    first.select_text()
    first.press_sequentially(before, delay=30)
    assert "from" not in address(page)
    first.press("Enter")
    expect(page.locator("#trace .lead")).to_contain_text(before)
    expect(page.get_by_role("radio", name="All", exact=True)).not_to_be_checked()


def test_another_window_catches_up_when_it_is_looked_at(page, usual_context):
    dialog, _ = open_day(page, 12)
    other = usual_context.new_page()
    add_note(open_day(other, 12)[0], "from the other window")
    other.close()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(dialog.locator(".tags")).to_contain_text("from the other window")


@pytest.mark.parametrize("newest_first", [False, True])
def test_no_late_answer_puts_one_persons_figures_under_anothers_name(page, newest_first):
    def shown():
        return page.locator("#who h1, .card h2").all_inner_texts()

    visit(page, "/explore?person=demo-pens&period=30")
    wanted = shown()
    visit(page, "/explore?person=demo-pump")
    before = shown()
    with held_answers(page, newest_first) as held:
        segment(page, "Period", "30 d")
        until_held(page, held, 1)
        choose_person(page, wanted[0])
        until_held(page, held, 2)
        assert shown() == before
        expect(page.get_by_label("Change person").first).to_have_value("")
    expect(page.locator("#who h1")).to_have_text(wanted[0])
    settle(page)
    assert shown() == wanted


def test_enter_does_not_overtake_the_last_letters_on_a_slow_machine(page):
    dialog, _ = open_day(page, 13)
    note = dialog.get_by_label("Note", exact=True)
    note.focus()
    # In one task, as when the keys have queued up behind a busy page.
    note.evaluate("""input => {
        document.execCommand("insertText", false, "every letter");
        input.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
        input.form.querySelector("button[type=submit]").click();
    }""")
    expect(dialog.locator(".tags")).to_contain_text("every letter")
