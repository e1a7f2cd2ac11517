import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Project, Role
from annotation.projects import create_project
from tests.modeling.drafts.test_checker import train

PAGES = ["/check/", "/p/forum/check/"]
CALLS = ["/api/check/", "/api/projects/forum/check/"]


@pytest.fixture
def writer(member):
    return member(Role.ANNOTATOR)


@pytest.mark.parametrize("address", CALLS)
def test_the_api_counts_code_points_in_the_untouched_draft(writer, address):
    answer = writer.post(
        address, {"text": " 晴れ😀\r\nお前は馬鹿だ。"}, content_type="application/json"
    ).json()
    calm, rude = answer["sentences"]
    assert (answer["run"], calm["label"], calm["advice"]) == (None, "none", None)
    assert (rude["start"], rude["end"], rude["label"], rude["kind"]) == (6, 13, "slander", None)
    assert [(why["text"], why["start"], why["end"]) for why in rude["reasons"]] == [("馬鹿", 9, 11)]
    assert "what was done" in rude["advice"]


@pytest.mark.parametrize("address", PAGES)
def test_the_page_marks_the_draft_and_keeps_it_as_text(writer, address):
    page = writer.post(address, {"text": "<i>😀\r\nお前は馬鹿だ。"}).text
    assert "お前は<b>馬鹿</b>だ。</mark>" in page
    assert "<i>" not in page


def test_finding_nothing_is_no_guarantee(writer):
    assert "no guarantee" in writer.post("/check/", {"text": "今日は晴れです。"}).text


@pytest.mark.parametrize("address", PAGES + CALLS)
def test_a_draft_is_neither_stored_nor_logged(writer, address, caplog):
    caplog.set_level("INFO")
    with CaptureQueriesContext(connection) as queries:
        response = writer.post(address, {"text": "お前は馬鹿だ。"})
    assert (response.status_code, response["Cache-Control"]) == (200, "no-store")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert "馬鹿" not in caplog.text


@pytest.mark.parametrize("address", PAGES + CALLS)
def test_the_limit_is_20000_characters(writer, address):
    assert writer.post(address, {"text": "晴れです。" * 4000}).status_code == 200
    response = writer.post(address, {"text": "晴れです。" * 4000 + "あ"})
    assert response.status_code == 422
    assert "at most 20,000 characters" in response.text


def test_a_project_of_another_task_is_refused(writer):
    create_project("other", "harmful", writer.user)
    response = writer.post("/api/projects/other/check/", {"text": "こんにちは"})
    assert response.status_code == 422
    assert "Sarcasm and slander" in response.json()["detail"]


@pytest.mark.parametrize(
    ("role", "suggestions", "told"),
    [(Role.ANNOTATOR, False, False), (Role.ANNOTATOR, True, True), (Role.REVIEWER, False, True)],
)
def test_the_model_answers_nobody_who_labels_blind(project, member, role, suggestions, told):
    train(project, "none", "slander")
    Project.objects.update(shows_suggestions=suggestions)
    client, draft = member(role), {"text": "新しい先生は案山子だよね"}
    answer, page = client.post(CALLS[1], draft).json(), client.post(PAGES[1], draft).text
    assert (answer["run"], answer["sentences"][0]["label"]) == ((1, "slander") if told else (None, "none"))
    assert ("</mark>" in page, "Labelling is blind" in page) == (told, not told)
