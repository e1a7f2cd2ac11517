import pytest

from annotation.deciding import resettling
from annotation.deciding.aside import set_aside
from annotation.deciding.consensus import votes
from annotation.jobs import work_on
from annotation.models import Item, Role
from tests.annotation.review.conftest import post, trace


def overlapped():
    return set(Item.objects.filter(needed=3).values_list("id", flat=True))


def test_a_share_is_the_same_before_and_after_an_import_and_grows_without_losing_items(add_posts, configure):
    configure(annotations_per_item=3, overlap_percent=20)
    add_posts(200)
    fifth = overlapped()
    configure(overlap_percent=50)
    assert 38 <= len(fifth) <= 42 and 98 <= len(overlapped()) <= 102 and fifth < overlapped()
    configure(overlap_percent=20)
    assert overlapped() == fifth


def test_a_share_takes_the_sentences_of_a_post_together(project, add_posts, configure):
    project.task = "sarcasm-slander"
    project.save()
    configure(annotations_per_item=3, overlap_percent=50)
    add_posts([{"text": f"{number}番です。そうですね。"} for number in range(20)])
    assert Item.objects.count() == 40 and 18 <= len(overlapped()) <= 22
    assert len(set(Item.objects.values_list("post", "needed"))) == 20


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["harmful", "harmful"], ("harmful", 0)),
        (["harmful", "harmless"], (None, 1)),
        (["harmful", "harmless", "harmless"], ("harmless", 0)),
        (["harmful", "harmless", "unknown"], (None, 1)),
        (["harmful", "harmless", "unknown", "unknown"], ("unknown", 0)),
        ([{"label": "harmful", "flagged": True}], (None, 2)),
        ([{"label": "harmful", "flagged": True}, "harmful", "harmful"], ("harmful", 0)),
    ],
)
def test_a_disagreement_or_a_flag_calls_another_in(add_posts, configure, vote, state, answers, expected):
    configure(annotations_per_item=2, extra_annotations=2)
    [item] = add_posts(1)
    vote(item, *answers)
    assert state(item) == expected


def test_a_tie_stays_once_nobody_more_may_be_called(add_posts, configure, vote, state):
    configure(annotations_per_item=2, extra_annotations=1)
    [item] = add_posts(1)
    vote(item, "harmful", "harmless", "unknown")
    assert state(item) == (None, 0)


def test_asking_for_more_keeps_labels_and_asking_for_fewer_completes_items(add_posts, configure, vote, state):
    labelled, later, imported = add_posts(
        [{"text": "一"}, {"text": "二"}, {"text": "三", "label": "harmful"}]
    )
    vote(labelled, "harmless")
    configure(annotations_per_item=3)
    vote(later, "harmful")
    vote(labelled, {"skipped": True})
    assert [state(labelled), state(later), state(imported)] == [("harmless", 2), (None, 2), ("harmful", 0)]
    configure(annotations_per_item=1)
    assert [state(labelled), state(later)] == [("harmless", 0), ("harmful", 0)]


def test_many_items_are_updated_by_a_job(add_posts, configure, state, monkeypatch):
    monkeypatch.setattr(resettling, "AT_ONCE", 3)
    monkeypatch.setattr(resettling, "STEP", 2)
    items = add_posts(5)
    work_on(configure(annotations_per_item=2)["job"])
    assert [state(item) for item in items] == [(None, 2)] * 5


def test_the_page_saves_the_settings_and_refuses_nonsense(project, member):
    client, address = member(Role.RESEARCHER), "/p/forum/team/overlap/"
    fields = {
        "annotations_per_item": 3,
        "overlap_percent": 10,
        "extra_annotations": 1,
        "consensus": "majority",
    }
    assert client.post(address, fields | {"overlap_percent": 101}).status_code == 422
    assert "Invite more people" in client.post(address, fields | {"shows_votes": "on"}, follow=True).text
    saved = client.get("/api/projects/forum/overlap/").json()
    assert saved == fields | {"shows_votes": True, "shows_suggestions": False, "job": None}


def test_imported_rows_of_one_id_are_one_item_whose_dispute_reaches_review(add_posts, reviewer, state):
    said = {"x": "harmful", "y": "harmless", "z": "harmful"}
    [item] = add_posts(
        [{"id": 7, "text": "あ", "annotator": who, "label": label} for who, label in said.items()]
    )
    [case] = post(reviewer, "review")["cases"]
    assert (state(item), case["reason"]) == (("harmful", 0), "split")
    assert {each["annotator"]: each["label"] for each in case["item"]["annotations"]} == said


def test_labels_set_aside_stop_counting_and_come_back(project, add_posts, configure, vote, state, reviewer):
    [item] = add_posts(1)
    [client] = vote(item, "harmful")
    annotator = project.annotators.get(user=client.user)
    set_aside(annotator, True, reviewer.user)
    assert (state(item), votes(project).count()) == ((None, 1), 0)
    configure(annotations_per_item=2)
    set_aside(annotator, False, reviewer.user)
    assert state(item) == ("harmful", 1)
    name = reviewer.user.username
    assert trace(reviewer, item)[1:] == [
        ("vote", annotator.name, "harmful"),
        ("aside", name, None),
        ("back", name, "harmful"),
    ]
