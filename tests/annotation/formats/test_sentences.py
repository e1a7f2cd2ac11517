from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.sentences import sentence_spans

MONA = (
    "　 ∧＿∧　　／￣￣￣￣￣\n　（　´∀｀）＜　オマエモナー\n"
    "　（　　　　） 　＼＿＿＿＿＿\n　｜ ｜　|\n　（_＿）＿）"
)


def cut(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "晴れた。▮行く？▮行く！▮ok!▮本当?",
        "えっ！？！？▮うそ。。。▮まあいい",
        "すごいね！ｗｗｗ▮で？w▮そう。（笑）▮はい",
        "出た！▮windowsだ。▮W杯だ",
        "またね！(^o^)/▮うん。(´・ω・｀)▮なぜ(・・?)だろう",
        "「行くぞ！」▮雨だった。",
        "彼は「待て！行くな！」と言った。▮それだけ。",
        "マジか！って思った",
        "見て。▮https://example.com/a?b=1&c=!2 だよ。▮ttp://example.jp/?q=x",
        "これ http://example.com/a!▮すごい",
        "！？なにこれ",
        ">>12 そうだね。▮うん",
        "3.14だ",
    ],
)
def test_a_line_is_cut_at_the_marks(marked):
    assert cut(marked.replace("▮", "")) == marked.split("▮")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("　あ \r\n\r\nい\rう", ["あ", "い", "う"]),
        (">>12\n＞＞３-５\nそれな\n……。\n！？", ["それな"]),
        (f"見ろよ\n{MONA}\nどうだ", ["見ろよ", "どうだ"]),
        ("彡 ⌒ ミ\n(´･ω･`)\nまた髪の話", ["また髪の話"]),
        ("は\n草\nｗ\n1", ["は", "草", "ｗ", "1"]),
        ("(´・ω・｀)\n＼(^o^)／\nｵﾜﾀ", ["(´・ω・｀)", "＼(^o^)／", "ｵﾜﾀ"]),
        ("彡(ﾟ)(ﾟ)「なんや」\n彡(^)(^)「ええな」", ["彡(ﾟ)(ﾟ)「なんや」", "彡(^)(^)「ええな」"]),
        ("int f() {\n    return a_b / c;  // 割る\n}", ["int f() {", "return a_b / c;  // 割る"]),
        ("題\n──────\n(^_^)", ["題", "(^_^)"]),
    ],
)
def test_lines_are_sentences_unless_they_are_art_or_say_nothing(text, expected):
    assert cut(text) == expected


PIECES = [*"あ語。！?「」（）wｗ 　\r\n|／∧_^.😀", "http://a.jp/?x", ">>1", "と", "(笑)"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_spans_are_ordered_trimmed_and_within_one_line(text):
    assert all(before[1] <= after[0] for before, after in pairwise(sentence_spans(text)))
    assert all(part == part.strip() and len(part.splitlines()) == 1 for part in cut(text))


@given(st.lists(st.sampled_from([*"あ語。！?「」（）wｗ \nと"])).map("".join))
def test_no_word_of_prose_is_lost(text):
    assert "".join(cut(text)).count("語") == text.count("語")


def test_a_trailing_laugh_and_an_object_particle_stay_with_their_sentence():
    text = "まじ？笑　いいね！を押した。笑顔だ。"
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "まじ？笑",
        "いいね！を押した。",
        "笑顔だ。",
    ]
