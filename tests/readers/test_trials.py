import pytest

from glucoscope.core.errors import UnreadableError
from tests.readers.looking import asked


def trials(contents, *columns):
    return contents.subjects[0].rows[list(columns)].values.tolist()


def test_a_groups_name_is_the_same_in_any_letter_case_and_need_be_written_once(read):
    contents = read("subject,group,rt_ms\nA,Control,900\nA,,800\nB,control,700\nC,control,600\n")
    assert trials(contents, "participant", "group") == [[name, "control"] for name in "AABC"]


@pytest.mark.parametrize("row", ["Total,,,1700", "Mean,x,,850", "A,x,Average,850", "A total,,,1700"])
def test_a_total_is_no_trial(read, row):
    contents = read(f"subject,group,trial,rt_ms\nA,x,1,900\nA,x,2,800\n{row}\n")
    assert trials(contents, "response_ms") == [[900], [800]]
    assert contents.left_out.counts() == {"A total or an average, not a trial": 1}


def test_a_participant_whose_initials_look_like_a_summary_stays(read):
    assert len(read("subject,rt_ms\n" + "SD,900\n" * 5).subjects[0].rows) == 5


def test_an_id_used_again_in_each_group_is_another_person(read):
    contents = read("subject,group,rt_ms\n1,control,900\n1,control,800\n1,patient,700\n")
    assert trials(contents, "participant", "trial") == [["control 1", 1], ["control 1", 2], ["patient 1", 1]]


@pytest.mark.parametrize(
    ("title", "written", "milliseconds"),
    [
        ("RTs", 800, 800),
        ("RTs", 0.8, 800),
        ("Response times", 800, 800),
        ("RT (s)", 150, 150_000),
        ("rt_s", 30, 30_000),
        ("rt_ms", '"2,443"', 2443),
    ],
)
def test_the_unit_is_the_headers_only_where_it_names_one(read, title, written, milliseconds):
    assert trials(read(f"subject,{title}\nA,{written}\n"), "response_ms") == [[milliseconds]]


STUDY = "who,arm code,speed\n" + "".join(f"{name},{name < 'C'},50\n" for name in "ABCD" * 3)


def test_each_open_column_is_asked_with_its_option_and_its_keyword(read):
    answers = {}
    steps = [
        ("speed", "--column response=NAME", 'columns={"response": NAME}'),
        ("who", "--column participant=NAME", 'columns={"participant": NAME}'),
        ("arm code", "--column group=NAME", 'columns={"group": NAME}'),
        ("ms", "--unit s or --unit ms", 'unit="s" or unit="ms"'),
    ]
    for answer, option, keyword in steps:
        question = asked(read, STUDY, **answers)
        assert question.option.startswith(option) and question.keyword.startswith(keyword)
        answers[question.topic] = answer
    assert trials(read(STUDY, **answers), "participant", "group", "response_ms")[0] == ["A", "True", 50]
    assert trials(read(STUDY, **answers | {"group_column": "none"}), "group")[0] == ["Everyone"]


def test_an_answer_meant_for_other_files_is_passed_over(read):
    contents = read("subject,ms,rt,age\nA,1,900,40\n", response_column="speed", group_column="none", only_if_asked=True)
    assert trials(contents, "group", "response_ms") == [["MS", 900]]
    assert contents.left_out.columns == {"export.csv": ["age"]}
    with pytest.raises(UnreadableError, match="no column called"):
        read("subject,rt\nA,900\n", response_column="speed")
