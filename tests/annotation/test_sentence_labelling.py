import pytest

from annotation.labels import LabelDetails, edit_label
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.projects import create_project
from tests.annotation.overlap import ask_for


@pytest.fixture
def project(db):
    return create_project("forum", "sarcasm-slander")


def texts(cards):
    return [card["text"] for card in cards]


def recut(client, item, **fields):
    return client.post(f"/api/projects/forum/items/{item}/cut/", fields, "application/json")


def test_a_posts_sentences_go_to_one_person_in_order(add_posts, member, turn):
    sentences = [f"これは{number}番目の文です。" for number in range(14)]
    add_posts([{"text": "".join(sentences)}, {"text": "次の投稿です。その続きです。"}])
    assert texts(turn(member(Role.ANNOTATOR))["cards"]) == sentences
    assert texts(turn(member(Role.ANNOTATOR))["cards"]) == ["次の投稿です。", "その続きです。"]


def test_a_card_shows_its_sentence_in_the_untouched_post(add_posts, member, turn):
    post = "遅い😀。\r\nさすがだね！　また来る"
    add_posts([{"text": post}])
    card = turn(member(Role.ANNOTATOR))["cards"][1]
    assert (card["text"], card["before"] + card["text"] + card["after"]) == ("さすがだね！", post)


def test_the_kind_is_the_commonest_among_the_winning_votes(project, add_posts, member, turn):
    [item] = add_posts([{"text": "さすがですね"}])
    ask_for(project, 4)
    for label, detail in [
        ("sarcasm", "誇張"),
        ("sarcasm", "other"),
        ("none", ""),
        ("sarcasm", "exaggeration"),
    ]:
        turn(member(Role.ANNOTATOR), {"item": item, "label": label, "detail": detail})
    assert Item.objects.values_list("label__key", "detail").get() == ("sarcasm", "exaggeration")


def test_only_sarcasm_has_kinds(add_posts, member, turn):
    [item] = add_posts([{"text": "さすがですね"}])
    assert turn(member(Role.ANNOTATOR), {"item": item, "label": "slander", "detail": "question"})["refused"]


def test_a_wrong_cut_is_split_and_merged_in_place(project, add_posts, member, turn):
    first, _ = add_posts([{"text": "😀寒い　帰る。またね"}])
    client = member(Role.ANNOTATOR)
    halves = recut(client, first, at=3).json()
    assert texts(turn(client)["cards"]) == ["😀寒い", "帰る。", "またね"]
    assert texts(recut(client, halves[1]["item"]).json()) == ["帰る。またね"]
    reply = turn(client, {"item": first, "label": "none"})
    assert (len(reply["refused"]), reply["total"], texts(reply["cards"])) == (
        1,
        2,
        ["😀寒い", "帰る。またね"],
    )


def test_a_sentence_that_is_labelled_or_with_someone_else_keeps_its_cut(add_posts, member, turn):
    first, second = add_posts([{"text": "今日は寒い。もう帰る。"}])
    one, other = member(Role.ANNOTATOR), member(Role.ANNOTATOR)
    turn(one, {"item": second, "label": "none"})
    assert "has a label" in recut(one, first).json()["detail"]
    assert "Someone else" in recut(other, first, at=2).json()["detail"]
    assert "both sides" in recut(one, first, at=99).json()["detail"]
    assert "last sentence" in recut(one, second).json()["detail"]


def test_the_keys_that_the_methods_need_stay(project):
    edit_label(project.labels.get(key="sarcasm"), LabelDetails("sarcasm", "嫌味", "Irony"))
    with pytest.raises(Refusal, match="need the key"):
        edit_label(project.labels.get(key="sarcasm"), LabelDetails("irony"))
