from tests.cli.test_meals_command import write


def test_rises_with_no_meal_are_printed(run):
    printed = run("meals", write("Ann", (480, "carbs,50,g,toast")), "--rises")
    assert printed.out == "person,time,start,peak,minutes_to_peak\nAnn,2024-03-19T08:00:00,100,160,60\n"
