import json
from itertools import pairwise

import pytest

from annotation.deciding.aside import set_aside
from annotation.deciding.consensus import votes, withdraw_ruling
from annotation.deciding.gold import make_gold, remove_gold
from annotation.models import Annotation, Annotator, Item, Project, Role
from annotation.projects import create_project
from tests.annotation.overlap import ask_for


@pytest.fixture
def gold(project, add_posts):
    def add(count, **fields):
        rows = [{"id": f"gold{n}", "text": f"手本 {n}", "label": "harmful"} for n in range(count)]
        items = add_posts(rows)[-count:]
        for item in Item.objects.filter(id__in=items):
            make_gold(project, item, None, **fields)
        return items

    return add


def work_through(turn, client, label="harmless"):
    """The items in the order shown, and every reply."""
    seen, replies = [], [turn(client)]
    while held := replies[-1]["held"]:
        seen.append(held[0])
        replies.append(turn(client, {"item": held[0], "label": label}))
    return seen, replies


def test_practice_comes_first_and_explains_only_after_the_answer(project, add_posts, gold, member, turn):
    ordinary = add_posts(3)
    first, second = gold(2, practice=True, explanation="脅迫です")
    client = member(Role.ANNOTATOR)
    reply = turn(client)
    assert (reply["held"], reply["practice_left"], reply["cards"][0]["practice"]) == (
        [first, second],
        2,
        True,
    )
    assert "脅迫です" not in str(reply) + str(turn(client, {"item": first, "flagged": True}))
    told = {"item": first, "right": False, "detail": "", "explanation": "脅迫です"}
    told["label_id"] = project.labels.get(key="harmful").id
    for _ in range(2):
        assert turn(client, {"item": first, "label": "harmless", "entry": "a"})["feedback"] == [told]
    reply = turn(client, {"item": second, "label": "harmful"})
    assert (reply["feedback"][0]["right"], reply["held"]) == (True, ordinary)
    assert set(Annotation.objects.values_list("purpose", flat=True)) == {"practice"}
    assert turn(member(Role.ANNOTATOR))["held"] == [first, second]


@pytest.mark.parametrize("change", [{"label": "harmful"}, {"label_id": None}, {"skipped": True}])
def test_a_practice_answer_stands_once_its_feedback_is_out(gold, member, turn, change):
    [item], client = gold(1, practice=True), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmless"})
    assert turn(client, {"item": item, **change})["held"] == []
    assert Annotation.objects.get(current=True).label.key == "harmless"


def test_checks_come_once_each_at_uneven_gaps_and_are_no_votes(project, add_posts, gold, member, turn):
    ordinary, checks = add_posts(100), gold(14)
    Project.objects.update(check_every=4)
    seen, replies = work_through(turn, member(Role.ANNOTATOR))
    assert sorted(seen) == ordinary + checks
    places = [place for place, item in enumerate(seen) if item in checks]
    gaps = {later - earlier for earlier, later in pairwise(places)}
    assert len(gaps) > 1 and max(gaps) <= 7
    assert set(Annotation.objects.filter(purpose="check").values_list("item", flat=True)) == set(checks)
    assert votes(project).count() == 100
    assert set(Item.objects.filter(id__in=checks).values_list("label__key", flat=True)) == {"harmful"}

    cards = [card for reply in replies for card in reply["cards"]]
    assert len({str({**card, "item": 0, "post": 0, "text": ""}) for card in cards}) == 1
    assert not any(reply["feedback"] or len(reply["held"]) > 10 for reply in replies)
    assert {reply["done"] % 10 for reply in replies[:-1]} == {0} and replies[-1]["done"] == 114


def test_a_check_is_undone_and_resent_like_any_item(add_posts, gold, member, turn):
    add_posts(3)
    [check], client = gold(1), member(Role.ANNOTATOR)
    Project.objects.update(check_every=1)
    assert turn(client)["held"][0] == check
    for _ in range(2):
        assert check not in turn(client, {"item": check, "label": "harmless", "entry": "a"})["held"]
    assert turn(client, {"item": check, "label_id": None})["held"][0] == check
    turn(client, {"item": check, "label": "harmful"})
    assert list(Annotation.objects.values_list("purpose", "blind")) == [("check", True)] * 3


def test_nobody_is_checked_on_what_they_labelled_or_ruled(project, add_posts, member, turn):
    item, *_ = add_posts(30)
    voter, reviewer = member(Role.ANNOTATOR), member(Role.REVIEWER)
    turn(voter, {"item": item, "label": "harmful"}, closing=True)
    make_gold(project, Item.objects.get(id=item), reviewer.user)
    Project.objects.update(check_every=1)
    assert item not in turn(voter)["held"] + turn(reviewer)["held"]
    assert item in turn(member(Role.ANNOTATOR))["held"]
    turn(voter, {"item": item, "label": "harmless"})
    assert Annotation.objects.values_list("purpose", "blind").get(current=True) == ("", False)


def test_checks_can_be_turned_off(add_posts, gold, member, turn):
    ordinary, _ = add_posts(3), gold(2)
    Project.objects.update(check_every=0)
    assert work_through(turn, member(Role.ANNOTATOR))[0] == ordinary


def test_a_check_waits_for_its_score_where_the_other_items_have_one(add_posts, gold, member, turn):
    ordinary, [check], client = add_posts(2), gold(1), member(Role.ANNOTATOR)
    Project.objects.update(check_every=1)
    Item.objects.filter(id__in=ordinary).update(harm=0.1)
    assert turn(client)["held"] == ordinary
    turn(client, closing=True)
    Item.objects.update(harm=0.1)
    assert check in turn(client)["held"]


def test_a_former_check_that_returns_to_the_queue_can_get_a_vote(project, add_posts, gold, member, turn):
    _, [check], client = add_posts(1), gold(1), member(Role.ANNOTATOR)
    Project.objects.update(check_every=1)
    work_through(turn, client)
    remove_gold(project.gold.get())
    withdraw_ruling(project, Item.objects.get(id=check), None)
    assert work_through(turn, client)[0] == [check]
    assert Item.objects.get(id=check).label.key == "harmless"


def test_an_export_has_no_answer_that_an_import_would_wrongly_count(add_posts, gold, member, turn):
    add_posts(1)
    gold(1, practice=True)
    careful, careless = member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    ask_for(Project.objects.get(), 2)
    work_through(turn, careful)
    work_through(turn, careless, "harmful")
    set_aside(Annotator.objects.get(user=careless.user), True, None)
    export = member(Role.RESEARCHER).get("/api/projects/forum/export/?content=annotations")
    rows = [json.loads(line) for line in export.getvalue().splitlines()]
    assert [(row["id"], row["annotator"], row["label"]) for row in rows] == [
        ("p0", careful.user.username, "harmless"),
        ("gold0", None, "harmful"),
    ]


class TestSentences:
    @pytest.fixture
    def project(self, db):
        return create_project("forum", "sarcasm-slander")

    @pytest.fixture
    def items(self, project, add_posts, member, turn):
        """Three posts of two sentences. The last is labelled, and its second sentence is a check."""
        items = add_posts([{"text": f"{n}番目の投稿です。これが続きです。"} for n in range(3)])
        turn(member(Role.ANNOTATOR), *({"item": item, "label": "none"} for item in items[4:]), closing=True)
        make_gold(project, Item.objects.get(id=items[5]), None)
        Project.objects.update(check_every=1)
        return items

    def test_a_check_comes_with_its_whole_post_and_moves_no_label(self, items, member, turn):
        client = member(Role.ANNOTATOR)
        assert turn(client)["held"] == turn(client)["held"] == [*items[4:], *items[:4]]
        turn(client, {"item": items[4], "label": "slander"})
        assert turn(client, {"item": items[4], "label_id": None})["held"][:2] == items[4:]
        assert work_through(turn, client, "slander")[0] == [*items[4:], *items[:4]]
        labels = Item.objects.order_by("id").values_list("label__key", flat=True)
        assert list(labels) == ["slander"] * 4 + ["none"] * 2

    def test_a_sentence_beside_a_check_is_asked_again_when_it_needs_a_vote(self, items, member, turn):
        first, client = Annotation.objects.first().annotator, member(Role.ANNOTATOR)
        work_through(turn, client, "slander")
        set_aside(first, True, None)
        assert work_through(turn, client, "slander")[0] == [items[4]]
        assert Item.objects.get(id=items[4]).label.key == "slander"

    def test_a_waiting_sentence_beside_a_check_goes_to_no_more_people_than_asked(self, items, member, turn):
        set_aside(Annotation.objects.first().annotator, True, None)
        assert turn(member(Role.ANNOTATOR))["held"] == [*items[4:], *items[:4]]
        assert turn(member(Role.ANNOTATOR))["held"] == []

    def test_a_cut_is_refused_alike_on_a_check_and_on_any_sentence(self, items, member):
        def cut(client, item):
            return client.post(f"/api/projects/forum/items/{item}/cut/", {"at": 2}, "application/json")

        client = member(Role.ANNOTATOR)
        ordinary, check = cut(client, items[0]), cut(client, items[5])
        assert (ordinary.status_code, ordinary.json()) == (422, check.json())
        assert 'data-action="split"' not in client.get("/p/forum/label/").text
        assert cut(member(Role.REVIEWER), items[0]).status_code == 200
