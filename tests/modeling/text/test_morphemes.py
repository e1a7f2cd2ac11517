from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.text.morphemes import morphemes

TEXTS = ["すげー会社だなww", " 国家公務員は  偉い…\n\nｻｽｶﾞ 　です ", "㍿ABC、選挙管理委員会！？", ""]


def test_the_cut_is_that_of_spacys_tokenizer_in_ginzas_mode():
    from spacy.lang.ja import Japanese

    nlp = Japanese.from_config({"nlp": {"tokenizer": {"split_mode": "C"}}})
    for text in TEXTS:
        assert [(m.surface, m.start) for m in morphemes(text)] == [(t.text, t.idx) for t in nlp(text)]


def test_slang_and_inflections_are_normalised():
    assert [morphemes(text)[0].normal for text in ("すげー", "すごかった")] == ["凄い", "凄い"]


@given(st.text(st.sampled_from("あ悪いだ。 \n\0\ud800…😀ｶﾞ㍿a")))
def test_morphemes_cover_all_but_spaces_in_order(text):
    found = morphemes(text)
    assert all(m.surface == text[m.start : m.end] != "" for m in found)
    assert "".join(m.surface for m in found).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("unit", ["部屋が汚い。", "あ", "ﷺ"])
def test_a_text_over_sudachis_limit_is_cut_whole(unit):
    text = unit * (20_000 // len(unit))
    assert "".join(m.surface for m in morphemes(text)) == text


def test_threads_get_the_same_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(morphemes, TEXTS * 50)) == [morphemes(text) for text in TEXTS] * 50
