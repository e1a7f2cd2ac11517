import pytest

from annotation.models import Role
from annotation.projects import create_project


@pytest.fixture
def project(db):
    return create_project("forum", "author-pair")


@pytest.fixture
def pair(add_posts):
    row = {"id": "secret-id", "text": "曇りですね。", "references": ["雨ですね。", "<b>晴れ</b>ですね。"]}
    return add_posts(
        [{**row, "author": "secret-one", "reference_author": "secret-two", "title": "secret-title"}]
    )[0]


@pytest.mark.parametrize("role", [Role.ANNOTATOR, Role.REVIEWER])
def test_nothing_but_the_texts_reaches_someone_who_labels(pair, member, turn, role):
    client = member(role)
    [card] = turn(client)["cards"]
    assert (card["text"], card["references"]) == ("曇りですね。", ["雨ですね。", "<b>晴れ</b>ですね。"])
    turn(client, {"item": pair, "label": "same"})
    pages = [f"/p/forum/label/{pair}/", "/p/forum/browse/", f"/p/forum/items/{pair}/habits/"]
    for address in (*pages, "/api/projects/forum/items/", "/api/projects/forum/history/"):
        text = client.get(address).text
        assert "secret" not in text and "same_author" not in text, address
    assert client.get("/api/projects/forum/items/", {"q": "secret-id"}).json()["count"] == 0


def test_habits_are_marked_and_markup_stays_text(pair, member):
    fragment = member(Role.ANNOTATOR).get(f"/p/forum/items/{pair}/habits/").text
    assert '&lt;b&gt;晴れ&lt;/b&gt;<mark class="shared">ですね。</mark>' in fragment
