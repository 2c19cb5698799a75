import pytest

from support.web import client


@pytest.fixture
def api(here):
    return client()
