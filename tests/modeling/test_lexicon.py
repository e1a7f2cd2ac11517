import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Role
from annotation.projects import create_project
from modeling.sarcasm import lexicons
from modeling.sarcasm.lexicons import project_entries
from modeling.text.polarity import starter_entries

PAGE = "/p/forum/settings/lexicon/"
API = "/api/projects/forum/lexicon/"
JSON = "application/json"


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


def file(text):
    return {"file": SimpleUploadedFile("lexicon.txt", text.encode())}


def test_an_entry_overrules_every_spelling_in_its_own_project_only(project):
    lexicons.set_entry(project, "ヒドイ", 0)
    lexicons.set_entry(project, "ひどい", 1)
    entries = project_entries(project)
    assert (entries["ヒドイ"], entries["ひどい"], entries.get("酷い")) == (1, 1, None)
    assert project_entries(create_project("other", "harmful")) == starter_entries()


def test_a_starter_entry_is_removed_and_brought_back_on_the_page(client, project):
    row = {"expression": "最悪", "polarity": -1, "remove": ""}
    assert client.post(PAGE + "?q=a", row).url == PAGE + "?q=a"
    assert project_entries(project)["最悪"] == 0
    client.post(PAGE, row)
    assert project_entries(project)["最悪"] == -1


def test_the_page_leaves_the_starter_out_and_shows_entries_as_text(client, project):
    client.post(PAGE + "starter/")
    client.post(PAGE, {"expression": "<b>沼", "polarity": -1})
    assert project_entries(project) == {"<b>沼": -1}
    assert "<b>沼" not in (html := client.get(PAGE).text) and "&lt;b&gt;沼" in html
    client.post(PAGE + "starter/", {"use": ""})
    assert "最悪" in project_entries(project)


def test_the_page_lists_an_uploads_bad_lines(client, project):
    html = client.post(PAGE + "upload/", file("沼\tn\n謎\t?\n"), headers={"Accept-Language": "en"}).text
    assert "Line 2:" in html and "謎" in html
    assert project_entries(project)["沼"] == -1
    assert client.post(PAGE + "upload/", file("\n")).status_code == 422


@pytest.mark.parametrize("url", [PAGE, API])
def test_an_export_uploads_into_the_same_lexicon(client, project, url):
    lexicons.set_entry(project, "=神", 1, "+メモ")
    before = project_entries(project)
    exported = b"".join(client.get(url + "export/").streaming_content).decode()
    project.lexicon_entries.all().delete()
    assert client.put(API, {"starter": False}, JSON).json() == client.get(API).json() == {"starter": False}
    assert client.post(API + "upload/", file(exported)).json() == {"entries": len(before), "bad_lines": []}
    assert project_entries(project) == before


def test_the_api_adds_changes_finds_and_removes(client):
    url = API + "entries/"
    client.post(url, {"expression": "ヤバい", "polarity": "negative"}, JSON)
    client.post(url, {"expression": "ヤバい", "polarity": "positive", "note": "若者語"}, JSON)
    entry = {"expression": "ヤバい", "polarity": "positive", "note": "若者語", "starter": False}
    assert client.get(url, {"q": "やばい"}).json()["results"] == [entry]
    assert client.get(url, {"source": "project", "polarity": "negative"}).json()["count"] == 0
    assert client.delete(url + "?expression=ヤバい").status_code == 204
    assert client.delete(url + "?expression=ヤバい").status_code == 422


@pytest.mark.parametrize("change", [{"expression": " "}, {"expression": "a\0"}, {"polarity": "good"}])
def test_the_api_stores_no_bad_entry(client, project, change):
    answer = client.post(API + "entries/", {"expression": "沼", "polarity": "negative"} | change, JSON)
    assert answer.status_code in (400, 422)
    assert not project.lexicon_entries.exists()
