import pytest

from modeling.text.traits import traits_of


@pytest.mark.parametrize(
    ("trait", "has", "lacks"),
    [
        ("w", ["それなｗ", "無理www だろ", "3回ｗｗ"], ["wikiを見ろ", "http://www.example.com/w", "new"]),
        ("warai", ["天才（笑）", "すごい笑"], ["笑顔が素敵", "笑った"]),
        ("slang", ["それは草", "ワロタ", "ワイも"], ["雑草", "草原を歩く", "ワイン", "厨房"]),
        ("face", ["(´・ω・｀)", "おはよう(^_^)", "（＾ｏ＾）", "(ﾟДﾟ)"], ["(株)", "(東京・大阪)", "(1)"]),
        ("art", ["　 ∧＿∧\n　（　´∀｀）＜\n　｜ ｜　|"], ["一行目\n二行目\n三行目"]),
        ("url", ["ttp://example.com/?a=1"], ["httpの話"]),
        ("question", ["本当？", "そうですか。"], ["https://example.com/?a", "かなり良い"]),
        ("reply", ["＞＞１２ 同意"], ["> 引用"]),
        ("half-width", ["ｷﾀｺﾚ"], ["キタコレ"]),
        ("masked", ["バ○"], ["正解は ○"]),
    ],
)
def test_a_trait_is_seen_where_a_reader_would_see_it(trait, has, lacks):
    assert [text for text in has + lacks if trait in traits_of(text)] == has
