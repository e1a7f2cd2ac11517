"""An encoder's settings can name code, files and downloads. From a model file, none is followed."""

import json
import zlib
from copy import copy

import pytest

from miwake import Refusal, load
from modeling.methods.neural.offers import ENCODER_NEEDS
from modeling.methods.registry import find_method
from modeling.text.analysis import Text
from tests.modeling.methods.neural.small import require, small
from tests.modeling.travel.files import fitted, members_of, save

POST = "監督は無能"


@pytest.fixture(scope="module")
def model():
    require(ENCODER_NEEDS)
    return fitted("encoder", **small(find_method("encoder")))


@pytest.fixture
def load_with(model, tmp_path):
    def load_altered(changes):
        files, other = dict(model.encoder_["files"]), copy(model)
        for name, change in changes.items():
            if isinstance(change, dict):
                change = json.dumps(json.loads(zlib.decompress(files[name])) | change).encode()
            files[name] = zlib.compress(change)
        other.encoder_ = model.encoder_ | {"files": files}
        return load(save(tmp_path / "model", members_of(other, "encoder")))

    return load_altered


def test_code_paths_and_kernels_that_it_names_are_dropped(model, load_with, tmp_path):
    loaded = load_with(
        {
            "own.py": f"open({str(tmp_path / 'ran')!r}, 'w')".encode(),
            "config.json": {
                "auto_map": {"AutoModel": "own.Own"},
                "quantization_config": {"quant_method": "hqq"},
            },
            "tokenizer_config.json": {
                "auto_map": {"AutoTokenizer": ["own.Own", None]},
                "trust_remote_code": True,
                "tokenizer_file": str(tmp_path / "private.json"),
            },
        }
    )
    assert list(loaded.score(POST).scores.values()) == model.predict_proba([Text(POST)])[0].tolist()
    files = loaded.classifier.encoder_["files"]
    assert set(files) == {"config.json", "tokenizer.json", "tokenizer_config.json"}
    kept = b"".join(map(zlib.decompress, files.values()))
    assert not any(word in kept for word in (b"own.Own", b"quantization", b"remote", b"private"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("config.json", {"model_type": "timm_backbone"}, "“timm_backbone” cannot be loaded safely"),
        ("config.json", {"vocab_size": 10**9}, "damaged"),
        ("config.json", {"num_hidden_layers": 10**9}, "damaged"),
        ("tokenizer_config.json", {"tokenizer_class": "RagTokenizer"}, "tokenizer cannot be loaded"),
        ("tokenizer_config.json", {"word_tokenizer_type": "jumanpp"}, "tokenizer cannot be loaded"),
        ("tokenizer_config.json", {"mecab_kwargs": {"mecab_option": "-d x"}}, "tokenizer cannot be loaded"),
        ("tokenizer.json", b"{", "damaged"),
    ],
)
def test_what_cannot_be_made_safe_is_refused(load_with, name, change, cause):
    with pytest.raises(Refusal, match=cause):
        load_with({name: change})


def test_a_tokenizer_that_unpacks_past_the_limit_is_refused(load_with):
    with pytest.raises(Refusal) as refusal:
        load_with({"tokenizer.json": bytes(65 * 2**20)})
    assert "too large" in str(refusal.value.__cause__)
