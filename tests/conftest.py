from hypothesis import settings

from glucoscope.threads import one_thread_a_fit

one_thread_a_fit()

import pytest  # noqa: E402

from glucoscope.readers.answers import Answers  # noqa: E402
from glucoscope.readers.files import read_file  # noqa: E402
from tests.making import table_text, wander  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLUCOSCOPE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a file."""
    path = tmp_path_factory.mktemp("read") / "export"

    def read(content, name="export.csv", **answers):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, Answers(**answers), name)

    return read


@pytest.fixture
def cohort(tmp_path):
    """A folder of three people with three days each, and a file that is no export."""
    folder = tmp_path / "cohort"
    folder.mkdir()
    for seed in range(3):
        (folder / f"person-{seed}.csv").write_text(table_text(wander(3, seed)))
    (folder / "notes.txt").write_text("Not an export")
    return folder
