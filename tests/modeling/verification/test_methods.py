"""What every same-author method must do, and what cohort scoring adds."""

import json

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import f1_score, roc_auc_score

from modeling.evaluation.authors import Limits, Post, gather
from modeling.evaluation.case_results import CaseResults
from modeling.evaluation.cases import Case, Sample, rotation
from modeling.evaluation.fewer import Trials
from modeling.evaluation.pair_experiment import run_on_authors, run_on_pairs
from modeling.evaluation.pair_splits import Pair
from modeling.methods.registry import find_method, methods_for
from modeling.methods.storage import dump_model, load_model
from modeling.methods.verification import likeness
from modeling.methods.verification.space import RIDGE, Space
from modeling.text.analysis import Text
from tests.modeling.verification import writers

CORPUS = gather(writers.posts(), writers.LIMITS, 0)
SIDES = rotation(CORPUS.authors, 0, 0)
CASES = SIDES.test.cases


def build(name="auto", **parameters):
    return find_method(name, "pair").build(parameters | ({} if name == "auto" else {"trees": 10}))


@pytest.fixture(scope="module", params=[each.name for each in methods_for("pair")])
def model(request):
    return build(request.param).fit(SIDES.training, SIDES.dev)


@pytest.fixture(scope="module")
def auto():
    return build().fit(SIDES.training, SIDES.dev)


def test_the_same_seed_and_a_saved_file_give_the_same_scores(model, tmp_path):
    (tmp_path / "model").write_bytes(dump_model(model))
    for other in (load_model(tmp_path / "model"), clone(model).fit(SIDES.training, SIDES.dev)):
        assert (other.score(CASES).different == model.score(CASES).different).all()
        assert other.explain(CASES[:1]) == model.explain(CASES[:1])


@pytest.mark.parametrize("odd", ["", " \r\n", "\0\ud800", "😀", "w" * 5000], ids=range(5))
def test_any_text_gets_a_probability_and_spans_within_it(model, odd):
    cases = [Case(CASES[0].references, Text(odd)), Case((Text(odd),), Text(odd))]
    scores = model.score(cases).different
    assert ((scores >= 0) & (scores <= 1)).all()
    spans = [span for found in model.explain(cases) for each in found for span in each.spans]
    assert all(0 <= start < end <= len(odd) for start, end in spans)


def test_evidence_is_ordered_and_speaks_both_ways(model):
    weights = [each.weight for each in model.explain(CASES[-1:])[0]]
    assert weights == sorted(weights, key=abs, reverse=True)
    assert min(weights) < 0 < max(weights)


def test_evidence_marks_the_characters_that_it_names(auto):
    text = Text("😀\r\n" + CASES[0].questioned.original)
    [found] = auto.explain([Case(CASES[0].references, text)])
    found = [each for each in found if each.family != "words"]  # Those are named by dictionary form.
    marked = [(each.feature, text.original[slice(*span)]) for each in found for span in each.spans]
    plain = [(name, piece.replace("\r", "").replace("\n", "↵")) for name, piece in marked if "〈" not in name]
    assert plain and all(name == piece for name, piece in plain)


def test_blanking_the_evidence_for_same_costs_more_than_blanking_as_much_elsewhere(auto):
    def blanked(case, places):
        letters = ("□" if at in places else letter for at, letter in enumerate(case.questioned.original))
        return Case(case.references, Text("".join(letters)))

    random, pairs = np.random.default_rng(0), []
    for case, found in zip(CASES[:10], auto.explain(CASES[:10]), strict=True):
        top = [each for each in found if each.weight < 0][:2]
        places = {at for each in top for span in each.spans for at in range(*span)}
        start = random.integers(len(case.questioned.original) - len(places))
        pairs += [blanked(case, places), blanked(case, range(start, start + len(places)))]
    of_evidence, of_others = auto.score(pairs).different.reshape(-1, 2).mean(axis=0)
    assert of_evidence > of_others


def test_the_style_score_ignores_the_topic_and_is_what_style_only_answers(auto):
    case = CASES[0]
    text = case.questioned.original
    for noun in writers.NOUNS:
        text = text.replace(noun, "会社")
    scores = auto.score([case, Case(case.references, Text(text))])
    assert scores.by_style[0] == pytest.approx(scores.by_style[1], rel=1e-3)
    assert scores.different[0] != pytest.approx(scores.different[1], rel=1e-3)
    alone = build(style_only=True).fit(SIDES.training, SIDES.dev)
    assert alone.score(CASES).different == pytest.approx(auto.score(CASES).by_style)


def test_a_score_does_not_depend_on_the_cases_beside_it(auto, monkeypatch):
    together = auto.score(CASES).different
    monkeypatch.setattr(likeness, "BLOCK", 1)
    assert auto.score(CASES).different == pytest.approx(together, abs=1e-4)


def test_an_author_of_the_cohort_is_not_their_own_rival(auto):
    assert np.mean(auto.predict(SIDES.training.cases[:144])) < 0.05


def test_leaving_an_author_out_is_as_if_their_texts_had_never_damped_the_space():
    vectors = np.random.default_rng(0).standard_normal((12, 20), np.float32) / 5
    training, new = vectors[:9], vectors[[3, 9, 10, 11]]
    means = training.reshape(3, 3, 20).mean(axis=1)
    deviations = np.delete(training - means.repeat(3, axis=0), [3, 4, 5], axis=0)
    centred = new - means.mean(axis=0)
    damped = centred @ np.linalg.inv(deviations.T @ deviations + RIDGE * np.eye(20)) @ centred.T
    space = Space.learn(training @ training.T, np.array([3, 3, 3]))
    among, _ = space.place(new @ np.vstack([training, new]).T).cosines(np.arange(4), without=1)
    assert among == pytest.approx(damped / np.sqrt(np.outer(*[np.diag(damped)] * 2)), abs=1e-4)


def test_examining_a_case_is_scoring_and_explaining_it(model):
    scores, evidence = model.examine(CASES[0])
    assert scores.different == model.score(CASES[:1]).different
    assert evidence == model.explain(CASES[:1])[0]


def test_results_come_back_from_bytes_with_their_posts():
    posts = {post.id: post for post in writers.posts()}
    results = run_on_authors(build("r-sum"), CORPUS).results
    rows = list(CaseResults.from_bytes(results.to_bytes()))
    assert rows == list(results) and len(rows) == 100
    for row in rows:
        assert row.truth == (posts[row.questioned[0]].author != posts[row.references[0][0]].author)
        assert bool(row.evidence) == (row.predicted != row.truth)


def test_labelled_pairs_alone_teach_it():
    results = run_on_pairs(build(), writers.nameless_pairs(60)).results
    assert sorted(results.item_id) == list(range(1, 61))
    assert roc_auc_score(results.truth, results.score) > 0.9


@pytest.mark.parametrize("name", ["auto", "b-dif"])
def test_ten_pairs_of_one_character_still_make_a_run(name):
    pairs = [Pair(at, (Post(at, chr(0x4E00 + at)),), Post(at, chr(0x5E00 + at)), at > 4) for at in range(10)]
    assert np.isfinite(run_on_pairs(build(name), pairs).results.score).sum() == 10


def test_auto_tells_the_speakers_of_real_chats_apart(shared):
    rows = map(json.loads, (shared / "data/authors_chat.jsonl").read_bytes().splitlines())
    corpus = gather([Post(at, row["text"], row["author"]) for at, row in enumerate(rows)], Limits(), 0)
    outcome = run_on_authors(build(), corpus)
    results, trials = outcome.results, Trials(**outcome.model.trials_)
    assert f1_score(results.truth, results.predicted) >= 0.9
    assert results.score.mean() == pytest.approx(1 / 11, abs=0.02)
    for count in (1, 2, 3):
        own = trials.references == count
        impostors, honest = own & trials.truth, own & ~trials.truth
        assert np.mean(trials.score[impostors] > trials.threshold[impostors]) > 0.85
        mean = (trials.score[impostors].mean() + 10 * trials.score[honest].mean()) / 11
        assert mean == pytest.approx(1 / 11, abs=0.02)


def test_a_model_of_single_references_answers_questions_with_several():
    def cases(authors, references):
        return [
            Case(
                tuple(Text(writers.write(at, number)) for number in range(references)),
                Text(writers.write(at + 1000 * (at % 2), 9)),
            )
            for at in authors
        ]

    different = np.arange(40) % 2 == 1
    model = build().fit(
        Sample(cases(range(40), 1), different), Sample(cases(range(40, 50), 1), different[:10])
    )
    assert (model.predict(cases(range(100, 140), 3)) == different).mean() > 0.8
