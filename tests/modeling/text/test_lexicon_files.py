import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.messages import Refusal
from modeling.text.lexicon_files import Entry, checked_entry, read, write


def read_text(text, encoding="utf-8"):
    return read(io.BytesIO(text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"])
def test_both_tohoku_formats_are_read_in_any_encoding(encoding):
    text = (
        "ネガ（経験）\t気 が 滅入る\r\nポジ（評価）\tすばらしい\r\n渋滞\tn\t〜する（出来事）\r\n机\te\t\r\n"
    )
    entries = [
        Entry("気 が 滅入る", -1, "ネガ（経験）"),
        Entry("すばらしい", 1, "ポジ（評価）"),
        Entry("渋滞", -1, "〜する（出来事）".encode(encoding).decode(encoding)),
        Entry("机", 0),
    ]
    assert read_text(text, encoding) == (entries, [])


def test_bad_lines_are_listed_and_the_rest_kept():
    entries, bad = read_text(
        f"ひどい,-1\n謎\t?p?n\n,positive\n\n酷い,positive\n{'あ' * 200_000},1\na\0,1\n神,p"
    )
    assert entries == [Entry("ひどい", -1), Entry("神", 1)]
    assert [row.line for row in bad] == [2, 3, 5, 6, 7]
    assert str(bad[2].cause) == "Line 1 gives this expression another polarity."


@pytest.mark.parametrize("text", ["a,1\n" * 100_002, "a" * 10_500_000], ids=["lines", "bytes"])
def test_a_file_past_the_limits_is_refused(text):
    with pytest.raises(Refusal, match="up to"):
        read_text(text)


def test_a_formula_is_exported_as_text():
    assert '"\'=1+1","negative","\'@x"' in b"".join(write([Entry("=1+1", -1, "@x")])).decode()


@given(st.text("=-'\",#悪a\t", max_size=6), st.sampled_from([1, 0, -1]), st.text("=+'\",注\n", max_size=6))
def test_an_export_reads_back(start, polarity, note):
    entry = checked_entry(start + "語", polarity, note)
    assert read(io.BytesIO(b"".join(write([entry])))) == ([entry], [])


@given(st.binary(max_size=60))
def test_any_bytes_give_storable_entries_or_a_refusal(content):
    try:
        entries, bad = read(io.BytesIO(content))
    except Refusal:
        return
    assert b"\0" not in "".join([e.expression for e in entries] + [row.excerpt for row in bad]).encode()
