from collections import defaultdict

import pytest

from modeling.text.morphemes import morphemes
from modeling.text.polarity import Expression, Lexicon, starter_entries, starter_insults
from modeling.text.spelling import expression_key

SMALL = {
    **dict.fromkeys(["良い", "清潔", "清潔感", "快適", "嬉しい", "きれい", "好き", "楽しめる"], 1),
    **dict.fromkeys(["悪い", "問題", "最悪", "ひどい", "馬鹿", "残念", "うるさい", "窮屈", "使えない"], -1),
}


def found(text, entries=SMALL):
    return [(text[e.start : e.end], e.polarity) for e in Lexicon(entries).find(morphemes(text))]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("良くない", -1),
        ("よくありません", -1),
        ("悪くはない", 1),
        ("問題ありません", 1),
        ("問題は特にございません", 1),
        ("問題なし", 1),
        ("清潔感がない", -1),
        ("清潔感が全く感じられない", -1),
        ("快適とは言えない", -1),
        ("快適とは言い難い", -1),
        ("きれいじゃない", -1),
        ("好きじゃねえ", -1),
        ("楽しめず", -1),
        ("悪くなくはない", -1),
        ("問題がないわけではない", -1),
        ("使えなくはない", 1),
    ],
)
def test_negation_flips_both_ways_and_belongs_to_the_expression(text, polarity):
    assert found(text) == [(text, polarity)]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("最悪じゃないか", -1),
        ("最悪じゃね", -1),
        ("最悪ではないでしょうか", -1),
        ("ひどいじゃない", -1),
        ("ひどいんじゃない", -1),
        ("ひどくない？", -1),
        ("馬鹿じゃねーの", -1),
        ("最悪でしかない", -1),
        ("悪いかもしれない", -1),
        ("悪いだけではない", -1),
        ("清潔でなければならない", 1),
        ("清潔でなくてはいけない", 1),
        ("窮屈でなければ", -1),
        ("嬉しくてたまらない", 1),
        ("嬉しくてならない", 1),
        ("残念でなりません", -1),
        ("うるさくて眠れない", -1),
        ("最悪。ない", -1),
    ],
)
def test_a_negative_form_that_denies_nothing_does_not_flip(text, polarity):
    assert [sign for _, sign in found(text)] == [polarity]


def test_an_expression_knows_its_morphemes_and_its_place():
    assert Lexicon(SMALL).find(morphemes("部屋は良くない。")) == [Expression(2, 3, 3, 7, -1, negated=True)]


def test_the_longest_entry_wins_and_a_neutral_one_hides_the_shorter():
    entries = {"いい": 1, "方がいい": 0, "悪い": -1, "頭が悪い": -1}
    assert found("寝た方がいい", entries) == []
    assert found("頭もかなり悪かった", entries) == [("頭もかなり悪かっ", -1)]


def test_an_entry_covers_other_spellings_but_not_other_moods():
    assert found("ヒドイ、酷かった") == [("ヒドイ", -1), ("酷かっ", -1)]
    assert found("使えません") == [("使えません", -1)]
    assert found("使わない") == []
    assert found("電気が消える。お前は消えろ", {"消えろ": -1}) == [("消えろ", -1)]


def test_a_particle_at_the_end_of_an_entry_must_be_there():
    assert found("悪いが帰る。天気が悪い", {"悪いが": 0, "悪い": -1}) == [("悪い", -1)]


def test_no_two_starter_entries_disagree():
    signs = defaultdict(set)
    for expression, polarity in starter_entries().items():
        signs[expression_key(expression)].add(polarity)
    assert [key for key, given in signs.items() if len(given) > 1 or not key] == []


def test_the_starter_finds_the_papers_insults_and_spares_everyday_words():
    insults = dict.fromkeys(starter_insults(), -1)
    assert found("アイツはマジでキモい。", insults) == [("キモい", -1)]
    assert found("あの世に行って二度と帰ってくんな", insults)
    assert found("厨房で生きた魚を切って、駅の手前まで運びます。", starter_entries()) == []


def test_an_entry_that_sudachi_misreads_alone_still_matches_as_written():
    assert found("あれはマジで出て行けよ。", {"出て行け": -1}) == [("出て行け", -1)]
    assert found("早く寝たい", {"たかる": -1}) == []


@pytest.mark.parametrize(
    "text",
    [
        "おばあさんとお爺さんが生きている",
        "糖質と小物とねずみの本",
        "裏垢を作った",
        "つまるところ同じだ",
        "続きが気になる",
        "素朴な疑問です",
        "多分やけど明日や",
        "それはワイやな",
        "まあこんなん男女問わずある",
        "それで始めたわけだ",
        "次の段階やらせてくれて",
        "クソうまい",
        "くそ楽しい",
    ],
)
def test_everyday_words_are_not_negative(text):
    assert [words for words, sign in found(text, starter_entries()) if sign < 0] == []


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("罪には問われない", [1]),
        ("犯罪にならん", [1]),
        ("犯罪にはならんやろ", [1]),
        ("残念でならん", [-1]),
        ("疲れるんよな", [-1]),
        ("負けるんか…", [-1]),
        ("負けんけど", [1]),
        ("高すぎんねん", [-1]),
        ("困らへんで", [1]),
        ("クソみたいな店", [-1]),
        ("隣の音が気になりました", [-1]),
    ],
)
def test_colloquial_forms_keep_their_sense(text, signs):
    assert [sign for _, sign in found(text, starter_entries())] == signs


def test_a_command_is_not_the_plain_verb():
    assert found("人はいつか死ぬ。まだ死ねない。死ね", {"死ね": -1}) == [("死ね", -1)]
