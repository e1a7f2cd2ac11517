from concurrent.futures import ThreadPoolExecutor

import pytest

from modeling.text import dependencies
from modeling.text.dependencies import parse, parse_once
from modeling.text.polarity import Lexicon
from modeling.text.sarcasm.matching import Matcher, Negative, Passage
from modeling.text.sarcasm.patterns import built_in_patterns

LEXICON = Lexicon({"汚い": -1, "馬鹿": -1, "快適": 1})


def match(text, before="", after="", parser=parse_once):
    return Matcher(built_in_patterns(), LEXICON, parser).match([Passage(text, before, after)])[0]


def test_hits_come_in_pattern_order_with_their_reasons():
    first, second = match("これが特別室でしょうか？", before="部屋が汚い。")
    assert (first.pattern.name, first.start, first.end) == ("question-1", 6, 11)
    assert first.negatives == (Negative("汚い", "before", 3, 5),)
    assert second.pattern.name == "question-4"


def test_negation_flips_the_neighbour_both_ways():
    assert match("さすがですね。", before="快適ではない。")
    assert not match("さすがですね。", before="汚くない。")


def test_the_wrong_neighbour_does_not_count():
    assert not match("さすがですね。", after="部屋が汚い。")


def test_the_negative_expression_must_depend_on_the_form():
    assert match("部屋が汚くてびっくりした。")
    assert not match("汚い靴を洗った弟の成長にびっくりした。")
    assert not match("びっくりしたが、部屋は汚い。")


@pytest.mark.parametrize(
    ("text", "parses"),
    [("部屋が汚い。", 0), ("ここは特別室？", 0), ("馬鹿みたい", 0), ("汚い部屋が特別室でしょうか？", 1)],
)
def test_a_sentence_is_parsed_only_when_the_answer_depends_on_it(text, parses):
    asked = []
    match(text, parser=lambda sentences: asked.extend(sentences) or parse(sentences))
    assert len(asked) == parses


def test_a_very_long_sentence_is_matched_by_its_end():
    text = "犬と猫と" * 10_000 + "、部屋が汚くてびっくりした"
    [hit] = match(text)
    assert text[hit.start : hit.end] == "びっくりした"
    assert [text[n.start : n.end] for n in hit.negatives] == ["汚く"]


@pytest.mark.parametrize("text", ["", " ", "\x00", "汚い\ud800部屋\r\nと犬"])
def test_odd_text_matches_nothing(text):
    assert match(text, text, text) == []


def test_phrases_depend_as_a_grammar_says_in_every_thread():
    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(parse, [[["赤い", "花", "が", "咲い", "た"]]] * 8))
    assert trees == [[dependencies.Tree(phrases=(0, 1, 1, 3, 3), heads=(1, 3, 3, 3, 3))]] * 8


def test_a_parse_is_remembered():
    first, again = parse_once([["鳥", "が", "鳴く"]] * 2)
    assert first is again is parse_once([["鳥", "が", "鳴く"]])[0]
