import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.messages import Refusal
from modeling.evaluation.attribution import Comparison, run_attribution, with_held_out_weights
from modeling.evaluation.standings import measure
from modeling.evaluation.works import build_sets, gather
from modeling.methods.attribution.auto import Auto
from modeling.methods.attribution.joining import Joined, Work, choose_length, join
from modeling.methods.attribution.weighted import WeightedFeatures
from tests.modeling.attribution.corpus import HABITS, examples, rows, write


def works(**sizes):
    return [Work(author, "あ" * size) for author, own in sizes.items() for size in own]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 90)), max_size=30), st.integers(0, 99))
def test_texts_have_the_length_and_share_no_work(sizes, seed):
    given_works = [Work(author, chr(0x4E00 + n) * size) for n, (author, size) in enumerate(sizes)]
    texts = join(given_works, 50, [seed])
    letters = [letter for text in texts for letter in set(text.text) - {"\n"}]
    assert len(letters) == len(set(letters))
    assert all(len(text.text) == 50 for text in texts)
    assert all(sizes[ord(max(text.text)) - 0x4E00][0] == text.author for text in texts)
    assert all([text.author for text in texts].count(author) <= 4 for author in "ab")


def test_the_length_is_the_longest_that_half_the_serious_authors_fill_twice():
    assert choose_length(works(a=[40_000] * 2, b=[16_000] * 4, c=[900] * 2)) == 30_000
    passers_by = {f"x{n}": [60, 60] for n in range(50)}
    assert choose_length(works(a=[2500] * 2, b=[2100] * 2, c=[400] * 2, **passers_by)) == 2000
    assert choose_length(works(a=[120] * 2, b=[110] * 2)) == 100


def test_a_large_project_is_sampled_by_whole_authors_the_same_in_every_joining():
    sets = build_sets(works(**{f"x{n}": [60] * 4 for n in range(50)}), 50, 0, 3, most=22)
    assert [len(texts) for texts in sets] == [20] * 3
    assert len({text.author for texts in sets for text in texts}) == 5


def test_repeats_are_dropped_and_a_test_post_leaves_the_training_side():
    test = [row | {"split": "test"} for row in rows(5)]
    corpus = gather(examples([*rows(), *test, {"author": "rough", "text": " "}]), 0)
    assert (len(corpus.training), len(corpus.test)) == (60, 20)
    assert "repeats: 21" in str(corpus.notes[0])


@pytest.mark.parametrize(("threads", "count", "note"), [(5, 20, "never on both"), (1, 80, "share a thread")])
def test_a_thread_stays_whole_unless_that_leaves_nothing_to_test(threads, count, note):
    corpus = gather(examples([row | {"thread": f"t{n % threads}"} for n, row in enumerate(rows())]), 0)
    assert len(corpus.training) == count
    assert note in str(corpus.notes[0])


def test_weights_that_suit_only_one_author_earn_that_author_nothing():
    authors = np.repeat(list("abcde"), 2)
    strangers = (authors[:, None] != authors).astype(float)
    # The first feature is right for a and misleading for the others, and the second is the reverse.
    first = np.where((authors == "a")[:, None], strangers, 1 - strangers)
    compared = Comparison([Joined(author, (), 1) for author in authors], np.array([first, 1 - first]))
    found = measure(with_held_out_weights([compared], 0))
    assert [each["partial"] for each in found["authors"]] == [0, 1, 1, 1, 1]


@pytest.mark.parametrize("method", [Auto, WeightedFeatures])
def test_marked_rows_are_tested_and_never_learnt(method):
    given_rows = [row | {"split": "test" * (row["author"] in ("rough", "polite"))} for row in rows()]
    run = run_attribution(method(joinings=1), examples(given_rows))
    assert set(run.comparisons[0].authors) == {"rough", "polite"}
    assert set(run.model.classes_) == set(HABITS) - {"rough", "polite"}


def test_a_run_says_what_it_shortened_and_left_out():
    extra = [{"author": "lone", "text": write("rough", 200)}, {"author": "quiet", "text": "はい"}]
    run = run_attribution(WeightedFeatures(joinings=1), examples(rows() + extra))
    notes = " ".join(map(str, run.notes))
    for part in (f"texts have {run.length}", "distractor: 1", "one full text: 1", "be candidates: 1"):
        assert part in notes


def test_too_little_text_for_the_length_is_refused():
    with pytest.raises(Refusal, match="two texts of 30000 characters"):
        run_attribution(Auto(length=30_000), examples(rows()))


@pytest.mark.parametrize("method", [Auto, WeightedFeatures])
def test_shuffled_authors_score_about_chance(method):
    given_rows = rows(40)
    names = np.random.default_rng(0).permutation(len(given_rows)) % 16
    shuffled = [row | {"author": str(name)} for row, name in zip(given_rows, names, strict=True)]
    found = measure(run_attribution(method(length=100, joinings=1), examples(shuffled)).comparisons)
    assert found["partial"]["value"] < 0.2
