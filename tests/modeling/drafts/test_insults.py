import pytest

from modeling.text.insults import Insults
from modeling.text.polarity import starter_entries


def insults(sentence, own=None):
    return [sentence[i.start : i.end] for i in Insults(starter_entries() | (own or {})).find(sentence)]


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("アイツはマジでキモい。", "キモい"),
        ("あの世に行って二度と帰ってくんな", "あの世に行って"),
        ("お前はバカだ。", "バカ"),
        ("お前はﾊﾞｶだ。", "ﾊﾞｶ"),
        ("馬鹿じゃないの？", "馬鹿"),
        ("お前はばかだ。", "ばか"),
        ("お前はゴミだ。", "ゴミ"),
        ("このじじい", "じじい"),
        ("さっさと死ね", "死ね"),
        ("しね", "しね"),
        ("お前しねよ", "しねよ"),
        ("くっさ、しね！", "しね"),
        ("あほか", "あほ"),
        ("あほかお前", "あほ"),
        ("クソみたいな奴", "クソ"),
        ("あいつは小物だ。", "小物"),
        ("あいつは寄生虫だ。", "寄生虫"),
        ("黙って見てろ雑魚が", "雑魚"),
    ],
)
def test_an_insult_is_found(sentence, word):
    assert word in insults(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "バカンスに行ってきた。",
        "カステラとアボカドを買った。",
        "交通費も馬鹿にならない。",
        "電気代がバカになりません。",
        "この効果は馬鹿にできない。",
        "あなたは馬鹿ではない。",
        "君は無能なんかじゃない。",
        "全然キモくないよ。",
        "馬鹿にするつもりはありません。",
        "上司に無能と言われて落ち込んだ。",
        "私は馬鹿でした。",
        "このラーメン、クソうまい。",
        "生ゴミは月曜に出します。",
        "糖質を控えています。",
        "厨房で小物を洗う。",
        "背景のボケがきれい。",
        "時差ボケがつらい。",
        "祖父が死ねば家は空く。",
        "まだ死ねない。",
        "今日は暑いしね。",
        "勝てる気しねー",
        "まあほかの店にしよう。",
        "そこで戦いを始めたわけだ。",
        "死ぬまでに行きたい。",
        "おばあちゃんとおじいさんに会った。",
        "彼は黙ってる。",
        "この本は役立たない。",
        "やっと病院行けた。",
        "あいつはゴミを拾っていた。",
    ],
)
def test_a_harmless_use_is_not_an_insult(sentence):
    assert insults(sentence) == []


def test_a_lexicon_excuses_an_insult_in_any_spelling():
    assert insults("お前はうざい。", {"ウザい": 0}) == []
