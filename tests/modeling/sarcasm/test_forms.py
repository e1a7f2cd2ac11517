import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.messages import Refusal
from modeling.text.morphemes import morphemes
from modeling.text.sarcasm.forms import read_form
from modeling.text.sarcasm.spellings import ANY, spellings


def found(form, text):
    words = morphemes(text)
    spans = read_form(form).find([spellings(word) for word in words])
    return [text[words[first].start : words[stop - 1].end] for first, stop in spans]


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        ("すごい", "すげー、スゴイ、凄かった", ["すげー", "スゴイ", "凄かっ"]),
        ("立派|見事", "見事で立派だ", ["見事", "立派"]),
        ("ご立派 です", "ご立派ですね", ["ご立派です"]),
        ("おかげで…た", "おかげで、よく眠れた", ["おかげで、よく眠れた"]),
        ("おかげで〜た", "おかげで、よく眠れた", []),
        ("〜ですね＄", "立派ですね（笑）", ["ですね"]),
        ("ですね $", "立派ですねと言った", []),
        ("は [とても] 良い", "味はとてもとてもいい", ["はとてもとてもいい"]),
        ("さすが !に", "さすがに疲れた", []),
        ("(<noun>) みたい", "夢みたいだが、帰るみたい", ["みたい"]),
        ("!(<noun>) みたい", "夢みたい", []),
        ("<laugh>", "草ｗｗｗ", ["ｗｗｗ"]),
        ("京", "東京", []),
        ("だ", "夢だろう", []),
    ],
)
def test_a_form_finds_what_the_manual_says(form, text, expected):
    assert found(form, text) == expected


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("", "at least one word"),
        ("[とても] … $", "at least one word"),
        ("か $ ね", "must come last"),
        ("立派 | 見事", "is missing"),
        ("<名詞>", "no class <名詞>"),
        ("(a+)+", "regular expressions"),
        ("[とても 良い]", "Cannot read"),
        ("あ" * 201, "at most 200"),
    ],
)
def test_a_bad_form_is_refused_with_its_cause(form, cause):
    with pytest.raises(Refusal, match=cause):
        read_form(form)


@given(st.text("あなの馬w !|[]()<>…~$?\\\x00"), st.text("あなの馬w !?\x00"))
def test_any_form_is_refused_or_finds_whole_words(form, text):
    with suppress(Refusal):
        assert all(piece and piece in text for piece in found(form, text))


PARTS = {"a": "a", "b": "b", "a|bc": "(a|bc)", "[b]": "b*", "…": ".*", "!c": "(?!c)", "(a)": "(?<=a)"}


@given(st.lists(st.sampled_from(list(PARTS)), max_size=5), st.text("abc", max_size=8), st.booleans())
def test_a_form_agrees_with_the_regular_expression_for_it(parts, text, closes):
    parts, end = ["b", *parts, "a"], "$" * closes
    spans = read_form(" ".join([*parts, end])).find([frozenset({letter, ANY}) for letter in text])
    assert bool(spans) == bool(re.search("".join(map(PARTS.get, parts)) + end, text))


def test_a_form_full_of_gaps_ends_on_a_long_sentence():
    assert found("犬…" * 60 + "猫", "犬、" * 3000) == []
