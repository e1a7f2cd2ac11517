import pytest

from annotation.messages import Refusal

from .files import load, texts


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932", "euc_jis_2004", "iso2022_jp"]
)
def test_the_encoding_is_found(encoding):
    content = "本文,ラベル\r\n今日はいい天気ですね,無害\r\n"
    assert texts("a.csv", content.encode(encoding)) == ["今日はいい天気ですね"]


def test_shift_jis_means_the_windows_superset():
    assert texts("a.csv", "text\n①髙橋\n".encode("cp932"), encoding="Shift_JIS") == ["①髙橋"]


def test_a_wrong_or_unknown_encoding_is_named():
    with pytest.raises(Refusal, match="not valid utf-8"):
        load("a.csv", "本文,id\nあ,1\n".encode("cp932"), encoding="utf-8", header=True)
    with pytest.raises(Refusal, match="no encoding called “zip”"):
        load("a.csv", "text\na\n", encoding="zip")


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"はい, そう"\n2,草\n',
        "ＩＤ;本文\r\n1;はい, そう\r\n2;草",
        "Id\tTEXT\r1\tはい, そう\r2\t草\r",
        "sep=|\nid|text\n1|はい, そう\n2|草\n",
        'id, text\n1, "はい, そう"\n2, 草\n',
        ',,,\n,id,text,\n,1,"はい, そう",\n,,,\n\n,2,草,\n',
    ],
)
def test_separators_margins_and_empty_rows(content):
    layout, records, bad = load("a.csv", content)
    assert [(r.id, r.text, r.extra) for r in records] == [("1", "はい, そう", {}), ("2", "草", {})]
    assert (len(layout.columns), bad) == (2, [])


def test_title_rows_are_listed_as_left_out():
    _, records, bad = load("a.csv", "投稿の一覧\n作成日,2024/1/1\n\nid,本文,ラベル\n1,草,無害\n")
    assert [(r.line, r.text, r.label) for r in records] == [(5, "草", "無害")]
    assert [(row.line, row.harmless) for row in bad] == [(1, True), (2, True)]


def test_without_a_header_the_first_row_is_a_post():
    assert texts("a.csv", "1,おはようございます,無害\n2,コメント,無害\n") == [
        "おはようございます",
        "コメント",
    ]
    assert texts("a.csv", "おはよう\nコメント\n") == ["おはよう", "コメント"]
    assert texts("a.csv", "つぶやき\nおはよう\n", header=True) == ["おはよう"]


def test_bad_rows_have_their_line_and_cause_and_cost_no_other_row():
    _, records, bad = load("a.csv", 'id,text\n1,"二\n行"\n2,\n3,a,b\n4,"閉じない\n5,無事\n6,a\0b\n')
    assert [r.text for r in records] == ["二\n行", "無事"]
    assert [row.line for row in bad] == [4, 5, 6, 8]
    for row, word in zip(bad, ["empty", "3 cells", "quote", "NUL"], strict=True):
        assert word in str(row.cause)


def test_a_broken_byte_costs_one_row():
    _, records, bad = load("a.csv", "text\nあ\n".encode() + b"\xe3\x81\n", encoding="utf-8")
    assert ([r.text for r in records], [row.line for row in bad]) == (["あ"], [3])


def test_tsv_without_quoting_keeps_its_quotes():
    assert texts("a.tsv", 'id\ttext\n1\t"はい"と言った\n2\t草\n') == ['"はい"と言った', "草"]


def test_a_novel_fits_and_a_longer_cell_is_a_bad_row():
    _, records, bad = load("a.csv", f"text\n{'あ' * 150_000}\n{'あ' * 200_001}\n{'あ' * 1_100_000}\n")
    assert len(records) == 1
    assert [str(row.cause) for row in bad] == ["Longer than 200000 characters."] * 2


def test_endless_open_quotes_are_refused():
    with pytest.raises(Refusal, match="never closed"):
        load("a.csv", "id,text\n" + 'a","b\n' * 1000)


def test_a_leading_apostrophe_in_someone_elses_file_is_text():
    assert texts("a.csv", "text\n'-'\n") == ["'-'"]
