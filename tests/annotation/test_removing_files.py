import pytest
from django.urls import reverse

from annotation.deciding.consensus import rule
from annotation.importing import import_file
from annotation.importing.removal import Loss
from annotation.models import Annotation, Item, Job, Role


@pytest.fixture
def wrong(project, tmp_path):
    (tmp_path / "right.csv").write_text("text,label\n残る,\n残す,無害\n", encoding="utf-8")
    (tmp_path / "wrong.csv").write_text("text,label,annotator\nあ,有害,x\nい,,\nう,,\n", encoding="utf-8")
    import_file(project, tmp_path / "right.csv")
    import_file(project, tmp_path / "wrong.csv")
    rule(project, Item.objects.get(post__text="い"), project.labels.get(key="harmless"), None)
    return reverse("import-remove", args=[project.slug, project.sources.latest("id").id])


def test_removal_first_says_what_goes_and_leaves_other_files_alone(project, member, wrong, tmp_path):
    client = member(Role.RESEARCHER)
    assert wrong in client.get(reverse("import", args=[project.slug])).text
    assert client.get(wrong).context["loss"] == Loss(posts=3, labels=2, annotations=1, given_here=0)
    assert project.posts.count() == 5
    assert client.post(wrong).status_code == 302
    project.refresh_from_db()
    assert (project.posts.count(), project.item_count, project.waiting_count) == (2, 2, 1)
    assert not Annotation.objects.exists()
    assert import_file(project, tmp_path / "wrong.csv").new == 3


def test_removal_waits_for_a_running_import(project, member, wrong):
    project.jobs.create(kind="import", parameters={}, state=Job.State.RUNNING)
    assert member(Role.OWNER).post(wrong).status_code == 422
    assert project.posts.count() == 5
