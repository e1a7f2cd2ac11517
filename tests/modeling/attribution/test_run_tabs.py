import pytest

from annotation.importing import import_file
from annotation.models import Role
from annotation.projects import create_project
from modeling.runs.training import train_now
from tests.modeling.attribution.corpus import rows, save


@pytest.fixture
def project(db, tmp_path):
    project = create_project("forum", "attribution")
    import_file(project, save(tmp_path / "posts.jsonl", rows()))
    return project


def test_runs_on_the_same_texts_are_compared_and_none_has_a_threshold(project, member):
    for seed in (0, 0, 1):
        train_now(project, parameters={"joinings": 1, "seed": seed})
    researcher = member(Role.RESEARCHER)
    page = researcher.get("/p/forum/runs/2/").text
    assert "/runs/2/against/" in page
    assert "/runs/2/goal/" not in page
    assert "have the same macro F1" in researcher.get("/p/forum/runs/2/against/").text
    assert "into different texts" in researcher.get("/p/forum/runs/3/against/").text
    assert "no threshold to choose" in researcher.get("/p/forum/runs/2/goal/").text
    goal = {"label": project.labels.first().key}
    assert researcher.put("/api/projects/forum/goal/", goal, "application/json").status_code == 422
