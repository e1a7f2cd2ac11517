import random
from pathlib import Path

import pytest

from annotation.labels import LabelDetails, add_label
from annotation.models import Role
from annotation.projects import create_project
from modeling.runs.training import train_now
from modeling.serving.choices import filter_settings
from tests.modeling.corpus import add_posts, posts

PAGE, API = "/p/forum/filter/", "/api/projects/forum/filter/"


@pytest.fixture
def operator(member):
    return member(Role.RESEARCHER)


def test_the_page_says_what_decides(operator, request):
    assert "Nothing decides yet" in operator.get(PAGE).text
    request.getfixturevalue("listed")
    assert all(words in operator.get(PAGE).text for words in ("The word lists decide", "Unmeasured"))
    assert "This post is held." in operator.post(f"{PAGE}try/", {"text": "バカ"}).text
    request.getfixturevalue("run")
    assert all(words in operator.get(PAGE).text for words in ("Run 1 (linear) decides", "Measured"))


def test_a_run_no_better_than_guessing_leaves_a_forum_to_its_word_list(project, operator, listed, forum):
    texts = [text for text, _ in posts("unknown")][:16]
    add_posts(project, zip(texts, random.Random(0).sample(["harmful", "harmless"] * 8, 16), strict=True))
    train_now(project, "naive-bayes")
    assert "The word lists decide" in operator.get(PAGE).text
    add_posts(project, posts())
    train_now(project, "naive-bayes")
    assert "Run 2 (naive-bayes) decides" in operator.get(PAGE).text


def test_a_scoring_token_is_told_its_limits_elsewhere(forum):
    assert "can only score" in forum.get("/api/projects/forum/items/").json()["detail"]


def test_a_damaged_model_is_named_on_a_page_that_still_works(operator, run):
    Path(run.model_file.path).write_bytes(b"")
    response = operator.get(PAGE)
    assert (response.status_code, "missing or damaged" in response.text) == (200, True)


def test_the_page_and_the_api_share_the_settings(project, operator):
    unknown = project.labels.get(key="unknown").id
    assert operator.post(PAGE, {"held": unknown, "sample_percent": 101}).status_code == 422
    operator.post(PAGE, {"held": unknown, "watch_only": "on", "sample_percent": 0.5})
    operator.post(f"{PAGE}categories/", {"hate": unknown})
    found = operator.patch(API, {"categories": {"SPAM": ["harmful"]}}, "application/json").json()
    assert (found["held"], found["watch_only"], found["sample_percent"]) == (["unknown"], True, 0.5)
    assert {name: keys for name, keys in found["categories"].items() if keys} == {
        "hate": ["unknown"],
        "SPAM": ["harmful"],
    }


def test_saving_the_default_goes_on_following_the_labels_marked_as_abuse(project, operator):
    operator.post(PAGE, {"held": project.labels.get(key="harmful").id, "sample_percent": 2})
    add_label(project, LabelDetails("threat"))
    assert [label.key for label in filter_settings(project).held_labels()] == ["harmful", "threat"]


@pytest.mark.parametrize(
    "body",
    [{"held": ["none"]}, {"sample_percent": -1}, {"sample_percent": "NaN"}, {"categories": {"\ud83d": []}}],
)
def test_a_bad_setting_is_refused(operator, body):
    assert operator.patch(API, body, "application/json").status_code in (400, 422)


def test_a_token_is_shown_once_and_can_be_revoked(operator):
    made = operator.post(f"{API}tokens/", {"name": "<b>"}, "application/json").json()
    assert made["token"] not in operator.get(PAGE).text + operator.get(f"{API}tokens/").text
    assert "&lt;b&gt;" in operator.get(PAGE).text
    assert operator.delete(f"{API}tokens/{10**30}/").status_code == 422
    operator.post(f"{PAGE}tokens/{made['id']}/revoke/")
    assert operator.get(f"{API}tokens/").json() == []


def test_a_project_about_authors_has_no_filter(operator):
    create_project("authors", "attribution", operator.user)
    for address in ("/p/authors/filter/", "/api/projects/authors/filter/"):
        response = operator.get(address)
        assert (response.status_code, "not authors" in response.text) == (422, True)
