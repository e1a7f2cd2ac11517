from pathlib import Path

import pytest

from annotation.deleting import delete_project
from annotation.jobs import cancel_job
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
