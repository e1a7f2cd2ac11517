"""Finding, running and storing a Hugging Face model."""

import json
import shutil

import numpy as np
import pytest

from annotation.messages import Refusal
from modeling.evaluation.experiment import run_experiment
from modeling.evaluation.splits import Example
from modeling.methods.neural.offers import ENCODER_NEEDS
from modeling.methods.registry import find_method
from modeling.methods.storage import dump_model, load_model
from modeling.text.analysis import Text
from tests.modeling.corpus import posts
from tests.modeling.methods.neural.small import MINILM, require, save_encoder

UNSEEN = ["うちの上司は本当に無能で困る", "近所の人がとても親切で助かった"]


@pytest.fixture(autouse=True)
def _extra():
    require(ENCODER_NEEDS)


@pytest.fixture
def folder(tmp_path, _extra):
    save_encoder(tmp_path / "encoder")
    return tmp_path / "encoder"


def fit(model, name="encoder", **parameters):
    texts, labels = zip(*posts()[::2], strict=True)
    estimator = find_method(name).build({"model": model, "epochs": 1} | parameters)
    return estimator.fit([Text(text) for text in texts], labels)


def answers(model, texts=UNSEEN):
    return model.predict_proba([Text(text) for text in texts])


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


def test_a_model_from_the_hub_is_fine_tuned_and_knows_words_that_no_label_taught_it():
    model = fit(MINILM)
    assert list(answers(model, [*UNSEEN, "お前はアホで最低だ"]).argmax(axis=1)) == [0, 1, 0]
    assert model.explain([Text(UNSEEN[0])], ["harmful"])[0][0].text == "無能"


@pytest.mark.parametrize("name", ["encoder", "bi-lstm"])
def test_a_saved_model_scores_once_its_source_is_gone(name, folder, tmp_path):
    model = fit(folder, name)
    (tmp_path / "model").write_bytes(dump_model(model))
    shutil.rmtree(folder)
    assert np.array_equal(answers(load_model(tmp_path / "model")), answers(model))


def test_a_run_encodes_each_text_once(folder, monkeypatch):
    from modeling.methods.neural.pretrained import fetch

    encoder, sizes = fetch(str(folder), 128), []
    # Explaining an error encodes it again, with words left out.
    monkeypatch.setattr("modeling.evaluation.experiment.error_places", lambda *_: [])
    encoder.network.register_forward_hook(lambda _, given, found: sizes.extend(map(len, given)))
    examples = [Example(n, Text(text), label, n, "", False) for n, (text, label) in enumerate(posts())]
    run_experiment(
        find_method("bi-gru").build({"model": folder, "epochs": 1}), examples, ["harmful", "harmless"]
    )
    assert sum(sizes) == len(examples)


def test_tokens_past_the_limit_are_not_read(folder):
    first, second, short = answers(
        fit(folder, max_tokens=8), ["あの店の店員は馬鹿", "あの店の店員は親切", "あの店"]
    )
    assert first == pytest.approx(second) and first != pytest.approx(short)


def test_a_japanese_bert_whose_tokenizer_gives_no_offsets_is_stored_and_explained(tmp_path):
    import transformers

    words = sorted({word.surface for text, _ in posts() for word in Text(text).words})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    (tmp_path / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    transformers.BertJapaneseTokenizer(
        tmp_path / "vocab.txt", word_tokenizer_type="mecab", mecab_kwargs={"mecab_dic": "ipadic"}
    ).save_pretrained(tmp_path)
    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(tmp_path)
    (tmp_path / "model").write_bytes(dump_model(fit(tmp_path, epochs=8, learning_rate=0.003)))
    (reasons,) = load_model(tmp_path / "model").explain([Text("新しい先生は無能だと思う")], ["harmful"])
    assert reasons[0].text == "無能"


@pytest.mark.parametrize("name", ["", "no such model!", "/no/such/folder", "nobody/no-such-model"])
def test_a_model_that_cannot_be_found_is_named(name, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(Refusal, match=f"“{name}” is neither in a folder .* Check the name and the network"):
        fit(name)


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"{")])
def test_a_folder_with_a_missing_or_damaged_file_is_refused(folder, file, damage):
    damage(folder / file)
    with pytest.raises(Refusal, match="cannot be used"):
        fit(folder)


def test_a_model_that_brings_its_own_code_is_refused_and_the_code_never_runs(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')", encoding="utf-8")
    edit(folder / "config.json", model_type="own", auto_map={"AutoConfig": "own.Own", "AutoModel": "own.Own"})
    with pytest.raises(Refusal, match=r"cannot be used.*custom code"):
        fit(folder)
    assert not (folder / "ran").exists()


def test_the_stored_tokenizer_cuts_as_its_file_says_whatever_class_it_names(folder, tmp_path):
    """Japanese ModernBERT names Llama's class for a unigram model."""
    from tokenizers import Tokenizer

    edit(folder / "tokenizer_config.json", tokenizer_class="LlamaTokenizer")
    (tmp_path / "model").write_bytes(dump_model(fit(folder)))
    (tokens,) = load_model(tmp_path / "model")._encoder.tokens([Text("監督は無能")])
    assert tokens.tolist() == Tokenizer.from_file(str(folder / "tokenizer.json")).encode("監督は無能").ids
