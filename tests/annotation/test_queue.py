from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from annotation.deciding.consensus import rule
from annotation.models import Annotation, Item, Lease, Role
from tests.annotation.overlap import ask_for


def final(item_id):
    return Item.objects.values_list("label__key", flat=True).get(id=item_id)


def test_two_people_get_different_items_in_file_order(add_posts, member, turn):
    items = add_posts(15)
    assert turn(member(Role.ANNOTATOR))["held"] == items[:10]
    assert turn(member(Role.ANNOTATOR))["held"] == items[10:]
    assert turn(member(Role.ANNOTATOR))["held"] == []


def test_higher_priority_comes_first(add_posts, member, turn):
    items = add_posts(15)
    Item.objects.filter(id=items[-1]).update(priority=1)
    assert turn(member(Role.ANNOTATOR))["held"][:2] == [items[-1], items[0]]


def test_a_label_becomes_final_and_counts_as_progress(add_posts, member, turn):
    first, second = add_posts(2)
    reply = turn(member(Role.ANNOTATOR), {"item": first, "label": "有害"})
    assert (final(first), reply["held"], reply["done"], reply["total"]) == ("harmful", [second], 1, 2)


def test_a_resend_changes_nothing(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    for _ in range(2):
        assert turn(client, {"item": item, "label": "harmful", "entry": "a"})["refused"] == {}
    assert Annotation.objects.count() == 1


def test_a_late_answer_is_kept_in_the_history_but_never_beats_its_correction(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmless", "given": "2020-01-01T10:00:05Z"})
    turn(client, {"item": item, "label": "harmful", "given": "2020-01-01T10:00:00Z"})
    assert final(item) == "harmless"
    assert set(Annotation.objects.values_list("label__key", "current")) == {
        ("harmless", True),
        ("harmful", False),
    }


def test_a_clock_that_runs_ahead_blocks_no_correction(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmless", "given": "2999-01-01T00:00:00Z"})
    turn(client, {"item": item, "label": "harmful"})
    assert final(item) == "harmful"


def test_undo_withdraws_the_label_and_returns_the_item(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmful"})
    reply = turn(client, {"item": item, "label_id": None})
    assert (final(item), reply["held"], reply["done"]) == (None, [item], 0)


@pytest.mark.parametrize(
    "change", [{"flagged": True, "note": "?"}, {"skipped": True}, {"labels": "harmless"}, {}]
)
def test_only_an_explicit_withdrawal_takes_a_label_away(add_posts, member, turn, change):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmful"})
    assert bool(turn(client, {"item": item, **change})["refused"]) == ("labels" in change)
    assert final(item) == "harmful"


def test_a_label_that_arrives_after_a_later_flag_still_counts(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "flagged": True})
    turn(client, {"item": item, "label": "harmful", "given": "2020-01-01T10:00:00Z"})
    assert Annotation.objects.values_list("label__key", "flagged").get(current=True) == ("harmful", True)


def test_a_skipped_item_goes_to_someone_else(add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client)
    assert turn(client, {"item": item, "skipped": True})["held"] == []
    assert turn(member(Role.ANNOTATOR))["held"] == [item]


def test_a_refused_answer_blocks_no_other(add_posts, member, turn):
    [item] = add_posts(1)
    reply = turn(
        member(Role.ANNOTATOR),
        {"entry": "foreign", "item": item + 1, "label": "harmful"},
        {"entry": "invented", "item": item, "label": "spam"},
        {"entry": "broken", "item": "x"},
        {"entry": "good", "item": item, "label": "harmless"},
    )
    assert set(reply["refused"]) == {"foreign", "invented", "broken"}
    assert final(item) == "harmless"


def test_an_idle_lease_returns_and_its_late_label_is_kept(add_posts, member, turn):
    [item], idle, other = add_posts(1), member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    turn(idle)
    Lease.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert turn(other)["held"] == [item]
    turn(idle, {"item": item, "label": "harmful"})
    assert final(item) == "harmful"
    assert turn(other)["held"] == []


def test_a_reloaded_tab_goes_on_where_it_was_and_a_closed_one_frees_its_items(add_posts, member, turn):
    items, client = add_posts(10), member(Role.ANNOTATOR)
    turn(client, tab="before")
    assert turn(client, tab="after", opening=True)["held"] == items
    turn(client, tab="after", closing=True)
    assert turn(member(Role.ANNOTATOR))["held"] == items


def test_one_persons_outbox_is_never_saved_as_anothers(project, add_posts, member):
    [item] = add_posts(1)
    body = {"annotator": 999_999, "answers": [{"item": item, "label": "harmful"}]}
    assert (
        member(Role.ANNOTATOR).post("/api/projects/forum/queue/", body, "application/json").status_code == 401
    )
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        (["harmful", "harmful"], None),
        (["harmful", "harmless", "harmful"], "harmful"),
        (["harmful", "harmless", "unknown"], None),
    ],
)
def test_the_majority_of_all_the_annotations_asked_for_is_final(
    project, add_posts, member, turn, votes, expected
):
    [item] = add_posts(1)
    ask_for(project, 3)
    for vote in votes:
        turn(member(Role.ANNOTATOR), {"item": item, "label": vote})
    assert final(item) == expected


def test_a_final_label_outlives_a_rise_in_annotators_per_item(project, add_posts, member, turn):
    [item], client = add_posts(1), member(Role.ANNOTATOR)
    turn(client, {"item": item, "label": "harmful"})
    ask_for(project, 3)
    turn(client, {"item": item, "label": "harmless"})
    assert final(item) == "harmless"


def test_votes_never_override_a_ruling(project, add_posts, member, turn):
    [item] = add_posts(1)
    rule(project, Item.objects.get(id=item), project.labels.get(key="harmless"), by=None)
    turn(member(Role.ANNOTATOR), {"item": item, "label": "harmful"})
    assert final(item) == "harmless"


def test_a_card_has_its_thread_and_replies_but_nothing_that_gives_a_label_away(add_posts, member, turn):
    thread = {"thread": "t", "title": "雑談", "author": "abc", "secret": "x"}
    *_, item = add_posts(
        [
            {"thread": "other", "number": 1, "text": "別のスレ", "label": "harmless"},
            {**thread, "number": 1, "text": "一", "label": "harmful"},
            {**thread, "number": 2, "text": "二", "label": "harmful"},
            {**thread, "number": 3, "text": "＞＞１-２ >>99 そうだね"},
        ]
    )
    assert turn(member(Role.ANNOTATOR))["cards"] == [
        {
            "item": item,
            "post": Item.objects.get(id=item).post_id,
            "before": "",
            "references": [],
            "text": "＞＞１-２ >>99 そうだね",
            "after": "",
            "title": "雑談",
            "number": 3,
            "replies": [
                {"number": 1, "text": "一", "blurred": False},
                {"number": 2, "text": "二", "blurred": False},
            ],
            "blurred": False,
            "practice": False,
            "hint": None,
            "answer": {"label_id": None, "detail": "", "skipped": False, "flagged": False, "note": ""},
        }
    ]


@pytest.mark.django_db(transaction=True)
def test_eight_people_at_once_give_each_item_exactly_the_labels_asked_for(project, add_posts, member, turn):
    add_posts(60)
    ask_for(project, 2)

    def work(client):
        held = turn(client)["held"]
        while held:
            held = turn(client, {"item": held[0], "label": "harmless"})["held"]
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [member(Role.ANNOTATOR) for _ in range(8)]))
    assert set(Item.objects.annotate(votes=Count("annotations")).values_list("votes", flat=True)) == {2}
    project.refresh_from_db()
    assert (project.waiting_count, project.label_changes) == (0, 60)
