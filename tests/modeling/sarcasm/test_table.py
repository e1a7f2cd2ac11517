from collections import Counter
from dataclasses import replace

import pytest

from modeling.text.polarity import Lexicon, starter_entries
from modeling.text.sarcasm.matching import Matcher, Passage
from modeling.text.sarcasm.patterns import Pattern, built_in_patterns

PATTERNS = {pattern.name: pattern for pattern in built_in_patterns()}
LEXICON = Lexicon(
    dict.fromkeys(["汚い", "最悪", "ひどい", "不快", "騒音", "失礼", "まずい", "馬鹿", "詐欺"], -1)
)
NEAR_MISSES = {
    "conjecture-1": "あれはなんだろう。",
    "conjecture-2": "それは詐欺じゃない。",
    "contrast-1": "駅からの道はよくなかったです。",
    "contrast-2": "店員が失礼でなければ通います。",
    "contrast-3": "騒音があっても素晴らしい部屋です。",
    "exaggeration-1": "さすがに帰りました。",
    "exaggeration-2": "すごい接客だろうな。",
    "exaggeration-3": "すごい言い訳だ。",
    "mismatch-1": "予約したのに一時間も待った。",
    "mismatch-10": "客の都合はどうでもよくない。",
    "mismatch-2": "禁煙室のはずだったが喫煙室に泊まった。",
    "mismatch-3": "店員を呼ばないといけない。",
    "mismatch-4": "明日は早く起きなければならない。",
    "mismatch-5": "予約したにもかかわらず部屋が狭い。",
    "mismatch-6": "驚くほど広い。",
    "mismatch-7": "料理がなかなか凝っています。",
    "mismatch-8": "かなり歩いたけど、疲れていない。",
    "mismatch-9": "明日は雨になるそうだ。",
    "question-1": "時計の読み方はご存じでしょう。",
    "question-2": "この汚い部屋が特別室でしょう。",
    "question-3": "これで掃除済みなんです。",
    "question-4": "これで一泊三万円。",
    "question-5": "この汚い部屋が特別室。",
    "question-6": "それでもプロなのだ。",
    "question-7": "確認もしないので帰った。",
    "question-8": "あれは借りたものかもしれない。",
    "question-9": "看板を下ろすべきではない。",
    "resignation-1": "馬鹿なんだから勉強しよう。",
    "resignation-2": "ひどい店は一軒しか知らない。",
    "resignation-3": "馬鹿に説明しても無駄ではない。",
    "simile-1": "汚くて誰も使わないみたいでした。",
    "simile-2": "そのように伝えました。",
    "surprise-1": "部屋が汚くても驚きません。",
    "surprise-2": "料理がまずくてもびっくりしない。",
    "surprise-3": "こんな宿は初めての方に向きます。",
}


def matches(pattern, passage):
    return bool(Matcher([pattern], LEXICON).match([passage])[0])


def test_the_kinds_have_as_many_patterns_as_table_3():
    assert Counter(pattern.kind for pattern in PATTERNS.values()) == {
        **{"question": 9, "conjecture": 2, "resignation": 3, "mismatch": 10},
        **{"exaggeration": 3, "surprise": 3, "simile": 2, "contrast": 3},
    }


def test_the_columns_have_as_many_conditions_as_table_3():
    conditions = Counter(pattern.negative for pattern in PATTERNS.values())
    assert conditions == {"before": 13, "target": 11, "after": 10, None: 1}


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_matches_its_example_and_not_its_near_miss(name):
    pattern = PATTERNS[name]
    assert matches(pattern, pattern.example)
    assert not matches(pattern, replace(pattern.example, text=NEAR_MISSES[name]))


@pytest.mark.parametrize("name", [name for name, pattern in PATTERNS.items() if pattern.negative])
def test_a_pattern_needs_its_negative_expression(name):
    assert Matcher([PATTERNS[name]], Lexicon({})).match([PATTERNS[name].example]) == [[]]


def test_a_pattern_survives_json():
    assert [Pattern.from_json(pattern.to_json()) for pattern in PATTERNS.values()] == built_in_patterns()


# Quoted from section 4.2 of Isono, Matsuyoshi and Fukumoto, IPSJ SIG Technical Report 2013-NL-213 No. 7.
PAPER = [
    (
        "question",
        "建物が古いうえ、それを補う工夫が一切されていないようでした。",
        "夏がメインのお宿なのでしょうか？",
        "",
    ),
    (
        "question",
        "無銭飲食を疑われたようで、大変不快でした。",
        "朝食券を渡してあることはすぐに伝わりましたが、客に聞く前にまず店員間で確認をすべきではないでしょうか。",
        "",
    ),
    ("conjecture", "買い物依存の逆版みたいな", "セツヤクブームにのってるだけなんだろうな", ""),
    ("conjecture", "", "ついでに浮気してるか、ガソスタのお兄さんがイケメンかとかそんなことじゃね", ""),
    ("resignation", "", "こういうのは言ってもきかないんだよ、それが楽しみのひとつなんだから。", ""),
    ("resignation", "", "動物の習性って思って諦めるしかないな。", ""),
    (
        "mismatch",
        "",
        "こちらにと誘導され駐車したのにもかかわらず翌朝には遠い場所にいれかえられていました。",
        "高いお部屋の方やいい車などと入れ替えてるようで少し嫌な気持ちになります。",
    ),
    (
        "mismatch",
        "",
        "コミュニケイションってやつは相手の馬鹿さ加減も受け入れないと成立しない",
        "知能に問題がある",
    ),
    (
        "exaggeration",
        "国土をそして海を汚染して、さらに公的資金を何兆円も（もちろん税金）投入してボーナス出すのか？",
        "さすがは優良企業様やで！",
        "",
    ),
    ("exaggeration", "", "すげー会社だな ww", ""),
    (
        "surprise",
        "",
        "今までに階上がこんなにもうるさいってことが無かったからで、かなりびっくりしました。",
        "",
    ),
    (
        "surprise",
        "今日は相部屋・・・・恐る恐る部屋に入って「こんばんわ、一晩よろしく」・・・・そんな訳ないよなぁとよく見るとベットメイクされていませんでした。",
        "長いサラリーマン出張生活で始めての経験。",
        "",
    ),
    ("simile", "", "風呂やトイレもドアが全部なくていなかの韓国のホテルみたいでした。", ""),
    ("simile", "しかし今回ばかりは、感心するくらい狭かった…。", "品のいい刑務所のようでした。", ""),
    (
        "contrast",
        "部屋のソファーは、汚れていて座りたい気分ではなかった。",
        "立地条件や食事はとてもよかったです。",
        "",
    ),
    ("contrast", "", "浴槽が窮屈でなければ素晴らしいお宿でした。", ""),
]


# One example complains in words that the starter lexicon does not hold: see docs/patterns.md.
MISSING = {"全部なくて": -1}


@pytest.mark.parametrize(("kind", "before", "text", "after"), PAPER, ids=[row[0] for row in PAPER])
def test_the_examples_of_the_paper_get_their_kinds(kind, before, text, after):
    entries = starter_entries() | {words: polarity for words, polarity in MISSING.items() if words in text}
    [hits] = Matcher(built_in_patterns(), Lexicon(entries)).match([Passage(text, before, after)])
    assert [hit.pattern.kind for hit in hits[:1]] == [kind]
