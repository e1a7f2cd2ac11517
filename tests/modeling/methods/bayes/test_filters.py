from math import log

import numpy as np
import pytest
from sklearn.metrics import f1_score

from modeling.methods.bayes.content import content_keys
from modeling.methods.registry import find_method
from modeling.text.analysis import Text

VARIANTS = [("graham", {}), ("robinson", {})] + [
    ("cooccurrence", {"words": words, "combine": combine})
    for words in (2, 3)
    for combine in ("bayes", "graham")
]
every_variant = pytest.mark.parametrize(("name", "parameters"), VARIANTS, ids=str)
NAMES = [f"q{first}{second}" for first in "abcdefghijklmnopqrst" for second in "abcdefghijklmno"]


def fit(rows, name="cooccurrence", parameters=None, **more):
    model = find_method(name).build(parameters)
    return model.fit([Text(text) for text, _ in rows], [label for _, label in rows], **more)


def noisy(count, one_in, seed):
    """Posts of 4 to 14 words. Twenty of the words are 30 times as likely in a harmful one."""
    chance = np.random.default_rng(seed)
    rows = []
    for number in range(count):
        harmful = number % one_in == 0
        odds = 1 / np.arange(5, len(NAMES) + 5)
        odds[100:120] *= 30 if harmful else 1
        words = chance.choice(NAMES, chance.integers(4, 15), p=odds / odds.sum())
        rows.append((" ".join(words), "harmful" if harmful else "harmless"))
    return rows


@pytest.mark.parametrize(
    ("original", "expected"),
    [
        ("すもももももももものうち", ["すもも", "もも", "もも", "うち"]),
        # Section 3.4 also counts です, which section 3.3 leaves out.
        ("今日の天気は晴れです", ["今日", "天気", "晴れ"]),
        ("しかし、彼はとても速く3回走った！", ["速く", "回", "走っ"]),
    ],
)
def test_only_the_parts_of_speech_of_the_paper_count(original, expected):
    text = Text(original)
    assert [word.surface for word in text.words if word.content_key] == expected


def test_the_papers_inverted_sentence_has_the_same_words():
    inverted, plain = Text("猫が日向ぼっこをしている，屋根の上で"), Text("猫が屋根の上で日向ぼっこをしている")
    assert content_keys(inverted).tolist() == content_keys(plain).tolist()


def test_the_log_odds_are_equation_8_over_equations_14_and_15():
    rows = [("今日の天気は晴れ", "a"), ("今日の天気", "a"), ("天気は晴れ", "b"), ("雨", "b")]
    text = [Text("今日の天気は晴れです")]
    # 今日・天気 is in 2 against 0 posts, 今日・晴れ in 1 against 0, 天気・晴れ in 1 against 1.
    assert fit(rows).log_odds(text)[0] == pytest.approx([log(3 * 2), -log(3 * 2)])
    assert fit(rows, parameters={"words": 3}).log_odds(text)[0] == pytest.approx([log(2), -log(2)])


def test_combine_graham_keeps_15_of_the_pairs():
    post = " ".join(NAMES[:10])
    rows = [(post, "a"), ("雨", "b")]
    assert fit(rows).log_odds([Text(post)])[0, 0] == pytest.approx(45 * log(2))
    assert fit(rows, parameters={"combine": "graham"}).log_odds([Text(post)])[0, 0] == pytest.approx(
        15 * log(2)
    )


def test_a_pair_tells_what_neither_word_does_and_is_the_reason():
    pairs = {"スピードを売る": "harmful", "車を盗む": "harmful", "スピードを盗む": "ok", "車を売る": "ok"}
    rows = [(f"{name}で{pair}", label) for name in NAMES[:10] for pair, label in pairs.items()]
    model, texts = fit(rows), [Text(f"駅で{pair}") for pair in pairs]
    assert list(model.predict(texts)) == list(pairs.values())
    assert {reason.text for reason in model.explain(texts[:1], ["harmful"])[0]} == {"スピード", "売る"}
    assert fit(rows, "robinson").log_odds(texts) == pytest.approx(0)


@every_variant
@pytest.mark.parametrize("one_in", [10, 50])
def test_a_rare_label_is_found_with_scores_that_a_threshold_can_part(name, parameters, one_in):
    model, tested = fit(noisy(1500, one_in, seed=0), name, parameters), noisy(1000, one_in, seed=1)
    scores = model.predict_proba([Text(text) for text, _ in tested])[:, 0]
    # Flagging everything gives an F1 under 2 / one_in, and flagging nothing 0.
    assert f1_score([label == "harmful" for _, label in tested], scores > 0.5) > 0.1 + 2 / one_in
    assert 0.3 < (scores > 0.5).mean() * one_in < 3
    assert ((scores > 1e-6) & (scores < 1 - 1e-6)).mean() > 0.9


@every_variant
def test_a_text_with_no_known_word_gets_the_labels_shares(name, parameters):
    model = fit(noisy(50, 10, seed=0), name, parameters)
    assert model.predict_proba([Text("未知の言葉")])[0] == pytest.approx([0.1, 0.9])


def test_words_that_only_mark_a_thread_give_no_confidence():
    rows = [(f"{NAMES[n // 10]} {NAMES[100 + n]}", "ab"[n // 10 % 2]) for n in range(100)]
    text = [Text(NAMES[0])]
    assert fit(rows, "robinson").predict_proba(text)[0, 0] > 0.9
    assert fit(rows, "robinson", groups=np.arange(100) // 10).predict_proba(text)[0, 0] < 0.75


@every_variant
def test_one_label_or_one_post_a_label_is_enough_to_fit(name, parameters):
    text = [Text("晴れの天気")]
    assert fit([("天気は晴れ", "a")], name, parameters).predict_proba(text).tolist() == [[1]]
    assert fit([("天気は晴れ", "a"), ("雨の夜", "b")], name, parameters).predict(text) == ["a"]


def test_a_fit_reports_its_progress():
    told = []
    fit(noisy(4, 2, seed=0), progress=told.append)
    assert told == [0, 0.25, 0.5, 0.75]
