import pytest

from tests.web.serving import Client, serving


@pytest.fixture
def address(tmp_path):
    with serving(tmp_path) as address:
        yield address


@pytest.fixture
def client(address):
    with Client(address) as client:
        yield client
