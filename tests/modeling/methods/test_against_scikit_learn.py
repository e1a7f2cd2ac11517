import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from modeling.methods import ngrams
from modeling.methods.naive_bayes import NaiveBayes
from modeling.methods.regression import fit_logistic
from modeling.text.analysis import Text
from tests.modeling.corpus import posts

ROWS = posts("harmful", "harmless", "unknown")[20:]
TRAIN, LABELS = [Text(text) for text, _ in ROWS], [label for _, label in ROWS]
NEW = [Text(text) for text in ("馬鹿な馬鹿な監督だと思う", "", "は", "知らない言葉と親切な先生")]


def test_character_tf_idf_gives_the_same_similarities():
    theirs = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True)
    expected = theirs.fit([text.letters for text in TRAIN]).transform([t.letters for t in NEW + TRAIN])
    vocabulary = ngrams.learn_vocabulary([text.character_ngrams for text in TRAIN])
    idf = ngrams.learn_idf(ngrams.count([text.character_ngrams for text in TRAIN], vocabulary))
    counts = ngrams.count([text.character_ngrams for text in NEW + TRAIN], vocabulary)
    ours = counts.matrix(ngrams.tf_idf(counts, idf))
    assert (ours @ ours.T).toarray() == pytest.approx((expected @ expected.T).toarray(), abs=1e-5)


def test_a_full_vocabulary_keeps_the_commonest():
    table = np.array([[7], [5], [9], [9], [0], [0], [0], [5], [9]], np.uint64)
    assert list(ngrams.learn_vocabulary([table], limit=2)) == [0, 5, 9]


def test_naive_bayes_gives_the_same_probabilities():
    words = CountVectorizer(analyzer=lambda text: [word.normal for word in text.words])
    expected = make_pipeline(words, MultinomialNB()).fit(TRAIN, LABELS).predict_proba(NEW)
    assert NaiveBayes().fit(TRAIN, LABELS).predict_proba(NEW) == pytest.approx(expected, abs=2e-3)


def test_logistic_regression_finds_the_same_optimum():
    chance = np.random.default_rng(0)
    features, row_weights = chance.normal(size=(200, 12)).astype(np.float32), chance.uniform(0.5, 2, 200)
    classes = (features[:, [0, 5, 9]] + chance.normal(size=(200, 3)) + [1, 0, 0]).argmax(axis=1)
    expected = LogisticRegression(C=0.3, tol=1e-8).fit(features.astype(float), classes, row_weights)
    views = [sparse.csr_array(features[:, :7]), features[:, 7:]]
    weights, intercepts = fit_logistic(views, classes, row_weights, c=0.3)
    found = softmax(features @ np.concatenate(weights) + intercepts, axis=1)
    assert found == pytest.approx(expected.predict_proba(features), abs=2e-3)
