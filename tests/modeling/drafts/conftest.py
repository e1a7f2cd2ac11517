import pytest

from annotation.projects import create_project


@pytest.fixture
def project(db):
    return create_project("forum", "sarcasm-slander")
