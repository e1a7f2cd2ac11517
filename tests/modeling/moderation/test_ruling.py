import threading

import pytest
from django.db import connection

from annotation.locking import locked
from annotation.models import Item, Role
from annotation.projects import create_project
from modeling.moderation.feed import events_after
from modeling.moderation.ruling import rule_on_submission
from modeling.serving.choices import change_filter
from modeling.word_lists import save_words
from tests.modeling.moderation.conftest import API, post


def labels():
    return list(Item.objects.order_by("id").values_list("label__key", flat=True))


def test_held_posts_come_first_with_their_reasons_marked(project, send, moderator, member, add_posts, turn):
    [item] = add_posts(1)
    turn(member(Role.ANNOTATOR), {"entry": "e", "item": item, "flagged": True})
    change_filter(project, sample_percent=100)
    send("a", "こんにちは")
    send("b", "<b>バカ</b>")
    page = moderator.post("/p/forum/review/cases/").text
    assert (
        page.index("&lt;b&gt;<mark>バカ</mark>&lt;/b&gt;") < page.index("こんにちは") < page.index("投稿 0")
    )
    assert "バカ" not in moderator.post("/p/forum/review/cases/", {"only": "flagged"}).text


def test_two_moderators_get_different_posts(send, moderator, member):
    for number in range(6):
        send(number, f"バカ {number}")
    assert [case["id"] for case in moderator.next()] == ["0", "1", "2", "3"]
    assert [case["id"] for case in post(member(Role.REVIEWER), "moderation/")["cases"]] == ["4", "5"]


@pytest.mark.parametrize(
    ("action", "given", "label"),
    [
        ("restore", {}, "harmless"),
        ("delete", {}, "harmful"),
        ("delete", {"label": "無害"}, "harmless"),
        ("restore", {"label": "unknown"}, "unknown"),
        ("delete", {"labels": []}, None),
    ],
)
def test_the_action_and_the_label_are_apart(send, moderator, action, given, label):
    told = moderator.rule(send("a", "バカ"), action, **given)["data"]
    assert (told["action"], told["visible"], told["label"]) == (action, action == "restore", label)
    assert (labels(), moderator.next()) == ([label], [])


def test_undo_hides_the_post_again_and_takes_the_label_back(send, moderator):
    receipt = send("a", "バカ")
    ruling = moderator.rule(receipt, "restore")
    assert moderator.rule(receipt, "restore") == ruling
    undone = moderator.undo(ruling)
    assert moderator.undo(ruling) == undone
    assert (undone["type"], undone["data"]["visible"], labels()) == ("ruling.undone", False, [None])
    assert len(moderator.next()) == 1
    moderator.rule(receipt, "delete")
    moderator.undo(ruling, 422)
    assert labels() == ["harmful"]


def test_a_ruling_stands_until_it_is_undone(send, moderator, member):
    receipt, other = send("a", "バカ"), member(Role.RESEARCHER)
    ruling = moderator.rule(receipt, "delete")
    post(other, f"submissions/{receipt['submission']}/ruling/", {"action": "restore"}, 422)
    other.post(f"/p/forum/filter/submissions/{receipt['submission']}/undo/", {"cursor": ruling["cursor"]})
    assert labels() == [None]


def test_the_feed_is_paged_by_its_cursor(forum, send, moderator):
    rulings = [moderator.rule(send(number, f"バカ {number}"), "delete") for number in range(3)]
    first = forum.get(API + "rulings/?limit=2").json()
    second = forum.get(API + f"rulings/?limit=2&after={first['cursor']}").json()
    assert (first["events"] + second["events"], first["more"], second["more"]) == (rulings, True, False)
    assert forum.get(API + f"rulings/?after={second['cursor']}").json()["cursor"] == second["cursor"]
    assert forum.get(API + "rulings/?after=x").status_code == 400


@pytest.mark.django_db(transaction=True)
def test_a_ruling_never_appears_before_a_slower_earlier_one(project, send, moderator):
    slow, quick = (send(id_, f"バカ {id_}")["submission"] for id_ in "ab")
    seen = []

    def overtake():
        rule_on_submission(project, quick, "delete", {}, moderator.user)
        seen.extend(event.data["id"] for event in events_after(project, 0))
        connection.close()

    with locked(project):
        rule_on_submission(project, slow, "delete", {}, moderator.user)
        (other := threading.Thread(target=overtake)).start()
        other.join(0.5)
    other.join()
    assert seen == ["a", "b"]


class TestSentences:
    TEXT = "晴れたね。お前はバカだ。また明日。"

    @pytest.fixture
    def project(self, db):
        return create_project("forum", "sarcasm-slander")

    @pytest.fixture
    def listed(self, project):
        save_words(project.labels.get(key="slander"), ["バカ"])

    @pytest.mark.parametrize(
        ("action", "given", "expected"),
        [
            ("delete", {}, [None, "slander", None]),
            ("delete", {"label": "sarcasm"}, [None, "sarcasm", None]),
            ("delete", {"labels": [{"start": 12, "end": 17, "label": "sarcasm"}]}, [None, None, "sarcasm"]),
            ("restore", {}, ["none", "none", "none"]),
        ],
    )
    def test_labels_go_to_sentences(self, send, moderator, action, given, expected):
        ruling = moderator.rule(send("a", self.TEXT), action, **given)
        assert labels() == expected
        moderator.undo(ruling)
        assert labels() == [None] * 3

    def test_no_sentence_is_labelled_by_a_guess(self, send, moderator):
        receipt = send("a", "晴れたね。また明日。")
        moderator.rule(receipt, "delete", 422, label="slander")
        moderator.rule(receipt, "delete", 422, labels=[{"start": 0, "end": 3, "label": "slander"}])
        moderator.rule(receipt, "delete")
        assert labels() == [None, None]
