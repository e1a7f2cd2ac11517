import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from annotation.messages import Refusal
from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.predictions import decide
from modeling.evaluation.splits import Example
from modeling.methods import auto
from modeling.methods.auto import Auto
from modeling.methods.blend.folds import inner_folds
from modeling.methods.blend.kernel import Kernel
from modeling.methods.blend.reasons import weightiest_read
from modeling.methods.blend.weighing import Weighing, learn_thresholds
from modeling.methods.blend.words import POOLS, WIDTH, Words
from modeling.methods.classifier import Reason
from modeling.methods.naive_bayes import NaiveBayes
from modeling.methods.storage import dump_model, load_model
from modeling.text import vectors
from modeling.text.analysis import Text
from modeling.text.disguises import undisguise
from tests.modeling.corpus import posts
from tests.modeling.methods.neural.small import require, save_encoder

TEXTS, LABELS = [Text(text) for text, _ in posts()], [label for _, label in posts()]


@pytest.fixture(scope="module")
def model():
    return Auto().fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("ﾊﾞｶ　ＡＢＣ", "バカabc"),
        ("死\u200b ね", "死ね"),
        ("無ーー能〜", "無能"),
        ("無無能ですすす", "無能です"),
        ("ホーテテル", "ホテル"),
        ("ビーーール", "ビール"),
        ("ここはいい", "ここはいい"),
        ("1000円", "1000円"),
        ("so b a d", "sobad"),
        ("so bad", "so bad"),
    ],
)
def test_disguises_are_undone_and_real_spellings_kept(disguised, plain):
    assert undisguise(disguised) == plain


@pytest.mark.parametrize("word", ["無 能", "無ーー能", "無無無能", "無○能", "無○", "●能"])
def test_a_disguised_word_scores_as_the_plain_one(model, word):
    scores = model.predict_proba([Text(f"あの監督は{each}だよね") for each in (word, "無能")])
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


def test_a_reason_shows_its_mask(model):
    reason = model.explain([Text("あの監督は無○だよね")], ["harmful"])[0][0]
    assert (reason.text, reason.start, reason.end) == ("無○", 5, 7)


@pytest.mark.parametrize(
    ("original", "words"),
    [
        ("お前はバカだ", ["お前", "は", "バカ", "だ"]),
        ("…ﾊﾞｶだ", ["…", "ﾊﾞｶ", "だ"]),
        (" 無 能〜〜\nだｗｗｗ ", ["無 能〜〜", "だ", "ｗｗｗ"]),
        ("so bad", ["so", "", "bad"]),
    ],
)
def test_a_word_is_found_in_the_original_with_its_disguise(original, words):
    assert [original[start:end] for start, end in Text(original).reading_spans] == words


def test_judging_gives_the_probabilities_and_the_reasons_of_the_two_steps(model):
    texts = TEXTS * 3
    scores, reasons = model.judge(texts, lambda rows: model.classes_[rows.argmax(axis=1)])
    assert np.array_equal(scores, model.predict_proba(texts))
    assert reasons == model.explain(texts, model.classes_[scores.argmax(axis=1)])


def test_a_masked_insult_is_read_though_training_never_had_it(model):
    scores = model.predict_proba([Text("キチ○イ"), Text("キチガイ")])
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


@given(st.text() | st.text("ばカｶﾞー〜 ○無能aw\n゛㍿"))
def test_any_text_gets_probabilities_and_reasons_at_their_places(model, original):
    assert model.predict_proba([Text(original)]).sum() == pytest.approx(1)
    for reason in model.explain([Text(original)], ["harmful"])[0]:
        assert reason.text == original[reason.start : reason.end]


def test_a_negated_word_has_the_opposite_tone():
    assert [Text(text).reading.listed for text in ("親切だ", "親切ではない")] == [[(0, 0)], [(0, 1)]]


@pytest.mark.parametrize("copies", [1, 3], ids=["solved by rows", "solved by columns"])
def test_the_kernel_holds_out_a_fold_as_scikit_learn_would(copies):
    landmarks, linear = np.random.default_rng(0).random((90, 12), np.float32), np.full(12, 0.3, np.float32)
    places, classes = np.tile(landmarks, (copies, 1)), np.repeat([0, 1], 45 * copies)
    held, others = np.arange(0, len(places), 4), np.flatnonzero(np.arange(len(places)) % 4)
    (found,) = Kernel(landmarks).fit(places, linear, classes, [held])
    alike = (rbf_kernel(places, gamma=0.5) + linear_kernel(places * linear))[:, others]
    theirs = KernelRidge(alpha=0.7, kernel="precomputed").fit(alike[others], 2.0 * classes[others] - 1)
    assert found[:, 1] == pytest.approx(theirs.predict(alike[held]), abs=0.01)


def test_the_maximum_passes_over_particles_unless_there_is_nothing_else():
    pooled = Words([Text("猫が犬を"), Text(""), Text("が")]).pooled[:, -1, : vectors.WIDTH]
    cat, dog, particle = (vectors.table()[vectors.row_of(word)] for word in "猫犬が")
    assert np.array_equal(pooled, [np.maximum(cat, dog), 0 * cat, particle])


def test_the_words_share_out_the_whole_of_a_linear_score():
    words, chance = Words([Text("あの監督は本当に無能だ"), Text("親切な親切な人")]), np.random.default_rng(0)
    slopes, centre = chance.normal(size=(2, POOLS, WIDTH)), chance.normal(size=(POOLS, WIDTH))
    credit = words.credit(slopes, np.array([1, 0]), np.ones((2, POOLS)), centre)
    whole = (slopes[[1, 0]] * (words.pooled - centre)).sum(axis=(1, 2))
    assert np.bincount(words.owners, credit) == pytest.approx(whole, abs=1e-3)


def test_a_repeated_word_is_one_reason_and_five_are_the_most():
    texts = [Text("猫と犬と猫"), Text(""), Text("春、夏。秋！冬")]
    found = weightiest_read(texts, texts, np.array([2, -1, 3, 0, 2, 1, 2, 3, 4, 5, 6, 7.0]))
    assert found[:2] == [[Reason("猫", 0, 1, 4), Reason("犬", 2, 3, 3)], []]
    assert [reason.text for reason in found[2]] == list("冬！秋。夏")


def test_inner_folds_keep_threads_whole_and_every_class_to_learn_from():
    classes, groups = np.array([0, 1] * 20 + [2]), np.arange(41) // 4
    folds = inner_folds([str(n) for n in range(41)], classes, groups)
    assert sorted(np.concatenate(folds)) == list(range(40))
    assert sum(len(set(groups[rows])) for rows in folds) == 10


def test_weighing_finds_the_true_odds_and_ignores_noise():
    chance = np.random.default_rng(0)
    odds, noise = chance.normal(0, 2, (2, 5000))
    classes = (chance.random(5000) < expit(odds)).astype(int)
    scores = np.stack([np.zeros((2, 5000)), [3 * odds, noise]], axis=2)
    weighing = Weighing(scores, classes, (1, 1), np.array([0.5, 0.5]))
    assert abs(softmax(weighing.logits(scores), axis=1)[:, 1] - expit(odds)).mean() < 0.03
    assert weighing.influence[0] > 0.9


def test_a_rare_label_gets_a_threshold_near_half_its_best_f1():
    """Lipton, Elkan and Naryanaswamy (2014) prove that this is the best one for calibrated scores."""
    chance = np.random.default_rng(0)
    odds = chance.normal(-4, 1.7, 20_000)
    rare = chance.random(20_000) < expit(odds)
    threshold = learn_thresholds(np.stack([0 * odds, odds], axis=1), rare.astype(int))[1]
    flagged = expit(odds) > threshold
    assert threshold == pytest.approx((flagged & rare).sum() / (flagged.sum() + rare.sum()), abs=0.06)


def test_each_fold_decides_by_its_own_thresholds_and_the_slider_starts_from_those_answers():
    class Biased(NaiveBayes):
        def thresholds(self):
            return np.array([1, 1e-30] if self.seen_ == 90 else [1e-30, 1])

        def fit(self, texts, labels):
            self.seen_ = len(texts)
            return super().fit(texts, labels)

    examples = [Example(n, text, label, n) for n, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True))]
    outcome = run_experiment(Biased(), examples, ["harmless", "harmful"])
    assert outcome.thresholds == [1e-30, 1]
    assert set(outcome.predictions.predicted) == {1}
    assert set(decide(outcome.predictions.scores, outcome.thresholds)) == {1}


def test_the_report_gives_each_learner_its_share(model):
    values = model.report(TEXTS)["used"]["values"]
    assert values.pop("items") == 90
    assert sum(values.values()) == pytest.approx(100, abs=1)


def test_an_encoder_without_the_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(auto, "ENCODER_NEEDS", ("not_installed",))
    with pytest.raises(Refusal, match="pip install"):
        Auto(encoder="any").prepare(TEXTS)


def test_an_encoder_joins_the_blend_and_its_model_file(tmp_path):
    require(auto.ENCODER_NEEDS)
    save_encoder(tmp_path / "encoder")
    shares = []
    model = Auto(encoder=str(tmp_path / "encoder"))
    model.prepare(TEXTS)
    model.fit(TEXTS, LABELS, progress=shares.append)
    (tmp_path / "model").write_bytes(dump_model(model))
    loaded, texts = load_model(tmp_path / "model"), [Text("あの監督は無能だよね")]
    assert shares == sorted(shares)
    assert loaded.predict_proba(texts) == pytest.approx(model.predict_proba(texts), abs=1e-4)
    assert loaded.predict(texts) == ["harmful"]
    assert loaded.explain(texts, ["harmful"])[0][0].text == "無能"
    assert "encoder" in loaded.report(TEXTS)["used"]["values"]
