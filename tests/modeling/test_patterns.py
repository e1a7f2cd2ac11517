import pytest

from annotation.models import Role
from annotation.projects import create_project
from modeling.sarcasm.patterns import project_patterns

API = "/api/projects/forum/patterns/"
PAGE = "/p/forum/settings/patterns/"
OWN = {"name": "ご立派", "kind": "exaggeration", "form": "ご立派 です", "negative": "before"}
PASSAGE = {"text": "ご立派ですね。", "before": "最悪だ。"}
JSON = {"content_type": "application/json"}


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


def names(project):
    return [pattern.name for pattern in project_patterns(project)]


def test_a_pattern_is_turned_off_for_one_project_and_on_again(project, researcher):
    assert researcher.patch(f"{API}question-4/", {"enabled": False}, **JSON).json()["enabled"] is False
    assert len(names(project)) == 34
    assert "question-4" in names(create_project("other", "harmful"))
    researcher.post(f"{PAGE}change/", {"name": "question-4", "enabled": "on"})
    assert len(names(project)) == 35


def test_an_added_pattern_comes_first_matches_and_can_be_deleted(project, researcher):
    assert researcher.post(API, OWN, **JSON).status_code == 201
    assert researcher.get(API).json()[0]["readable"] == "Neg → ご立派 です"
    assert researcher.post("/api/projects/forum/pattern-hits/", PASSAGE, **JSON).json() == [
        {
            **{"pattern": "ご立派", "kind": "exaggeration", "start": 0, "end": 5},
            "negatives": [{"text": "最悪", "sentence": "before", "start": 0, "end": 2}],
        }
    ]
    assert researcher.delete(f"{API}ご立派/").status_code == 204
    assert len(names(project)) == 35


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "question-1"}, "already"),
        ({"name": "a/b"}, "cannot hold"),
        ({"kind": "irony"}, "must be one of"),
        ({"form": "(.*)+"}, "regular expressions"),
    ],
)
def test_a_bad_pattern_is_refused(project, researcher, change, cause):
    response = researcher.post(API, OWN | change, **JSON)
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert not project.patterns.exists()


def test_a_built_in_or_unknown_pattern_cannot_be_deleted(researcher):
    assert researcher.delete(f"{API}question-1/").status_code == 422
    assert researcher.delete(f"{API}nothing/").status_code == 404


def test_the_page_keeps_what_was_typed_beside_the_error(researcher):
    response = researcher.post(PAGE, OWN | {"form": "立派 |"})
    assert response.status_code == 422
    assert "A word is missing" in response.text
    assert 'value="立派 |"' in response.text


def test_the_page_adds_and_deletes(project, researcher):
    assert "ご立派 です" in researcher.post(PAGE, OWN, follow=True).text
    researcher.post(f"{PAGE}change/", {"name": "ご立派", "delete": ""})
    assert not project.patterns.exists()


def test_a_form_is_tried_before_it_is_saved_and_text_stays_text(project, researcher):
    response = researcher.post(f"{PAGE}try/", OWN | PASSAGE | {"text": "<b>ご立派ですね"})
    assert "&lt;b&gt;<mark>ご立派です</mark>ね" in response.text
    assert not project.patterns.exists()
