"""The methods of the task `sarcasm-slander`, on sentences small enough to work out by hand."""

import json

import pytest

from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example
from modeling.methods.cues import CueReader, write_rules
from modeling.methods.registry import find_method
from modeling.text.analysis import Text
from modeling.text.sarcasm.patterns import Pattern

PRAISE = "さすが一流ホテルですね。"
RULES = write_rules({"汚い": -1, "親切": 1}, [Pattern("praise", "exaggeration", "さすが", "before")])
SUBJECTS = ["店員", "監督", "課長", "先生", "運転手", "社長", "医者", "大家"]


def fit(name, rows):
    texts = [Text(text) if isinstance(text, str) else text for text, _ in rows]
    model = find_method(name, "sentence").build(rules=RULES).fit(texts, [label for _, label in rows])
    return model, model.report(texts)


def test_a_pattern_needs_its_negative_neighbour_whether_beside_the_text_or_inside_it():
    model, _ = fit("sarcasm-patterns", [])
    texts = [Text(PRAISE, "部屋が汚い。"), Text("部屋が汚い。" + PRAISE), Text(PRAISE, "汚い。でも親切だ。")]
    assert list(model.predict(texts)) == ["sarcasm", "sarcasm", "none"]
    (reason,) = model.explain(texts[1:2], ["sarcasm"])[0]
    assert (reason.text, reason.start, reason.kind, reason.negative) == (
        "さすが",
        6,
        "exaggeration",
        ("汚い",),
    )


def test_polarity_is_counted_in_three_sentences_after_negation():
    (polarity,) = CueReader.of(RULES).polarity([Text("汚いし親切ではない。", "親切だ。", "汚い。親切だ。")])
    assert polarity.counts == (0, 2, 1, 0, 0, 1)


@pytest.mark.parametrize(
    ("name", "listed"),
    [("keywords", [("馬鹿", 3, 0), ("屑", 3, 1)]), ("slander-svm", [("馬鹿", 3, 0)])],
)
def test_a_word_is_listed_by_its_difference_in_sentences(name, listed):
    rude = ["馬鹿", "馬鹿 屑", "馬鹿 屑", "屑 鬼 鬼 鬼"]
    _, report = fit(name, [*((text, "slander") for text in rude), ("屑", "none"), ("猫", "none")])
    assert report["word_lists"]["lists"] == [{"label": "slander", "words": listed}]


def test_a_sentence_with_keywords_of_both_labels_is_sarcasm():
    model, _ = fit("keywords", [("馬鹿", "slander"), ("天才", "sarcasm"), ("猫", "none")] * 2)
    texts = [Text(text) for text in ("馬鹿 馬鹿 馬鹿 天才", "馬鹿", "犬")]
    assert list(model.predict(texts)) == ["sarcasm", "slander", "none"]
    assert model.explain(texts[:1], ["sarcasm"])[0][0].text == "天才"


@pytest.mark.parametrize("name", ["auto", "slander-svm"])
def test_the_same_sentence_is_judged_by_the_polarity_before_it(name):
    sides = {"sarcasm": "部屋が汚い。", "none": "皆さん親切。"}
    model, _ = fit(
        name, [(Text(f"さすが{who}だ", sides[label]), label) for who in SUBJECTS for label in sides]
    )
    assert list(model.predict([Text(PRAISE, "汚い"), Text(PRAISE, "親切")])) == ["sarcasm", "none"]


def test_auto_gives_the_pattern_and_its_negative_word_as_a_reason():
    sides = {"sarcasm": "部屋が汚い。", "none": ""}
    model, _ = fit(
        "auto", [(Text(f"さすが{who}だ", sides[label]), label) for who in SUBJECTS for label in sides]
    )
    reason = model.explain([Text(PRAISE, "汚い")], ["sarcasm"])[0][0]
    assert (reason.pattern, reason.negative) == ("praise", ("汚い",))


def test_auto_learns_from_the_words_of_the_next_sentence():
    sides = {"slander": "冗談だよ。", "none": "明日は雨。"}
    model, _ = fit("auto", [(Text(who, after=sides[label]), label) for who in SUBJECTS for label in sides])
    assert list(model.predict([Text("猫", after="冗談"), Text("猫", after="雨")])) == ["slander", "none"]


def test_on_court_cases_auto_beats_the_svm_which_beats_the_keywords(shared):
    rows = map(json.loads, (shared / "data" / "slander_court.jsonl").read_bytes().splitlines())
    examples = [Example(n, Text(row["text"]), row["label"], n, row["thread"]) for n, row in enumerate(rows)]
    keys, f1 = ["none", "slander"], []
    for name in ("keywords", "slander-svm", "auto"):
        outcome = run_experiment(find_method(name, "sentence").build(), examples, keys)
        f1.append(figures(outcome.predictions, keys, 0)["macro_f1"])
    assert f1[0] < f1[1] < f1[2]
