from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.text import vectors
from modeling.text.analysis import Text
from modeling.text.hashing import word_key

AWKWARD = st.sampled_from('\0\r\n\t 　\u200b\u2028\x85\ud800😀ｶﾞ㍍¨İ猫がは走った。,"*\\')
TEXTS = st.text(AWKWARD | st.characters(), max_size=40)


def surfaces(text):
    return [word.surface for word in Text(text).words]


def test_words_have_their_dictionary_form_and_part_of_speech():
    assert [(word.surface, word.lemma, word.pos) for word in Text("猫が走った").words] == [
        ("猫", "猫", "名詞"),
        ("が", "が", "助詞"),
        ("走っ", "走る", "動詞"),
        ("た", "た", "助動詞"),
    ]


@pytest.mark.parametrize("gap", ["\0", "\ud800", "\r\n", "\u200b", "　"])
def test_a_character_that_upsets_mecab_only_parts_words(gap):
    assert surfaces(f"猫{gap}犬") == ["猫", "犬"]


def test_spans_count_code_points_of_the_original():
    assert Text("😀\r\n猫と猫").spans == [(0, 1), (3, 4), (4, 5), (5, 6)]


@given(TEXTS)
def test_any_text_keeps_its_letters_and_their_places(original):
    text = Text(original)
    kept = [original[start:end] for start, end in text.spans]
    assert kept == surfaces(original)
    assert list(filter(str.isalnum, "".join(kept))) == list(filter(str.isalnum, original))
    assert np.isfinite(text.pooled_vectors).all()


def test_width_case_and_spacing_do_not_change_the_letters():
    assert Text("ﾊﾞｶ　ＡＢＣ！").letters == Text("バ カabc!").letters == "バカabc!"


def test_a_text_past_the_limits_of_both_tokenizers_is_read_whole():
    text = Text("ア" * 30_000 + "猫が好き。" * 4000)
    assert text.spans[-1][1] == 50_000
    assert text.vector_words[-1, 1] >= 49_999


def test_threads_can_analyse_at_the_same_time():
    def analyse(number):
        text = Text(f"猫が{number}匹いる")
        return text.letters, len(text.vector_words) > 0

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyse, range(400))) == [(f"猫が{n}匹いる", True) for n in range(400)]


@given(st.text())
def test_word_keys_are_those_of_spacy(word):
    from spacy.strings import hash_string

    assert word_key(word) == hash_string(word)


def test_vectors_are_those_that_ginza_has_for_the_normalised_spelling():
    import spacy

    vocabulary = spacy.vocab.Vocab().from_disk(vectors._folder(), exclude=["strings", "lookups"])
    expected = np.array([vocabulary.get_vector(word) for word in ("凄い", "猫")])
    pooled = np.concatenate([expected.mean(axis=0), expected.max(axis=0), expected.min(axis=0)])
    assert expected.any(axis=1).all()
    assert Text("すげー猫").pooled_vectors == pytest.approx(pooled)
