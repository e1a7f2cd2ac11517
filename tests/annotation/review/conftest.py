import pytest

from annotation.models import Item, Role


@pytest.fixture
def configure(project, member):
    researcher = member(Role.RESEARCHER)

    def change(**settings):
        response = researcher.patch("/api/projects/forum/overlap/", settings, "application/json")
        assert response.status_code == 200, response.content
        project.refresh_from_db()
        return response.json()

    return change


@pytest.fixture
def vote(member, turn):
    """Gives each label, or whole answer, as a new annotator, and returns their clients."""

    def give(item, *answers):
        clients = [member(Role.ANNOTATOR) for _ in answers]
        for client, answer in zip(clients, answers, strict=True):
            sent = answer if isinstance(answer, dict) else {"label": answer}
            assert turn(client, {"item": item, **sent}, closing=True)["refused"] == {}
        return clients

    return give


@pytest.fixture
def state(project):
    """An item's final label and how many annotations it waits for. It checks the project's count too."""

    def read(item):
        project.refresh_from_db()
        assert project.waiting_count == Item.objects.filter(needed__gt=0).count()
        return Item.objects.values_list("label__key", "needed").get(id=item)

    return read


@pytest.fixture
def reviewer(member):
    return member(Role.REVIEWER)


def post(client, address, status=200, **body):
    response = client.post(f"/api/projects/forum/{address}/", body, "application/json")
    assert response.status_code == status, response.content
    return response.json() if response.content else None


def trace(client, item):
    """The changes of the final label, oldest first."""
    events = client.get(f"/api/projects/forum/items/{item}/history/").json()
    return [(each["kind"], each["who"], each["label"]) for each in events[::-1] if each["kind"] != "answer"]
