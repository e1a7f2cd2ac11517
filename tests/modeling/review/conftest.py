import pytest

from annotation.models import Role


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)
