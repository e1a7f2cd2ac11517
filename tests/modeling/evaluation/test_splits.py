from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.messages import Refusal
from modeling.evaluation.splits import Example, rare_labels, split
from modeling.text.analysis import Text


def examples(count, text=str, label=lambda n: "ab"[n % 2], thread=lambda n: "", test=lambda n: False):
    return [Example(n, Text(text(n)), label(n), n, thread(n), test(n)) for n in range(count)]


def notes(chosen):
    return " ".join(map(str, chosen.notes))


@given(st.lists(st.integers(0, 30), min_size=60, max_size=60), st.integers(0, 99))
def test_each_row_is_held_out_once_and_never_learnt_from_there(threads, seed):
    chosen = split(examples(60, thread=lambda n: str(threads[n] or "")), seed)
    assert sorted(row for fold in chosen.folds for row in fold.held_out) == list(range(60))
    assert chosen.by_thread or "split is by post" in notes(chosen)
    for fold in chosen.folds:
        assert not set(fold.train) & set(fold.held_out)
        shared = {threads[row] for row in fold.train} & {threads[row] for row in fold.held_out}
        assert shared <= {0} or not chosen.by_thread


def test_folds_share_out_each_label_evenly():
    rows = examples(100, label=lambda n: "rare" if n < 10 else "common")
    chosen = split(rows, 0)
    assert [Counter(rows[row].label for row in fold.held_out) for fold in chosen.folds] == [
        {"rare": 2, "common": 18}
    ] * 5
    assert len(chosen.final.train) == 100
    assert chosen.notes == []


def test_copies_of_a_test_text_leave_training_without_chaining_their_threads():
    rows = examples(
        40, text=lambda n: str(n) if n % 4 else ["草w", "草 Ｗ"][n % 8 // 4], thread=lambda n: f"t{n // 4}"
    )
    chosen = split(rows, 0)
    assert chosen.by_thread
    assert [(len(fold.held_out), len(fold.train)) for fold in chosen.folds] == [(8, 24)] * 5
    assert all(row % 4 for fold in chosen.folds for row in fold.train)
    assert "same text was being tested: 10." in notes(chosen)


@pytest.mark.parametrize(
    "thread",
    [lambda n: f"t{n // 25}", lambda n: "long" if n > 5 else "", lambda n: "all of a" if n % 2 else ""],
    ids=["four threads", "one thread has nearly all", "one thread has all of a label"],
)
def test_too_few_threads_are_split_by_post_with_a_note(thread):
    chosen = split(examples(100, thread=thread), 0)
    assert [len(fold.held_out) for fold in chosen.folds] == [20] * 5
    assert "split is by post" in notes(chosen)


def test_sentences_of_one_post_stay_together():
    rows = [Example(n, Text(str(n)), "ab"[n % 2], post=n // 3, thread="only") for n in range(60)]
    for fold in split(rows, 0).folds:
        assert not set(fold.train // 3) & set(fold.held_out // 3)


def test_marked_rows_are_the_test_set_and_no_model_sees_them():
    chosen = split(examples(50, text=lambda n: str(n % 49), test=lambda n: n >= 40), 0)
    assert list(chosen.tested.nonzero()[0]) == list(chosen.final.held_out) == list(range(40, 50))
    assert list(chosen.final.train) == list(range(1, 40))
    assert sorted(row for fold in chosen.folds for row in fold.held_out) == list(range(40))
    assert max(row for fold in chosen.folds for row in fold.train) == 39


def test_training_rows_in_the_thread_of_a_marked_row_are_left_out():
    chosen = split(examples(50, thread=lambda n: f"t{n // 5}", test=lambda n: n >= 42), 0)
    assert list(chosen.final.train) == list(range(40))
    assert "share a thread with a test item: 2." in notes(chosen)


def test_marked_rows_in_every_thread_keep_their_training_rows_with_a_note():
    chosen = split(examples(50, thread=lambda n: f"t{n // 5}", test=lambda n: n % 5 == 0), 0)
    assert len(chosen.final.train) == 40
    assert "split is by post" in notes(chosen)


def test_labels_made_by_a_rule_are_never_tested():
    rows = [*examples(20), Example(20, Text("rule"), "a", 20, test=True, testable=False)]
    chosen = split(rows, 0)
    assert list(chosen.tested) == [True] * 20 + [False]
    assert 20 in chosen.final.train


def test_a_label_with_few_items_or_one_thread_is_rare():
    rows = examples(
        60,
        label=lambda n: "few" if n < 3 else "local" if n < 10 else "ab"[n % 2],
        thread=lambda n: "t" if 3 <= n < 10 else "",
    )
    assert rare_labels(rows, split(rows, 0)) == ["few", "local"]


def test_copies_of_two_texts_are_refused():
    with pytest.raises(Refusal, match="different texts"):
        split(examples(20, text=lambda n: "ab"[n % 2]), 0)
