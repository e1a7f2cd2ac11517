import json
import random

import pytest

from annotation.messages import Refusal
from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.metrics import figures
from modeling.evaluation.splits import Example
from modeling.methods.registry import find_method, methods_for
from modeling.text import analysis
from modeling.text.analysis import Text
from tests.modeling.corpus import posts

KEYS = ["harmless", "harmful", "unknown"]

LEARNING = [method for method in methods_for("sentence") if method.learns and not method.needs]


def examples(rows, first_id=0):
    return [Example(n, Text(text), label, n) for n, (text, label) in enumerate(rows, first_id)]


def run(rows, method="auto", keys=KEYS, **options):
    return run_experiment(find_method(method, "sentence").build(), rows, keys, **options)


def measure(outcome):
    return figures(outcome.predictions, outcome.keys, 0)


def shuffled_labels(count):
    chance = random.Random(0)
    words = ["猫", "犬", "野球", "電車", "仕事", "天気", "料理", "映画", "学校", "音楽", "旅行", "選挙"]
    return [("と".join(chance.choices(words, k=6)), chance.choice(KEYS[:2])) for _ in range(count)]


def test_it_reports_the_labels_that_have_examples_in_the_given_order():
    outcome = run(examples(posts()))
    assert outcome.keys == ["harmless", "harmful"]
    assert measure(outcome)["confusion"] == [[45, 0], [0, 45]]
    assert list(outcome.predictions.truth) == list(outcome.predictions.item_ids < 45)


@pytest.mark.parametrize("method", [method.name for method in LEARNING])
def test_shuffled_labels_score_at_chance_even_when_each_post_has_a_copy(method):
    found = measure(run(examples(shuffled_labels(400) * 2), method))
    three_standard_errors = 3 * 0.5 / 400**0.5
    assert found["macro_f1"] == pytest.approx(0.5, abs=three_standard_errors)
    assert found["auc"] == pytest.approx(0.5, abs=three_standard_errors * 1.2)


def test_figures_depend_on_the_seed_but_not_on_ids_or_order():
    rows = shuffled_labels(80)
    first = measure(run(examples(rows)))
    assert measure(run(examples(rows[::-1], first_id=5000))) == first
    assert measure(run(examples(rows), seed=1)) != first


def test_test_labels_change_no_score():
    def scores(test_label):
        tests = [Example(-n, Text(text), test_label, -n, test=True) for n, text in enumerate("猫犬鳥", 1)]
        return run([*examples(posts()), *tests]).predictions.scores.tolist()

    assert scores("harmful") == scores("harmless")


def test_a_label_given_once_is_tested_and_noted():
    outcome = run(examples([*posts(), ("長身の先生", "unknown")]))
    assert measure(outcome)["classes"]["unknown"]["recall"] == 0
    assert outcome.predictions.scores.sum(axis=1) == pytest.approx(1)
    assert "“unknown” has too few items" in str(outcome.notes[0])


def test_each_text_is_cut_once_whatever_the_folds_and_methods(monkeypatch):
    seen, cut = [], analysis.cut
    monkeypatch.setattr(analysis, "cut", lambda text: seen.append(text) or cut(text))
    rows = examples(posts())
    for method in LEARNING:
        run(rows, method.name)
    assert sorted(seen) == sorted(text for text, _ in posts())


def test_progress_only_rises_and_can_cancel():
    shares = []

    def progress(done, step):
        shares.append(done)
        if str(step) == "Testing on fold 3 of 5":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run(examples(posts()), progress=progress)
    assert shares == sorted(shares)
    assert 0.3 < shares[-1] < 0.6


@pytest.mark.parametrize(
    ("rows", "advice"),
    [
        ([], "Label 5 more as “harmless” and 5 more as “harmful”"),
        (posts("harmful"), "only “harmful” has enough. Label 5 more as “harmless”"),
        (posts()[:48], "Label 2 more as “harmless”"),
    ],
)
def test_too_few_labels_are_refused_with_what_is_missing(rows, advice):
    with pytest.raises(Refusal, match=advice):
        run(examples(rows))


def test_auto_stays_well_ahead_of_fasttext_on_slander_from_court_cases(shared):
    lines = (shared / "data/slander_court.jsonl").read_bytes().splitlines()
    rows = [
        Example(n, Text(row["text"]), row["label"], n, row["thread"])
        for n, row in enumerate(map(json.loads, lines))
    ]
    outcome = run(rows, keys=["none", "slander"])
    assert outcome.by_thread
    assert measure(outcome)["macro_f1"] >= 0.77
