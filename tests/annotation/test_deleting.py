from pathlib import Path

import pytest

from annotation import deleting
from annotation.deleting import delete_project
from annotation.importing import removal_job
from annotation.jobs import cancel_job, work_on
from annotation.messages import Refusal
from annotation.models import Annotation, Post, Project, Role
from tests.modeling.runs import add_run


def test_a_project_goes_with_its_labels_and_models_only_once_its_name_is_typed(project, member, turn):
    owner, run = member(Role.OWNER), add_run(project)
    item = owner.get("/api/projects/forum/items/").json()["results"][0]["item"]
    turn(owner, {"item": item, "label": "harmful"})
    owner.post("/p/forum/settings/delete/", {"name": "form"})
    assert Annotation.objects.exists()
    owner.post("/p/forum/settings/delete/", {"name": "forum"})
    assert not (Project.objects.exists() or Post.objects.exists() or Path(run.predictions_file.path).exists())


def test_a_run_holds_up_deleting_but_a_job_that_nobody_asked_for_does_not(project):
    project.jobs.create(kind="ordering")
    run = project.jobs.create(kind="run")
    with pytest.raises(Refusal, match="Cancel"):
        delete_project(project)
    cancel_job(run)
    delete_project(project)
    assert not Project.objects.exists()


def test_a_large_project_is_closed_at_once_and_deleted_by_a_job(
    project, member, add_posts, turn, monkeypatch
):
    monkeypatch.setattr(deleting, "AT_ONCE", 2)
    monkeypatch.setattr(deleting, "STEP", 2)
    owner, annotator = member(Role.OWNER), member(Role.ANNOTATOR)
    turn(annotator, {"item": add_posts(5)[0], "label": "harmful"})
    for _ in range(2):
        page = owner.post("/p/forum/settings/delete/", {"name": "forum"}, follow=True)
    assert [each.going for each in page.context["projects"]] == [True]
    assert annotator.get("/p/forum/label/").status_code == 404
    assert owner.get("/api/projects/forum/items/").json()["results"] == []
    work_on(project.jobs.get(state="queued").id)
    assert not (Project.objects.exists() or Post.objects.exists() or Annotation.objects.exists())


def test_a_large_file_is_removed_by_a_job_and_its_copies_return_to_the_queue(
    project, member, add_posts, monkeypatch
):
    monkeypatch.setattr(removal_job, "AT_ONCE", 2)
    monkeypatch.setattr(removal_job, "STEP", 2)
    add_posts(5)
    add_posts([{"id": "copy", "text": "投稿 1"}, {"id": "other", "text": "別の投稿"}])
    assert (project.item_count, project.waiting_count) == (7, 6)
    owner, address = member(Role.OWNER), f"/p/forum/import/files/{project.sources.earliest('id').id}/remove/"
    assert "job-ended" in owner.post(address).text
    work_on(project.jobs.get(state="queued").id)
    assert owner.get(address, headers={"HX-Request": "true"})["HX-Redirect"] == "/p/forum/import/"
    project.refresh_from_db()
    assert (project.posts.count(), project.item_count, project.waiting_count) == (2, 2, 2)
