import pytest

from annotation.models import Role
from modeling.serving.choices import change_filter
from tests.modeling.moderation.forum import Receiver
from tests.modeling.serving.conftest import forum, listed  # noqa: F401

API = "/api/projects/forum/"


def post(client, address, body=None, status=200):
    response = client.post(API + address, body or {}, "application/json")
    assert response.status_code == status, response.content
    return response.json() if response.content else None


@pytest.fixture
def send(project, forum, listed):  # noqa: F811
    """Submits a post to a filter that holds バカ and 殺す, and draws no spot checks."""
    change_filter(project, sample_percent=0)
    return lambda id_, text, **rest: post(forum, "submissions/", {"id": id_, "text": text, **rest})


@pytest.fixture
def moderator(member):
    client = member(Role.REVIEWER)

    def rule(receipt, action, status=200, **rest):
        return post(
            client, f"submissions/{receipt['submission']}/ruling/", {"action": action, **rest}, status
        )

    def undo(event, status=200):
        address = f"submissions/{event['data']['submission']}/ruling/undo/"
        return post(client, address, {"cursor": event["cursor"]}, status)

    client.rule, client.undo = rule, undo
    client.next = lambda **asked: post(client, "moderation/", asked)["cases"]
    return client


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running
