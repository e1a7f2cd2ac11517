import json
from math import log

import numpy as np
import pytest

from modeling.evaluation.attribution import compare
from modeling.evaluation.standings import measure
from modeling.evaluation.works import build_sets
from modeling.methods.attribution import auto
from modeling.methods.attribution.joining import Work
from modeling.methods.attribution.weighted import WeightedFeatures
from modeling.methods.registry import methods_for
from modeling.methods.storage import dump_model, load_model
from modeling.text.analysis import Text
from tests.modeling.attribution.corpus import HABITS, rows, write

VIEWS = {view.name: view for view in (*WeightedFeatures.views, *auto.Auto.views)}


@pytest.fixture(scope="module", params=methods_for("author"), ids=lambda method: method.name)
def model(request):
    return request.param.build().fit([Text(row["text"]) for row in rows()], [row["author"] for row in rows()])


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("before-comma", {"は": 1, "も": 1}),
        ("hiragana-rows", {"は行": 1, "ま行": 1, "ら行": 1, "あ行": 1}),
        ("parts-of-speech", {"名詞": 2, "助詞": 2, "記号": 4, "動詞": 1, "形容詞": 1}),
        ("first-part-of-speech", {"名詞": 1, "形容詞": 1}),
        ("last-part-of-speech", {"動詞": 1, "形容詞": 1}),
        ("sentence-length", {"9": 1, "3": 1}),
        ("sentence-kanji", {"3": 1, "1": 1}),
        ("sentence-commas", {"2": 1, "0": 1}),
    ],
)
def test_the_features_match_a_count_by_hand(view, expected):
    text = Text("猫は、犬も、走る。\n速い！")
    keys, counts = VIEWS[view].bag(text)
    names = [name for name, _ in VIEWS[view].find(text, keys.tolist())]
    assert dict(zip(names, counts.tolist(), strict=True)) == expected


def test_punctuation_is_read_with_what_comes_before_it():
    text = Text("私は走る。次")
    found = VIEWS["punctuation"].find(text, VIEWS["punctuation"].bag(text)[0].tolist())
    assert dict(found) == {"。": [(4, 5)], "る。": [(3, 5)], "漢る。": [(2, 5)]}


def test_the_dissimilarity_is_equation_2_over_shared_items_only():
    # By row of kana: (1/2, 1/4, 1/4, 0) and (1/4, 1/4, 0, 1/2). The third text shares none.
    distances = WeightedFeatures().compare(["ああかさ", "あかたた", "ままま"])[3]
    assert distances[0, 1] == distances[1, 0] == pytest.approx((log(2) + 0) / 2)
    assert distances[0, 2] == distances.max()


def test_the_sparse_cosine_is_that_of_the_centred_and_scaled_vectors():
    space, sparse = auto._learn_space([VIEWS["characters"].bag(Text(row["text"])) for row in rows(3)])
    dense = sparse.toarray()[:, 1:].astype(float)
    dense = (dense - dense.mean(0)) / dense.std(0) ** 0.7
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    assert auto._cosines(space, sparse, auto._profiles(space, sparse)) == pytest.approx(
        dense @ dense.T, abs=1e-4
    )


def test_new_texts_go_to_their_authors_after_saving_and_loading(model, tmp_path):
    (tmp_path / "model").write_bytes(dump_model(model))
    loaded, texts = load_model(tmp_path / "model"), [Text(write(author, 50)) for author in HABITS]
    assert loaded.predict(texts).tolist() == list(HABITS)
    assert np.array_equal(loaded.closeness(texts), model.closeness(texts))


@pytest.mark.parametrize("odd", ["", " \r\n", "\x00", "\ud800、", "😀", "a" * 5000])
def test_any_text_gets_shares_that_sum_to_one(model, odd):
    assert model.predict_proba([Text(odd)]).sum() == pytest.approx(1)
    assert all(reason.weight > 0 for reason in model.explain([Text(odd)], ["rough"])[0])
    assert np.isfinite(model.compare([odd] * 4)).all()


def test_evidence_points_into_the_original_and_removing_it_lowers_the_closeness():
    model = auto.Auto().fit([Text(row["text"]) for row in rows()], [row["author"] for row in rows()])
    text = Text("😀\r\n" + write("polite", 5) + "\r\n" + write("kansai", 3))
    evidence = model.evidence(text, "kansai", 5)
    places = {at for each in evidence for span in each.spans for at in range(*span)}
    assert min(places) >= text.original.rindex("\n")
    without = Text("".join(letter for at, letter in enumerate(text.original) if at not in places))
    before, after = model.closeness([text, without])[:, list(model.classes_).index("kansai")]
    assert after < before


def test_auto_names_four_in_five_novelists_from_2000_characters(shared):
    novels = map(json.loads, (shared / "data" / "novels.jsonl").read_bytes().splitlines())
    works = [Work(row["author"], row["text"]) for row in novels if "main" in row["sets"]]
    compared = [compare(auto.Auto(), texts).weighed(np.ones(1)) for texts in build_sets(works, 2000, 0, 5)]
    assert measure(compared)["partial"]["value"] >= 0.8
