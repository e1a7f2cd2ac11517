"""With a test set, errors are studied on the training items."""

import pytest

from annotation.jobs import work_on
from annotation.models import Item
from tests.modeling.corpus import posts
from tests.modeling.runs import SCORED, add_run

RUN, API = "/p/forum/runs/1/", "/api/projects/forum/runs/1/"


@pytest.fixture
def run(project):
    return add_run(project, tested=[text in ("caught", "loud alarm") for text, *_ in SCORED])


def errors(client, **query):
    found = client.get(API + "predictions/", {"outcome": "wrong", **query}).json()
    return [each["text"] for each in found["results"]]


def test_the_test_sets_errors_lead_to_those_of_the_training_items(client, run):
    assert "?outcome=wrong&amp;test=training" in client.get(RUN + "items/?outcome=wrong").text
    assert errors(client) == ["loud alarm"]
    assert errors(client, test="training") == ["missed", "faint alarm"]
    Item.objects.filter(post__text="missed").update(origin=Item.Origin.RULE)
    assert errors(client, test="training") == ["faint alarm"]


def test_a_cross_validated_run_has_only_tested_items(client, project):
    add_run(project)
    assert "test=training" not in client.get(RUN + "items/").text
    assert client.get(RUN + "items/?test=training").status_code == 422


def test_a_cause_is_counted_on_both_sides(client, project, run):
    for item in Item.objects.filter(post__text__in=["missed", "loud alarm"]):
        project.cause_tags.create(item=item, name="irony")
    assert client.get(RUN + "items/").context["causes"][0].errors == 2
    assert errors(client, cause="irony") == ["loud alarm", "missed"]


def test_slices_are_not_sought_in_the_test_set(client, project):
    plain = [(text, key, 0.9 if key == "harmful" else 0.1) for text, key in posts() * 2]
    planted = [
        (f"{text}{ending}", "harmless", 0.9) for ending in ("（笑）", "ｗ") for text, _ in posts()[:20]
    ]
    scored = plain + planted
    add_run(
        project, scored, tested=[text.endswith("ｗ") or at % 4 == 0 for at, (text, *_) in enumerate(scored)]
    )
    work_on(client.get(API + "slices/").json()["id"])
    (weak,) = client.get(API + "slices/").json()["slices"]
    assert weak["name"] == "Laughter with (笑)"
    assert len(errors(client, slice=weak["key"])) == weak["observed"] == 15
