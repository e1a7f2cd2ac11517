import pytest
from django.test import Client

from modeling.runs.training import train_now
from modeling.serving.tokens import create_token
from modeling.word_lists import save_words
from tests.modeling.corpus import add_posts, posts


@pytest.fixture
def run(project):
    add_posts(project, posts())
    return train_now(project, "linear")


@pytest.fixture
def listed(project):
    save_words(project.labels.get(key="harmful"), ["バカ", "殺す"])


@pytest.fixture
def forum(project):
    """A client with a scoring token, and no session."""
    return Client(headers={"Authorization": f"Bearer {create_token(project)[1]}"}, enforce_csrf_checks=True)
