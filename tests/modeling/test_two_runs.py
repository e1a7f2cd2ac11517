import pytest
from django.utils import timezone

from annotation import jobs
from annotation.deciding.consensus import rule
from annotation.labels import merge_label
from annotation.models import Job, Post, Role
from annotation.projects import create_project
from modeling.dashboard.against import Against
from modeling.dashboard.keeping import keep_goal
from modeling.dashboard.thresholds import save_thresholds
from modeling.evaluation.goals import Goal
from modeling.runs.activation import activate, active_run
from modeling.runs.retraining import set_retrain_every, start_due_runs
from modeling.runs.succession import activate_if_no_worse
from modeling.runs.training import queue_run, train_now
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import add_run, run_on

TRUTH = ["harmful"] * 20 + ["harmless"] * 20
OTHER = {"harmful": "harmless", "harmless": "harmful"}


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


@pytest.fixture
def make(project):
    """A run on the same forty posts that errs on some, and in which some have the other label."""
    items = add_posts(project, [(f"<i>post {at}</i>", key) for at, key in enumerate(TRUTH)])

    def run(wrong=(), relabelled=(), sure=0.6):
        scored = [
            (
                "",
                OTHER[key] if at in relabelled else key,
                (0.6 if key == "harmless" else 1 - sure)
                if at in wrong
                else {"harmful": 0.8, "harmless": 0.2}[key],
            )
            for at, key in enumerate(TRUTH)
        ]
        return run_on(project, items, scored)

    return run


def against(client, number=2, path="", **query):
    return client.get(f"/api/projects/forum/runs/{number}/against/{path}", query).json()


def test_what_was_fixed_and_what_broke(make, researcher):
    make(wrong=[0, 1, 20])
    make(wrong=[0, 21])
    found = against(researcher)
    assert [found[name] for name in ("other", "compared", "fixed", "broken", "relabelled")] == [
        1,
        40,
        2,
        1,
        0,
    ]
    recall = found["classes"][0]["figures"]["recall"]
    assert (recall["other"], recall["value"], recall["p"]) == (0.9, 0.95, 1)
    fixed = against(researcher, path="items/", show="fixed", truth="harmless")["results"]
    assert [(row["text"], row["other"]["predicted"]) for row in fixed] == [("<i>post 20</i>", "harmful")]
    page = researcher.get("/p/forum/runs/2/against/").text
    assert "&lt;i&gt;post 21&lt;/i&gt;" in page
    assert "may be chance" in page
    assert "No label changed" in page


def test_the_default_rival_is_the_active_model_or_else_the_run_before(make, researcher):
    first = make()
    assert "no other run to compare" in researcher.get("/p/forum/runs/1/against/").text
    make()
    third = make()
    activate(first)
    assert against(researcher, 3)["other"] == 1
    activate(third)
    assert against(researcher, 3)["other"] == 2
    assert "/p/forum/runs/2/against/" in researcher.get("/p/forum/runs/").text


def test_corrections_are_counted_and_left_out(make, researcher):
    make(wrong=[0, 1, 2])
    make(wrong=[0, 1, 2], relabelled=[0, 1, 30])
    found = against(researcher)
    assert (found["compared"], found["relabelled"], found["relabelled_to_earlier_answer"]) == (37, 3, 2)
    accuracy = {
        name: against(researcher, labels=name)["overall"]["accuracy"] for name in ("later", "earlier")
    }
    assert (accuracy["later"]["other"], accuracy["earlier"]["other"]) == (38 / 40, 37 / 40)
    assert "changed between the runs: 3 of 40" in researcher.get("/p/forum/runs/1/against/").text


def test_runs_with_no_item_in_common_say_so(project, researcher):
    add_run(project)
    add_run(project)
    assert "no item in common" in researcher.get("/p/forum/runs/2/against/").text
    assert against(researcher)["classes"] == []


def test_a_rename_or_a_merge_is_no_change_of_label(db):
    project = create_project("other", "toxicity")
    before = [("a", "sexual", [0.4, 0.3, 0.3]), ("b", "violent", [0.1, 0.8, 0.1]), ("c", "normal", [1, 0, 0])]
    items = add_posts(project, [row[:2] for row in before])
    first = run_on(project, items, before, ("normal", "sexual", "violent"))
    merge_label(project.labels.get(key="sexual"), project.labels.get(key="violent"))
    project.labels.filter(key="normal").update(key="fine")
    after = [("c", "fine", 0.1), ("b", "violent", 0.9), ("a", "violent", 0.2)]
    both = Against(run_on(project, items[::-1], after, ("violent", "fine")), first)
    assert both.counts == {"broken": 1, "fixed": 0, "relabelled": 0}
    assert both.changes("broken")[:5][0].text == "a"


@pytest.mark.parametrize("name", ["run", "labels", "label", "show", "truth"])
@pytest.mark.parametrize("value", ["2", "x\x00", "²", "9" * 30])
def test_a_bad_query_is_refused(make, researcher, name, value):
    make()
    make()
    assert researcher.get("/p/forum/runs/2/against/", {name: value}).status_code == 422


@pytest.mark.parametrize(
    ("new", "takes_over"),
    [
        ({"wrong": [0, 1]}, True),
        ({"wrong": [0, 1, 2, 3]}, True),
        ({"wrong": [0, 1, 2, 3, 4]}, False),
        # Its own figures are better, but only because the first run's answers were made the labels.
        ({"wrong": [0, 1, 2, 3, 4], "relabelled": [0, 1, 2, 3]}, False),
        ({"relabelled": range(30)}, False),
    ],
)
def test_an_automatic_run_takes_over_only_if_it_is_no_worse(project, make, researcher, new, takes_over):
    activate(make(wrong=[0, 1, 2, 3]))
    activate_if_no_worse(make(**new))
    assert active_run(project).number == 1 + takes_over
    said = "Activated automatically." if takes_over else "Not activated automatically."
    assert all(said in researcher.get(f"/p/forum/runs/{path}").text for path in ("", "2/"))
    assert researcher.get("/api/projects/forum/runs/2/").json()["decision"]["activated"] == takes_over


def test_it_waits_rather_than_lose_a_threshold_saved_by_hand(project, make):
    activate(first := make(wrong=[0]))
    save_thresholds(first, [0.3, 0.7])
    activate_if_no_worse(second := make())
    assert active_run(project) == first
    assert "saved by hand" in second.decision.reason["template"]


def test_with_a_goal_a_worse_order_of_scores_counts_too(project, make):
    activate(first := make(wrong=[0]))
    keep_goal(project, project.labels.get(key="harmful"), Goal("recall", 1))
    activate_if_no_worse(make(wrong=[0], sure=0.9))
    assert active_run(project) == first
    activate_if_no_worse(third := make(wrong=[0], sure=0.55))
    assert active_run(project) == third
    assert 0.2 < third.saved_thresholds[0] < 0.45


def test_the_sweeps_run_takes_over_and_a_manual_one_waits(project):
    items = add_posts(project, posts())
    train_now(project, "naive-bayes")
    set_retrain_every(project, 1)
    add_posts(project, [("あの人は無能だ", None)])
    rule(project, type(items[0]).objects.get(label=None), items[0].label, None)
    start_due_runs()
    queue_run(project, "naive-bayes")
    for job in Job.objects.filter(state="queued").order_by("id"):
        jobs.work_on(job.id)
    assert (project.runs.count(), active_run(project).number) == (3, 2)


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("better_on_training", [False, True])
def test_a_test_set_never_chooses_the_model(project, make, locked, better_on_training):
    tested = [0, 1, 2, 20, 21, 22]
    posts = project.posts.order_by("id")
    Post.objects.filter(id__in=[posts[at].id for at in tested]).update(
        thread="t", split="test" * (not locked)
    )
    if locked:
        lock = project.locked_sets.create(percent=15, seed=0, locked=timezone.now())
        lock.units.create(kind="thread", name="t")
    runs = [make(wrong=[5]), make(wrong=tested)][:: 1 if better_on_training else -1]
    activate(runs[0])
    activate_if_no_worse(runs[1])
    assert runs[1].decision.activated == better_on_training
    assert runs[1].decision.reason["values"]["count"] == "34"


def test_an_attribution_run_with_a_test_set_waits(project, make):
    activate(make(wrong=[0]))
    project.posts.update(split="test")
    project.task = "attribution"
    activate_if_no_worse(run := make())
    assert not run.decision.activated and "must not choose" in run.decision.reason["template"]
