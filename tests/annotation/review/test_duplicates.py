import pytest

from annotation.deciding.rule_labels import set_rule_labels
from annotation.importing.removal import remove_source
from annotation.models import Item, Role
from tests.annotation.review.conftest import post, trace


def grass(*ids, **columns):
    return [{"id": id_, "text": "草", **columns} for id_ in ids]


def waiting():
    return list(Item.objects.filter(needed__gt=0).order_by("id").values_list("id", flat=True))


def test_copies_wait_outside_the_queue_and_follow_their_original(add_posts, member, turn, state, reviewer):
    original, copy = add_posts(grass("a", "b"))
    client = member(Role.ANNOTATOR)
    assert turn(client)["held"] == [original]
    assert reviewer.get("/api/projects/forum/items/?state=tied").json()["count"] == 0
    turn(client, {"item": original, "label": "harmless"})
    *_, late = add_posts(grass("c"))
    assert state(copy) == state(late) == ("harmless", 0)
    post(reviewer, f"items/{original}/ruling", label="harmful")
    assert post(reviewer, "relabelling", q="b", confirm=True)["items"] == 1
    assert (waiting(), state(late)) == ([original], (None, 0))
    assert trace(reviewer, copy)[1:] == [
        ("copy", client.user.username, "harmless"),
        ("copy", reviewer.user.username, "harmful"),
        ("copy", reviewer.user.username, None),
    ]


def test_a_title_or_a_replied_post_sets_duplicates_apart(add_posts):
    replies = [
        {"id": f"{thread}{number}", "thread": thread, "number": number, "text": text}
        for thread, first in (("s", "合格した"), ("t", "骨折した"), ("u", "合格した"))
        for number, text in ((1, first), (2, ">>1 よかったね"))
    ]
    items = add_posts([*grass("a", title="猫"), *grass("b", title="犬"), *replies])
    assert waiting() == items[:6]


def test_a_title_that_comes_later_sets_them_apart_too(add_posts, vote, state):
    original, second, third = add_posts(grass("a", "b", "c"))
    vote(original, "harmful")
    add_posts(grass("b", "c", title="犬"))
    assert [state(original), state(second), state(third)] == [("harmful", 0), (None, 1), (None, 0)]


def test_a_sentence_is_a_copy_only_with_the_same_neighbours(project, add_posts):
    project.task = "sarcasm-slander"
    project.save()
    texts = ["満点だ。さすがだね。", "零点だ。さすがだね。", "満点だ。さすがだね。"]
    items = add_posts([{"id": number, "text": text} for number, text in enumerate(texts)])
    assert (len(items), waiting()) == (6, items[:4])


def test_a_pair_is_a_copy_only_with_the_same_references(project, add_posts):
    project.task = "author-pair"
    project.save()
    items = add_posts([{"id": n, "text": "草", "references": [text]} for n, text in enumerate("甲乙甲")])
    assert (len(items), waiting()) == (3, items[:2])


def test_imported_labels_are_never_overwritten_and_are_passed_on_only_if_they_agree(add_posts, state):
    items = add_posts([*grass("a", label="harmful"), *grass("b", label="harmless"), *grass("c", "d")])
    assert [state(item) for item in items] == [("harmful", 0), ("harmless", 0), (None, 1), (None, 0)]


def test_a_copy_with_a_ruling_of_its_own_follows_again_once_that_is_cleared(add_posts, vote, state, reviewer):
    original, copy = add_posts(grass("a", "b"))
    post(reviewer, f"items/{copy}/ruling", label="harmful")
    vote(original, "harmless")
    assert state(copy) == ("harmful", 0)
    reviewer.delete(f"/api/projects/forum/items/{copy}/label/")
    assert state(copy) == ("harmless", 0)


def test_a_word_lists_label_stays_marked_on_a_copy(project, add_posts):
    original, copy = add_posts(grass("a", "b"))
    set_rule_labels(project, dict.fromkeys([original, copy], project.labels.first().id))
    assert Item.objects.values_list("label__key", "origin").get(id=copy) == ("harmful", "rule")


@pytest.mark.parametrize("labelled", [False, True])
def test_a_copy_takes_the_place_of_a_removed_original(project, add_posts, vote, state, labelled):
    add_posts(grass("a"))
    original, heir, copy = add_posts(grass("b", "c"))
    if labelled:
        vote(original, "harmful")
    remove_source(project, project.sources.earliest("id"))
    assert [state(heir), state(copy)] == [(None, 1), (None, 0)]
    vote(heir, "harmless")
    assert state(copy) == ("harmless", 0)


def test_a_copy_takes_the_place_of_an_erased_original(add_posts, member, vote, state):
    original, heir, copy = add_posts([*grass("a", author="leaving"), *grass("b", "c", author="staying")])
    vote(original, "harmful")
    member(Role.OWNER).post("/api/projects/forum/erasures/", {"author": "leaving", "confirm": True})
    assert (Item.objects.count(), state(heir), state(copy)) == (2, (None, 1), (None, 0))


def test_a_copy_still_follows_after_its_export_is_imported(add_posts, vote, state, reviewer):
    original, copy = add_posts(grass("a", "b"))
    vote(original, "harmless")
    add_posts(grass("a", "b", label="harmless"))
    post(reviewer, f"items/{original}/ruling", label="harmful")
    assert state(copy) == ("harmful", 0)
    add_posts(grass("b", label="harmless"))
    assert state(copy) == ("harmless", 0)


def test_a_ruled_copy_that_is_sent_for_relabelling_is_labelled_again(add_posts, vote, state, reviewer):
    original, copy = add_posts(grass("a", "b"))
    vote(original, "harmless")
    post(reviewer, f"items/{copy}/ruling", label="harmful")
    post(reviewer, "relabelling", q="b", confirm=True)
    assert (waiting(), state(copy)) == ([original], (None, 0))


def test_a_copy_cannot_be_a_check(add_posts, vote, reviewer):
    original, copy = add_posts(grass("a", "b"))
    vote(original, "harmless")
    assert "exact copy" in post(reviewer, f"items/{copy}/keep", 422, use="check")["detail"]
