import json

import pytest

from annotation.exporting import export
from annotation.messages import Message, Refusal
from annotation.models import Item, Role
from annotation.projects import create_project
from modeling.locking.test_sets import held_by, lock_test_set, locked_filter, preview, unlock_test_set
from modeling.runs.freezing import freeze, freeze_unlabelled
from modeling.runs.frozen import Frozen
from modeling.runs.results import tested_predictions as predictions_of
from modeling.runs.training import queue_run, train_now
from modeling.verification.tested import case_results
from tests.modeling.attribution import corpus
from tests.modeling.taking.forum import threads
from tests.modeling.verification import writers
from tests.modeling.verification.test_runs import add_labelled, add_pool

PAGE, API = "/p/forum/settings/test-set/", "/api/projects/forum/test-set/"


@pytest.fixture
def project(db, request):
    return create_project("forum", getattr(request, "param", "harmful"))


def locked(project, field="id"):
    return set(Item.objects.of(project).filter(locked_filter(project)).values_list(field, flat=True))


def notes(run):
    return " ".join(str(Message(**note)) for note in run.notes)


def exported(project):
    return [json.loads(line) for line in b"".join(export(project).chunks).splitlines()]


def test_the_preview_counts_what_is_then_locked_and_the_seed_decides_it(project, add_posts):
    add_posts([*threads(), *({"text": f"単独 {number}"} for number in range(10))])
    expected = preview(project, 20, 3)
    assert held_by(lock_test_set(project, 20, 3)) == expected
    assert (expected.threads, expected.single_posts, expected.posts, expected.all_posts) == (6, 2, 26, 130)
    assert [row.locked + row.training for row in expected.labels] == [40, 80, 10]
    samples = [locked(project)]
    for seed in (3, 4):
        unlock_test_set(project)
        lock_test_set(project, 20, seed)
        samples.append(locked(project))
    assert samples[0] == samples[1] != samples[2]


def test_a_run_tests_on_the_locked_and_the_marked_and_learns_neither_them_nor_copies(project, add_posts):
    add_posts(threads())
    lock_test_set(project, 20, 0)
    thread = min(locked(project, "post__thread"))
    add_posts(
        [
            {"id": "later", "text": "後から来た馬鹿", "label": "harmful", "thread": thread, "split": "train"},
            {"id": "waiting", "text": "まだ ＡＢＣ", "thread": thread},
            {"id": "copy", "text": "まだabc", "label": "harmful", "thread": "new"},
            {"id": "unlabelled copy", "text": "まだ abc", "thread": "other"},
            {"id": "free", "text": "関係のない話", "thread": "other"},
            {"id": "marked", "text": "印のある投稿", "label": "harmless", "split": "test"},
        ]
    )
    ids = dict(Item.objects.values_list("post__external_id", "id"))
    run = train_now(project, "naive-bayes")
    assert set(predictions_of(run).item_ids) == locked(project) - {ids["waiting"]} | {ids["marked"]}
    assert (run.figures["support"], run.counts["trained_on"]) == (26, 96)
    assert "together with the posts that came marked" in notes(run)
    assert [place.item for place in freeze_unlabelled(project, freeze(project))] == [ids["free"]]


def test_a_rules_label_on_a_locked_item_is_neither_learnt_nor_tested(project, add_posts):
    add_posts(threads())
    lock = lock_test_set(project, 20, 0)
    Item.objects.filter(id__in=locked(project)).update(origin="rule")
    run = train_now(project, "naive-bayes")
    assert not {row.place.item for row in Frozen.read(run.frozen_file).labelled} & locked(project)
    assert "has no labels yet" in notes(run)
    assert sum(row.neither for row in held_by(lock).labels) == 24


def test_locked_labels_do_not_count_as_enough_to_train_on(project, add_posts):
    add_posts(threads(count=10))
    lock_test_set(project, 90, 0)
    with pytest.raises(Refusal, match="Training needs"):
        queue_run(project)


@pytest.mark.parametrize("project", ["harmful", "sarcasm-slander"], indirect=True)
def test_an_export_tells_the_locked_rows_and_keeps_the_imported_split(project, add_posts):
    add_posts([row | {"split": "train", "label": None} for row in threads()])
    assert "locked_test" not in exported(project)[0]
    lock_test_set(project, 20, 0)
    rows = exported(project)
    assert {row["id"] for row in rows if row["locked_test"] is True} == locked(project, "post__external_id")
    assert sum(row["locked_test"] is False for row in rows) == 96
    assert {row["split"] for row in rows} == {"train"}


@pytest.mark.parametrize("project", ["author-pair"], indirect=True)
def test_pairs_lock_authors_and_test_on_those_alone(project):
    add_pool(project, writers.posts())
    authors = set(lock_test_set(project, 20, 0).units.values_list("name", flat=True))
    run = train_now(project, parameters=writers.SMALL)
    results = case_results(run)
    assert len(authors) == 6
    assert {*results.author, *results.questioned_author} == authors
    assert "learnt from the other 24" in notes(run)
    assert {row["author"] for row in exported(project) if row["locked_test"]} == authors


@pytest.mark.parametrize("project", ["author-pair"], indirect=True)
def test_pairs_without_authors_are_locked_whole(project):
    add_labelled(project, 30)
    lock_test_set(project, 30, 0)
    assert len(locked(project)) == 9
    assert set(case_results(train_now(project)).item_id) == locked(project)


@pytest.mark.parametrize("project", ["attribution"], indirect=True)
def test_attribution_refuses_rather_than_learn_from_a_test_set_that_is_too_small(project, add_posts):
    add_posts(corpus.rows())
    lock_test_set(project, 2, 0)
    with pytest.raises(Refusal, match="locked test set"):
        train_now(project, parameters={"length": 200})
    unlock_test_set(project)
    lock_test_set(project, 50, 0)
    assert set(predictions_of(train_now(project, parameters={"length": 200})).item_ids) <= locked(project)


def test_the_page_warns_of_earlier_runs_and_records_who_unlocked(project, add_posts, member):
    client = member(Role.RESEARCHER)
    assert "too little to lock" in client.get(PAGE).text
    add_posts(threads())
    train_now(project, "naive-bayes")
    for bad in ({"percent": 100}, {"percent": "x"}, {"seed": -1}):
        assert client.get(PAGE, bad).status_code == client.post(PAGE, bad).status_code == 422
    assert "run 1, was made without this test set" in client.post(PAGE, {"percent": 10}, follow=True).text
    assert "already locked" in client.post(PAGE, {"percent": 50}).text
    client.post(f"{PAGE}unlock/")
    assert project.locked_sets.get().unlocked_by == client.user
    assert not locked(project)


def test_the_api_previews_locks_and_unlocks(project, add_posts, member):
    add_posts([*threads(), {"text": "ラベルなし", "thread": "t0"}])
    client = member(Role.RESEARCHER)
    counts = client.get(f"{API}preview/", {"percent": 50}).json()
    assert (counts["threads"], [row["key"] for row in counts["labels"]]) == (
        15,
        ["harmful", "harmless", None],
    )
    assert client.post(API, {"percent": 50}, "application/json").json()["counts"] == counts
    assert [client.delete(API).status_code for _ in range(2)] == [204, 422]
    state = client.get(API).json()
    assert (state["counts"], state["record"][0]["unlocked_by"]) == (None, client.user.username)


def test_a_large_projects_page_comes_before_its_counts(project, member, add_posts, monkeypatch):
    monkeypatch.setattr("modeling.views.test_sets.COUNTED_AT_ONCE", 5)
    add_posts(10)
    client, address = member(Role.RESEARCHER), "/p/forum/settings/test-set/?percent=30"
    assert f'hx-get="{address}" hx-trigger="load"' in client.get(address).text
    assert client.get(address, headers={"HX-Request": "true"}).context["tally"].posts == 3
