import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Role
from annotation.projects import create_project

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
