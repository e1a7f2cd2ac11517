import io
import os
import time
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.importing.order import File, Order
from annotation.models import Item, Role
from modeling.locking.test_sets import lock_test_set
from modeling.models.moderation import Traffic
from modeling.pruning.plan import plan_pruning, prune
from modeling.runs.activation import activate
from modeling.taking.again import AGAIN
from tests.modeling.runs import add_run

LONG_AGO = timezone.now() - timedelta(days=31)


@pytest.fixture(autouse=True)
def store(settings, tmp_path):
    settings.MEDIA_ROOT, settings.DATA_DIR = tmp_path / "files", tmp_path


def old_runs(project, count):
    runs = [add_run(project) for _ in range(count)]
    project.runs.update(created=LONG_AGO)
    return runs


def pruning(*arguments):
    call_command("prune", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def numbers(project):
    return sorted(project.runs.values_list("number", flat=True))


def test_the_preview_deletes_nothing_and_tells_what_confirming_frees(project):
    first, second, _ = old_runs(project, 3)
    size = f"{(first.predictions_file.size + second.predictions_file.size) / 1024:.1f}\xa0KB"
    preview = pruning("--keep", "1")
    assert "Runs of forum: 1, 2\n" in preview and f"To free {size}" in preview
    assert numbers(project) == [1, 2, 3]
    assert f"Freed {size}" in pruning("--keep", "1", "--confirm")
    assert numbers(project) == [3] and not default_storage.exists(first.predictions_file.name)
    assert Item.objects.filter(label__isnull=False).count() == 24
    assert "nothing to prune" in pruning("--keep", "1")


def test_runs_that_are_needed_or_young_stay(project):
    active, compared, repeated, tuned, served, young, _unneeded, _newest = old_runs(project, 8)
    activate(active)
    comparison = project.comparisons.create(number=1)
    project.runs.filter(id__in=[active.id, compared.id]).update(comparison=comparison)
    project.jobs.create(kind=AGAIN, parameters={"again": repeated.number})
    project.runs.filter(id=tuned.id).update(saved_thresholds=[0.3, 0.7])
    counts = dict.fromkeys(("band", "posts", "held", "watched", "risk"), 1)
    Traffic.objects.create(project=project, hour=time.time() // 3600, run=served.number, **counts)
    project.runs.filter(id=young.id).update(created=timezone.now() - timedelta(days=29))
    pruning("--keep", "1", "--confirm")
    assert numbers(project) == [1, 2, 3, 4, 5, 6, 8]


def test_a_run_that_is_activated_after_the_preview_stays(project):
    first, *_ = old_runs(project, 3)
    plan = plan_pruning(keep=1)
    activate(first)
    assert prune(plan) == [first] and numbers(project) == [1, 3]


def test_a_locked_test_set_keeps_the_runs_that_its_reports_count(project):
    old_runs(project, 3)
    lock_test_set(project, 50, 0)
    assert plan_pruning(keep=1).runs == []


def test_only_old_files_that_nothing_needs_go(project, tmp_path):
    job = project.jobs.create(kind="run", state="running")
    project.jobs.create(kind="import", parameters=Order([File("a", "imports/awaited", True)]).to_json())
    kept = ["imports/awaited", f"runs/{project.id}/{job.id}/model", "not-ours/file"]
    gone = ["imports/abandoned", "runs/999999/1/model"]
    for name in (*kept, *gone, "imports/young"):
        default_storage.save(name, ContentFile(b"x"))
    kept.append(add_run(project).predictions_file.name)
    (copy := tmp_path / "before-upgrade/miwake-2020-m1.sqlite3").parent.mkdir()
    copy.touch()
    for path in (copy, *map(default_storage.path, [*kept, *gone])):
        os.utime(path, (0, 0))
    pruning("--confirm")
    assert all(map(default_storage.exists, [*kept, "imports/young"]))
    assert not any(map(default_storage.exists, gone)) and not copy.exists()


def test_old_jobs_and_sessions_go_but_for_the_latest_and_those_of_runs(project):
    of_run, _old, latest = (
        project.jobs.create(kind="run", state="done", finished=LONG_AGO) for _ in range(3)
    )
    waiting = project.jobs.create(kind="run")
    project.runs.filter(id=add_run(project).id).update(job=of_run)
    Session.objects.create(pk="expired", expire_date=LONG_AGO)
    Session.objects.create(pk="live", expire_date=timezone.now() + timedelta(days=1))
    pruning("--confirm")
    assert set(project.jobs.all()) == {of_run, latest, waiting}
    assert [session.pk for session in Session.objects.all()] == ["live"]


@pytest.mark.parametrize("option", ["--days=-1", "--days=99999999999", "--keep=0", "--project=absent"])
def test_bad_options_are_refused(project, option):
    with pytest.raises(CommandError):
        pruning(option)


def test_a_researcher_deletes_a_run_but_not_the_active_one(project, member):
    researcher, (active, other) = member(Role.RESEARCHER), old_runs(project, 2)
    activate(active)
    assert "is the active model" in researcher.get("/p/forum/runs/1/delete/").text
    assert researcher.post("/p/forum/runs/1/delete/").status_code == 422
    assert "Delete this run" in researcher.get("/p/forum/runs/2/delete/").text
    assert "Run 2 was deleted." in researcher.post("/p/forum/runs/2/delete/", follow=True).text
    assert numbers(project) == [1] and not default_storage.exists(other.predictions_file.name)


def test_the_api_deletes_a_run_unless_a_job_needs_it(project, member):
    researcher, _ = member(Role.RESEARCHER), old_runs(project, 2)
    project.jobs.create(kind="slices", parameters={"run": 1}, state="running")
    assert [researcher.delete(f"/api/projects/forum/runs/{n}/").status_code for n in (1, 2, 2)] == [
        422,
        204,
        404,
    ]
