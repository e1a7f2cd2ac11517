import io

import numpy as np
import pytest

from annotation import jobs
from annotation.models import Item, Job, Post
from annotation.projects import create_project
from modeling.evaluation.experiment import by_content
from modeling.evaluation.splits import split
from modeling.review.cutting import cut
from modeling.review.likeness import build_index, likenesses, mapped
from modeling.runs.freezing import freeze
from modeling.runs.thawing import examples_of
from modeling.runs.training import queue_run, train_now
from tests.modeling.corpus import add_posts, posts

RUN, API = "/p/forum/runs/1/", "/api/projects/forum/runs/1/"
# Harmless by its label, though only harmful posts have 馬鹿. No other post has ペンギン.
ODD = "😀👨‍👩‍👧\r\n<b>ペンギンは馬鹿\r\n𠮷馬鹿だよね"


@pytest.fixture
def odd(project):
    for at, item in enumerate(add_posts(project, posts())):
        Post.objects.filter(id=item.post_id).update(thread=f"t{at % 15}")
    return add_posts(project, [(ODD, "harmless")], thread="t0")[0]


def work():
    while job := Job.objects.filter(state="queued").first():
        jobs.work_on(job.id)


def spoken_for(answer, key):
    return {each["text"]: each["spans"] for each in answer["highlights"] if each["towards"] == key}


def test_highlights_come_from_the_model_that_erred_and_stay_on_their_words(client, project, odd):
    run = train_now(project, "naive-bayes")
    (error,) = client.get(API + "predictions/?q=ペンギン").json()["results"]
    assert spoken_for(error, "harmful")["馬鹿"] == [[16, 18], [21, 23]]
    # Only the served model has seen this word.
    assert "ペンギン" not in spoken_for(error, "harmless")
    assert "ペンギン" in spoken_for(client.post(API + "try/", {"text": "ペンギン"}).json(), "harmless")

    page = client.get(RUN + "items/?q=ペンギン").text
    assert "馬鹿</mark>\r\n𠮷<mark" in page and "<b>ペンギン" not in page
    with np.load(run.reasons_file.path) as stored:
        assert {stored[name].dtype.kind for name in stored.files} == {"i", "b", "V"}


def test_a_line_break_is_never_cut_in_two():
    assert cut("あ\r\nい", [(0, 2, "x")]) == [("あ", "x"), ("\r\nい", None)]


def test_similar_items_are_those_that_the_tested_model_learnt_from(client, project, odd):
    queue_run(project, "naive-bayes")
    work()
    rows = by_content(examples_of(project, freeze(project)))
    for fold in split(rows, 0).folds:
        learnt = {rows[row].item_id: rows[row] for row in fold.train}
        for tested in (rows[row] for row in fold.held_out[:3]):
            found = client.get(f"{API}errors/{tested.item_id}/similar/").json()
            assert len(found) == 3
            assert all(learnt[each["id"]].label == each["truth"] for each in found)
    nearest = client.get(f"{API}errors/{odd.id}/similar/").json()[0]
    assert nearest["text"].endswith("馬鹿だよね") and nearest["truth"] == "harmful"


def test_no_similar_item_is_of_the_same_thread_even_when_the_split_is_by_post(client, project):
    items = add_posts(project, posts(), thread="one")
    (other,) = add_posts(project, [("あの店", "harmless")], split="test")
    Post.objects.filter(id=items[0].post_id).update(split="test")
    Post.objects.filter(id=items[-1].post_id).update(thread="two")
    train_now(project, "naive-bayes")
    address = f"{API}errors/{items[0].id}/similar/"
    assert not Job.objects.filter(state="queued").exists()
    assert client.get(address).status_code == client.get(address).status_code == 202
    assert Job.objects.filter(state="queued").count() == 1
    work()
    assert [each["id"] for each in client.get(address).json()] == [items[-1].id]
    assert "あの店の" in client.get(f"{RUN}errors/{other.id}/similar/").text


def test_likeness_is_the_cosine_of_the_idfs_of_shared_ngrams():
    index = mapped(io.BytesIO(build_index(["ab", "Ａ", "", "xyz"])))
    # Of "ab": a is in two of four texts, b and ab in one.
    common, rare = np.log(5 / 3) + 0.1, np.log(5 / 2) + 0.1
    expected = [1, common / np.sqrt(common**2 + 2 * rare**2), 0, 0]
    assert likenesses(index, "a b") == pytest.approx(expected, abs=1e-5)
    assert not likenesses(index, "").any()


def test_try_it_scores_with_the_run_in_its_address_and_stores_nothing(client, project, odd):
    train_now(project, "naive-bayes")
    train_now(project, "naive-bayes", {"alpha": 50})
    sure, unsure = (
        client.post(f"/api/projects/forum/runs/{number}/try/", {"text": "クズ"}).json() for number in (1, 2)
    )
    assert sure["scores"]["harmful"] > unsure["scores"]["harmful"] > 0.5

    address = f"{RUN}try/?from={odd.id}"
    assert client.get(address).context["texts"] == {"text": ODD}
    unedited, _ = client.post(address, {"text": ODD}).context["trial"].scores
    assert unedited.change == 0
    harmful, _ = client.post(address, {"text": ODD.replace("馬鹿", "親切")}).context["trial"].scores
    assert harmful.change == pytest.approx(harmful.score - unedited.score) and harmful.change < 0
    assert Post.objects.count() == 91


def test_try_it_refuses_too_much_text_and_anothers_item(client, project, odd):
    train_now(project, "naive-bayes")
    assert client.post(RUN + "try/", {"text": "あ" * 20_001}).status_code == 422
    assert client.post(RUN + "try/", {"text": "\0"}).status_code == 400
    (theirs,) = add_posts(create_project("other", "harmful"), [("theirs", "harmless")])
    for start in (theirs.id, "x", "9" * 30):
        assert client.get(f"{RUN}try/?from={start}").status_code == 404


def test_a_sentence_is_searched_highlighted_and_tried_apart_from_its_post(client, project, odd):
    project.task = "sarcasm-slander"
    project.save(update_fields=["task"])
    Item.objects.update(kind="sentence", start=0, end=40)
    Item.objects.filter(id=odd.id).update(start=20, end=26)
    Item.objects.create(project=project, post=odd.post, kind="sentence", start=11, end=18, needed=1)
    train_now(project, "naive-bayes")
    assert client.get(API + "predictions/?q=ペンギン").json()["count"] == 0
    (error,) = client.get(API + "predictions/?q=𠮷").json()["results"]
    assert spoken_for(error, "harmful")["馬鹿"] == [[1, 3]]
    start = client.get(f"{RUN}try/?from={odd.id}").context["texts"]
    assert start == {"before": "ペンギンは馬鹿", "text": "𠮷馬鹿だよね", "after": ""}
