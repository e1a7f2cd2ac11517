"""What a Hugging Face encoder from elsewhere may hold.

Its settings are more than data: they can name code, files, a download, or a program to cut words with. So
only known architectures and tokenizers pass, and they keep only the settings that describe them.
"""

import json
import math
import zlib
from typing import Any

import torch
import transformers

from annotation.messages import Refusal

ARCHITECTURES = (
    "bert",
    "deberta-v2",
    "distilbert",
    "electra",
    "modernbert",
    "mpnet",
    "roberta",
    "xlm-roberta",
)
_TOKENIZERS = {
    *("TokenizersBackend", "PreTrainedTokenizer", "BertTokenizer", "BertJapaneseTokenizer"),
    *("DebertaV2Tokenizer", "DistilBertTokenizer", "ElectraTokenizer", "LlamaTokenizer", "MPNetTokenizer"),
    *("RobertaTokenizer", "XLMRobertaTokenizer"),
}
_VOCABULARIES = ("tokenizer.json", "vocab.txt")
_TOKENIZER_SETTINGS = {
    *(f"{name}_token" for name in ("bos", "cls", "eos", "mask", "pad", "sep", "unk")),
    *("add_bos_token", "add_eos_token", "add_prefix_space", "added_tokens_decoder", "backend", "legacy"),
    *("do_basic_tokenize", "do_lower_case", "do_subword_tokenize", "do_word_tokenize", "keep_accents"),
    *("clean_up_tokenization_spaces", "model_max_length", "never_split", "split_by_punct", "strip_accents"),
    *("tokenize_chinese_chars", "tokenizer_class", "truncation_side"),
    *("mecab_kwargs", "subword_tokenizer_type", "word_tokenizer_type"),
}
_CHOICES: dict[str, list[Any]] = {
    "word_tokenizer_type": ["basic", "mecab"],
    "subword_tokenizer_type": ["wordpiece", "character"],
    "mecab_kwargs": [None, {}, *({"mecab_dic": name} for name in ("ipadic", "unidic", "unidic_lite"))],
}
_MAX_FILE_BYTES = 64 * 2**20
_MAX_LAYERS = 64
_MAX_TOKENS = 512
_MAX_BUFFERS = 1_000_000


def vetted(stored: dict[str, Any]) -> dict[str, Any]:
    """Takes and returns `Pretrained.stored`."""
    files = stored["files"]
    config = _config(json.loads(_unpacked(files["config.json"])))
    tokenizer = _tokenizer(json.loads(_unpacked(files["tokenizer_config.json"])))
    _require_weights(config, stored)
    kept = {name: files[name] for name in _VOCABULARIES if name in files and _unpacked(files[name])}
    for name, settings in (("config.json", config), ("tokenizer_config.json", tokenizer)):
        kept[name] = zlib.compress(json.dumps(settings).encode())
    return stored | {"files": kept}


def _unpacked(packed: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(packed, _MAX_FILE_BYTES)
    if not unpacker.eof:
        raise ValueError("too large, or cut short")
    return data


def _config(settings: dict[str, Any]) -> dict[str, Any]:
    if (kind := settings["model_type"]) not in ARCHITECTURES:
        raise Refusal(
            "An encoder of the type “%(name)s” cannot be loaded safely. These can: %(names)s.",
            name=ascii(kind).strip("'")[:50],
            names=", ".join(ARCHITECTURES),
        )
    own = (
        transformers.CONFIG_MAPPING[kind]().to_dict().keys()
        - transformers.PreTrainedConfig().to_dict().keys()
    )
    # Read by the model, though its configuration class does not declare them.
    own |= {"position_buckets", "norm_rel_ebd", "share_att_key", "conv_kernel_size", "conv_act"}
    kept = {name: value for name, value in settings.items() if name in own or name == "model_type"}
    if max(kept.get("num_hidden_layers", 0), kept.get("n_layers", 0)) > _MAX_LAYERS:
        raise ValueError("too many layers")
    return kept


def _tokenizer(settings: dict[str, Any]) -> dict[str, Any]:
    known = settings.get("tokenizer_class", "").removesuffix("Fast") in _TOKENIZERS
    if not known or any(name in settings and settings[name] not in own for name, own in _CHOICES.items()):
        raise Refusal("This encoder's tokenizer cannot be loaded safely. Train with another encoder.")
    return {name: value for name, value in settings.items() if name in _TOKENIZER_SETTINGS}


def _require_weights(settings: dict[str, Any], stored: dict[str, Any]) -> None:
    """transformers makes up a weight that is missing, at whatever size the settings ask for."""
    config = transformers.CONFIG_MAPPING[settings["model_type"]].from_dict(dict(settings))
    with torch.device("meta"):
        network = transformers.AutoModel.from_config(config, attn_implementation="eager")
    shapes = {name: tuple(value.shape) for name, value in network.state_dict().items()}
    if (
        shapes != {name: array.shape for name, array in stored["weights"].items()}
        or sum(math.prod(each.shape) for each in network.buffers()) > _MAX_BUFFERS
        or stored["width"] != config.hidden_size
        or not 0 < stored["max_tokens"] <= _MAX_TOKENS
    ):
        raise ValueError("the weights do not suit the settings")
