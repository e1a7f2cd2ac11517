import json

import pytest

from annotation.deciding.gold import make_gold
from annotation.importing import import_file
from annotation.jobs import cancel_job, work_on
from annotation.models import Item, Job, Role
from annotation.pairs import Draw, draw_pairs
from annotation.projects import create_project
from modeling.locking.test_sets import lock_test_set, locked_filter
from modeling.ordering import dealing, reordering, starting
from modeling.ordering.starting import set_order, start_due_orderings
from modeling.ordering.units import in_queue_order
from modeling.runs.activation import activate
from modeling.runs.training import train_now
from modeling.word_lists import save_words
from tests.modeling import corpus
from tests.modeling.attribution import corpus as authors
from tests.modeling.pair_pages import forum

ORDER = "/api/projects/forum/order/"


def rows(count, word, start=0):
    return [{"id": f"{word}{n}", "text": f"{n}番の先生は{word}だよね"} for n in range(start, start + count)]


def queue(project):
    project.refresh_from_db()
    return list(in_queue_order(project).select_related("post", "suggestion"))


def reasons(project):
    why = dict(project.picks.values_list("unit", "why"))
    return [why.get(item.id) for item in queue(project)]


@pytest.fixture
def trained(project, add_posts):
    """40 kind posts wait, then 10 rude ones, then 10 with a word that the model has never met."""
    add_posts([{"text": text, "label": label} for text, label in corpus.posts()])
    add_posts(rows(40, "親切") + rows(10, "馬鹿") + rows(10, "左利き"))
    return train_now(project, "linear")


def test_until_there_is_a_model_the_file_order_stays_and_words_tell_the_harm(project, add_posts, work):
    ids = add_posts([{"text": text} for text in ("いい天気", "お前は馬鹿だ", "ぬるぽ", "親馬鹿です")])
    work()
    assert [(item.id, item.harm) for item in queue(project)] == list(zip(ids, (0, 1, 0, 0), strict=True))
    assert work() == []
    save_words(project.labels.get(key="harmful"), ["ぬるぽ"])
    work()
    assert [item.harm for item in queue(project)] == [0, 1, 1, 0]


def test_a_command_leaves_no_job_and_the_next_worker_puts_the_uncertain_first(project, trained, work):
    assert not Job.objects.filter(state__in=Job.UNFINISHED).exists()
    (job,) = work()
    assert job.result["scored"] == 60
    items = queue(project)
    assert "左利き" in items[0].text and sum("左利き" in item.text for item in items[:15]) >= 7
    assert reasons(project) == (["model"] * 4 + ["random"]) * 12
    for word, key in (("馬鹿", "harmful"), ("親切", "harmless")):
        assert {(i.suggestion.key, i.harm > 0.5) for i in items if word in i.text} == {
            (key, key == "harmful")
        }
    assert work() == []


def test_each_order_through_the_api(project, trained, work, member):
    client = member(Role.RESEARCHER)

    def first(**asked):
        assert client.put(ORDER, asked, "application/json").status_code == 202
        work()
        return client.get(ORDER).json()["coming"]

    assert all("馬鹿" in row["text"] for row in first(order="likeliest")[:4])
    assert all("親切" in row["text"] for row in first(order="likeliest", label="無害")[:4])
    assert {row["why"] for row in first(order="random")} == {"random"}
    assert [item.id for item in queue(project)] != sorted(item.id for item in queue(project))
    assert [row["id"] for row in first(order="file")] == [f"親切{n}" for n in range(10)]
    assert not project.picks.exists()
    for bad in (
        {"order": "best"},
        {"order": "likeliest", "label": "unknown"},
        {"order": "file", "label": "x"},
    ):
        assert client.put(ORDER, bad, "application/json").status_code in (400, 422)


def test_new_posts_are_scored_without_scoring_the_others_again(project, trained, work, add_posts):
    set_order(project, "likeliest")
    work()
    add_posts([{"id": "new", "text": "馬鹿で無能なクズ"}])
    (job,) = work()
    assert job.result["scored"] == 1 and queue(project)[0].post.external_id == "new"


def test_a_locked_test_set_is_never_the_models_choice_and_is_still_labelled(project, trained, work):
    work()
    lock_test_set(project, 30, 0)
    work()
    locked = set(Item.objects.filter(locked_filter(project), needed__gt=0).values_list("id", flat=True))
    why = dict(project.picks.values_list("unit", "why"))
    assert {why[item] for item in locked} <= {"test", "random"}
    assert queue(project)[2].id in locked


def test_a_half_labelled_item_stays_ahead_of_a_new_order(project, add_posts, work, label_next):
    project.annotations_per_item = 2
    project.save()
    add_posts(60)
    begun = label_next(3)
    set_order(project, "random")
    work()
    assert [item.id for item in queue(project)[:3]] == begun


def test_a_large_queue_gets_an_early_head_which_is_refilled(project, trained, work, label_next, monkeypatch):
    for module, name, value in ((dealing, "HEAD", 20), (starting, "LOW", 5), (reordering, "EARLY", 10)):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(reordering, "BATCH", 10)
    unscored, write_head = [], dealing.write_head

    def watch(*arguments):
        write_head(*arguments)
        unscored.append([item.harm is None for item in queue(project)])

    monkeypatch.setattr(dealing, "write_head", watch)
    work()
    assert any(unscored[0]) and not any(unscored[0][:20]) and not any(unscored[-1])
    label_next(12)
    (job,) = work()
    assert job.result["scored"] == 0 and sum(0 < item.priority < 0.9 for item in queue(project)) == 20


def test_a_newer_model_supersedes_the_job_and_a_cancelled_one_is_not_repeated(project, trained, work):
    start_due_orderings()
    activate(train_now(project, "naive-bayes"))
    start_due_orderings()
    old, new = project.jobs.filter(kind="ordering").order_by("id")
    assert (old.state, new.state) == ("cancelled", "queued")
    cancel_job(new)
    assert work() == []
    work_on(set_order(project, "uncertain").id)
    assert starting.latest_job(project).result["run"] == 2


def imported(task, tmp_path, posts):
    project, path = create_project(task, task), tmp_path / "posts.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in posts), encoding="utf-8")
    import_file(project, path)
    project.refresh_from_db()
    return project


def test_a_posts_sentences_stay_together(db, tmp_path, work):
    keys = {"harmful": "slander", "harmless": "none"}
    posts = [{"text": text, "label": keys[label]} for text, label in corpus.posts()]
    posts += [
        {"text": f"{n}番は親切だ。先生は{'馬鹿' if n == 7 else '素敵'}だ。課長は優秀だ。"} for n in range(12)
    ]
    project = imported("sarcasm-slander", tmp_path, posts)
    train_now(project, "linear")
    set_order(project, "likeliest")
    work()
    items = queue(project)
    assert [item.text for item in items[:3]] == ["7番は親切だ。", "先生は馬鹿だ。", "課長は優秀だ。"]
    assert all(len({item.post_id for item in items[at : at + 3]}) == 1 for at in range(0, 36, 3))
    assert [item.suggestion.key for item in items[:3]] == ["none", "slander", "none"]


def test_pairs_are_scored_as_pairs(db, tmp_path, work):
    project = create_project("pairs", "author-pair")
    import_file(project, forum.write_forum(tmp_path / "forum.jsonl"))
    project.refresh_from_db()
    train_now(project, parameters=forum.SMALL)
    draw_pairs(project, Draw(40, references=5))
    set_order(project, "likeliest")
    work()
    items = queue(project)
    assert [item.same_author for item in items[:4]] == [False] * 4
    right = [item.suggestion.key == ("same" if item.same_author else "different") for item in items]
    assert len(right) == 40 and sum(right) >= 32


def test_an_attribution_model_suggests_authors(db, tmp_path, work):
    posts = authors.rows()
    unknown = [{"text": authors.write(posts[0]["author"], 40, seed=999)}]
    project = imported("attribution", tmp_path, posts + unknown)
    train_now(project, "weighted-features", {"length": 50, "joinings": 1})
    work()
    assert [item.suggestion.key for item in queue(project)] == [posts[0]["author"]]


def test_a_gold_item_is_scored_like_the_items_that_it_hides_among(project, trained, work):
    work()
    item = Item.objects.filter(label__key="harmful").first()
    make_gold(project, item, None)
    work()
    item.refresh_from_db()
    assert (item.suggestion.key, item.harm > 0.5, item.priority) == ("harmful", True, 0)
    assert work() == []
    Item.objects.filter(id=item.id).update(harm=0)
    activate(train_now(project, "linear"))
    work()
    assert Item.objects.get(id=item.id).harm > 0.5
