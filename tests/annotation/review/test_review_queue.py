from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.deciding.rule_labels import remove_rule_labels, set_rule_labels
from annotation.labels import merge_label
from annotation.models import Gold, Item, Role
from annotation.models.reviewing import Dispute
from modeling.review.referring import refer
from tests.annotation.review.conftest import post, trace


def queue(client, **body):
    return [(case["item"]["item"], case["reason"]) for case in post(client, "review", **body)["cases"]]


@pytest.fixture
def tie(add_posts, configure, vote):
    configure(annotations_per_item=2)
    [item] = add_posts(1)
    vote(item, "harmful", "harmless")
    return item


def test_flags_come_first_then_ties_then_majorities(add_posts, configure, vote, reviewer):
    configure(annotations_per_item=3)
    agreed, split, tied, flagged, unfinished = add_posts(5)
    vote(agreed, "harmful", "harmful", "harmful")
    vote(split, "harmful", "harmless", "harmful")
    vote(tied, "harmful", "harmless", "unknown")
    vote(flagged, {"flagged": True, "note": "<b>皮肉?</b>"})
    vote(unfinished, "harmful", "harmless")
    assert "&lt;b&gt;皮肉?" in reviewer.post("/p/forum/review/cases/").text
    assert queue(reviewer) == [(flagged, "flagged"), (tied, "tied"), (split, "split")]
    assert queue(reviewer, only="tied") == [(tied, "tied")]


def test_two_reviewers_get_different_items_until_one_skips_or_idles(tie, member, reviewer):
    other = member(Role.REVIEWER)
    assert (queue(reviewer), queue(other)) == ([(tie, "tied")], [])
    assert (queue(reviewer, passed=[tie]), queue(other)) == ([], [(tie, "tied")])
    Dispute.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert queue(reviewer) == [(tie, "tied")]


def test_a_stale_screen_overrules_nobody(tie, member, reviewer, state):
    [case], other = post(reviewer, "review")["cases"], member(Role.REVIEWER)
    change = post(other, f"items/{tie}/ruling", label="harmless", seen=case["seen"])
    assert post(other, f"items/{tie}/ruling", label="harmless", seen=case["seen"]) == change
    refused = post(reviewer, f"items/{tie}/ruling", 422, label="harmful", seen=case["seen"])
    post(reviewer, f"items/{tie}/ruling/undo", 422, **change)
    assert other.user.username in refused["detail"] and state(tie) == ("harmless", 0)


def test_a_ruling_answers_only_the_flags_that_were_seen(project, add_posts, vote, reviewer):
    [item] = add_posts([{"text": "あ", "label": "harmful"}])
    refer(project, Item.objects.get(), reviewer.user, "見てください")
    [case] = post(reviewer, "review")["cases"]
    vote(item, {"flagged": True})
    post(reviewer, f"items/{item}/ruling", label="harmful", seen=case["seen"])
    assert queue(reviewer) == [(item, "flagged")]
    post(reviewer, f"items/{item}/ruling", label="harmful")
    vote(item, "harmless")
    assert queue(reviewer) == []


def test_undo_brings_back_an_imported_label_and_its_flag(add_posts, vote, reviewer):
    [item] = add_posts([{"text": "あ", "label": "harmful"}])
    vote(item, {"flagged": True})
    change = post(reviewer, f"items/{item}/ruling", label="harmless")
    post(reviewer, f"items/{item}/keep", 204, use="check")
    case = post(reviewer, f"items/{item}/ruling/undo", **change)
    assert (case["item"]["label"], case["item"]["origin"], case["reason"]) == (
        "harmful",
        "imported",
        "flagged",
    )
    assert not Gold.objects.exists()


def test_an_example_reaches_annotators_and_is_never_a_hidden_check(tie, reviewer, member):
    post(reviewer, f"items/{tie}/keep", 422, use="example")
    post(reviewer, f"items/{tie}/ruling", label="harmless")
    post(reviewer, f"items/{tie}/keep", 204, use="example", explanation="ただの挨拶")
    post(reviewer, f"items/{tie}/keep", 422, use="check")
    annotator = member(Role.ANNOTATOR)
    assert "ただの挨拶" in annotator.post("/p/forum/guidelines/read/").text
    assert annotator.get("/api/projects/forum/guidelines/examples/").json()[0]["label"] == "harmless"
    reviewer.post(f"/p/forum/items/{tie}/keep/", {"remove": ""})
    assert annotator.get("/api/projects/forum/guidelines/examples/").json() == []


def test_a_gold_item_keeps_its_ruling(tie, reviewer, state):
    post(reviewer, f"items/{tie}/ruling", label="harmless")
    post(reviewer, f"items/{tie}/keep", 204, use="practice")
    assert reviewer.delete(f"/api/projects/forum/items/{tie}/label/").status_code == 422
    assert post(reviewer, "relabelling", confirm=True)["items"] == 0
    assert state(tie) == ("harmless", 0)


def test_relabelling_asks_first_and_keeps_the_old_answers(add_posts, vote, reviewer, state, turn):
    sent, other, imported = add_posts([{"text": "猫"}, {"text": "犬"}, {"text": "子猫", "label": "harmful"}])
    [client] = vote(sent, "harmful")
    vote(other, "harmful")
    address = "/p/forum/browse/relabel/?q=猫&label=harmful"
    sending = reviewer.post(address).context["sending"]
    assert (sending.items, sending.imported, state(sent)) == (2, 1, ("harmful", 0))
    reviewer.post(address, {"confirm": ""})
    assert [state(sent), state(other), state(imported)] == [(None, 1), ("harmful", 0), (None, 1)]
    assert turn(client)["held"] == [sent, imported]
    turn(client, {"item": sent, "label": "harmless"})
    events = reviewer.get(f"/api/projects/forum/items/{sent}/history/").json()
    answers = [(each["label"], each["current"]) for each in events if each["kind"] == "answer"]
    assert (state(sent), answers) == (("harmless", 0), [("harmless", True), ("harmful", False)])


@pytest.mark.parametrize(
    "body", [{}, {"confirm": False}, {"confirm": True, "lable": "x"}, {"confirm": True, "state": "x"}]
)
def test_a_doubtful_request_relabels_nothing(add_posts, reviewer, state, body):
    [item] = add_posts([{"text": "あ", "label": "harmful"}])
    assert reviewer.post("/api/projects/forum/relabelling/", body, "application/json").status_code in (
        400,
        422,
    )
    assert reviewer.post("/p/forum/browse/relabel/?state=x", {"confirm": ""}).status_code == 422
    assert state(item) == ("harmful", 0)


def test_every_route_to_a_final_label_leaves_its_trace(project, add_posts, vote, reviewer):
    [item], user = add_posts(1), reviewer.user
    harmful, harmless, unknown = project.labels.all()
    set_rule_labels(project, {item: harmful.id}, user)
    remove_rule_labels(project, user)
    add_posts([{"id": "p0", "text": "投稿 0", "label": "harmless"}])
    reviewer.delete(f"/api/projects/forum/items/{item}/label/")
    [client] = vote(item, "unknown")
    merge_label(unknown, harmless, user)
    change = post(reviewer, f"items/{item}/ruling", label="harmful")
    post(reviewer, f"items/{item}/ruling/undo", **change)
    post(reviewer, "relabelling", confirm=True)
    name = user.username
    client.user.delete()
    assert trace(reviewer, item) == [
        ("imported", "", None),
        ("word-list", name, "harmful"),
        ("word-list", name, None),
        ("import", "", "harmless"),
        ("cleared", name, None),
        ("vote", client.user.username, "unknown"),
        ("merge", name, "harmless"),
        ("ruling", name, "harmful"),
        ("undo", name, "harmless"),
        ("relabelling", name, None),
    ]
    assert "Labels were merged" in reviewer.get(f"/p/forum/items/{item}/").text
