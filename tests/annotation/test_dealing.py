import pytest
from django.db.models import F

from annotation.labelling import dealing
from annotation.models import Annotation, Item, Lease, Role
from annotation.models.exposure import Bookmark
from tests.annotation.overlap import ask_for


def label_all(turn, client, items):
    return turn(client, *({"item": item, "label": "harmless"} for item in items))


def test_a_begun_item_is_finished_however_low_its_priority_falls(project, add_posts, member, turn):
    items = add_posts(40)
    ask_for(project, 3)
    label_all(turn, member(Role.ANNOTATOR), items[20:23])
    Item.objects.filter(id__in=items[20:23]).update(priority=-1)
    for _ in range(2):
        assert turn(member(Role.ANNOTATOR))["held"][:3] == items[20:23]
    assert not set(turn(member(Role.ANNOTATOR))["held"]) & set(items[20:23])


def test_a_begun_item_comes_first_again_when_its_holder_leaves(project, add_posts, member, turn):
    items = add_posts(40)
    ask_for(project, 2)
    leaver, stayer = member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    label_all(turn, member(Role.ANNOTATOR), items[-1:])
    turn(leaver)
    held = turn(stayer)["held"]
    turn(leaver, closing=True)
    assert label_all(turn, stayer, held)["held"][0] == items[-1]


def test_a_late_label_leaves_no_more_holders_than_are_needed(project, add_posts, member, turn):
    [item] = add_posts(1)
    ask_for(project, 2)
    first, second = member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    turn(first), turn(second)
    label_all(turn, member(Role.ANNOTATOR), [item])
    assert (turn(second)["held"], turn(first)["held"], Lease.objects.count()) == ([], [item], 1)


def test_an_undone_item_is_the_first_after_a_reload(add_posts, member, turn):
    items, client = add_posts(20), member(Role.ANNOTATOR)
    turn(client)
    label_all(turn, client, items[:1])
    turn(client, {"item": items[0], "label_id": None})
    assert turn(client, tab="new", opening=True)["held"] == items[:10]


@pytest.fixture
def far_ahead(project, add_posts, member, turn, monkeypatch):
    """Someone who has answered more waiting items than the top of the queue holds."""
    monkeypatch.setattr(dealing, "TOP", 5)
    items, client = add_posts(80), member(Role.ANNOTATOR)
    ask_for(project, 2)
    held = label_all(turn, client, items[:40])["held"]
    assert held == items[40:50]
    return items, client


def test_someone_far_ahead_gets_every_item_once(far_ahead, turn):
    items, client = far_ahead
    Item.objects.filter(id__in=items[60:70]).update(priority=-1)
    seen, held = [], items[40:50]
    while held:
        seen += held
        held = label_all(turn, client, held)["held"]
    assert seen == items[40:60] + items[70:] + items[60:70]


def test_someone_far_ahead_gets_a_new_top_item_at_once(far_ahead, turn):
    items, client = far_ahead
    Item.objects.filter(id=items[-1]).update(priority=1)
    assert label_all(turn, client, items[40:50])["held"][:2] == [items[-1], items[50]]


def test_an_item_that_moves_behind_the_bookmark_is_found_within_a_minute(far_ahead, turn):
    items, client = far_ahead
    Item.objects.filter(id__in=[*items[:10], items[-1]]).update(priority=1)
    Bookmark.objects.update(sought=F("sought") - 61)
    assert label_all(turn, client, items[40:50])["held"][0] == items[-1]


def test_a_held_item_does_not_make_each_draw_read_the_later_votes(project, add_posts, member, turn):
    items = add_posts(60)
    ask_for(project, 2)
    first, second, third = (member(Role.ANNOTATOR) for _ in range(3))
    label_all(turn, first, items[:30])
    label_all(turn, second, items[10:30])
    assert turn(second)["held"] == items[:10]
    turn(third)
    mark = Bookmark.objects.get(annotator__user=third.user)
    assert not Annotation.objects.filter(id__gte=mark.annotation).exists()
    assert mark.begun.split() == [str(item) for item in items[:10]]
