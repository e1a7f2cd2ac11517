from dataclasses import replace

import pytest
from django.core.files.base import ContentFile

from annotation.deciding.consensus import rule
from annotation.importing.removal import remove_source
from annotation.labelling.answers import Answer, Decision, save_answer
from annotation.models import Annotation, Item, Post, Role, Ruling
from modeling.runs.results import tested_predictions as predictions_of
from tests.modeling.runs import add_run

RUN, API = "/p/forum/runs/1/", "/api/projects/forum/runs/1/"
ERRORS = ["loud alarm", "missed", "faint alarm"]


@pytest.fixture(autouse=True)
def run(project):
    return add_run(project)


def item(text):
    return Item.objects.get(post__text=text)


def listed(client, **query):
    shown = [row.item.text for row, _ in client.get(RUN + "items/", query).context["rows"]]
    assert shown == [row["text"] for row in client.get(API + "predictions/", query).json()["results"]]
    return shown


def review(client, text, **fields):
    return client.post(f"{RUN}errors/{item(text).id}/", fields)


def vote(project, name, text, key):
    annotator, _ = project.annotators.get_or_create(name=name)
    save_answer(project, annotator, Answer("1", item(text).id, Decision(project.labels.get(key=key).id)))


def test_text_score_and_thread_narrow_the_list_together(client):
    Post.objects.filter(text__in=["faint alarm", "calm"]).update(thread="スレ&1")
    assert listed(client, q="ＡＬＡＲＭ") == ["loud alarm", "faint alarm"]
    assert listed(client, q="%") == []
    assert listed(client, low=0.7, high=0.78, outcome="wrong") == ["missed"]
    assert listed(client, thread="スレ&1") == ["faint alarm", "calm"]
    assert listed(client, thread="スレ&1", q="alarm") == ["faint alarm"]


@pytest.mark.parametrize(
    ("name", "value", "typed"),
    [("板", "ニュース", "ニュース"), ("2020", 7, "7"), ('a"b.c__d %s', True, "true"), ("rate", 0.5, "0.5")],
)
def test_any_imported_column_filters(client, project, name, value, typed):
    project.sources.update(columns=[name])
    Post.objects.filter(text="missed").update(extra={name: value})
    Post.objects.filter(text="calm").update(extra={name: "other"}, author="ann")
    assert listed(client, column=name, value=typed) == ["missed"]
    assert listed(client, column="author", value="ann") == ["calm"]
    assert client.get(RUN + "items/?q=missed").context["rows"][0][1].cells == [(name, typed)]


def test_votes_are_shown_and_an_annotator_filters(client, project):
    vote(project, "<aki>", "missed", "harmless")
    vote(project, "ben", "calm", "harmless")
    assert listed(client, annotator="<aki>") == ["missed"]
    votes = client.get(f"{API}errors/{item('missed').id}/").json()["votes"]
    assert [(each["annotator"], each["label"]) for each in votes] == [("<aki>", "harmless")]
    assert '<span class="muted">&lt;aki&gt;' in client.get(RUN + "items/").text


@pytest.mark.parametrize(
    "query",
    [
        "low=nan",
        "high=2",
        "at=1e99",
        "reviewed=maybe",
        "column=x&value=1",
        "slice=x",
        "q=" + "x" * 201,
    ],
)
def test_a_bad_filter_is_refused(client, query):
    assert client.get(f"{RUN}items/?{query}").status_code == 422


def test_causes_are_counted_and_carry_over_to_a_later_run(client, project, run):
    review(client, "loud alarm", cause=" Irony ")
    review(client, "missed", cause="ｉｒｏｎｙ")
    review(client, "missed", cause="<i>slang")
    assert "<i>" not in review(client, "missed", cause="irony").text
    assert client.get(API + "causes/").json() == [
        {"name": "Irony", "errors": 2, "right": 0},
        {"name": "<i>slang", "errors": 1, "right": 0},
    ]
    assert listed(client, cause="Irony") == ERRORS[:2]

    rows = predictions_of(run)
    mended = replace(rows, predicted=rows.predicted * (rows.item_ids != item("missed").id))
    run.pk, run.number, run.predictions_file = None, 2, ContentFile(mended.to_bytes(), "later.npz")
    run.save()
    review(client, "missed", untag="<i>slang")
    later = client.get("/api/projects/forum/runs/2/causes/").json()
    assert later == [{"name": "Irony", "errors": 1, "right": 1}]


def test_too_long_a_cause_or_note_is_refused(client):
    assert review(client, "missed", cause="長" * 61).status_code == 422
    assert review(client, "missed", note="長" * 2001).status_code == 422


def test_a_file_with_tagged_items_can_be_removed(client, project):
    review(client, "missed", cause="irony")
    remove_source(project, project.sources.get())
    assert client.get(API + "causes/").json() == []


def test_a_ruling_a_flag_or_a_cause_each_count_as_a_review(client, project):
    first_page = client.get(RUN + "items/?reviewed=no").wsgi_request.GET.dict()
    rule(project, item("loud alarm"), project.labels.get(key="harmless"), None)
    assert listed(client, outcome="wrong", reviewed="no") == ERRORS[1:]
    review(client, "missed", note="")
    review(client, "faint alarm", cause="irony")
    assert listed(client, reviewed="yes") == ERRORS
    # Or the next page would skip as many as had been reviewed.
    assert listed(client, outcome="wrong", **first_page) == ERRORS


def test_a_reviewer_finds_what_was_sent_with_its_note(client, member):
    review(client, "missed", note="引用では？")
    reviewer = member(Role.REVIEWER)
    (row,) = reviewer.get("/api/projects/forum/items/?state=flagged").json()["results"]
    assert (row["text"], row["label"], row["annotations"][0]["note"]) == ("missed", "harmful", "引用では？")
    assert not Annotation.objects.exclude(label=None).exists()
    assert client.delete(f"{API}errors/{row['item']}/flag/").json()["flags"] == []
    assert reviewer.get("/api/projects/forum/items/?state=flagged").json()["count"] == 0


def test_sending_keeps_a_label_that_was_settled_when_fewer_votes_were_asked_for(client, project):
    Item.objects.filter(post__text="missed").update(origin="", label=None, needed=1)
    vote(project, "aki", "missed", "harmful")
    project.annotations_per_item = 3
    project.save(update_fields=["annotations_per_item"])
    review(client, "missed", note="")
    assert item("missed").label.key == "harmful"


def test_an_annotator_changes_nothing_here(project, member):
    annotator = member(Role.ANNOTATOR)
    given = {"label": project.labels.get(key="harmless").id, "truth": "harmful"}
    assert annotator.post(f"{RUN}items/{item('missed').id}/", given).status_code == 403
    assert review(annotator, "missed", cause="irony").status_code == 403
    assert not Ruling.objects.exists() and not project.cause_tags.exists()
