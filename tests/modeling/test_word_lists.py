import io
import json

import pytest

from annotation import jobs
from annotation.exporting import export
from annotation.formats import excel
from annotation.messages import Refusal
from annotation.models import Item, Role
from modeling import word_lists
from modeling.runs.training import train_now
from modeling.text.word_lists import WordMatcher


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("😀お前ﾊﾞｶだろ", ["ﾊﾞｶ"]),
        ("バカンスに行く", []),
        ("殺したい", ["殺し"]),
        ("頭が 悪かった", ["頭が 悪かっ"]),
        ("ＤＱＮだ", ["ＤＱＮ"]),
    ],
)
def test_whole_words_match_in_any_width_or_inflection(text, found):
    matches = WordMatcher(["バカ", "殺す", "頭が悪い", "dqn"]).find(text)
    assert [text[match.start : match.end] for match in matches] == found


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_file_is_read_as_people_save_it(encoding):
    content = '消えろ,強い言い方\r\n\r\n"頭が悪い"\r\nうるさい\r\n消えろ\r\n'.encode(encoding)
    assert word_lists.read_words(io.BytesIO(content)) == ["消えろ", "頭が悪い", "うるさい"]


@pytest.mark.parametrize(
    "content",
    [
        "バカ,アホ,クズ",
        "バカ、アホ、クズ\n",
        "単語,備考\nバカ,悪口\nアホ\nクズ,",
        "分類\tNGワード\n悪口\tバカ\n悪口\tアホ\n悪口\tクズ",
        "番号,内容\n1,バカ\n2,アホ\n3,クズ",
        "1;バカ\n2;アホ\n3;クズ",
        "# 一覧\nバカ\u200b\nアホ\nクズ",
        '["バカ", "アホ", "クズ"]',
    ],
)
def test_headings_numbers_and_comments_are_not_taken_for_words(content):
    assert word_lists.read_words(io.BytesIO(content.encode())) == ["バカ", "アホ", "クズ"]


def test_a_workbook_is_read():
    book = b"".join(
        excel.write(["No", "NGワード"], [{"No": 1, "NGワード": "バカ"}, {"No": 2, "NGワード": 4545}])
    )
    assert word_lists.read_words(io.BytesIO(book)) == ["バカ", "4545"]


def test_phrases_hashtags_and_joined_emoji_stay_whole():
    words = ["おい、死ね", "#拡散希望", "🤦\u200d♂️"]
    assert word_lists.read_words(io.BytesIO("\n".join(words).encode())) == words


@pytest.mark.parametrize(
    "content", [b"%PDF\x00\xff\x01 x", b"PK\x03\x04 cut", b'{"a": 1}', b"a" * 200_000], ids=len
)
def test_a_file_that_is_no_list_is_refused(content):
    with pytest.raises(Refusal):
        word_lists.read_words(io.BytesIO(content))


def apply(project, *words):
    word_lists.save_words(project.labels.get(key="harmful"), words)
    jobs.run_now(project, word_lists.KIND, {})
    project.refresh_from_db()


def states():
    return list(Item.objects.order_by("id").values_list("label__key", "origin"))


@pytest.fixture
def items(project, add_posts):
    ids = add_posts(
        [
            {"id": 1, "text": "お前はバカだ"},
            {"id": 2, "text": "バカうまい", "label": "harmless"},
            {"id": 3, "text": "晴れ"},
        ]
    )
    apply(project, "バカ")
    return ids


def test_the_list_labels_only_what_no_person_has(project, items):
    assert states() == [("harmful", "rule"), ("harmless", "imported"), (None, "")]
    assert project.waiting_count == 1
    assert word_lists.preview(project, project.labels.get(key="harmful")).total == word_lists.Tally(2, 1, 1)


def test_applying_a_changed_list_takes_stale_labels_off(project, items):
    apply(project, "晴れ")
    assert states() == [(None, ""), ("harmless", "imported"), ("harmful", "rule")]


def test_the_labels_can_be_removed_again(project, items, member):
    assert member(Role.RESEARCHER).delete("/api/projects/forum/rule-labels/").json() == {"items": 1}
    project.refresh_from_db()
    assert (states()[0], project.waiting_count) == ((None, ""), 2)


def test_many_labels_are_removed_by_a_job(project, items, member, monkeypatch):
    monkeypatch.setattr(word_lists, "AT_ONCE", 0)
    answer = member(Role.RESEARCHER).delete("/api/projects/forum/rule-labels/")
    assert (answer.status_code, states()[0]) == (202, ("harmful", "rule"))
    jobs.work_on(answer.json()["id"])
    assert states() == [(None, ""), ("harmless", "imported"), (None, "")]


def test_a_queued_label_outlasts_a_skip_and_yields_to_a_person(items, member, turn):
    member(Role.RESEARCHER).post("/api/projects/forum/rule-labels/queue/")
    turn(member(Role.ANNOTATOR), {"item": items[0], "skipped": True}, closing=True)
    assert states()[0] == ("harmful", "rule")
    checker = member(Role.ANNOTATOR)
    assert turn(checker)["held"][0] == items[0]
    turn(checker, {"item": items[0], "label": "harmless"})
    assert states()[0] == ("harmless", "consensus")


def test_an_imported_label_replaces_the_lists(items, add_posts):
    add_posts([{"id": 1, "text": "お前はバカだ", "label": "harmful"}])
    assert states()[0] == ("harmful", "imported")


def test_an_export_keeps_the_lists_labels_apart(project, items):
    row = json.loads(b"".join(export(project).chunks).splitlines()[0])
    assert (row["label"], row["rule_label"]) == (None, "harmful")


def test_a_run_learns_from_the_lists_labels_but_is_never_tested_on_them(project, add_posts):
    add_posts([{"text": f"{number}番はクズだ"} for number in range(20)])
    add_posts([{"text": f"{number}番は親切だ", "label": "harmless"} for number in range(8)])
    apply(project, "クズ")
    with pytest.raises(Refusal):
        train_now(project, "naive-bayes")
    add_posts([{"text": f"クズめ{number}", "label": "harmful"} for number in range(6)])
    classes = train_now(project, "naive-bayes").figures["classes"]
    assert (classes["harmful"]["support"], classes["harmless"]["support"]) == (6, 8)


def test_the_page_saves_and_previews_a_list(project, items, member):
    client = member(Role.RESEARCHER)
    page = client.get("/p/forum/settings/words/")["Location"]
    client.post(page, {"words": "晴れ\r\n<b>"})
    assert "<mark>晴れ</mark>" in client.get(page + "matches/").text
    assert client.post(page, {"words": "長" * 51}).status_code == 422
