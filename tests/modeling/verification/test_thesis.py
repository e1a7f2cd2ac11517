"""The worked example of the thesis: figure 3.6, and tables 3.4 to 3.7."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from modeling.evaluation.authors import gather
from modeling.evaluation.cases import Case, Sample, rotation
from modeling.methods.verification.forest import BDif, RCon, RDif, RSum
from modeling.methods.verification.habits import habits
from modeling.methods.verification.indexed import Indexed
from modeling.methods.verification.verifier import best_threshold
from modeling.text.analysis import Text
from tests.modeling.verification import writers

BOAR = Text("猪の美味さを初めてはっきり味わい知ったのは、私が十ぐらいの時のことであった。")
OTHER = Text("今日は雨だ。")


def names(text, family):
    return " ".join(habit.name for habit in habits(text.words) if habit.family == family)


def test_word_unigrams_are_those_of_table_3_4():
    assert names(BOAR, "word") == (
        "の_助詞_連体化 を_助詞_格助詞 初めて_副詞_一般 はっきり_副詞_助詞類接続 た_助動詞_* は_助詞_係助詞 "
        "が_助詞_格助詞 ぐらい_助詞_副助詞 の_助詞_連体化 の_助詞_連体化 "
        "で_助動詞_* あっ_助動詞_* た_助動詞_*"
    )


def test_particle_bigrams_are_those_of_table_3_5():
    assert names(BOAR, "particles") == (
        "の_連体化-を_格助詞 を_格助詞-は_係助詞 は_係助詞-が_格助詞 が_格助詞-ぐらい_副助詞 "
        "ぐらい_副助詞-の_連体化 の_連体化-の_連体化"
    )


def test_part_of_speech_trigrams_are_those_of_table_3_6_and_the_last_that_it_omits():
    assert names(BOAR, "pos") == (
        "名詞-助詞-形容詞 助詞-形容詞-名詞 形容詞-名詞-助詞 名詞-助詞-副詞 助詞-副詞-副詞 副詞-副詞-動詞 "
        "副詞-動詞-動詞 動詞-動詞-助動詞 動詞-助動詞-名詞 助動詞-名詞-助詞 名詞-助詞-記号 助詞-記号-名詞 "
        "記号-名詞-助詞 名詞-助詞-名詞 助詞-名詞-助詞 名詞-助詞-助詞 助詞-助詞-名詞 助詞-名詞-助詞 "
        "名詞-助詞-名詞 助詞-名詞-助動詞 名詞-助動詞-助動詞 助動詞-助動詞-助動詞 助動詞-助動詞-記号"
    )


def test_words_before_a_comma_are_those_of_table_3_7():
    text = Text(
        "猪の美味さを初めてはっきり味わい知ったのは，私が十ぐらいの時のことであった．当時，私は京都に住んでいたが，"
        "京都堀川の中立売に代々野獣を商っている老舗があって，私はその店へよく猪の肉を買いにやらされた．"
    )
    assert (
        names(text, "comma")
        == "は_助詞_係助詞-読点 名詞_副詞可能-読点 が_助詞_接続助詞-読点 て_助詞_接続助詞-読点"
    )


def fitted(estimator):
    """Each feature of the example occurs twice, so none is dropped as rare."""
    twin = Text(BOAR.original + " ")
    sample = Sample([Case((BOAR,), twin), Case((BOAR,), OTHER)], np.array([False, True]))
    return estimator.fit(sample, sample)


def weights(model, text):
    return dict(zip(model.features_, model.vectors([text]).toarray()[0], strict=True))


def test_weights_follow_equations_3_1_to_3_3():
    found = weights(fitted(RDif()), BOAR)
    assert found["word の_助詞_連体化"] == pytest.approx(100 * 3 / 25)
    assert found["comma は_助詞_係助詞-読点"] == pytest.approx(100 / 25)
    assert found["particles の_連体化-を_格助詞"] == pytest.approx(100 / 6)
    assert found["pos 名詞-助詞-名詞"] == pytest.approx(100 * 2 / 23)
    assert "word だ_助動詞_*" not in found


def test_tf_idf_moves_weight_to_what_some_writers_lack():
    plain, found = (weights(fitted(RDif(tf_idf=each)), BOAR) for each in (False, True))
    assert found["word を_助詞_格助詞"] / found["word は_助詞_係助詞"] == pytest.approx(1 + np.log(4 / 3))
    assert sum(found.values()) == pytest.approx(sum(plain.values()))


@pytest.mark.parametrize(("method", "expected"), [(RDif, [-6]), (RSum, [18]), (RCon, [6, 12])])
def test_a_case_follows_equations_3_4_to_3_6(method, expected):
    model = fitted(method())
    vector = model.case_vectors(Indexed.of([Case((BOAR, OTHER), BOAR)])).toarray()[0]
    column = list(model.features_).index("word の_助詞_連体化")
    assert vector[column :: len(model.features_)] == pytest.approx(expected)


def test_the_stored_trees_score_as_scikit_learn_s_forest_does():
    sides = rotation(gather(writers.posts(), writers.LIMITS, 0).authors, 0, 0)
    model = BDif(trees=20).fit(sides.training, sides.dev)
    training, test = (
        model.case_vectors(Indexed.of(side.cases)).toarray() for side in (sides.training, sides.test)
    )
    forest = RandomForestClassifier(20, random_state=0).fit(training, sides.training.different)
    assert model.score(sides.test.cases).different == pytest.approx(forest.predict_proba(test)[:, 1])


def test_the_threshold_is_the_middle_of_those_with_the_best_f():
    scores, different = np.array([0.1, 0.595, 0.705, 0.9]), np.array([False, False, True, True])
    assert best_threshold(scores, different) == 0.65
