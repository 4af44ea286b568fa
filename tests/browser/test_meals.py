from playwright.sync_api import expect

from glucoscope.readers.export import plain_table, to_csv
from tests.browser.acting import address, choose, segment, settle, visit
from tests.review.meals.making import breakfasts
from tests.servers import local_server


def test_a_mealtime_is_chosen_its_hours_are_set_and_a_row_opens_its_day(page):
    visit(page, "/meals?person=demo-pump")
    title = page.locator("#after-meals h2")
    segment(page, "Which meal", "Dinner")
    expect(title).to_contain_text("After dinner you go from")

    page.get_by_text("Set the hours of meals").click()
    choose(page, "Lunch until", "15:00")
    expect(page.locator("#after-meals")).to_contain_text("lunch 10:30–15:00")
    settle(page)

    page.locator("#meal-list .ag-row[row-index='0'] .ag-cell").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "day" in address(page)


def test_a_food_in_the_ranking_goes_onto_the_plot(new_page, tmp_path):
    diary = breakfasts([90, 110, 20, 40, 70], ["Cornflakes", "Cornflakes", "Eggs", "Eggs", "Waffles"])
    path = tmp_path / "diary.csv"
    path.write_text(to_csv(plain_table(diary)))
    with local_server(tmp_path / "home", path) as server:
        page = new_page(server.url)
        visit(page, "/meals")
        page.locator("#foods .ag-cell", has_text="Waffles").click()
        expect(page.locator("#two-foods h2")).to_contain_text("Waffles: from 100 to 170 mg/dL. Eggs: from 100 to 130")
        assert "waffles" not in page.url.lower()
        page.close()  # before its server is gone
