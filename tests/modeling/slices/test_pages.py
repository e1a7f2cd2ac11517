import json

import pytest

from annotation.deleting import delete_project
from annotation.jobs import cancel_job, work_on
from annotation.messages import Refusal
from annotation.models import Annotation, Item, Job, Post, Role, Source
from modeling.models import Run, SliceSearch
from modeling.runs.results import tested_predictions as predictions_of
from modeling.runs.training import queue_run, train_now
from modeling.slices.members import members
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import add_run

PAGE, API = "/p/forum/runs/1/slices/", "/api/projects/forum/runs/1/slices/"
PLAIN = posts() * 2
CHOSEN = range(92, 180, 4)


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


def planted_run(project, ending=""):
    """Right but for every 29th post, and for the chosen harmless ones, which are all flagged."""
    scored = [
        (text + ending * (at in CHOSEN), "harmless" if at in CHOSEN else key, score)
        for at, (text, key) in enumerate(PLAIN)
        for score in [0.9 if at in CHOSEN or (key == "harmful") != (at % 29 == 0) else 0.1]
    ]
    run = add_run(project, scored)
    return run, predictions_of(run).item_ids[CHOSEN].tolist()


def searched(client):
    job = client.get(API)
    assert job.status_code == 202
    work_on(job.json()["id"])
    return client.get(API).json()["slices"]


def test_every_post_with_w_is_flagged_and_the_page_says_so(project, researcher):
    run, chosen = planted_run(project, "ｗ")
    (weak,) = searched(researcher)
    assert (weak["name"], weak["fault"], weak["label"]) == ("Laughter with ｗ", "false_alarms", "harmful")
    assert (weak["observed"], weak["at_risk"]) == (22, 22)
    assert "The word “w”" in [each["name"] for each in weak["alike"]]
    assert all(example.endswith("ｗ") for example in weak["examples"])
    assert members(run, weak["key"]).ids.tolist() == chosen

    page = researcher.get(PAGE).text
    assert "The model answered “Harmful” for 22 of the 22 that are not." in page
    assert f"items/?slice={weak['key']}&amp;outcome=wrong&amp;predicted=harmful" in page
    listed = researcher.get("/api/projects/forum/runs/1/predictions/", {"slice": weak["key"]}).json()
    assert sorted(each["item"] for each in listed["results"]) == chosen
    errors = researcher.get("/p/forum/runs/1/items/", {"slice": weak["key"], "outcome": "wrong"})
    assert errors.context["page"].paginator.count == 22 and "Laughter with ｗ" in errors.text
    assert "ｗ（笑い）" in researcher.get(PAGE, headers={"Accept-Language": "ja"}).text
    assert weak["examples"][0] not in json.dumps(SliceSearch.objects.get().found, ensure_ascii=False)


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"thread": "t9", "title": "<b>雑談</b>"}, "The thread “<b>雑談</b>”"),
        ({"author": "名無し"}, "Written by “名無し”"),
        ({"extra": {"board": "100%(s)"}}, "“board” is “100%(s)”"),
        ({"extra": {"meta": {"tags": ["a", None]}}}, "“meta.tags” is “a”"),
    ],
)
def test_a_fault_is_traced_to_what_the_posts_came_with(project, researcher, fields, name):
    _, chosen = planted_run(project)
    Post.objects.filter(items__in=chosen).update(**fields)
    assert searched(researcher)[0]["name"] == name
    assert "<b>" not in researcher.get(PAGE).text


def test_a_word_is_found_and_marked_in_whatever_form_it_takes(project, researcher):
    _, chosen = planted_run(project)
    for at, item in enumerate(Item.objects.order_by("id")):
        verb = ("走った", "走る")[at % 8 == 0] if item.id in chosen else ("歩いた", "歩く")[at % 8 == 0]
        Post.objects.filter(id=item.post_id).update(text=f"{item.text}。{verb}")
    assert searched(researcher)[0]["name"] == "The word “走る”"
    assert "。<mark>走っ</mark>た" in researcher.get(PAGE).text


def test_a_fault_is_traced_to_a_file(project, researcher):
    _, chosen = planted_run(project)
    source = Source.objects.create(project=project, name="late.csv", finished=True)
    Post.objects.filter(items__in=chosen).update(source=source)
    assert searched(researcher)[0]["name"] == "From the file “late.csv”"


def test_a_fault_is_traced_to_an_annotator(project, researcher):
    _, chosen = planted_run(project)
    careless, label = project.annotators.create(name="b"), project.labels.get(key="harmless")
    Annotation.objects.bulk_create(Annotation(item_id=id, annotator=careless, label=label) for id in chosen)
    assert searched(researcher)[0]["name"] == "Labelled by “b”"


def test_a_fault_is_traced_to_a_range_of_numbers(project, researcher):
    _, chosen = planted_run(project)
    for at, item in enumerate(Item.objects.order_by("id")):
        Post.objects.filter(id=item.post_id).update(extra={"likes": str(at + 1000 * (item.id in chosen))})
    assert searched(researcher)[0]["name"].startswith("“likes” is at least 1,1")


def test_a_fault_is_traced_to_length(project, researcher):
    _, chosen = planted_run(project)
    for item in Item.objects.filter(id__in=chosen):
        Post.objects.filter(id=item.post_id).update(text=item.text.ljust(40))
    assert searched(researcher)[0]["name"] == "40 characters or more"


def test_a_sentence_is_judged_by_its_own_words_and_not_by_its_post(project, researcher):
    _, chosen = planted_run(project, "（笑）")
    for item in Item.objects.exclude(id__in=chosen):
        Item.objects.filter(id=item.id).update(kind="sentence", start=0, end=len(item.text))
        Post.objects.filter(id=item.post_id).update(text=item.text + "（笑）")
    assert searched(researcher)[0]["name"] == "Laughter with (笑)"


def test_a_run_whose_items_are_gone_has_no_slice(project, researcher):
    run, _ = planted_run(project, "ｗ")
    project.posts.all().delete()
    assert searched(researcher) == []
    assert "No weak slice was found" in researcher.get(PAGE).text
    with pytest.raises(Refusal):
        members(run, "word-0")


def test_the_page_queues_one_search_and_repeats_a_cancelled_one_only_when_asked(project, researcher):
    planted_run(project)
    assert "Waiting to start" in researcher.get(PAGE).text
    researcher.get(PAGE)
    cancel_job(Job.objects.get())
    assert "Search again" in researcher.get(PAGE).text
    researcher.post(PAGE)
    assert list(Job.objects.order_by("id").values_list("state", flat=True)) == ["cancelled", "queued"]


def test_a_workers_run_is_searched_unasked_and_a_commands_run_leaves_no_job(project):
    add_posts(project, posts())
    train_now(project, "linear")
    waiting = Job.objects.filter(state__in=Job.UNFINISHED)
    assert not waiting.exists()
    work_on(queue_run(project, "linear").id)
    work_on(waiting.get(kind="slices").id)
    stored = SliceSearch.objects.get(run__number=2).members_file
    for job in waiting.all():
        cancel_job(job)
    delete_project(project)
    assert not stored.storage.exists(stored.name)


@pytest.mark.parametrize("page", ["slices", "suspects"])
def test_the_page_says_why_attribution_or_an_untested_run_has_none(project, researcher, page):
    add_run(project)
    project.task = "attribution"
    project.save()
    assert "texts that each join many posts" in researcher.get(f"/p/forum/runs/1/{page}/").text
    assert researcher.get(f"/api/projects/forum/runs/1/{page}/").status_code == 422
    project.task = "harmful"
    project.save()
    Run.objects.update(figures=None)
    assert "too few labels to be tested" in researcher.get(f"/p/forum/runs/1/{page}/").text
