import pytest

from dashboard.components.view import View
from glucoscope.storage.workspace import owners_workspace


@pytest.fixture
def view_of(own_home):
    return lambda **parameters: View(owners_workspace(own_home), parameters)
