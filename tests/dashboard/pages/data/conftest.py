import pytest

from dashboard.components.view import View
from glucoscope.storage.workspace import owners_workspace
from tests.storage.shelving import Shelf


@pytest.fixture
def workspace(own_home):
    return owners_workspace(own_home)


@pytest.fixture
def shelf(workspace, tmp_path):
    return Shelf(workspace, tmp_path / "files")


@pytest.fixture
def view(workspace):
    return lambda **parameters: View(workspace, parameters)
