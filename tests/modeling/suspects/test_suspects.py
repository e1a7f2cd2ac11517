import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.deciding.consensus import rule
from annotation.models import Item, Job, Post, Role
from modeling.models import Run
from modeling.runs.training import train_now
from modeling.suspects.refreshing import current_opinions
from tests.modeling.corpus import add_posts, posts
from tests.modeling.runs import SCORED, add_run

PAGE, API = "/p/forum/runs/1/suspects/", "/api/projects/forum/runs/1/suspects/"
SURE = [("sure", "harmful", 0.95), ("surer", "harmful", 0.99)]


@pytest.fixture
def run(project):
    return add_run(project, SCORED + SURE)


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)


def listed(client, **query):
    return [each["text"] for each in client.get(API, query).json()["results"]]


def item(text):
    return Item.objects.get(post__text=text)


def command():
    output = StringIO()
    call_command("suspects", "--project", "forum", stdout=output, stderr=StringIO())
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_the_label_that_the_model_believes_least_comes_first(run, researcher):
    assert listed(researcher) == ["loud alarm", "missed", "faint alarm"]
    first = researcher.get(API).json()["results"][0]
    assert (first["label"], first["suggested"], first["suggested_score"]) == ("harmless", "harmful", 0.8)
    assert "Left to check: 3." in researcher.get(PAGE).text


def test_corrected_and_confirmed_items_leave_the_list(project, run, researcher):
    harmful = project.labels.get(key="harmful")
    rule(project, item("loud alarm"), harmful, None)
    rule(project, item("missed"), harmful, None)
    assert listed(researcher) == ["faint alarm"]


def test_it_is_todays_label_that_is_doubted(project, run, researcher):
    for text, key in [("surer", "harmless"), ("loud alarm", "harmful"), ("missed", "unknown")]:
        Item.objects.filter(post__text=text).update(label=project.labels.get(key=key), origin="consensus")
    assert listed(researcher) == ["surer", "faint alarm"]


def test_imported_and_locked_test_items_are_never_listed(project, run, researcher):
    Post.objects.filter(text="loud alarm").update(split="test")
    Post.objects.filter(text="missed").update(thread="t")
    lock = project.locked_sets.create(locked=timezone.now(), percent=10, seed=0)
    lock.units.create(kind="thread", name="t")
    assert listed(researcher) == ["faint alarm"]


def test_a_label_with_too_few_items_to_learn_is_not_doubted(project, researcher):
    add_run(project, SCORED)
    assert listed(researcher) == []
    assert "No label is left to check" in researcher.get(PAGE).text


def test_settling_one_page_skips_nothing_on_the_next(project, run, researcher):
    first = researcher.get(API, {"page_size": 1}).json()
    rule(project, item("loud alarm"), project.labels.get(key="harmful"), None)
    assert listed(researcher, after=first["next"]) == ["missed", "faint alarm"]


@pytest.mark.parametrize("query", [{"after": "x"}, {"after": "1_" + "9" * 30}, {"page_size": 0}])
def test_a_bad_query_is_refused(run, researcher, query):
    assert researcher.get(API, query).status_code in (400, 422)


def test_the_command_needs_no_run_and_sees_labels_that_came_after_one(project):
    slip = add_posts(project, [("あの店の店員は馬鹿だ", "harmless"), *posts()])[0]
    assert [(each["id"], each["label"], each["suggested"]) for each in command()] == [
        (slip.post.external_id, "harmless", "harmful")
    ]
    assert not Run.objects.exists() and not Job.objects.exists()

    train_now(project)
    assert [each["item"] for each in command()] == [slip.id]
    rule(project, slip, project.labels.get(key="harmful"), None)
    (later,) = add_posts(project, [("新しい先生は親切だ", "harmful")])
    assert [each["item"] for each in command()] == [later.id]


def test_a_run_is_used_again_though_the_lock_withholds_a_label(project):
    items = add_posts(project, [*posts(), ("写し", "harmless"), ("写し", "harmless")])
    Post.objects.filter(items__in=[items[0], items[-1]]).update(thread="t")
    lock = project.locked_sets.create(locked=timezone.now(), percent=10, seed=0)
    lock.units.create(kind="thread", name="t")
    train_now(project)
    steps = []
    current_opinions(project, lambda done, step: steps.append(step))
    assert steps == []


def test_the_command_says_how_many_labels_it_needs(project):
    add_posts(project, posts()[:6])
    with pytest.raises(CommandError, match="Label 5 more"):
        command()
