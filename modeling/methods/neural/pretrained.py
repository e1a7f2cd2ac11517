"""A Hugging Face encoder and its tokenizer, held as arrays and bytes so that a model file can carry them."""

import json
import os
import threading
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
import transformers
from huggingface_hub.errors import HFValidationError

from annotation.messages import Refusal
from modeling.methods.neural.descent import by_length, padded
from modeling.text.analysis import Text
from modeling.text.words import fold

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Naming the attention also keeps a model's configuration from naming a kernel to download.
_OPTIONS: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32}
# No token is longer, so a long text is cut before it is tokenised.
_CHARACTERS_A_TOKEN = 20

# transformers changes process-wide settings while it builds a model.
_building = threading.RLock()
_in_use: WeakValueDictionary[tuple[str, int], "Pretrained"] = WeakValueDictionary()

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Pretrained:
    def __init__(self, stored: dict[str, Any]) -> None:
        self.stored = stored

    @cached_property
    def network(self) -> Any:
        """For reading only: runs and requests share it."""
        return self.new_network().requires_grad_(False)

    @cached_property
    def tokenizer(self) -> Any:
        with _building, TemporaryDirectory() as folder:
            for name, packed in self.stored["files"].items():
                Path(folder, Path(name).name).write_bytes(zlib.decompress(packed))
            return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)

    def new_network(self) -> Any:
        settings = json.loads(zlib.decompress(self.stored["files"]["config.json"]))
        config = transformers.CONFIG_MAPPING[settings["model_type"]].from_dict(settings)
        weights = {name: torch.from_numpy(array) for name, array in self.stored["weights"].items()}
        with _building:
            kind: Any = transformers.MODEL_MAPPING[type(config)]
            return kind.from_pretrained(None, config=config, state_dict=weights, **_OPTIONS).to(DEVICE)

    def tuned(self, network: Any) -> "Pretrained":
        """The same encoder, with what `network` has learnt."""
        learnt = {name: _half(value) for name, value in network.named_parameters() if value.requires_grad}
        copy = Pretrained(self.stored | {"weights": self.stored["weights"] | learnt})
        copy.tokenizer = self.tokenizer
        return copy

    def tokens(self, texts: Sequence[Text]) -> list[torch.Tensor]:
        limit = self.stored["max_tokens"]
        # A tokenizer fails on a lone surrogate.
        plain = [
            text.original[: limit * _CHARACTERS_A_TOKEN].encode(errors="replace").decode() for text in texts
        ]
        found = self.tokenizer(plain, truncation=True, max_length=limit)["input_ids"] if plain else []
        return [torch.tensor(ids or [0]) for ids in found]

    def states(self, texts: Sequence[Text]) -> list[torch.Tensor]:
        """The last layer's vector for each token, in half precision, since a run may keep them all."""
        tokens, states = self.tokens(texts), dict[int, torch.Tensor]()
        for rows in by_length(tokens):
            ids, mask = padded([tokens[row] for row in rows], DEVICE)
            found = self.network(ids, attention_mask=mask.long()).last_hidden_state.cpu()
            states |= {row: each[: len(tokens[row])].half() for row, each in zip(rows, found, strict=True)}
        return [states[row] for row in range(len(texts))]

    def by_word(self, text: Text, tokens: torch.Tensor, weights: np.ndarray) -> np.ndarray:
        """Gives each word the largest weight among its tokens.

        Tokens are found by their spelling, since the tokenizers of Japanese BERT models give no offsets.
        """
        owners = np.repeat(np.arange(len(text.words)), [len(word.normal) for word in text.words])
        found, at = np.zeros(len(text.words)), 0
        for token, weight in zip(tokens.tolist(), weights, strict=True):
            piece = fold(self.tokenizer.decode([token], skip_special_tokens=True)).strip().removeprefix("##")
            if (start := text.letters.find(piece, at, at + 2 * _CHARACTERS_A_TOKEN)) >= 0:
                at = start + len(piece)
                np.maximum.at(found, owners[start:at], weight)
        return found


def fetch(name: str, max_tokens: int) -> Pretrained:
    """From a folder or the hub. It is read once for as long as anything holds it."""
    found = _in_use.get((name, max_tokens))
    if found is None:
        found = _in_use[name, max_tokens] = _read(name, max_tokens)
    return found


def _read(name: str, max_tokens: int) -> Pretrained:
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise ValueError("it is an encoder-decoder")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it has no vocabulary")
        with _building:
            network = transformers.AutoModel.from_pretrained(name, trust_remote_code=False, **_OPTIONS)
    # The libraries behind these calls share no class of error.
    except Exception as error:
        if isinstance(error, OSError | HFValidationError) and not os.path.isdir(name):  # noqa: PTH112
            raise Refusal(
                "The model “%(name)s” is neither in a folder of that name nor to be had from Hugging Face. "
                "Check the name and the network, or download the model elsewhere and give its folder.",
                name=name,
            ) from error
        cause = str(error).strip().partition("\n")[0]
        raise Refusal("The model “%(name)s” cannot be used: %(cause)s", name=name, cause=cause) from error
    with TemporaryDirectory() as folder:
        network.config.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        files = {path.name: zlib.compress(path.read_bytes(), 1) for path in Path(folder).glob("*.*")}
    weights = {key: _half(value) for key, value in network.state_dict().items()}
    longest = min(
        max_tokens, tokenizer.model_max_length, getattr(config, "max_position_embeddings", max_tokens)
    )
    found = Pretrained(
        {"files": files, "weights": weights, "max_tokens": longest, "width": config.hidden_size}
    )
    found.tokenizer = tokenizer
    return found


def _half(weights: torch.Tensor) -> np.ndarray:
    return (weights.detach().half() if weights.is_floating_point() else weights).cpu().numpy()
