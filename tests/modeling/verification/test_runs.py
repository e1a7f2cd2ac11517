import json

import pytest
from django.core.management import call_command

from annotation.messages import Message, Refusal
from annotation.models import Item, Post, Source
from annotation.projects import create_project
from modeling.evaluation.case_results import CaseResults
from modeling.runs.training import queue_run, train_now
from tests.modeling.verification import writers


@pytest.fixture
def project(db):
    return create_project("blogs", "author-pair")


def add_pool(project, posts):
    source = Source.objects.create(project=project, name="posts", finished=True)
    return Post.objects.bulk_create(
        Post(project=project, source=source, external_id=post.id, text=post.text, author=post.author)
        for post in posts
    )


def add_pair(project, references, questioned, label=None, same_author=None):
    label = project.labels.filter(key=label).first()
    item = Item.objects.create(
        project=project, post=questioned, kind="pair", needed=0, label=label, same_author=same_author
    )
    for position, post in enumerate(references):
        item.references.create(post=post, position=position)
    project.visible_through = item.id
    project.save(update_fields=["visible_through"])
    return item


def add_labelled(project, count):
    for pair in writers.nameless_pairs(count):
        *references, questioned = add_pool(project, pair.posts)
        add_pair(project, references, questioned, "different" if pair.different else "same")


def results(run):
    with run.predictions_file.open() as file:
        return CaseResults.from_bytes(file.read())


def test_posts_with_authors_train_without_a_pair_and_add_none(project, capsys):
    add_pool(project, writers.posts())
    settings = [f"--set={name}={value}" for name, value in writers.SMALL.items()]
    call_command("train", "--project=blogs", "--json", *settings)
    printed = json.loads(capsys.readouterr().out)
    assert {key: row["support"] for key, row in printed["classes"].items()} == {"same": 90, "different": 10}
    assert min(printed["auc"], printed["style_auc"]) > 0.9
    assert not project.posts.filter(items__isnull=False).exists()


def test_pairs_with_a_known_answer_are_scored_but_change_no_figure(project):
    posts = add_pool(project, writers.posts())
    before = train_now(project, parameters=writers.SMALL)
    same = add_pair(project, posts[:3], posts[3], label="different", same_author=True)
    different = add_pair(project, posts[6:9], posts[20], same_author=False)
    add_pair(project, posts[30:33], posts[40], label="same")
    run = train_now(project, parameters=writers.SMALL)
    rows = results(run)
    assert dict(zip(rows.item_id[~rows.tested], rows.truth[~rows.tested], strict=True)) == {
        same.id: False,
        different.id: True,
    }
    assert run.figures == before.figures


def test_without_authors_the_final_labels_train_and_unknown_is_left_out(project):
    add_labelled(project, 10)
    reference, questioned = add_pool(project, writers.posts(1, 2))
    add_pair(project, [reference], questioned, "unknown")
    run = train_now(project)
    assert [row["support"] for row in run.figures["classes"].values()] == [5, 5]
    assert "10 answered pairs" in str(Message(**run.notes[0]))


def test_too_little_is_refused_at_once_with_both_ways_to_mend_it(project):
    add_pool(project, writers.posts(19))
    add_labelled(project, 7)
    with pytest.raises(Refusal, match=r"20 authors .* 19 have .* 1 more as “same” and 2 more as “different”"):
        queue_run(project, parameters=writers.SMALL)


def test_limits_that_contradict_each_other_are_refused(project):
    with pytest.raises(Refusal, match="max_texts"):
        queue_run(project, parameters={"max_texts": 5})
