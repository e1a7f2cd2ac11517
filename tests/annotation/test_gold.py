"""Managing gold items, and the owner's table of annotators."""

from collections import Counter

import pytest
from statsmodels.stats.proportion import proportion_confint

from annotation.deciding.consensus import rule
from annotation.deciding.gold import make_gold
from annotation.deciding.gold_results import Score
from annotation.models import Annotation, Item, Role

API, PAGE = "/api/projects/forum/", "/p/forum/team/"
JSON = "application/json"


@pytest.fixture
def owner(member):
    return member(Role.OWNER)


@pytest.fixture
def golds(project, add_posts):
    """A practice item and three checks, all harmful."""
    items = add_posts([{"id": f"g{at}", "text": f"正解 {at}", "label": "harmful"} for at in range(4)])
    for item in Item.objects.filter(id__in=items):
        make_gold(project, item, None, practice=item.id == items[0])
    return items


def answer(project, name, item, key, purpose="check", **fields):
    person, _ = project.annotators.get_or_create(name=name)
    person.annotations.filter(item_id=item).update(current=False)
    label = project.labels.get(key=key) if key else None
    Annotation.objects.create(item_id=item, annotator=person, label=label, purpose=purpose, **fields)


def votes(*rows):
    return [
        {"id": f"p{at}", "text": f"投稿 {at}", "annotator": name, "label": key}
        for at, row in enumerate(rows)
        for name, key in zip(("ann", "bob", "cyd"), row, strict=False)
    ]


def table(owner):
    return {row["name"]: row for row in owner.get(f"{API}annotators/").json()}


@pytest.mark.parametrize(("right", "answered"), [(0, 1), (3, 3), (7, 10), (180, 200)])
def test_the_interval_is_wilsons(right, answered):
    assert Score(right, answered).interval == pytest.approx(
        proportion_confint(right, answered, method="wilson")
    )


def test_an_item_is_found_made_gold_edited_and_removed_on_the_page(project, add_posts, owner):
    rows = [("a1", "馬鹿 a2", "harmful"), ("a2", "晴れ", "harmless"), ("a3", "馬鹿げた話", None)]
    items = add_posts([{"id": id_, "text": text, "label": label} for id_, text, label in rows])

    def found(query):
        return [row.item.id for row in owner.get(f"{PAGE}gold/", {"q": query}).context["candidates"]]

    assert (found("馬鹿"), found("a2")) == ([items[0]], [items[1], items[0]])
    address = f"{PAGE}gold/{items[0]}/"
    assert owner.post(f"{address}?q=a2", {"use": "check"})["Location"] == f"{PAGE}gold/?q=a2"
    assert found("馬鹿") == [] and Item.objects.get(id=items[0]).origin == "ruling"
    page = owner.post(address, {"use": "practice", "explanation": "<i>侮辱\r\nです"}, follow=True).text
    assert "&lt;i&gt;侮辱\nです" in page and project.gold.get().practice
    owner.post(address, {"remove": ""})
    assert not project.gold.exists() and Item.objects.get(id=items[0]).label.key == "harmful"


def test_the_api_adds_edits_and_removes_and_refuses_what_cannot_be(project, add_posts, owner):
    labelled, bare = add_posts([{"text": "あ", "label": "harmful"}, {"text": "い"}])
    found = owner.put(f"{API}gold/{labelled}/", {"practice": True, "explanation": "理由"}, JSON).json()
    assert (found["label"], found["practice"], found["explanation"]) == ("harmful", True, "理由")
    assert owner.put(f"{API}gold/{bare}/", {}, JSON).status_code == 422
    assert owner.put(f"{API}gold/{labelled}/", {"explanation": "あ" * 2001}, JSON).status_code == 422
    assert [owner.delete(f"{API}gold/{labelled}/").status_code for _ in range(2)] == [204, 404]
    assert owner.patch(f"{API}gold/", {"check_every": 7}, JSON).status_code == 200
    for bad in ("1", "-3", "x", "", "99999"):
        assert owner.post(f"{PAGE}gold/settings/", {"check_every": bad}).status_code == 422
    assert owner.get(f"{API}gold/").json() == {"check_every": 7, "items": []}


def test_an_example_in_the_guidelines_cannot_be_a_hidden_check(project, golds, owner):
    project.examples.create(item_id=golds[0])
    assert owner.put(f"{API}gold/{golds[0]}/", {"practice": False}, JSON).status_code == 422


def test_duplicates_count_among_the_final_labels_that_a_person_touches(project, add_posts, owner):
    add_posts([*votes(("harmful",)), {"id": "again", "text": "投稿 0"}])
    reach = owner.get(f"{API}annotators/{project.annotators.get().id}/aside/").json()
    assert (reach["labels"], reach["final_labels"], reach["alone"]) == (1, 2, 2)


def test_a_sample_takes_only_unanimous_items_and_the_labels_take_turns(add_posts, owner):
    disputed = [("harmful", "harmful", "harmless"), ("harmful",), ("unknown", "unknown")]
    items = add_posts(votes(*disputed, *[("harmful",) * 2] * 2, *[("harmless",) * 3] * 10))
    added = owner.post(f"{API}gold/", {"count": 4}, JSON).json()["items"]
    assert Counter(each["label"] for each in added) == {"harmful": 2, "harmless": 2}
    assert "Gold items added: 8." in owner.post(f"{PAGE}gold/sample/", {"count": 50}, follow=True).text
    assert [each["item"] for each in owner.get(f"{API}gold/").json()["items"]] == items[3:]
    assert "No item is left" in owner.post(f"{PAGE}gold/sample/", {"count": 5}, follow=True).text


def test_accuracy_keeps_practice_apart_and_a_skip_counts_for_nothing(project, golds, owner):
    answer(project, "ann", golds[0], "harmless", "practice")
    answer(project, "ann", golds[0], "harmful", "practice")
    answer(project, "ann", golds[1], "harmless")
    answer(project, "ann", golds[1], "harmful")
    answer(project, "ann", golds[2], "harmless")
    answer(project, "ann", golds[3], None, skipped=True)
    ann = table(owner)["ann"]
    assert (ann["checks"]["right"], ann["checks"]["answered"], ann["checks"]["accuracy"]) == (1, 2, 0.5)
    assert (ann["practice"]["right"], ann["practice"]["answered"], ann["labels"]) == (0, 1, 0)
    assert "50%" in owner.get(f"{PAGE}annotators/").text


def test_pace_is_a_median_without_skips(project, add_posts, owner):
    items = add_posts(5)
    for item, seconds in zip(items, (2, 3, 900), strict=False):
        answer(project, "ann", item, "harmless", "", seconds=seconds)
    for item in items[3:]:
        answer(project, "ann", item, None, "", skipped=True, seconds=0.1)
    ann = table(owner)["ann"]
    assert (ann["labels"], ann["seconds"], ann["checks"]["accuracy"]) == (3, 3, None)


def test_a_bad_gold_item_shows_first_and_mending_it_mends_everyones_accuracy(project, golds, owner):
    for name in ("ann", "bob", "cyd"):
        answer(project, name, golds[2], "harmful")
        answer(project, name, golds[3], "harmless")
    first, *others = owner.get(f"{API}gold/").json()["items"]
    assert (first["item"], first["doubtful"], first["given"]) == (
        golds[3],
        True,
        {"harmless": ["ann", "bob", "cyd"]},
    )
    assert not any(each["doubtful"] for each in others) and "In doubt" in owner.get(f"{PAGE}gold/").text
    rule(project, Item.objects.get(id=golds[3]), project.labels.get(key="harmless"), None)
    assert table(owner)["ann"]["checks"]["right"] == 2
    owner.delete(f"{API}gold/{golds[3]}/")
    assert table(owner)["ann"]["checks"]["answered"] == 1


def test_setting_aside_asks_first_and_can_be_undone(project, add_posts, owner):
    items = add_posts(votes(("harmful",), ("harmful", "harmful"), ("harmful", "harmless"), ("harmless",)))
    rule(project, Item.objects.get(id=items[3]), project.labels.get(key="harmless"), None)
    address = f"annotators/{project.annotators.get(name='ann').id}/aside/"

    def finals():
        return list(Item.objects.order_by("id").values_list("label__key", flat=True))

    before = finals()
    assert '<strong id="touched">2<' in owner.get(PAGE + address).text
    assert owner.get(API + address).json() == {
        "labels": 4,
        "final_labels": 2,
        "alone": 1,
        "undecided": 1,
        "fixed": 1,
    }
    assert owner.post(PAGE + address).status_code == 422 and finals() == before
    assert "Labels set aside" in owner.post(PAGE + address, {"aside": "yes"}, follow=True).text
    assert finals() == [None, "harmful", "harmless", "harmless"] and table(owner)["ann"]["labels"] == 4
    assert owner.put(API + address, {"set_aside": False}, JSON).json() == {"set_aside": False, "job": None}
    assert finals() == before
