import numpy as np
import pytest
from pytest_django.asserts import assertContains, assertNotContains

from annotation import jobs
from annotation.deciding.consensus import rule
from annotation.messages import Refusal
from annotation.models import Item, Job, Role
from annotation.projects import create_project
from modeling.comparing.outlook import outlook
from modeling.comparing.starting import discard_frozen_labels, start_comparison
from modeling.dashboard.harmless import harmless_figures
from modeling.evaluation.learning import growing_folds
from modeling.evaluation.splits import Example, split
from modeling.methods.naive_bayes import NaiveBayes
from modeling.methods.registry import methods_for
from modeling.runs.activation import activate, active_run
from modeling.runs.training import queue_run, train_now
from modeling.text.analysis import Text
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import add_run

API = "/api/projects/forum/"
QUICK = ["naive-bayes", "graham", "robinson"]


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def items(project):
    return add_posts(project, posts())


@pytest.fixture
def client(member):
    return member(Role.RESEARCHER)


def work(count=None):
    for job in Job.objects.filter(state="queued").order_by("id")[:count]:
        jobs.work_on(job.id)


def states():
    return list(Job.objects.order_by("id").values_list("state", flat=True))


def test_every_method_sees_the_labels_that_the_first_one_saw(project, items, tmp_path):
    comparison = start_comparison(project, QUICK)
    work(1)
    discard_frozen_labels()
    for item in items[:10]:
        rule(project, item, project.labels.get(key="harmless"), None)
    work()
    assert [run.figures["classes"]["harmful"]["support"] for run in comparison.runs.all()] == [45, 45, 45]
    assert list(tmp_path.rglob(f"runs/{project.id}/*.json.gz"))
    discard_frozen_labels()
    assert not list(tmp_path.rglob(f"runs/{project.id}/*.json.gz"))


def test_two_methods_run_at_once_and_leave_room_for_an_ordinary_run(project, items):
    start_comparison(project, QUICK)
    queue_run(project, "graham")
    queue_run(project, "robinson")
    assert [jobs._claim(job) for job in Job.objects.order_by("id")] == [True, True, False, True, False]


def test_a_compared_run_is_neither_active_nor_newest_until_it_is_chosen(project, items):
    start_comparison(project, ["graham"])
    work()
    assert active_run(project) is None
    ordinary = train_now(project, "naive-bayes")
    comparison = start_comparison(project, ["robinson"])
    work()
    assert project.runs.first() == active_run(project) == ordinary
    activate(comparison.runs.get())
    assert project.runs.first().method == "robinson"


def test_one_failure_leaves_the_other_methods_standing(project, items, client, monkeypatch):
    monkeypatch.setattr(NaiveBayes, "fit", lambda self, texts, labels: 1 / 0)
    assert client.post(API + "comparisons/", {"methods": QUICK}, "application/json").status_code == 202
    with pytest.raises(ZeroDivisionError):
        work(1)
    work()
    entries = client.get(API + "comparisons/1/").json()["entries"]
    assert [entry["job"]["state"] for entry in entries] == ["done", "done", "failed"]
    assert entries[0]["figures"]["macro_f1"] >= entries[1]["figures"]["macro_f1"]
    page = client.get("/p/forum/compare/1/")
    assertContains(page, "ZeroDivisionError")
    assertContains(page, "Make active", count=2)


def test_one_method_or_all_can_be_cancelled(project, items, client):
    client.post("/p/forum/compare/", {"method": QUICK})
    assertContains(client.post("/p/forum/compare/", {"method": QUICK}), "under way", status_code=422)
    client.post("/p/forum/compare/1/cancel/", {"method": "graham"})
    work(1)
    assert states() == ["done", "cancelled", "queued"]
    client.delete(API + "comparisons/1/")
    assert states() == ["done", "cancelled", "cancelled"]


def test_slow_methods_are_left_out_unless_asked_for(project, items):
    chosen = {job.parameters["method"] for job in start_comparison(project).jobs.all()}
    assert {"auto", *QUICK} <= chosen
    assert "encoder" in {method.name for method in methods_for("post")} - chosen


@pytest.mark.parametrize(("methods", "cause"), [([], "at least one"), (["oracle"], "no method")])
def test_a_bad_choice_starts_nothing(project, items, methods, cause):
    with pytest.raises(Refusal, match=cause):
        start_comparison(project, methods)
    assert states() == []


def test_the_curve_ends_at_the_figure_of_a_run(project, items, client):
    job = client.post(API + "learning-curves/", {"method": "naive-bayes"}, "application/json").json()
    work()
    curve = client.get(f"{API}learning-curves/{job['id']}/").json()
    points = curve["result"]["points"]
    assert [point["labels"] for point in points[-2:]] == [36, 72]
    assert points[-1]["macro_f1"] == train_now(project, "naive-bayes").figures["macro_f1"]
    assertContains(client.get("/p/forum/learning-curve/"), curve["outlook"])


def test_the_curve_grows_by_whole_threads_and_holds_out_the_same_rows():
    rows = [Example(n, Text(str(n)), "ab"[n % 2], n, f"thread {n // 10}") for n in range(400)]
    steps = growing_folds(split(rows, 0), np.arange(400) % 2, 0)
    assert [len(folds[0].train) for folds in steps] == [20, 40, 80, 160, 320]
    for fewer, more in zip(steps[0], steps[1], strict=True):
        assert set(fewer.train) < set(more.train)
        assert fewer.held_out.tolist() == more.held_out.tolist()
        assert len(set(fewer.train // 10)) == 2
        assert not set(more.train // 10) & set(more.held_out // 10)


@pytest.mark.parametrize(
    ("gain", "words"),
    [([0.01, 0.06], "still rising"), ([-0.01, 0.01], "little"), ([-0.03, 0.08], "too early")],
)
def test_the_outlook_follows_the_last_gain(gain, words):
    assert words in str(outlook({"gain_interval": gain}))


def test_mixing_up_two_harmful_labels_is_no_error_against_harmless(project, client):
    keys, sure = ("harmless", "harmful", "unknown"), np.eye(3) * 0.7 + 0.1
    answers = [(0, 0), (0, 0), (0, 1), (1, 2), (2, 1), (1, 1), (2, 0), (1, 0)]
    run = add_run(project, [(f"post {n}", keys[a], sure[b]) for n, (a, b) in enumerate(answers)], keys)
    rest = harmless_figures(run, "harmless")["classes"]["rest"]
    assert (rest["precision"], rest["recall"], rest["f1"]) == pytest.approx((3 / 4, 3 / 5, 2 / 3))
    assertContains(client.get("/p/forum/runs/1/"), "/runs/1/harmless/")
    section = client.get("/p/forum/runs/1/harmless/")
    missed = client.get("/p/forum/runs/1/items/?" + section.context["rest_row"][1].query)
    assert {row.item.text for row, _ in missed.context["rows"]} == {"post 6", "post 7"}
    assert client.get("/p/forum/runs/1/harmless/?harmless=unknown").context["misses"] == 1


def test_a_two_label_run_has_no_harmless_view(project, client):
    add_run(project)
    assertNotContains(client.get("/p/forum/runs/1/"), "/runs/1/harmless/")


def test_a_run_says_how_many_rule_labels_it_learnt_from(project, items):
    Item.objects.filter(id__in=[item.id for item in items[:7]]).update(origin=Item.Origin.RULE)
    run = train_now(project, "naive-bayes")
    assert (run.figures["support"], run.figures["cross_validated"]) == (83, True)
    assert run.notes[-1]["values"] == {"count": 7}


def test_an_untested_run_gives_way_to_the_first_tested_one_only(db):
    project = create_project("sentences", "sarcasm-slander")
    untested = train_now(project, "sarcasm-patterns")
    assert (active_run(project), untested.figures) == (untested, None)
    add_posts(project, [(text, {"harmful": "slander", "harmless": "none"}[key]) for text, key in posts()])
    assert train_now(project, "naive-bayes") == active_run(project)
    activate(untested)
    train_now(project, "naive-bayes")
    assert active_run(project) == untested

    comparison = start_comparison(project, ["sarcasm-patterns", "keywords"])
    work()
    assert [run.figures["support"] for run in comparison.runs.all()] == [90, 90]
