import io
import json

import pytest
from django.core.management import call_command

from annotation.labels import merge_label
from annotation.messages import Refusal
from annotation.models import Item, Post, Role
from annotation.projects import create_project
from modeling.runs.training import train_now
from tests.modeling.attribution.corpus import HABITS, rows, save, write

PAGE, API = "/p/forum/who-wrote/", "/api/projects/forum/who-wrote/"


@pytest.fixture
def project(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return create_project("forum", "attribution")


@pytest.fixture
def load(project, tmp_path):
    return lambda given: command("import", save(tmp_path / "posts.jsonl", given))


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


def command(*arguments):
    out = io.StringIO()
    call_command(*arguments, "--project", "forum", stdout=out, stderr=io.StringIO())
    return out.getvalue()


def ask(client, address, **body):
    return client.post(address, body, content_type="application/json")


@pytest.mark.parametrize("method", ["auto", "weighted-features"])
def test_training_prints_the_figures_and_its_model_scores(load, researcher, tmp_path, method):
    load(rows())
    found = json.loads(command("train", "--method", method, "--set", "joinings=2", "--json"))
    assert [found[name] for name in ("complete", "partial", "macro_f1", "auc")] == [1, 1, 1, 1]
    assert set(found["classes"]) == set(HABITS)

    text = write("kansai", 40)
    (tmp_path / "new.txt").write_text(text + "\n\n", encoding="utf-8")
    verdict, blank = map(json.loads, command("score", str(tmp_path / "new.txt")).splitlines())
    assert verdict["label"] == "kansai" and sum(verdict["scores"].values()) == pytest.approx(1)
    assert verdict["reasons"] and all(text[r["start"] : r["end"]] == r["text"] for r in verdict["reasons"])
    assert set(blank["scores"].values()) == {0.25}
    assert ask(researcher, "/api/projects/forum/score/", texts=[text]).json()["results"] == [verdict]

    page = researcher.get("/p/forum/dashboard/").content.decode()
    assert ("Retention" in page) == (method == "weighted-features")
    assert "&lt;b&gt;old" in page and "<b>old" not in page


def test_the_same_seed_gives_the_same_run(project, load):
    load(rows())
    first, second = (train_now(project, "weighted-features", {"length": 50, "joinings": 1}) for _ in "12")
    assert (first.report, first.figures) == (second.report, second.figures)


def test_the_api_ranks_with_evidence_and_stores_nothing(project, load, researcher):
    load(rows())
    assert ask(researcher, API, text="あ" * 200).status_code == 422
    train_now(project, parameters={"joinings": 1})
    answer = ask(researcher, API, text=write("rough", 12), candidates=2).json()
    first, second = answer["candidates"]
    assert (first["author"], answer["authors"], answer["cannot_tell"]) == ("rough", 4, False)
    assert first["score"] > 0.5 > second["score"] and first["evidence"][0]["spans"]
    assert (answer["measured"]["length"], answer["measured"]["first"]) == (100, 1)
    assert Post.objects.count() == 80

    short = ask(researcher, API, text=write("rough", 2) + " " * 200).json()
    assert short["cannot_tell"] and short["candidates"] == []
    foreign = "The quick brown fox jumps. " * 20
    assert ask(researcher, API, text=foreign).json()["cannot_tell"]
    assert "hardly Japanese" in researcher.post(PAGE, {"text": foreign}).text
    assert ask(researcher, API, text="あ" * 100_001).status_code == 422
    assert researcher.post(PAGE, {"text": "あ" * 100_001}).status_code == 422


def test_authors_merged_since_the_run_are_one_candidate(project, load, researcher):
    load(rows())
    train_now(project, parameters={"joinings": 1})
    merge_label(project.labels.get(key="rough"), project.labels.get(key="kansai"))
    candidates = ask(researcher, API, text=write("rough", 12)).json()["candidates"]
    assert len(candidates) == 3 and candidates[0]["author"] == "kansai" and candidates[0]["evidence"]


def test_a_miss_shows_its_text_until_that_is_deleted(project, load, researcher):
    borrowed = [write("rough", 12, 100), write("polite", 12, 100)]
    load([*rows(), *({"author": "mimic", "text": text} for text in borrowed)])
    train_now(project, parameters={"joinings": 1, "length": 100})
    page = researcher.get("/p/forum/runs/1/?author=mimic").content.decode()
    assert "Misses in all joinings: 2" in page and all(text[:100] in page for text in borrowed)
    Item.objects.filter(post__author="mimic").delete()
    assert "deleted since the run" in researcher.get("/p/forum/runs/1/?author=mimic").content.decode()


def test_without_authors_the_pages_say_what_to_do(project, researcher):
    with pytest.raises(Refusal, match="two authors with two posts"):
        train_now(project)
    assert "no model of the authors yet" in researcher.get(PAGE).content.decode()


def test_another_task_is_refused(project, researcher):
    project.task = "harmful"
    project.save()
    assert ask(researcher, API, text="あ").status_code == 422
