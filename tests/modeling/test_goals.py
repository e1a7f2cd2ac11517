import pytest

from annotation.labels import merge_label
from annotation.models import Item, Role
from annotation.projects import create_project
from modeling.dashboard.goals import outlook
from modeling.dashboard.keeping import keep_goal
from modeling.dashboard.thresholds import save_thresholds
from modeling.evaluation.goals import Goal
from modeling.runs.activation import activate
from modeling.runs.training import train_now
from modeling.serving.scoring import Scorer
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import SCORED, add_run

API = "/api/projects/forum"
# Finding all three harmful posts of `SCORED` takes a threshold between 0.2 and 0.25.
EVERY_ONE = {"label": "harmful", "kind": "recall", "target": 1}


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


@pytest.fixture
def run(project):
    run = add_run(project)
    activate(run)
    return run


def served(run):
    run.refresh_from_db()
    return run.saved_thresholds and run.saved_thresholds[0]


def put(client, **goal):
    return client.put(f"{API}/goal/", EVERY_ONE | goal, "application/json")


def test_a_kept_goal_sets_the_threshold_of_each_model_that_becomes_active(project, run, researcher):
    researcher.post("/p/forum/runs/1/goal/keep/", {"label": "harmful", "kind": "recall", "recall": "1"})
    assert 0.2 < served(run) < 0.25
    halved = [(text, label, score / 2) for text, label, score in SCORED]
    by_page, by_api = add_run(project, halved), add_run(project, halved)
    assert served(by_page) is None
    page = researcher.post("/p/forum/runs/2/activate/", follow=True).text
    researcher.post(f"{API}/runs/3/activate/")
    assert 0.1 < served(by_page) == served(by_api) < 0.125
    assert "The goal sets the thresholds of run 2." in page

    researcher.post("/p/forum/runs/1/goal/drop/")
    assert [served(each) for each in (run, by_page, by_api)] == [None] * 3
    assert researcher.get(f"{API}/goal/").status_code == 404


def test_the_first_model_serves_by_a_goal_that_was_kept_before_it(project):
    add_posts(project, posts())
    keep_goal(project, project.labels.get(key="harmful"), Goal("budget", 100))
    run = train_now(project, "linear")
    assert run.thresholds[0] < served(run) == Scorer.of(project).thresholds[0]


def test_a_threshold_saved_by_hand_gives_way_only_when_asked(project, run, researcher):
    save_thresholds(run, [0.65, 0.35])
    assert put(researcher).json()["state"] == "by_hand"
    activate(run)
    assert served(run) == 0.65
    assert "keeps its thresholds saved by hand" in researcher.get("/p/forum/runs/1/goal/").text
    assert put(researcher, replace=True).json()["state"] == "applied"
    assert 0.2 < served(run) < 0.25

    save_thresholds(run, [0.65, 0.35])
    assert researcher.delete(f"{API}/goal/").status_code == 204
    assert served(run) == 0.65


def test_an_unreachable_goal_says_so(run, researcher):
    page = researcher.get("/p/forum/runs/1/goal/", {"kind": "precision", "precision": 0.9}).text
    assert "cannot reach a precision of at least 0.9. The nearest that any threshold comes is 0.667" in page
    assert put(researcher, kind="precision", target=0.9).json()["state"] == "nearest"
    assert "out of reach" in researcher.get("/p/forum/runs/1/").text


def test_the_api_quotes_test_rows_and_labels_made_by_rules_have_no_say(project, researcher):
    training = [("t", "harmful", 0.4)] * 5 + [("t", "harmless", 0.3)] * 5 + [("rule", "harmful", 0.01)]
    add_run(project, SCORED + training, tested=[True] * 8 + [False] * 11)
    Item.objects.filter(post__text="rule").update(origin=Item.Origin.RULE)
    found = researcher.get(f"{API}/runs/1/goal/", EVERY_ONE | {"share": 0.1}).json()
    assert (found["threshold"], found["chosen_on"], found["quoted_on"]) == (0.35, 10, 8)
    # Above 0.35 are two of the three harmful test posts, and two of the five others.
    assert found["expected"]["misses"]["value"] == pytest.approx(100 / 3)
    assert found["expected"]["flags"]["value"] == pytest.approx(200 / 3 + 360)


def test_merged_labels_add_up_their_scores_as_in_serving(db):
    project = create_project("other", "toxicity")
    scored = [
        ("a", "sexual", [0.4, 0.3, 0.3]),
        ("b", "violent", [0.2, 0.1, 0.7]),
        ("c", "normal", [0.6, 0.4, 0]),
    ]
    run = add_run(project, scored, ("normal", "sexual", "violent"))
    merge_label(project.labels.get(key="sexual"), project.labels.get(key="violent"))
    assert outlook(run, "violent", Goal()).thresholds == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    "asked",
    [
        {"kind": "luck"},
        {"label": "none"},
        {"share": "-1"},
        {"share": "0"},
        {"share": "nan"},
        {"f": "x", "target": "x"},
    ]
    + [
        {"kind": kind, kind: value, "target": value}
        for kind in ("recall", "budget")
        for value in ("0", "inf", "")
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(run, researcher, asked):
    assert researcher.get("/p/forum/runs/1/goal/", asked).status_code == 422
    assert researcher.post("/p/forum/runs/1/goal/keep/", asked).status_code == 422
    assert researcher.get(f"{API}/runs/1/goal/", asked).status_code in (400, 422)
    assert put(researcher, **asked).status_code in (400, 422)
    assert served(run) is None


def test_a_label_with_no_tested_item_gets_no_threshold_and_costs_none(project, researcher):
    run = add_run(project, SCORED[3:])
    activate(run)
    save_thresholds(run, [0.65, 0.35])
    assert "takes tested items with that label" in researcher.get("/p/forum/runs/1/goal/").text
    assert put(researcher, replace=True).status_code == 422
    assert served(run) == 0.65
