"""A model goes from one project to another, by page, API and command."""

import io
import json
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.labels import merge_label
from annotation.messages import Refusal
from annotation.models import Project, Role
from annotation.projects import create_project
from miwake import load
from modeling.dashboard.thresholds import save_thresholds
from modeling.runs.activation import active_run
from modeling.runs.training import train_now
from modeling.serving.scoring import Scorer
from modeling.travel.loading import load_file
from tests.modeling.corpus import add_posts, posts
from tests.modeling.travel.files import altered, fitted, members_of, save

POSTS = ["うちの上司は本当に無能で困る", "近所の人がとても親切で助かった", "あの人は左利きだ"]


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.miwake"


@pytest.fixture
def foreign(path):
    return save(path, members_of(fitted("naive-bayes"), "naive-bayes"))


def trained(name="origin", task="harmful", labels=()):
    project = create_project(name, task, labels=labels)
    add_posts(project, posts(*labels))
    return train_now(project, "naive-bayes")


def command(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def answers(scorer):
    return [(each.label, each.scores, each.reasons) for each in scorer.score(POSTS)]


def upload(client, address, content):
    return client.post(address, {"file": SimpleUploadedFile("a.miwake", content)})


def test_it_serves_the_same_in_a_new_project_and_in_python_with_saved_thresholds_and_merged_labels(db, path):
    run = trained(task="custom", labels=("harmful", "harmless", "unknown"))
    save_thresholds(run, [0.999, 0.0001, 0.5])
    merge_label(*(run.project.labels.get(key=key) for key in ("unknown", "harmless")))
    command("export_model", "--project", "origin", "-o", path)
    assert "measured elsewhere" in command("import_model", path, "--project", "new")

    expected = answers(Scorer.of(run.project))
    assert expected[0][0] == "harmless" and expected[0][1]["harmful"] > 0.5
    assert answers(Scorer.of(Project.objects.get(name="new"))) == answers(load(path)) == expected


@pytest.mark.parametrize("address", ["/p/forum/models/", "/api/projects/forum/models/"])
def test_a_download_loads_as_a_run_that_is_measured_elsewhere_and_waits_to_be_activated(
    project, member, address
):
    client = member(Role.RESEARCHER)
    add_posts(project, posts())
    first = train_now(project, "naive-bayes")
    download = client.get(f"{address}1/", headers={"Accept": "application/octet-stream"})
    assert download["Content-Disposition"] == 'attachment; filename="forum-run1.miwake"'
    assert upload(client, address, download.getvalue()).status_code in (201, 302)

    second = client.get("/api/projects/forum/runs/2/").json()
    assert (second["active"], second["figures"]) == (False, None)
    assert second["report"]["elsewhere"]["figures"]["macro_f1"] == first.figures["macro_f1"]
    assert "Measured elsewhere" in client.get("/p/forum/models/").text
    assert "measured elsewhere" in client.post("/p/forum/runs/2/activate/", follow=True).text
    assert active_run(project).number == 2
    for page in ("dashboard/", "runs/", "runs/2/try/", "runs/2/take/", "runs/2/take/report.html", "runs/1/"):
        assert client.get(f"/p/forum/{page}").status_code == 200, page


def test_a_model_that_is_passed_on_still_says_where_it_was_trained(project, member, foreign):
    run = load_file(project, foreign)
    assert "numpy 1.0 → 2." in run.notes[1]["values"]["changes"]
    with ZipFile(io.BytesIO(member(Role.RESEARCHER).get("/p/forum/models/1/").getvalue())) as file:
        card = json.loads(file.read("card.json"))
    assert (card["project"], card["run"], card["labels"][0]["name_ja"]) == ("far away", 7, "有害")


def test_labels_are_matched_by_any_name_in_any_order(db, path):
    trained()
    command("export_model", "--project", "origin", "--run", 1, "-o", path)
    other = create_project("other", labels=["無害", "spam", "ＨＡＲＭＦＵＬ"])
    load_file(other, path)
    assert [each.label for each in Scorer.of(other).score(POSTS[:2])] == ["ＨＡＲＭＦＵＬ", "無害"]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("toxicity", "not train on: harmful, harmless. This project has: normal, sexual, violent"),
        ("sarcasm-slander", "do not fit"),
        ("author-pair", "authors do not travel"),
        ("attribution", "authors do not travel"),
    ],
)
def test_a_project_that_does_not_fit_is_told_why_and_keeps_nothing(db, foreign, settings, task, cause):
    other = create_project("other", task)
    with pytest.raises(Refusal, match=cause):
        load_file(other, foreign)
    assert not other.runs.exists()
    assert not list(settings.MEDIA_ROOT.rglob("*.*"))


def test_two_labels_of_the_model_cannot_be_one_here(project, path):
    members = members_of(fitted("naive-bayes"), "naive-bayes")
    renamed = altered(members, "card.json", lambda card: card["labels"][1].update(key="有害"))
    with pytest.raises(Refusal, match="are both “harmful” here"):
        load_file(project, save(path, renamed))


def test_automatic_retraining_never_inherits_an_encoder_name_from_a_file(project, path, monkeypatch):
    monkeypatch.setattr("modeling.methods.portable.opening.missing_extra", lambda modules: None)
    members = members_of(fitted("auto"), "auto")
    named = altered(members, "card.json", lambda card: card.update(parameters={"encoder": "some/model"}))
    assert load_file(project, save(path, named)).parameters == {}


@pytest.mark.parametrize("address", ["/p/forum/models/", "/api/projects/forum/models/"])
def test_a_file_that_is_no_model_is_refused(project, member, address):
    client = member(Role.RESEARCHER)
    for content in (b"", b"text,label\n"):
        response = upload(client, address, content)
        assert response.status_code == 422 and "not a Miwake model file" in response.text
    assert client.post(address, {"other": ""}).status_code in (400, 422)


def test_the_commands_name_what_is_missing_and_leave_nothing_behind(db, path):
    run = trained()
    path.write_bytes(b"nonsense")
    with pytest.raises(CommandError, match="not a Miwake model file"):
        command("import_model", path, "--project", "new")
    assert not Project.objects.filter(name="new").exists()
    with pytest.raises(CommandError, match="no run 9"):
        command("export_model", "--project", "origin", "--run", 9, "-o", path)
    run.model_file.storage.delete(run.model_file.name)
    with pytest.raises(CommandError, match="missing or damaged"):
        command("export_model", "--project", "origin", "-o", path)
    assert path.read_bytes() == b"nonsense"


def test_a_loaded_model_does_not_give_way_to_the_first_run_trained_here(project, foreign):
    loaded = load_file(project, foreign)
    add_posts(project, posts())
    train_now(project, "naive-bayes")
    assert active_run(project) == loaded
