from collections import Counter

import pytest
from pytest import approx

from annotation.deciding.consensus import rule
from annotation.models import Item, Role
from modeling.api.predictions import CurvesSerializer
from modeling.runs.training import train_now
from modeling.serving.scoring import Scorer
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import add_run

RUN = "/api/projects/forum/runs/1/"


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


@pytest.fixture
def run(project):
    return add_run(project)


def save(client, thresholds):
    return client.put(RUN + "thresholds/", {"thresholds": thresholds}, "application/json")


def test_curves_start_at_the_run_and_find_the_best_threshold(client, run):
    answer = client.get(RUN + "curves/").json()
    assert answer.keys() == CurvesSerializer().fields.keys()
    assert (answer["label"], answer["stops"][answer["start"]]) == ("harmful", 0.5)
    assert answer["figures"]["f1"][answer["start"]] == approx([4 / 7, 2 / 3])
    assert answer["figures"]["f1"][answer["best"]][0] == approx(2 / 3)
    assert answer["curve"]["auc"] == approx(11 / 15)


def test_predictions_are_filtered_paged_and_show_a_changed_label(client, project, run):
    item = Item.objects.get(post__text="loud alarm")
    rule(project, item, project.labels.get(key="harmful"), None)
    answer = client.get(RUN + "predictions/", {"outcome": "wrong", "page_size": 1}).json()
    assert answer["count"] == 3
    assert answer["results"] == [
        {
            "item": item.id,
            "id": item.post.external_id,
            "text": "loud alarm",
            "truth": "harmless",
            "predicted": "harmful",
            "scores": {"harmful": 0.8, "harmless": approx(0.2)},
            "label": "harmful",
            "label_changed": True,
            "highlights": [],
        }
    ]
    assert client.get(answer["next"]).json()["results"][0]["text"] == "missed"


@pytest.mark.parametrize("address", ["curves/?label=spam", "predictions/?truth=spam"])
def test_an_unknown_label_is_refused_with_the_known_ones(client, run, address):
    response = client.get(RUN + address)
    assert (response.status_code, "harmful, harmless" in response.json()["detail"]) == (422, True)


def test_thresholds_are_saved_by_key_and_reset(client, project, run):
    assert save(client, {"harmless": 0.7, "harmful": 0.3}).json()["saved"]
    assert project.runs.get().saved_thresholds == [0.3, 0.7]
    own = {"thresholds": {"harmful": 0.5, "harmless": 0.5}, "saved": False}
    assert client.delete(RUN + "thresholds/").json() == client.get(RUN + "thresholds/").json() == own


@pytest.mark.parametrize(
    "given", [{}, {"harmful": 0.3}, {"harmful": 0, "harmless": 1}, {"a": 1, "b": 1}, [1, 1]]
)
def test_incomplete_thresholds_save_nothing(client, project, run, given):
    assert save(client, given).status_code in (400, 422)
    assert project.runs.get().saved_thresholds is None


def test_the_slider_the_list_and_serving_agree_with_three_labels(client, project):
    project.labels.update(trains=True)
    labelled = posts("harmful", "harmless", "unknown")
    add_posts(project, labelled)
    # No telling word, so these lie between the labels. The served model is the one that scores test rows.
    unclear = [(text[: 2 + n % 7] + "か" * n, key) for n, (text, key) in enumerate(labelled[::4])]
    add_posts(project, unclear, split="test")
    train_now(project, "naive-bayes")
    curves = client.get(RUN + "curves/?label=unknown").json()
    keys, seen = curves["labels"], []
    for stop in (20, curves["start"], curves["best"], 150):
        thresholds = curves["thresholds"][stop]
        slid = +Counter(
            {(keys[c["truth"]], keys[c["predicted"]]): c["counts"][stop] for c in curves["confusion"]}
        )
        rows = client.get(RUN + "predictions/", {"thresholds": ",".join(map(str, thresholds))}).json()[
            "results"
        ]
        save(client, dict(zip(keys, thresholds, strict=True)))
        served = Scorer.of(project).score([row["text"] for row in rows])
        assert [verdict.label for verdict in served] == [row["predicted"] for row in rows]
        assert Counter((row["truth"], row["predicted"]) for row in rows) == slid
        seen.append(slid)
    assert seen[0] != seen[-1]
