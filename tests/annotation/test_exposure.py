from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotation.labelling.exposure import change_exposure
from annotation.models import Annotation, Item, Role
from annotation.people.invitations import invite

ADDRESS = "/api/account/exposure/"


@pytest.fixture
def person(member):
    def make(**settings):
        client = member(Role.ANNOTATOR)
        assert client.patch(ADDRESS, settings, "application/json").status_code == 200
        return client

    return make


def score(items, harms):
    for item, harm in zip(items, harms, strict=True):
        Item.objects.filter(id=item).update(harm=harm)


def test_an_invitation_warns_of_the_content(project):
    assert "insults, threats" in Client().get(f"/join/{invite(project, Role.ANNOTATOR)}/").text


def test_settings_are_kept_for_one_person_only(person):
    client = person(masked_words=[" 死ね", "", "死ね", "バカ"], daily_cap=5)
    client.patch(ADDRESS, {"blur": "likely"}, "application/json")
    saved = client.get(ADDRESS).json()
    assert (saved["masked_words"], saved["daily_cap"], saved["blur"]) == (["死ね", "バカ"], 5, "likely")
    assert person().get(ADDRESS).json()["masked_words"] == []


@pytest.mark.parametrize(
    "wrong",
    [{"blur": "some"}, {"daily_cap": -1}, {"break_minutes": 10**9}, {"masked_words": "a"}, []]
    + [{"masked_words": words} for words in (["a"] * 501, ["a" * 51], ["a\0"], [None], ["\ud800"])],
)
def test_wrong_settings_are_refused(person, wrong):
    assert person().patch(ADDRESS, wrong, "application/json").status_code in (400, 422)


@pytest.mark.parametrize(
    ("blur", "expected"),
    [("nothing", [False] * 3), ("likely", [True, False, True]), ("everything", [True] * 3)],
)
def test_likely_and_unscored_posts_are_blurred_and_that_is_recorded(add_posts, person, turn, blur, expected):
    items, client = add_posts(3), person(blur=blur)
    score(items, [0.9, 0.1, None])
    assert [card["blurred"] for card in turn(client)["cards"]] == expected
    turn(client, *({"item": item, "label": "harmless"} for item in items))
    assert list(Annotation.objects.order_by("item").values_list("blurred", flat=True)) == expected


def test_an_abusive_post_is_blurred_as_the_context_of_a_mild_one(add_posts, person, turn):
    texts = ["消えろ", "こんにちは", ">>1-2 やめなよ"]
    items = add_posts([{"thread": "t", "number": n, "text": text} for n, text in enumerate(texts, 1)])
    score(items, [0.9, 0.1, 0.1])
    card = turn(person(blur="likely"))["cards"][2]
    assert (card["blurred"], [reply["blurred"] for reply in card["replies"]]) == (False, [True, False])


@pytest.mark.parametrize("stop", [False, True])
def test_after_the_cap_come_mild_items_or_none_until_tomorrow(add_posts, person, member, turn, stop):
    items, client = add_posts(14), person(daily_cap=2, stop_at_cap=stop)
    score(items, [0.9] * 4 + [0.1, 0.4, None] + [0.9] * 6 + [0.1])
    turn(client)
    reply = turn(client, {"item": items[0], "label": "harmful"}, {"item": items[1], "skipped": True})
    assert not reply["capped"]
    reply = turn(client, {"item": items[2], "label": "harmful"})
    assert (reply["capped"], reply["held"]) == (True, [] if stop else [items[4], items[13]])
    other = member(Role.ANNOTATOR)
    assert turn(other)["held"][:2] == [items[1], items[3]]
    turn(other, closing=True)
    Annotation.objects.update(given=F("given") - timedelta(days=1))
    reply = turn(client)
    assert not reply["capped"] and items[3] in reply["held"]


def test_undoing_the_label_that_reached_the_cap_brings_its_item_back(add_posts, person, turn):
    items, client = add_posts(3), person(daily_cap=1)
    assert turn(client, {"item": items[0], "label": "harmful"})["held"] == []
    assert turn(client, {"item": items[0], "label_id": None})["held"] == items


def test_browse_blurs_by_no_label_that_its_reader_cannot_see(add_posts, member):
    add_posts([{"text": "消えろ", "label": "harmful"}])
    Item.objects.update(harm=0.1)
    for role, blurred in ((Role.ANNOTATOR, False), (Role.REVIEWER, True)):
        client = member(role)
        change_exposure(client.user.id, {"blur": "likely"})
        assert (" blurred" in client.get("/p/forum/browse/").text) == blurred
    assert " blurred" in client.get(reverse("item-history", args=["forum", Item.objects.get().id])).text
