from pathlib import Path

import pytest

from annotation import jobs
from annotation.deciding.consensus import rule
from annotation.labels import set_retired
from annotation.messages import Refusal
from annotation.models import Job
from modeling.evaluation.predictions import Predictions
from modeling.runs import classifying
from modeling.runs.activation import activate, active_run
from modeling.runs.retraining import set_retrain_every, start_due_runs
from modeling.runs.run_files import write_file
from modeling.runs.training import queue_run, train_now
from tests.modeling.corpus import add_posts, posts


@pytest.fixture
def items(project):
    return add_posts(project, posts())


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    """Lists the stored files."""
    settings.MEDIA_ROOT = tmp_path
    return lambda: {path for path in tmp_path.rglob("*") if path.is_file()}


def relabel(project, items):
    for item in items:
        rule(project, item, project.labels.get(key="harmless"), None)


def test_the_first_run_becomes_active_and_later_ones_wait(project, items):
    first, second = train_now(project), train_now(project, "naive-bayes", {"alpha": "2", "seed": 3})
    assert (second.number, second.parameters, second.seed) == (2, {"alpha": 2}, 3)
    assert active_run(project) == first
    activate(second)
    assert active_run(project) == second


def test_a_run_leaves_out_unlabelled_unknown_and_unpublished_items(project, items):
    add_posts(project, [*posts("unknown"), ("まだ", None)])
    published = project.visible_through
    add_posts(project, [("取り込み中", "harmful")])
    project.visible_through = published
    project.save()
    run = train_now(project)
    assert [label["key"] for label in run.labels] == ["harmful", "harmless"]
    stored = Predictions.from_bytes(Path(run.predictions_file.path).read_bytes())
    assert sorted(stored.item_ids) == [item.id for item in items]


def test_rows_imported_as_test_are_the_ones_measured(project, items):
    add_posts(project, [("無能な上司", "harmful"), ("親切な上司", "harmless")], split="test")
    assert train_now(project).figures["support"] == 2


def test_a_retired_label_does_not_count_towards_enough(project, items):
    set_retired(project.labels.get(key="harmless"), True)
    with pytest.raises(Refusal, match="two labels"):
        queue_run(project)
    assert not Job.objects.exists()


def test_labels_changed_during_a_run_do_not_reach_it(project, items, monkeypatch):
    monkeypatch.setattr(jobs, "REPORT_SECONDS", 0)
    run = train_now(project, watcher=lambda done, step: done and relabel(project, items[:10]))
    assert run.figures["classes"]["harmful"]["support"] == 45


def test_asking_twice_queues_one_job(project, items):
    assert queue_run(project) == queue_run(project) != queue_run(project, "linear")


@pytest.mark.django_db(transaction=True)
def test_a_run_cancelled_at_the_last_moment_leaves_nothing(project, items, files, monkeypatch):
    job, dump = queue_run(project), classifying.dump_model
    monkeypatch.setattr(classifying, "dump_model", lambda model: jobs.cancel_job(job) or dump(model))
    jobs.work_on(job.id)
    job.refresh_from_db()
    assert (job.state, project.runs.count(), active_run(project), files()) == ("cancelled", 0, None, set())


def test_the_run_of_a_killed_worker_starts_again_without_its_leftovers(project, items, files):
    job = queue_run(project)
    write_file(job, "zip", b"half a mod")
    Job.objects.update(state="running", attempts=1, missed_beats=jobs.MAX_MISSED_BEATS)
    jobs.recover_stalled_jobs()
    jobs.work_on(job.id)
    run = project.runs.get()
    kept = (run.model_file, run.predictions_file, run.reasons_file, run.frozen_file)
    assert files() == {Path(file.path) for file in kept}


def test_a_project_retrains_after_n_new_labels_with_the_active_recipe(project, items):
    train_now(project, "naive-bayes", {"alpha": 2})
    set_retrain_every(project, 3)
    waiting = Job.objects.filter(state="queued")
    relabel(project, items[:2])
    start_due_runs()
    assert not waiting.exists()
    relabel(project, items[2:3])
    start_due_runs()
    assert waiting.get().parameters == {
        "method": "naive-bayes",
        "parameters": {"alpha": 2, "seed": 0},
        "automatic": True,
    }


def test_automatic_runs_go_one_at_a_time(project, items):
    set_retrain_every(project, 1)
    queue_run(project, "naive-bayes")
    relabel(project, items[:2])
    start_due_runs()
    assert Job.objects.count() == 1


def test_a_failed_automatic_run_is_not_repeated(project):
    items = add_posts(project, [("草", "harmful")] * 20)
    set_retrain_every(project, 5)
    relabel(project, items[:10])
    start_due_runs()
    jobs.work_on(Job.objects.get().id)
    start_due_runs()
    assert Job.objects.get().state == "failed"
