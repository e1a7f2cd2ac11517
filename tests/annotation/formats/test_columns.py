import pytest

from annotation.messages import Refusal

from .files import load


def test_japanese_headers_in_any_width_find_their_roles():
    header = "投稿ＩＤ,スレッド,スレタイ,レス番号,投稿者,投稿日時,ﾃｷｽﾄ,ﾗﾍﾞﾙ,作業者,ＳＰＬＩＴ,板"
    _, [r], _ = load("a.csv", f"{header}\n007,t,題,１２,太郎,昨日,草,無害,花子,Test,なんJ\n")
    assert (r.id, r.thread, r.title, r.number, r.author, r.time) == ("007", "t", "題", 12, "太郎", "昨日")
    assert (r.text, r.label, r.annotator, r.split, r.extra) == ("草", "無害", "花子", "test", {"板": "なんJ"})


@pytest.mark.parametrize(
    "content",
    [
        "スレッド,レス番号,名前,ID,本文\nA,1,名無し,c0k,あ\nB,1,名無し,c0k,い\n",
        "スレタイ,No,ID,本文\nA,1,c0k,あ\nA,2,c0k,い\n",
        "名前,ID,日付,本文\n名無し,c0k,昨日,あ\n名無し,c0k,今日,い\n",
        "日時,ID,本文\n昨日,wK9tD0N30,あ\n今日,wK9tD0N30,い\n",
    ],
)
def test_on_5channel_tables_id_names_the_poster(content):
    layout, records, _ = load("a.csv", content)
    assert layout.roles["author"] == "ID"
    assert len({record.id for record in records}) == 2


def test_an_ordinary_id_beside_a_number_stays_the_id():
    assert load("a.csv", "ID,number,text\np1,1,あ\np2,2,い\n")[0].roles["id"] == "ID"


def test_a_post_number_that_is_none_is_kept_as_it_came():
    _, records, _ = load("a.csv", "number,text\n1 200,あ\n>>3,い\nn/a,う\n")
    assert [(r.number, r.extra) for r in records] == [(1200, {}), (3, {}), (None, {"number": "n/a"})]


def test_the_user_overrules_the_guess():
    content = "id,text,訳\n1,hello,こんにちは\n"
    _, [record], _ = load("a.csv", content, columns={"text": "訳", "id": ""})
    assert (record.text, record.extra) == ("こんにちは", {"id": "1", "text": "hello"})
    with pytest.raises(Refusal, match="The columns are: id, text, 訳"):
        load("a.csv", content, columns={"text": "なし"})


def test_a_table_without_text_says_what_it_has():
    with pytest.raises(Refusal, match="Choose one of: id, score"):
        load("a.csv", "id,score\n1,0.5\n")


def test_made_ids_tell_repeats_apart_and_survive_growth():
    short = [record.id for record in load("a.txt", "草\n草\n")[1]]
    grown = [record.id for record in load("b.txt", "新しい\r\n草\r\n\r\n草\r\n草\r\n")[1]]
    assert grown[1:3] == short
    assert len(set(grown)) == 4


def test_annotators_of_one_text_share_its_made_id():
    _, records, _ = load("a.csv", "text,label,annotator\n草,a,x\n草,b,y\n")
    assert records[0].id == records[1].id


@pytest.mark.parametrize(
    ("content", "format_"),
    [
        ("本文\tラベル\n草\t無害", "tsv"),
        ("id,text\n1,草", "csv"),
        ('{"text": "草"}', "jsonl"),
        ("名無し<><>2020/01/01<>草<>題", "dat"),
        ("内容, ひどい\n草", "text"),
        ("[悲報] はい, そう\n草", "text"),
    ],
)
def test_pasted_text_is_recognised(content, format_):
    layout, records, _ = load("pasted.txt", content)
    assert (layout.format, records[-1].text) == (format_, "草")


def test_other_kinds_of_file_are_refused():
    with pytest.raises(Refusal, match=r"\.pdf files cannot"):
        load("a.PDF", "%PDF")
